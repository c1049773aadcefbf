package poller

import (
	"cmp"
	"context"
	"time"

	"github.com/feedwire/feedwire/services/poller/site"
	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/calls"
)

// maxNoted is how many failing pages one walk names in the journal.
const maxNoted = 20

// digestAll has the differ look at what is new in a batch. The frontier advances only once it has committed that.
func (w *walk) digestAll(ctx context.Context, visits []*site.Visit) error {
	pages, reported := &bus.Pages{Selection: w.feed.Selection().Hash()}, []*site.Visit(nil)
	for _, v := range visits {
		if version, matters := w.frontier.Report(v); matters {
			pages.Versions, reported = append(pages.Versions, version), append(reported, v)
		}
	}
	verdicts := map[*site.Visit]bus.PageVerdict{}
	if len(reported) > 0 {
		outcome, err := w.send(ctx, pages, nil)
		if err != nil {
			for _, v := range reported {
				w.frontier.Doubt(v)
			}
			return err
		}
		for i, v := range reported {
			verdicts[v] = outcome.Pages[i]
		}
	}
	now, found := time.Now(), false
	for _, v := range visits {
		found = w.frontier.Follow(v, now) || found
	}
	// A large flush is not atomic, and a page must not be stored as read without the addresses that it led to.
	if found {
		if err := cmp.Or(w.commit(), w.local.Flush()); err != nil {
			return err
		}
	}
	for _, v := range visits {
		w.frontier.Record(v, verdicts[v], now)
		w.account(v, verdicts[v], now)
	}
	return nil
}

func (w *walk) send(ctx context.Context, pages *bus.Pages, needs []string) (bus.Outcome, error) {
	doc := w.document(time.Now())
	doc.Pages, doc.For = pages, needs
	outcome, err := w.differ.diff(ctx, doc, pages.Size())
	if err == nil {
		w.state.Title = outcome.Title
		w.outcome.New += outcome.New
		w.outcome.Updated += outcome.Updated
		w.outcome.Deleted += outcome.Deleted
	}
	return outcome, err
}

// account shows a visit among the checks, and in the journal if it failed.
func (w *walk) account(v *site.Visit, verdict bus.PageVerdict, now time.Time) {
	if v.FailedAnew() && w.noted < maxNoted {
		w.noted++
		w.note("page failed", v.Page+": "+v.Err.Error())
	}
	done := calls.DoneCheck{Feed: w.feed.ID, Page: v.Page, Time: now.UTC(), Result: calls.CheckUnchanged}
	switch {
	case v.Result == site.NotFetched, v.Result == site.Barred, v.IsSitemap():
		return
	case v.Result == site.Failed, v.Result == site.Missing:
		done.Result = calls.CheckFailed
	case verdict == bus.PageAnnounced:
		done.Result = calls.CheckChanged
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.activity.add(done)
}
