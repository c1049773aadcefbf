package poller

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/feedwire/feedwire/services/poller/hosts"
	"github.com/feedwire/feedwire/services/poller/schedule"
	"github.com/feedwire/feedwire/services/poller/site"
	"github.com/feedwire/feedwire/shared/agenda"
	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/fetch"
	"github.com/feedwire/feedwire/shared/page"
)

const (
	// Pages are fetched and sent to the differ in batches that take about batchTime.
	batchTime = 2 * time.Second
	maxBatch  = 32
	// giveUpAfter is how many requests in a row may fail before the site is taken to be down.
	giveUpAfter = 20
)

var errPaused = errors.New("the site was paused or removed")

// walk is a check of a site: it fetches the pages that are due, and those that they lead to.
type walk struct {
	*check
	frontier  *site.Frontier
	began     time.Time
	holdsHost atomic.Bool // The turn that started the check has not been used yet.

	failedInARow, noted int
}

// walkSite leaves the frontier so that the next walk goes on wherever this one stopped.
func (c *check) walkSite(ctx context.Context) {
	w := &walk{check: c, began: time.Now()}
	w.holdsHost.Store(true)
	terms := schedule.TermsOf(c.feed, c.Catalog.Settings())
	w.frontier = site.Open(c.local.Begin(), c.feed, terms)

	// Requests end when the site is paused. What they brought still goes to the differ.
	fetching, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	err := c.markUnfinished(func() { stop(errPaused) })
	if err == nil {
		err = w.prepare(ctx)
	}
	if err == nil {
		err = w.visitAll(ctx, fetching)
		c.state.Pages = pagesState{Rules: w.frontier.Rules, Terms: w.frontier.Terms, Forecast: w.frontier.Close()}
		w.frontier.Unsettled = errors.Is(err, errNoAnswer) || ctx.Err() != nil // The differ may know more than we do.
		err = cmp.Or(w.commit(), err)
	}
	if w.holdsHost.Load() {
		w.leaveHost(hosts.Answer{Kind: hosts.Unknown})
	}
	c.answered, c.state.Pages.Unfinished = time.Now(), err != nil
	switch {
	case errors.Is(err, errPaused), errors.Is(err, errHostClosed):
	case err != nil:
		c.err = err
	case w.frontier.WithText == 0:
		c.err = errors.New("no page can be read: " + cmp.Or(w.frontier.LastError, "there are none"))
	}
}

// markUnfinished has the walk resumed if we are stopped before it ends.
func (c *check) markUnfinished(stop func()) (err error) {
	c.locked(func() {
		if c.slot.turn.stop = stop; c.slot.turn.halted {
			stop()
		}
		tx := c.local.Begin()
		stored := loadState(tx, c.feed)
		stored.Pages.Unfinished = true
		tx.Save(statePrefix+c.feed.ID, stored)
		err = c.local.Commit(tx)
	})
	return err
}

func (w *walk) commit() error {
	w.frontier.Checkpoint()
	tx := w.frontier.Tx
	w.frontier.Tx = w.local.Begin()
	return w.local.Commit(tx)
}

func (w *walk) prepare(ctx context.Context) error {
	for after, more := "", w.frontier.Unsettled; more; more = after != "" {
		asking, cancel := context.WithTimeout(ctx, lastWait)
		list, err := calls.KnownPages.Ask(asking, w.Bus, w.Bus.ShardOf(w.feed.ID), calls.PagesAfter{Feed: w.feed.ID, After: after, Revision: w.revision})
		if cancel(); err != nil {
			return fmt.Errorf("%w: %w", errNoAnswer, err)
		}
		w.frontier.Recall(list, w.began)
		after = list.Next
	}
	w.frontier.Prepare(w.full, w.began)
	if w.asked {
		w.frontier.HastenSitemaps(w.began)
	}
	if err := w.commit(); err != nil {
		return err
	}
	w.frontier.LineUp(w.began.Add(w.grace()))
	return nil
}

