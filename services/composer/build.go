package composer

import (
	"cmp"
	"context"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	"github.com/feedwire/feedwire/services/composer/edition"
	"github.com/feedwire/feedwire/services/composer/render"
	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
)

const (
	stampPrefix = "output/"

	maxLead = time.Minute

	nudgePause    = time.Second
	feedsPerNudge = 5000
)

// podcastNamespace is the one that Podcasting 2.0 prescribes for a show's guid.
var podcastNamespace = uuid.MustParse("ead4c236-bf58-58c6-a2c6-a6b28d128cb6")

// output is the composer's state for one output.
type output struct {
	generation atomic.Uint64 // Counts the changes to its sources' items.
	nudging    atomic.Bool

	mu     sync.Mutex // Held during a build, so that all who wait share it.
	latest *build
}

// build is an output as of one moment.
type build struct {
	generation, revision uint64
	began                time.Time

	hash      uint64
	status    calls.OutputStatus
	nudged    []string                    // The sources that a request has checked, if they are due.
	documents map[string]func() *document // By ending. Each is written when first asked for.
}

// stamp is what must not change when an output is built again.
type stamp struct {
	GUID    string
	Hash    uint64
	Changed time.Time
}

func notFound(outputID string) error {
	return &bus.RefusalError{Reason: "output " + outputID + " does not exist", NotFound: true}
}

// current returns a build that shows every change made before the call.
func (c *composer) current(outputID string) (*build, error) {
	asked, revision, o := time.Now(), c.Catalog.Revision(), c.Catalog.Output(outputID)
	if o == nil {
		return nil, notFound(outputID)
	}
	state := c.outputs.use(outputID)
	generation := state.generation.Load()
	state.mu.Lock()
	defer state.mu.Unlock()
	if b := state.latest; b != nil && b.generation >= generation && b.revision >= revision && asked.Sub(b.began) < o.CacheFor() {
		return b, nil
	}
	b, err := c.build(outputID, state)
	if err == nil {
		state.latest = b
	}
	return b, err
}

func (c *composer) build(outputID string, state *output) (*build, error) {
	c.indexing.RLock()
	defer c.indexing.RUnlock()
	b := &build{generation: state.generation.Load(), revision: c.Catalog.Revision(), began: time.Now()}
	o, publicURL := c.Catalog.Output(outputID), c.Catalog.Settings().PublicURL
	if o == nil {
		return nil, notFound(outputID)
	}
	tx, sources := c.shard.Begin(), c.Catalog.SourcesOf(o)
	var was stamp
	tx.Load(stampPrefix+o.ID, &was)
	var e *edition.Edition
	e, b.status = edition.Select(tx, o, sources).Compose(publicURL, cmp.Or(o.GUID, was.GUID, c.newGUID(o, publicURL)))
	if b.hash, e.Changed = e.Hash(), was.Changed; b.hash != was.Hash {
		e.Changed = nextChange(was.Changed, b.began)
		tx.Save(stampPrefix+o.ID, stamp{GUID: e.GUID, Hash: b.hash, Changed: e.Changed})
	}
	if err := c.shard.Commit(tx); err != nil {
		return nil, err
	}

	b.status.Changed, b.status.URLs, b.documents = e.Changed, map[string]string{}, map[string]func() *document{}
	for _, format := range render.Formats {
		b.status.URLs[format.Name] = publicURL + edition.Path(o.ID) + format.Ending
		b.documents[format.Ending] = sync.OnceValue(func() *document { return newDocument(format.Write(e), e.Changed) })
	}
	if old := state.latest; old != nil && old.hash == b.hash {
		b.documents = old.documents
	}
	// In auto mode the poller is already checking whatever is due.
	if c.Catalog.Settings().ScheduleOf(nil).Mode == catalog.OnRequest {
		for _, f := range sources {
			if !f.Paused {
				b.nudged = append(b.nudged, f.ID)
			}
		}
	}
	return b, nil
}

// nextChange dates a change. Last-Modified counts in seconds and must move with
// each, so in a burst of them it runs a little ahead of the clock.
func nextChange(last, now time.Time) time.Time {
	now = now.UTC().Truncate(time.Second)
	return now.Add(min(max(last.Add(time.Second).Sub(now), 0), maxLead))
}

// newGUID follows the output's address or, if it has none yet, something of this installation's own.
func (c *composer) newGUID(o *catalog.Output, publicURL string) string {
	_, site, _ := strings.Cut(publicURL, "://")
	address := cmp.Or(site, c.Key.Password("podcast guid")) + edition.Path(o.ID) + render.Formats[0].Ending
	return uuid.NewSHA1(podcastNamespace, []byte(address)).String()
}

// requested is current for a reader's request, which also has the due sources checked.
func (c *composer) requested(outputID string) (*build, error) {
	b, err := c.current(outputID)
	if err == nil && len(b.nudged) > 0 {
		if state := c.outputs.use(outputID); state.nudging.CompareAndSwap(false, true) {
			go c.nudge(b, state)
		}
	}
	return b, err
}

func (c *composer) nudge(b *build, state *output) {
	defer time.AfterFunc(nudgePause, func() { state.nudging.Store(false) })
	ctx, cancel := context.WithTimeout(c.running, askTimeout)
	defer cancel()
	for feeds := range slices.Chunk(b.nudged, feedsPerNudge) {
		if _, err := calls.Sync.AskAll(ctx, c.Bus, calls.SyncRequest{Feeds: feeds, DueOnly: true, Revision: b.revision}); err != nil {
			slog.Debug("could not have an output's sources checked", "error", err)
			return
		}
	}
}
