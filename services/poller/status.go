package poller

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"time"

	"github.com/feedwire/feedwire/services/poller/hosts"
	"github.com/feedwire/feedwire/services/poller/schedule"
	"github.com/feedwire/feedwire/services/poller/site"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
)

func (p *poller) statuses(_ context.Context, ids []string) (map[string]calls.FeedStatus, error) {
	tx, all := p.local.Begin(), map[string]calls.FeedStatus{}
	for _, id := range ids {
		p.mu.Lock()
		slot := p.roster.slots[id]
		var host hosts.Health
		if slot != nil {
			host = p.hosts.Health(slot.host)
		}
		p.mu.Unlock()
		f := p.Catalog.Feed(id)
		if slot == nil || f == nil {
			continue
		}
		s := loadState(tx, f)
		plan := heldBy(host, p.nextCheck(f, s))
		status := calls.FeedStatus{
			Title: s.Title, Items: s.Items, Health: s.health(f), Error: s.Error, Failures: s.History.Failures,
			LastCheck: s.History.LastCheck.Time(), LastSuccess: s.History.LastSuccess.Time(), NextCheck: plan.At.UTC(), Why: string(plan.Why),
			MovedTo: s.Move.Adopted, Push: cmp.Or(s.Hub.State, calls.PushOff), PushReason: s.Hub.Reason, Recent: s.Recent.results(),
		}
		if f.IsSite() {
			summary := site.SummaryOf(tx, f)
			status.Site = &calls.SiteStatus{Walked: summary.Walked, Walking: s.Pages.Unfinished, Failing: summary.Failing}
			status.Items, status.Site.Unread, status.Site.LeftOut = summary.Pages()
		}
		if len(ids) == 1 {
			status.Rhythm = s.History.Rhythm.Week(time.Now())
		}
		all[id] = status
	}
	return all, tx.Err()
}

func heldBy(host hosts.Health, plan schedule.Plan) schedule.Plan {
	return plan.NotBefore(host.PausedUntil, schedule.HostPaused).NotBefore(host.RestedUntil, schedule.HostRested)
}

func (p *poller) failing(_ context.Context, page calls.FeedPage) (ids []string, err error) {
	tx := p.local.Begin()
	tx.Scan(failingPrefix, failingPrefix+page.After+"\x00", func(key string, _ []byte) bool {
		p.mu.Lock()
		defer p.mu.Unlock()
		if s := p.roster.slots[key[len(failingPrefix):]]; s != nil && s.health.Failing() {
			ids = append(ids, s.id)
		}
		return len(ids) < page.Limit
	})
	return ids, tx.Err()
}

// overview reads counters and the heads of agendas, so its cost does not grow with the feeds.
func (p *poller) overview(context.Context, struct{}) (calls.Checks, error) {
	p.replanAll()
	p.mu.Lock()
	defer p.mu.Unlock()
	now := time.Now()
	checks := calls.Checks{Health: maps.Clone(p.roster.byHealth), LowMemory: p.memory.low}
	p.activity.report(&checks, now)
	if p.mode() != catalog.OnRequest {
		checks.RunGap = 0
	}
	for minute, feeds := range p.roster.byMinute {
		// A check counts as overdue from between one and two minutes after its time.
		if ahead := time.Duration(minute-minuteOf(schedule.StampOf(now))) * time.Minute; ahead < -time.Minute {
			checks.Overdue += feeds
		} else if ahead < time.Hour {
			checks.NextHour[ahead/calls.CheckPeriod] += feeds
		}
	}
	for _, s := range p.roster.soonest(now.AddDate(100, 0, 0), calls.ChecksListed) {
		plan := heldBy(p.hosts.Health(s.host), schedule.Plan{At: s.dueAt.Time(), Why: s.why})
		planned := calls.PlannedCheck{Feed: s.id, Time: plan.At.UTC(), Why: string(plan.Why)}
		if f := p.Catalog.Feed(s.id); f != nil && s.why == schedule.PageDue {
			planned.Page = loadState(p.local.Begin(), f).Pages.Forecast.Page
		}
		checks.DueNext = append(checks.DueNext, planned)
	}
	for _, b := range p.hosts.Behind(calls.ChecksListed, now) {
		why := cmp.Or(
			string(heldBy(b.Health, schedule.Plan{At: now}).Why),
			fmt.Sprintf("checks fall due faster than they are done, with %s between two", catalog.Duration(b.Spacing)))
		checks.SlowHosts = append(checks.SlowHosts, calls.SlowHost{Host: b.Host, Waiting: b.Waiting, Since: b.Since.UTC(), Why: why})
	}
	return checks, nil
}
