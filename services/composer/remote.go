package composer

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/calls"
)

// partCall is how other processes copy a document, which may be larger than a message.
var partCall = bus.Call[partRequest, part]{Service: name, Name: "part"}

type partRequest struct {
	calls.OutputRequest
	Ending string
	Hash   string // Of the document that the caller has, or has the beginning of.
	Offset int    // How much of it the caller has.
}

// part continues the caller's document if the hash is the same, and otherwise begins another.
type part struct {
	Hash     string
	Changed  time.Time
	Size     int
	Data     []byte
	Revision uint64
}

func (c *composer) part(ctx context.Context, req partRequest) (part, error) {
	if err := c.Catalog.WaitFor(ctx, req.Revision); err != nil {
		return part{}, err
	}
	b, err := c.requested(req.ID)
	if err != nil {
		return part{}, err
	}
	doc := b.documents[req.Ending]()
	rest := doc.body
	if doc.hash == req.Hash {
		rest = rest[min(req.Offset, len(rest)):]
	}
	return part{Hash: doc.hash, Changed: doc.changed, Size: len(doc.body), Data: rest[:min(len(rest), bus.MaxChunk)], Revision: c.Catalog.Revision()}, nil
}

// remoteCopy is a document that another process built.
type remoteCopy struct {
	mu       sync.Mutex // Held during a check, so that all who wait share the next.
	doc      *document
	revision uint64    // Of the catalog, when doc was last confirmed.
	checked  time.Time // When the last check began.
	failure  error
}

// copyOf returns a document that was current after the call began. While no
// composer answers, the last copy stands, unless the configuration has changed.
func (s *server) copyOf(ctx context.Context, outputID, ending string) (*document, error) {
	asked, held := time.Now(), s.copies.use(outputID+ending)
	held.mu.Lock()
	defer held.mu.Unlock()
	if !held.checked.After(asked) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), askTimeout)
		defer cancel()
		held.checked = time.Now()
		if held.failure = s.refresh(ctx, held, outputID, ending); held.failure != nil {
			held.checked = time.Now() // Those who waited through this need not try too.
		}
	}
	refused := errors.As(held.failure, new(*bus.RefusalError))
	if held.failure != nil && (refused || held.doc == nil || held.revision < s.Catalog.Revision()) {
		return nil, held.failure
	}
	return held.doc, nil
}

func (s *server) refresh(ctx context.Context, held *remoteCopy, outputID, ending string) error {
	req := partRequest{OutputRequest: calls.OutputRequest{ID: outputID, Revision: s.Catalog.Revision()}, Ending: ending}
	var body []byte
	if held.doc != nil {
		req.Hash, body = held.doc.hash, held.doc.body
	}
	for {
		req.Offset = len(body)
		p, err := partCall.Ask(ctx, s.Bus, calls.ComposerShard, req)
		if err != nil {
			return err
		}
		if p.Hash != req.Hash {
			req.Hash, body = p.Hash, make([]byte, 0, p.Size)
		}
		if body = append(body, p.Data...); len(body) < p.Size {
			continue
		}
		if held.revision = p.Revision; held.doc == nil || held.doc.hash != p.Hash {
			held.doc = newDocument(body, p.Changed)
		}
		// We must know of any key that the document's builder knew of.
		return s.Catalog.WaitFor(ctx, p.Revision)
	}
}
