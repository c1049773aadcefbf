package main

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/feedwire/feedwire/scripts/internal/rig"
)

// bareScenario is what startBare runs this program as.
const bareScenario = "bare-client"

// startBare starts the floor: a client that fetches conditionally and throws the bodies away.
func startBare(t rig.T, o *origin) system {
	self, err := os.Executable()
	rig.Must(t, err)
	command := exec.Command(self, bareScenario)
	command.Env, command.Stderr = append(os.Environ(), o.env...), os.Stderr
	orders, err := command.StdinPipe()
	rig.Must(t, err)
	rig.Must(t, command.Start())
	t.Cleanup(func() {
		_ = orders.Close()
		_ = command.Wait()
	})
	return system{name: "bare client", feeds: *feedCount, pids: []int{command.Process.Pid}, refresh: func() { fmt.Fprintln(orders, strings.Join(o.urls(), " ")) }}
}

// bareClient fetches the URLs of each line of its input.
func bareClient(t rig.T) {
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 16}}
	var etags []string
	for in := bufio.NewReader(os.Stdin); ; {
		line, err := in.ReadString('\n')
		if err != nil {
			return
		}
		urls := strings.Fields(line)
		if etags == nil {
			etags = make([]string, len(urls))
		}
		var group errgroup.Group
		group.SetLimit(2 * hostCount)
		for i, url := range urls {
			group.Go(func() error { return fetch(client, url, &etags[i]) })
		}
		rig.Must(t, group.Wait())
	}
}

func fetch(client *http.Client, url string, etag *string) error {
	req, err := http.NewRequest(http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	req.Header.Set("If-None-Match", *etag)
	resp, err := client.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	*etag = resp.Header.Get("ETag")
	_, err = io.Copy(io.Discard, resp.Body)
	return err
}