// grace is as for a tick's feeds. A site's pages are fetched later than it began, so they need it more.
func (w *walk) grace() time.Duration {
	if w.mode() == catalog.Auto {
		return 0
	}
	return graceOf(w.feed)
}

func (w *walk) visitAll(ctx, fetching context.Context) error {
	for first := w.asked; first || !w.frontier.Idle(); first = false {
		if err := w.readRobots(fetching); err != nil {
			return err
		}
		visits := w.frontier.Next(w.batchSize(), time.Now())
		stopped := w.fetchAll(fetching, visits)
		if err := cmp.Or(w.digestAll(ctx, visits), w.commit(), stopped); err != nil {
			return err
		}
	}
	if unserved := w.state.unserved(w.needs); !w.frontier.Walked || len(unserved) > 0 || w.state.Title == "" {
		if _, err := w.send(ctx, &bus.Pages{Complete: true}, unserved); err != nil {
			return err
		}
	}
	w.frontier.Walked, w.state.Served = true, w.needs
	return nil
}

func (w *walk) batchSize() int {
	if w.frontier.CrawlDelay() > 0 {
		return 1
	}
	_, spacing := w.Catalog.Settings().LimitsOf(w.slot.host)
	return int(min(max(batchTime/max(spacing, 1), 1), maxBatch))
}

// readRobots fails if the rules cannot be known, since RFC 9309 then allows nothing.
func (w *walk) readRobots(ctx context.Context) (failure error) {
	var notBefore time.Time
	if w.asked || !w.frontier.Walked {
		notBefore = w.began
	}
	address := w.frontier.RobotsDue(notBefore, time.Now())
	if address == "" {
		return nil
	}
	var rules page.Robots
	req := w.feed.PageRequest(address)
	req.Header.Set("Accept", "text/plain, */*;q=0.5")
	err := w.fetch(ctx, req, func(resp *fetch.Response, err error) {
		switch {
		case err != nil:
			failure = err
		case resp.Err() == nil:
			rules = page.ParseRobots(resp.Body)
		case resp.Status == http.StatusTooManyRequests, resp.Status >= http.StatusInternalServerError:
			failure = resp.Err()
		}
	})
	if failure != nil {
		return fmt.Errorf("robots.txt cannot be read, so nothing is fetched: %w", failure)
	}
	if err == nil {
		w.frontier.TakeRobots(rules, time.Now())
	}
	return err
}

// fetchAll returns why some of the visits were not made, or why no more should be.
func (w *walk) fetchAll(ctx context.Context, visits []*site.Visit) error {
	if delay := w.frontier.CrawlDelay(); delay > 0 && !w.holdsHost.Load() {
		agenda.Pause(ctx, delay)
	}
	refusals := make([]error, len(visits))
	var fetches sync.WaitGroup
	for i, v := range visits {
		if v.Result != site.Barred {
			fetches.Go(func() {
				refusals[i] = w.fetch(ctx, v.Request, func(resp *fetch.Response, err error) { v.Take(resp, err, time.Now()) })
			})
		}
	}
	fetches.Wait()
	var obstacle error
	for i, v := range visits {
		if refusals[i] != nil {
			continue
		}
		obstacle = cmp.Or(obstacle, w.frontier.Obstacle(v))
		if w.failedInARow++; v.Result != site.Failed || v.Reading.IsHTML {
			w.failedInARow = 0
		} else if w.failedInARow >= giveUpAfter {
			obstacle = cmp.Or(obstacle, fmt.Errorf("%d pages in a row failed: %w", giveUpAfter, v.Err))
		}
	}
	if obstacle != nil && w.frontier.Origin == "" {
		visits[0].Result = site.NotFetched // The next walk begins with it again.
	}
	return cmp.Or(obstacle, cmp.Or(refusals...))
}
