package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/feedwire/feedwire/scripts/internal/rig"
)

// fullDisk has another program take every last byte of the data folder's disk.
func fullDisk(t rig.T) {
	disk := t.TempDir()
	if output, err := exec.Command("mount", "-t", "tmpfs", "-o", "size=200m", "tmpfs", disk).CombinedOutput(); err != nil {
		t.Fatalf("this scenario mounts a small disk, which needs root or unshare -Urm: %s", output)
	}
	t.Cleanup(func() { rig.Must(t, exec.Command("umount", disk).Run()) })
	w := newWorld(t)
	feedwire := w.single(func(f *rig.Feedwire) { f.Data = filepath.Join(disk, "data") })
	stop := w.publish()
	w.pause(2 * time.Second)

	filler := filepath.Join(disk, "filler")
	if err := os.WriteFile(filler, make([]byte, 200<<20), 0o600); !errors.Is(err, syscall.ENOSPC) {
		t.Fatalf("filling the disk: %v", err)
	}
	rig.Eventually(t, "feedwire says that the disk is full", func() bool { return strings.Contains(feedwire.Stderr.String(), "the disk is full") })
	if w.hub.Publish(w.blogs[0].URL, w.blogs[0].Document()) {
		t.Errorf("a push was acknowledged with no room to store it")
	}
	w.pause(5 * time.Second)

	rig.Must(t, os.Remove(filler))
	freed := time.Now()
	w.longestDelay(freed)
	fmt.Printf("  with the disk full it said so and refused a push; it had caught up %v after there was room\n", time.Since(freed).Round(10*time.Millisecond))
	stop()
	w.verify(feedwire, feedwire.NATSURL)
}
