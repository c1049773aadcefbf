package main

import (
	"time"

	"github.com/feedwire/feedwire/services/poller/schedule"
	"github.com/feedwire/feedwire/shared/catalog"
)

// warmUp is how long each feed runs before it is scored.
const warmUp = 14 * catalog.Day

// replay polls one feed on virtual time, showing the schedule only what each poll finds.
func replay(t trace) score {
	s := score{feeds: 1}
	terms := schedule.TermsOf(&catalog.Feed{ID: t.Feed}, &catalog.Settings{})
	scoredFrom, end := time.Unix(t.From, 0).Add(warmUp), time.Unix(t.To, 0)
	var history schedule.History
	for now, unseen := time.Unix(t.From, 0), t.Times; now.Before(end) || len(unseen) > 0; now = schedule.Next(&history, terms).At {
		if !now.Before(scoredFrom) && now.Before(end) {
			s.requests++
		}
		found := 0
		for ; found < len(unseen) && unseen[found] <= now.Unix(); found++ {
			if published := time.Unix(unseen[found], 0); !published.Before(scoredFrom) {
				s.items++
				s.delay += now.Sub(published).Minutes()
			}
		}
		history.Succeeded(now, schedule.Finding{New: found, Changed: found > 0, Published: unseen[:found]})
		unseen = unseen[found:]
	}
	s.days = max(end.Sub(scoredFrom).Hours()/24, 0)
	if s.items > 0 {
		s.feedMeans, s.feedsWithItems = s.delay/float64(s.items), 1
	}
	return s
}

// score sums over feeds. Delays are in minutes.
type score struct {
	feeds, feedsWithItems, items, requests int
	days, delay, feedMeans                 float64
}

func (s score) plus(o score) score {
	return score{
		s.feeds + o.feeds, s.feedsWithItems + o.feedsWithItems, s.items + o.items, s.requests + o.requests,
		s.days + o.days, s.delay + o.delay, s.feedMeans + o.feedMeans,
	}
}

type figures struct {
	Requests float64 `json:"requests_per_feed_day"`
	ItemMean float64 `json:"item_mean_minutes"`
	FeedMean float64 `json:"feed_mean_minutes"`
}

func (s score) figures() figures {
	return figures{float64(s.requests) / s.days, s.delay / float64(s.items), s.feedMeans / float64(s.feedsWithItems)}
}

// fixed is what as many evenly spaced requests give, averaged over their phase: half an interval.
func (f figures) fixed() figures {
	delay := catalog.Day.Minutes() / f.Requests / 2
	return figures{f.Requests, delay, delay}
}
