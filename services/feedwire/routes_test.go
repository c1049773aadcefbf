package main

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/feedwire/feedwire/services/console"
	"github.com/feedwire/feedwire/services/console/auth"
	"github.com/feedwire/feedwire/services/publisher/accounts/accountstest"
)

const (
	walkToken = "the-walkers-admin-token"
	// stored is part of every secret that the walk saves.
	stored = accountstest.Secret
)

var openRoutes = []string{"/healthz", "/readyz", "/login", "/assets/", "/websub/", "/out/"}

// walk is a whole feedwire in this process, where its routes can be listed.
type walk struct {
	t      *testing.T
	url    string
	routes []*echo.Route
	log    string // A file.
}

func startWalk(t *testing.T) *walk {
	flags, logger := global, slog.Default()
	global.data = t.TempDir()
	log, err := os.Create(filepath.Join(t.TempDir(), "log"))
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	check(err)
	slog.SetDefault(slog.New(slog.NewTextHandler(log, &slog.HandlerOptions{Level: slog.LevelDebug})))
	p, running := &process{}, sync.WaitGroup{}
	t.Cleanup(func() {
		running.Wait()
		p.close()
		global = flags
		slog.SetDefault(logger)
		_ = log.Close()
	})
	check(p.open(t.Context(), nil, ""))
	w := wiring{Env: p.Env, http: newEcho(), announce: func([]byte) {}, console: console.Options{Guard: auth.New(walkToken, p.Key)}}
	keeper, err := p.keeper(t.Context(), startServices(allServices, w))
	check(err)
	mountMetrics(w, allServices, keeper.Ready)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check(err)
	running.Go(func() { _ = keeper.Run(t.Context()) })
	running.Go(func() { _ = serveHTTP(t.Context(), listener, w.http, keeper.Ready) })

	started := &walk{t: t, url: serverURL(listener), log: log.Name()}
	started.await("/readyz", "ready", "not ready")
	started.routes = slices.DeleteFunc(w.http.Routes(), func(r *echo.Route) bool { return r.Method == echo.RouteNotFound })
	return started
}

// send returns an answer's status, and its headers and body as text. Of a stream, it reads the first event.
func (w *walk) send(method, path, body, token string) (int, string) {
	w.t.Helper()
	ctx, cancel := context.WithTimeout(w.t.Context(), 2*time.Minute)
	defer cancel()
	request, _ := http.NewRequestWithContext(ctx, method, w.url+path, strings.NewReader(body))
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	resp, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		w.t.Fatal(err)
	}
	defer resp.Body.Close()
	var text strings.Builder
	for more := true; more; {
		_, err := io.CopyN(&text, resp.Body, 1)
		more = err == nil && (resp.Header.Get("Content-Type") != "text/event-stream" || !strings.HasSuffix(text.String(), "}\n\n"))
	}
	for _, cookie := range resp.Cookies() {
		notice, _ := base64.RawURLEncoding.DecodeString(cookie.Value)
		text.Write(notice)
	}
	return resp.StatusCode, fmt.Sprint(resp.Header) + text.String()
}

func (w *walk) must(method, path, body string) {
	w.t.Helper()
	if status, answer := w.send(method, "/api/v1"+path, body, walkToken); status/100 != 2 {
		w.t.Fatalf("%s %s: %s", method, path, answer)
	}
}

func (w *walk) await(path, with, without string) {
	w.t.Helper()
	tick := time.Tick(10 * time.Millisecond)
	for deadline := time.Now().Add(2 * time.Minute); ; <-tick {
		_, answer := w.send(http.MethodGet, path, "", walkToken)
		if strings.Contains(answer, with) && !strings.Contains(answer, without) {
			return
		}
		if time.Now().After(deadline) {
			w.t.Fatalf("%s stays at %s", path, answer)
		}
	}
}

