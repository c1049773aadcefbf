package main

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/feedwire/feedwire/scripts/internal/rig"
)

// database is a PostgreSQL server of our own, tuned in Miniflux's favour.
type database struct {
	t    rig.T
	url  string
	main *exec.Cmd
}

func startPostgres(t rig.T) database {
	dir, port := t.TempDir(), rig.FreePort(t)
	command := func(name string, args ...string) *exec.Cmd {
		c := exec.Command(filepath.Join(*postgres, name), append([]string{"-D", dir}, args...)...)
		if c.Dir = dir; os.Geteuid() == 0 {
			const nobody = 65534 // PostgreSQL refuses to run as root.
			rig.Must(t, os.Chown(dir, nobody, nobody))
			c.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		}
		return c
	}
	if output, err := command("initdb", "-U", "bench", "-A", "trust", "-E", "UTF8").CombinedOutput(); err != nil {
		t.Fatalf("initdb: %v\n%s", err, output)
	}
	db := database{t: t, url: fmt.Sprintf("postgres://bench@127.0.0.1:%d/postgres?sslmode=disable", port)}
	db.main = command("postgres", "-h", "127.0.0.1", "-p", strconv.Itoa(port), "-k", "", "-c", "synchronous_commit=off", "-c", "shared_buffers=512MB")
	rig.Background(t, db.main)
	rig.Eventually(t, "PostgreSQL is up", func() bool { return db.psql("select 1").Run() == nil })
	return db
}

func (db database) psql(sql string) *exec.Cmd {
	return exec.Command(filepath.Join(*postgres, "psql"), "-XAtc", sql, db.url)
}

func (db database) query(sql string) string {
	output, err := db.psql(sql).CombinedOutput()
	if err != nil {
		db.t.Fatalf("%s: %v\n%s", sql, err, output)
	}
	return strings.TrimSpace(string(output))
}

func startMiniflux(t rig.T, o *origin) system {
	db, address := startPostgres(t), fmt.Sprint("127.0.0.1:", rig.FreePort(t))
	server := exec.Command(*miniflux)
	server.Env = append([]string{
		"DATABASE_URL=" + db.url, "LISTEN_ADDR=" + address, "RUN_MIGRATIONS=1", "LOG_LEVEL=error",
		"CREATE_ADMIN=1", "ADMIN_USERNAME=bench", "ADMIN_PASSWORD=bench-password",
		"FETCHER_ALLOW_PRIVATE_NETWORKS=1", "INTEGRATION_ALLOW_PRIVATE_NETWORKS=1", "DISABLE_SCHEDULER_SERVICE=1",
		"POLLING_LIMIT_PER_HOST=0", "WORKER_POOL_SIZE=16", "DATABASE_MIN_CONNS=20", fmt.Sprint("BATCH_SIZE=", *feedCount),
	}, o.env...)
	rig.Background(t, server)
	// With a key, since checking a password would cost it a bcrypt hash for each call.
	call := func(method, path, body string) bool {
		req, err := http.NewRequest(method, "http://"+address+path, strings.NewReader(body))
		rig.Must(t, err)
		req.Header.Set("X-Auth-Token", "bench-key")
		resp, err := http.DefaultClient.Do(req)
		return err == nil && resp.Body.Close() == nil && resp.StatusCode/100 == 2
	}
	rig.Eventually(t, "Miniflux is up", func() bool { return call(http.MethodGet, "/healthcheck", "") })
	db.query("insert into api_keys (user_id, token, description) select id, 'bench-key', 'bench' from users")
	var opml strings.Builder
	for i, url := range o.urls() {
		fmt.Fprintf(&opml, `<outline text="feed" xmlUrl=%q htmlUrl=%q/>`, url, o.site(i)+"/")
	}
	if !call(http.MethodPost, "/v1/import", `<opml version="2.0"><body>`+opml.String()+"</body></opml>") {
		t.Fatalf("Miniflux refused the import")
	}
	db.query("update feeds set ignore_entry_updates = true")

	return system{
		name: "Miniflux", feeds: *feedCount, pids: []int{server.Process.Pid, db.main.Process.Pid}, delivers: true,
		prepare: func() {
			// Not before the first fetch, of which feedwire too sends nothing.
			db.query(fmt.Sprintf("update integrations set webhook_enabled = exists (select from entries), webhook_url = '%s', webhook_secret = 'bench'", o.hookURL))
			db.query("update feeds set next_check_at = now() - interval '1 hour'")
			db.query("vacuum analyze") // Uncounted, in its favour.
			db.query("checkpoint")
		},
		refresh: func() {
			if !call(http.MethodPut, "/v1/feeds/refresh", "") {
				t.Fatalf("Miniflux refused to refresh")
			}
		},
		disk: func() int64 {
			size, _ := strconv.ParseInt(db.query("select pg_database_size(current_database())"), 10, 64)
			return size
		},
	}
}
