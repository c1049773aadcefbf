package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"slices"
	"syscall"

	"github.com/feedwire/feedwire/services/publisher"
	"github.com/feedwire/feedwire/shared/backup"
	"github.com/feedwire/feedwire/shared/broker"
	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/disk"
	"github.com/feedwire/feedwire/shared/lease"
	"github.com/feedwire/feedwire/shared/secret"
	"github.com/feedwire/feedwire/shared/service"
	"github.com/feedwire/feedwire/shared/store"
)

// process is what services run on: the data folder, NATS, Badger and the catalog.
type process struct {
	service.Env
	readerURL string
	broker    *broker.Broker // Nil with an external server.
	closers   []func() error
}

// open opens everything and applies the configuration file, if any. An
// empty natsListen opens no port. Close the process even if this fails.
func (p *process) open(ctx context.Context, file *catalog.File, natsListen string) (err error) {
	if p.Key, err = loadKey(); err != nil {
		return err
	}
	if global.shards < 0 || global.shards > bus.MaxShards {
		return fmt.Errorf("--shards must be from 1 to %d", bus.MaxShards)
	}
	if err := disk.Room(global.data); err != nil {
		return err
	}
	if global.nats == "" {
		err = p.embedNATS(ctx, natsListen)
	} else {
		err = p.joinNATS(ctx)
	}
	if err != nil {
		return err
	}
	if err := patiently(ctx, p.Bus.Conn, func() error { return backup.CheckWhole(ctx, p.Bus) }); err != nil {
		return err
	}
	if p.DB, err = store.Open(global.dir().Badger()); err != nil {
		return err
	}
	p.closers = append(p.closers, p.DB.Close)

	// The catalog stays current until the last service has stopped.
	following, stop := context.WithCancel(context.WithoutCancel(ctx))
	p.closers = append(p.closers, func() error { stop(); return nil })
	err = patiently(ctx, p.Bus.Conn, func() (err error) {
		p.Catalog, err = catalog.Open(following, p.Bus, p.Key, publisher.Rules())
		return err
	})
	if err != nil || file == nil {
		return err
	}
	return patiently(ctx, p.Bus.Conn, func() error { return p.Catalog.Reconcile(ctx, file) })
}

func (p *process) lock() error {
	unlock, err := global.dir().Lock()
	if err == nil {
		p.closers = append(p.closers, unlock)
	}
	return err
}

func (p *process) close() {
	for _, closer := range slices.Backward(p.closers) {
		if err := closer(); err != nil {
			slog.Error("could not stop cleanly", "error", err)
		}
	}
}

func loadKey() (*secret.Key, error) {
	if text := os.Getenv("FEEDWIRE_KEY"); text != "" {
		return secret.NewKey(text), nil
	}
	if global.nats != "" {
		return nil, errors.New("--nats needs FEEDWIRE_KEY, the same in every process; make one with: openssl rand -base64 32")
	}
	// A new key would open nothing, and would hide that the old one is missing.
	_, noKey := global.dir().Read("key")
	if _, noData := os.Stat(global.dir().NATS()); noKey != nil && noData == nil {
		return nil, fmt.Errorf("%s holds data but no key file; set FEEDWIRE_KEY to the key it was made with, or put the file back", global.data)
	}
	text, err := global.dir().Secret("key")
	return secret.NewKey(text), err
}

func (p *process) keeper(ctx context.Context, roles []lease.Role) (keeper *lease.Keeper, err error) {
	for i, role := range roles {
		// Without room, a poller would fetch again and again what it cannot remember.
		roles[i].Work = func(ctx context.Context, l *lease.Lease) error {
			if err := disk.Room(global.data); err != nil {
				return err
			}
			return role.Work(ctx, l)
		}
	}
	if global.nats == "" {
		return lease.Alone(roles...), nil
	}
	node, err := global.dir().Secret("node")
	if err != nil {
		return nil, err
	}
	err = patiently(ctx, p.Bus.Conn, func() (err error) {
		keeper, err = lease.Shared(ctx, p.Bus, node, roles...)
		return err
	})
	return keeper, err
}

func listenOn(address, flag string) (net.Listener, error) {
	listener, err := net.Listen("tcp", address)
	switch {
	case errors.Is(err, syscall.EADDRINUSE):
		return nil, fmt.Errorf("%s is in use; stop what is using it, or choose another address with %s", address, flag)
	case err != nil:
		return nil, fmt.Errorf("%s: %w", flag, err)
	}
	return listener, nil
}
