// Package datadir is the folder in which a process keeps what it stores.
package datadir

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"
)

// ErrInUse says that another process has the folder.
var ErrInUse = errors.New("is in use by another feedwire; stop that one, or choose another folder with --data")

// Dir is a data folder.
type Dir string

// NATS is where the embedded server keeps its streams.
func (d Dir) NATS() string { return d.path("nats") }

// Badger is where the working copy is.
func (d Dir) Badger() string { return d.path("badger") }

func (d Dir) path(name string) string { return filepath.Join(string(d), name) }

// Lock creates the folder if need be, and keeps other processes out until unlock is called.
func (d Dir) Lock() (unlock func() error, err error) {
	if err := os.MkdirAll(string(d), 0o700); err != nil {
		return nil, fmt.Errorf("cannot create the data folder: %w; choose another with --data", err)
	}
	lock := flock.New(d.path("lock"))
	locked, err := lock.TryLock()
	if err != nil {
		return nil, fmt.Errorf("cannot use the data folder: %w; choose another with --data", err)
	}
	if !locked {
		return nil, fmt.Errorf("the data folder %s %w", d, ErrInUse)
	}
	return lock.Unlock, nil
}

// Read returns the text of one of the folder's small files.
func (d Dir) Read(name string) (string, error) {
	text, err := os.ReadFile(d.path(name))
	return strings.TrimSpace(string(text)), err
}

// Secret returns the text of a file, first filling it with random text if it is missing.
func (d Dir) Secret(name string) (string, error) {
	text, err := d.Read(name)
	if errors.Is(err, fs.ErrNotExist) {
		text = rand.Text() + rand.Text()
		err = d.write(name, []byte(text+"\n"))
	}
	if err == nil && text == "" {
		err = fmt.Errorf("%s is empty; put its text back, or delete it to have a new one made", d.path(name))
	}
	return text, err
}

// write replaces a file so that a power cut leaves the old one or the new.
func (d Dir) write(name string, data []byte) error {
	return renameio.WriteFile(d.path(name), data, 0o600)
}

// Addresses are where the process that last used the folder listens.
type Addresses struct {
	Server  string `json:"server,omitempty"`
	NATSURL string `json:"nats_url,omitempty"`
}

const addressesFile = "addresses.json"

// Publish lets commands on this machine find the process.
func (d Dir) Publish(addresses Addresses) error {
	data, _ := json.Marshal(addresses)
	return d.write(addressesFile, data)
}

// Addresses returns what Publish stored.
func (d Dir) Addresses() (addresses Addresses, err error) {
	data, err := os.ReadFile(d.path(addressesFile))
	if errors.Is(err, fs.ErrNotExist) {
		return addresses, fmt.Errorf("feedwire serve has not run with the data folder %s; name its folder with --data, or its address with --server", d)
	}
	if err == nil {
		err = json.Unmarshal(data, &addresses)
	}
	return addresses, err
}