// furnish saves every kind of secret, and has servers quote them in their refusals. It returns the ids by kind.
func (w *walk) furnish() map[string][]string {
	var items atomic.Int32
	blog := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/refuses" {
			http.Error(out, fmt.Sprint(r.Header), http.StatusUnauthorized)
			return
		}
		fmt.Fprintf(out, `<rss><channel><title>Blog</title><item><guid>%d</guid><title>Post %[1]d %s</title></item></channel></rss>`, items.Load(), r.URL.Path)
	}))
	w.t.Cleanup(blog.Close)
	w.must(http.MethodPut, "/settings", `{"schedule": {"mode": "manual"}, "network": {"spacing": "0s"}}`)
	ids := map[string][]string{"accounts": accountstest.Kinds(), "automations": {"all"}, "outputs": {"all"}, "projects": {"none"}}
	for id, fields := range map[string]string{
		"basic":   `"auth": {"username": "me", "password": "` + stored + `"}`,
		"refuses": `"auth": {"bearer": "` + stored + `"}, "headers": {"X-Key": "` + stored + `"}`,
	} {
		w.must(http.MethodPut, "/feeds/"+id+"?check=false", fmt.Sprintf(`{"url": "%s/%s", %s}`, blog.URL, id, fields))
		ids["feeds"] = append(ids["feeds"], id)
	}
	var servers []*accountstest.Server
	for _, kind := range ids["accounts"] {
		server := accountstest.Start(w.t, kind)
		settings := map[string]string{"type": server.Type}
		maps.Copy(settings, server.Settings)
		body, _ := json.Marshal(settings)
		w.must(http.MethodPut, "/accounts/"+kind, string(body))
		servers, ids["posts"] = append(servers, server), append(ids["posts"], kind+".1")
	}
	accounts, _ := json.Marshal(ids["accounts"])
	w.must(http.MethodPut, "/automations/all", `{"feeds": ["*"], "accounts": `+string(accounts)+`}`)
	w.must(http.MethodPut, "/outputs/all", `{"feeds": ["*"], "key": "`+stored+`"}`)
	for range 2 {
		w.must(http.MethodPost, "/sync?wait=true", "")
		items.Add(1)
	}
	w.await("/api/v1/posts", `"state":"posted"`, `"state":"waiting"`)
	for _, server := range servers {
		server.SetQuirks(accountstest.BadCredentials)
	}
	w.must(http.MethodPost, "/sync?wait=true", "")
	w.await("/api/v1/accounts/mastodon", `"paused"`, `"waiting":0`)
	return ids
}

// addresses fills in a route's parameters, once for each id that it could take.
func addresses(route string, ids map[string][]string) (paths []string) {
	before, rest, hasID := strings.Cut(route, "/:id")
	if !hasID {
		return []string{strings.NewReplacer(":name", "console.css", ":file", "all.xml?key="+stored).Replace(route)}
	}
	for _, id := range ids[before[strings.LastIndexByte(before, '/')+1:]] {
		paths = append(paths, before+"/"+id+rest)
	}
	return paths
}

func TestEveryRouteNeedsTheTokenAndShowsNoSecret(t *testing.T) {
	w := startWalk(t)
	ids := w.furnish()
	expectNoSecret := func(where, text string) {
		for _, secret := range []string{stored, base64.StdEncoding.EncodeToString([]byte("me:" + stored)), walkToken} {
			if at := strings.Index(text, secret); at >= 0 {
				t.Errorf("%s shows a secret: %.300s", where, text[max(at-150, 0):])
			}
		}
	}
	// Reads come first and removals last, so that there is something to show.
	order := func(r *echo.Route) int {
		if strings.HasSuffix(r.Path, "/remove") || r.Method == http.MethodDelete {
			return 3
		}
		return slices.Index([]string{http.MethodPost, http.MethodPut}, r.Method) + 1
	}
	slices.SortFunc(w.routes, func(a, b *echo.Route) int { return order(a) - order(b) })
	for _, route := range w.routes {
		paths := addresses(route.Path, ids)
		if len(paths) == 0 {
			t.Errorf("the walk has no id for %s", route.Path)
		}
		for _, path := range paths {
			where := route.Method + " " + path
			status, answer := w.send(route.Method, path, "", "")
			refused := status == http.StatusUnauthorized || status == http.StatusSeeOther && strings.Contains(answer, "Location:[/login")
			if open := slices.ContainsFunc(openRoutes, func(start string) bool { return strings.HasPrefix(path, start) }); refused == open {
				t.Errorf("%s answers %d without the token", where, status)
			}
			expectNoSecret(where+" without the token", answer)
			if strings.HasSuffix(path, "/events") {
				path += "?after=0"
			}
			status, answer = w.send(route.Method, path, "", walkToken)
			if status == http.StatusInternalServerError || status == http.StatusUnauthorized && path != "/tick" {
				t.Errorf("%s answers %d: %.2000s", where, status, answer)
			}
			expectNoSecret(where, answer)
		}
	}
	log, err := os.ReadFile(w.log)
	if err != nil {
		t.Fatal(err)
	}
	expectNoSecret("the log", string(log))
	t.Logf("walked %d routes", len(w.routes))
}
