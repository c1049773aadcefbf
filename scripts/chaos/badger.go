package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/feedwire/feedwire/scripts/internal/rig"
)

// badger makes the working copy disagree with JetStream in each way that it can.
func badger(t rig.T) {
	w := newWorld(t)
	feedwire := w.single()
	stop := w.publish()
	afterAKill := func(tamper func()) {
		w.pause(2 * time.Second)
		feedwire.Kill()
		tamper()
		feedwire.Start()
	}
	rollBack := func(folder string) {
		live, saved := filepath.Join(feedwire.Data, folder), filepath.Join(t.TempDir(), folder)
		// Badger's files are sparse, which cp keeps.
		afterAKill(func() { rig.Must(t, exec.Command("cp", "-a", live, saved).Run()) })
		afterAKill(func() {
			rig.Must(t, os.RemoveAll(live))
			rig.Must(t, os.Rename(saved, live))
		})
	}
	afterAKill(func() { rig.Must(t, os.RemoveAll(filepath.Join(feedwire.Data, "badger"))) })
	rollBack("badger")
	rollBack("nats")
	w.pause(2 * time.Second)
	stop()
	fmt.Println("  Badger was deleted, then older than JetStream, then newer")
	w.verify(feedwire, feedwire.NATSURL)
}
