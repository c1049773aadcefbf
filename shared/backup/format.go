// Package backup copies a running system into one file, and back into an empty one.
//
// The file is a Zstandard stream of CBOR parts: a header, the catalog as it is
// stored, each log's commits, the public events, and an end.
package backup

import (
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/codec"
	"github.com/feedwire/feedwire/shared/secret"
)

const magic = "feedwire backup"

// Header opens a backup.
type Header struct {
	Magic   string
	Format  int
	Created time.Time
	Proof   []byte // Opens only with the key that the secrets are sealed with.
}

// CheckKey fails unless the backup was made with key.
func (h Header) CheckKey(key *secret.Key) error {
	_, err := key.Open(magic, h.Proof)
	return err
}

type partKind int

const (
	catalogEntry partKind = iota + 1
	logCommit
	publicEvent
	end
)

type part struct {
	Kind partKind `cbor:"1,keyasint"`
	Name string   `cbor:"2,keyasint,omitempty"` // A catalog key, a log's name or an event's subject.
	Data []byte   `cbor:"3,keyasint,omitempty"`
}

// Verify reads a backup to its end, and fails unless it is whole.
func Verify(in io.Reader) (Header, error) {
	return read(in, func(part) error { return nil })
}

func read(in io.Reader, visit func(part) error) (header Header, err error) {
	plain, err := zstd.NewReader(in)
	if err != nil {
		return header, err
	}
	defer plain.Close()
	decoder := codec.NewDecoder(plain)
	if decoder.Decode(&header) != nil || header.Magic != magic {
		return header, errors.New("this is not a feedwire backup, or its beginning is damaged")
	}
	if err := bus.CheckFormat(header.Format); err != nil {
		return header, err
	}
	for {
		var p part
		if err = decoder.Decode(&p); err == nil && p.Kind == end {
			// The checksum is met only on reading past the end.
			if _, err = io.Copy(io.Discard, plain); err == nil {
				return header, nil
			}
		}
		if err != nil {
			return header, fmt.Errorf("the backup is cut short or damaged: %w", err)
		}
		if err := visit(p); err != nil {
			return header, err
		}
	}
}
