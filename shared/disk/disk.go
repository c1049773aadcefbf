// Package disk tells when a disk is too full to go on writing to.
package disk

import (
	"errors"
	"fmt"
	"syscall"
)

// maxReserve is the room kept for Badger's and NATS's own upkeep. Neither takes a
// full disk well: Badger writes through memory maps, which crash, and NATS gives up.
const maxReserve = 256 << 20

// ErrFull says that nothing more is stored until there is room.
var ErrFull = errors.New("the disk is full")

// Room returns ErrFull if the disk that holds dir is down to its reserve.
func Room(dir string) error {
	var stat syscall.Statfs_t
	if err := syscall.Statfs(dir, &stat); err != nil {
		return fmt.Errorf("look at the disk of %s: %w", dir, err)
	}
	block := uint64(stat.Bsize)
	if reserve := min(maxReserve, stat.Blocks*block/8); stat.Bavail*block < reserve {
		return fmt.Errorf("%w: %s needs %d MiB free, and work resumes once it has that", ErrFull, dir, reserve>>20)
	}
	return nil
}
