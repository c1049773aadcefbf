package site

import (
	"cmp"
	"net/url"
	"slices"
	"time"

	"github.com/feedwire/feedwire/services/poller/schedule"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/page"
)

// Recall takes over pages that the differ knows. Prepare then sorts out those that are no longer wanted.
func (fr *Frontier) Recall(list calls.PageList, now time.Time) {
	fr.Walked = list.Walked
	for _, known := range list.Pages {
		was := fr.load(known.Key)
		if was != nil && was.Standing == watched && was.Text == known.Hash {
			continue
		}
		is := &entry{Target: known.Key, Standing: watched, Depth: known.Depth, Old: known.Unfetched, Text: known.Hash, Due: schedule.StampOf(now)}
		if address, err := url.Parse(known.URL); err == nil && page.Key(page.Target(address)) == known.Key {
			is.Target = page.Target(address)
		}
		fr.replace(known.Key, was, is)
		if is.Text != 0 {
			fr.Tx.Put(fr.copyKey(known.Key, is.Text), []byte(known.Key))
		}
	}
}

// Prepare brings the frontier in line with the settings. With full, every page is due.
func (fr *Frontier) Prepare(full bool, now time.Time) {
	rules, selection, terms := RulesOf(fr.feed), fr.feed.Selection().Hash(), TermsHash(fr.terms)
	reread := fr.Rules != 0 && fr.Rules != rules
	reselected := reread && fr.Selection != selection
	if reselected {
		fr.Tx.DeletePrefix(fr.prefix + copyPrefix)
	}
	if full || reread || fr.Unsettled || fr.Terms != terms {
		fr.rebuild(func(e *entry) {
			if reread {
				e.forgetVersion()
			}
			if reselected {
				e.Text = 0
			}
			switch {
			case e.Standing == leftOut && (full || reread):
				e.Standing, e.Due, e.Old = unread, schedule.StampOf(now), e.Old && (!reread || !fr.Walked)
			case full, reread:
				e.Due = min(e.Due, schedule.StampOf(now))
			case e.Standing == watched && e.Failures == 0 && e.Pace.Fetched != 0:
				e.Due = min(e.Due, dueAfter(e.Pace.Fetched.Time(), e.Pace.Wait(fr.terms)))
			}
		})
	}
	fr.Rules, fr.Selection, fr.Terms, fr.Unsettled = rules, selection, terms, true
	fr.start(now)
}

// start returns the entry of the feed's own URL, making it if need be.
func (fr *Frontier) start(now time.Time) *entry {
	e := fr.load(fr.scope.Start)
	if e == nil {
		e = &entry{Target: fr.feed.StartTarget(), Old: !fr.Walked, Due: schedule.StampOf(now)}
		fr.replace(fr.scope.Start, nil, e)
	}
	return e
}

type keyed struct {
	key string
	*entry
}

func (fr *Frontier) entries(keyPrefix string) (all []keyed) {
	prefix := fr.prefix + entryPrefix
	fr.Tx.Scan(prefix+keyPrefix, "", func(key string, value []byte) bool {
		all = append(all, keyed{key[len(prefix):], &entry{}})
		return fr.Tx.Decode(value, all[len(all)-1].entry)
	})
	return all
}

// rebuild changes every entry, drops those that the settings rule out, and makes the counts and the due times anew.
func (fr *Frontier) rebuild(change func(*entry)) {
	all := fr.entries("")
	slices.SortStableFunc(all, func(a, b keyed) int { return cmp.Compare(a.Depth, b.Depth) })
	fr.Tx.DeletePrefix(fr.prefix + duePrefix)
	fr.Counts, fr.Failing, fr.WithText, fr.FirstDue = [standings]int{}, 0, 0, 0
	for _, e := range all {
		if e.Standing != sitemap && (e.Depth > fr.feed.MaxDepth() || !fr.scope.Admits(e.Target)) {
			fr.count(e.entry, 1)
			fr.replace(e.key, e.entry, nil)
			continue
		}
		if change(e.entry); e.Standing == watched && fr.Counts[watched] >= fr.feed.PageLimit() {
			e.Standing, e.Due = leftOut, 0
		}
		fr.replace(e.key, nil, e.entry)
	}
}
