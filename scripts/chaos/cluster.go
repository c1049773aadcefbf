package main

import (
	"fmt"
	"strings"
	"syscall"
	"time"

	"github.com/feedwire/feedwire/scripts/internal/rig"
)

const (
	// pastTheLease is longer than a silent process keeps its shards.
	pastTheLease = 15 * time.Second
	// recovery is how long a mended part gets to rejoin before the next fault.
	recovery = 5 * time.Second
)

var serviceNames = []string{"console", "poller", "websub", "differ", "publisher", "composer"}

// cluster runs two of each service on three NATS servers, and breaks one part after another.
func cluster(t rig.T) {
	w, servers := newWorld(t), startNATSCluster(t)
	pairs := map[string][]*rig.Feedwire{}
	for _, name := range serviceNames {
		for range 2 {
			process := rig.Join(t, servers.url("services"), name, "")
			process.Env = append(process.Env, "FEEDWIRE_NATS_ITEMS="+servers.url("relay"))
			pairs[name] = append(pairs[name], process)
		}
	}
	console := pairs["console"][0]
	console.Configure(w.config(pairs["websub"][0].Public()))
	for _, name := range serviceNames {
		for _, process := range pairs[name] {
			process.Start()
		}
	}
	w.awaitBaseline(console)
	stop := w.publish()

	// oneOfEach picks a process of every service that holds shards.
	oneOfEach := func() (picked []*rig.Feedwire) {
		for _, name := range serviceNames[1:] {
			picked = append(picked, pairs[name][w.random.IntN(2)])
		}
		return picked
	}
	onProcesses := func(harm, mend func(*rig.Feedwire)) func() func() {
		return func() func() {
			picked := oneOfEach()
			each(picked, harm)
			return func() { each(picked, mend) }
		}
	}
	onServer := func(harm, mend func(*natsNode)) func() func() {
		return func() func() {
			node := servers[w.random.IntN(len(servers))]
			harm(node)
			return func() { mend(node) }
		}
	}
	signal := func(s syscall.Signal) func(*rig.Feedwire) { return func(f *rig.Feedwire) { f.Signal(s) } }
	faults := []struct {
		name  string
		begin func() (mend func())
	}{
		{"one of each service stopped", onProcesses((*rig.Feedwire).Stop, (*rig.Feedwire).Start)},
		{"one of each service killed", onProcesses((*rig.Feedwire).Kill, (*rig.Feedwire).Start)},
		{"one of each frozen past its lease", onProcesses(signal(syscall.SIGSTOP), signal(syscall.SIGCONT))},
		{"a NATS server killed", onServer((*natsNode).kill, (*natsNode).start)},
		{"a NATS server lost with its disk", onServer((*natsNode).kill, (*natsNode).replace)},
		{"a NATS server cut off", onServer(func(n *natsNode) { n.cutOff.Store(true) }, func(n *natsNode) { n.cutOff.Store(false) })},
	}
	for range *rounds {
		for _, fault := range faults {
			if !strings.Contains(fault.name, *onlyFaults) {
				continue
			}
			w.pause(recovery)
			servers.awaitWhole()
			w.longestDelay(time.Now())
			began, mend := time.Now(), fault.begin()
			w.pause(pastTheLease)
			// Before the mending: the work must resume without the broken part.
			fmt.Printf("  %-35s articles were delayed by at most %v\n", fault.name+":", w.longestDelay(began))
			mend()
		}
	}
	w.pause(recovery)
	stop()
	for _, name := range serviceNames {
		each(pairs[name], func(f *rig.Feedwire) { f.AwaitReadyFor(time.Minute) })
	}
	w.verify(console, servers.url("reader"))
}

func each(processes []*rig.Feedwire, do func(*rig.Feedwire)) {
	for _, process := range processes {
		do(process)
	}
}
