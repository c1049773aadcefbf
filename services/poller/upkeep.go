package poller

import (
	"context"
	"time"

	"github.com/feedwire/feedwire/services/poller/hosts"
	"github.com/feedwire/feedwire/shared/agenda"
	"github.com/feedwire/feedwire/shared/journal"
)

const tidyEvery = 10 * time.Minute

// restore loads what an earlier run knew, beside its feeds.
func (p *poller) restore() error {
	tx := p.local.Begin()
	tx.Load(activityKey, &p.activity)
	tx.Scan(hostPrefix, "", func(key string, value []byte) bool {
		var health hosts.Health
		if tx.Decode(value, &health) {
			p.hosts.Restore(key[len(hostPrefix):], health)
		}
		return true
	})
	return tx.Err()
}

func (p *poller) saveActivity() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	tx := p.local.Begin()
	tx.Save(activityKey, &p.activity)
	return p.local.Commit(tx)
}

// tidy keeps the journal within its bound, and drops the state of removed feeds and forgotten hosts.
func (p *poller) tidy(ctx context.Context) error {
	return agenda.Repeat(ctx, tidyEvery, func() error {
		tx := p.local.Begin()
		journal.Trim(tx, time.Now())
		var removed []string
		tx.Scan(statePrefix, "", func(key string, _ []byte) bool {
			if id := key[len(statePrefix):]; p.Catalog.Feed(id) == nil {
				removed = append(removed, id)
			}
			return ctx.Err() == nil
		})
		for _, id := range removed {
			deleteState(tx, id)
		}
		p.mu.Lock()
		defer p.mu.Unlock()
		for _, host := range p.hosts.Sweep(time.Now()) {
			tx.Delete(hostPrefix + host)
		}
		return p.local.Commit(tx)
	})
}
