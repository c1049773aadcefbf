package main

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"time"

	"github.com/feedwire/feedwire/scripts/internal/rig"
)

const natsPassword = "chaos"

// natsNode is a real nats-server with the configuration that we ship.
type natsNode struct {
	t       rig.T
	args    []string
	env     []string
	store   string
	port    int
	monitor int // The port of its health check.
	process *exec.Cmd
	output  rig.Output
	cutOff  atomic.Bool // From the other servers, but not from its clients.
}

type natsCluster []*natsNode

func startNATSCluster(t rig.T) natsCluster {
	dir := t.TempDir()
	binary := filepath.Join(dir, "nats-server")
	if output, err := exec.Command("go", "build", "-o", binary, "github.com/nats-io/nats-server/v2").CombinedOutput(); err != nil {
		t.Fatalf("build nats-server: %v\n%s", err, output)
	}
	nodes, routePorts := make(natsCluster, 3), make([]int, 3)
	for i := range nodes {
		nodes[i], routePorts[i] = &natsNode{t: t, port: rig.FreePort(t), monitor: rig.FreePort(t)}, rig.FreePort(t)
	}
	for i, node := range nodes {
		var routes []string
		for j, other := range nodes {
			if i != j {
				link := startLink(t, routePorts[j], func() bool { return node.cutOff.Load() || other.cutOff.Load() })
				routes = append(routes, fmt.Sprintf(`"nats://route:%s@%s"`, natsPassword, link))
			}
		}
		name := fmt.Sprint("nats-", i+1)
		node.store = filepath.Join(dir, name)
		node.args = []string{
			binary, "--config", filepath.Join(rig.Root(t), "deploy/nats/cluster.conf"), "--name", name,
			"--addr", "127.0.0.1", "--http_port", fmt.Sprint(node.monitor), "--port", fmt.Sprint(node.port), "--cluster", fmt.Sprintf("nats://route:%s@127.0.0.1:%d", natsPassword, routePorts[i]),
			// An address where nothing listens, so that no route gets around the links.
			"--cluster_advertise", fmt.Sprint("127.0.0.1:", rig.FreePort(t)),
		}
		node.env = append(os.Environ(), "STORE_DIR="+node.store, "ROUTES=["+strings.Join(routes, ",")+"]")
		for _, user := range []string{"SERVICES", "RELAY", "READER", "ROUTE"} {
			node.env = append(node.env, user+"_PASSWORD="+natsPassword)
		}
		node.start()
		t.Cleanup(func() {
			if node.kill(); t.Failed() {
				text := node.output.String()
				t.Logf("%s ended with:\n%s", name, text[max(len(text)-3000, 0):])
			}
		})
	}
	return nodes
}

func (c natsCluster) url(user string) string {
	var urls []string
	for _, node := range c {
		urls = append(urls, fmt.Sprintf("nats://%s:%s@127.0.0.1:%d", user, natsPassword, node.port))
	}
	return strings.Join(urls, ",")
}

// awaitWhole returns once every server has caught up, so that the next fault is the only one.
func (c natsCluster) awaitWhole() {
	for _, node := range c {
		rig.Eventually(node.t, "the NATS cluster is whole", func() bool {
			resp, err := http.Get(fmt.Sprintf("http://127.0.0.1:%d/healthz", node.monitor))
			return err == nil && resp.Body.Close() == nil && resp.StatusCode == http.StatusOK
		})
	}
}

func (n *natsNode) start() {
	n.process = exec.Command(n.args[0], n.args[1:]...)
	n.process.Env, n.process.Stderr = n.env, &n.output
	rig.Must(n.t, n.process.Start())
	rig.Eventually(n.t, "NATS listens", func() bool {
		conn, err := net.Dial("tcp", fmt.Sprint("127.0.0.1:", n.port))
		return err == nil && conn.Close() == nil
	})
}

func (n *natsNode) replace() {
	rig.Must(n.t, os.RemoveAll(n.store))
	n.start()
}

func (n *natsNode) kill() {
	_ = n.process.Process.Kill()
	_ = n.process.Wait()
}

// startLink forwards to a loopback port. While it is down, data stops silently, as in a real partition.
func startLink(t rig.T, port int, down func() bool) (address string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	rig.Must(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	forward := func(to, from net.Conn) {
		_, _ = io.Copy(stalling{to, down}, from)
		_ = to.Close()
	}
	go func() {
		for in, err := listener.Accept(); err == nil; in, err = listener.Accept() {
			out, err := net.Dial("tcp", fmt.Sprint("127.0.0.1:", port))
			if err != nil {
				_ = in.Close()
				continue
			}
			go forward(in, out)
			go forward(out, in)
		}
	}()
	return listener.Addr().String()
}

type stalling struct {
	io.Writer
	down func() bool
}

func (s stalling) Write(p []byte) (int, error) {
	for s.down() {
		time.Sleep(50 * time.Millisecond)
	}
	return s.Writer.Write(p)
}
