package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	neturl "net/url"
	"os"
	"slices"
	"syscall"

	"github.com/nats-io/nats.go"

	"github.com/feedwire/feedwire/services/publisher"
	"github.com/feedwire/feedwire/shared/broker"
	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/lease"
	"github.com/feedwire/feedwire/shared/secret"
	"github.com/feedwire/feedwire/shared/service"
	"github.com/feedwire/feedwire/shared/store"
)

// process is what services run on: the data folder, NATS, Badger and the catalog.
type process struct {
	service.Env
	readerURL string
	closers   []func() error
}

// open opens everything and applies the configuration file, if any. An
// empty natsListen opens no port. Close the process even if this fails.
func (p *process) open(ctx context.Context, file *catalog.File, natsListen string) (err error) {
	if p.Key, err = loadKey(); err != nil {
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
	if p.DB, err = store.Open(global.dir().Badger()); err != nil {
		return err
	}
	p.closers = append(p.closers, p.DB.Close)

	// The catalog stays current until the last service has stopped.
	following, stop := context.WithCancel(context.WithoutCancel(ctx))
	p.closers = append(p.closers, func() error { stop(); return nil })
	if p.Catalog, err = catalog.Open(following, p.Bus, p.Key, publisher.Rules()); err != nil || file == nil {
		return err
	}
	return p.Catalog.Reconcile(ctx, file)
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

func (p *process) embedNATS(ctx context.Context, listen string) error {
	if listen != "" {
		// The server would report this only as text.
		probe, err := listenOn(listen, "--nats-listen")
		if err != nil {
			return err
		}
		_ = probe.Close()
	}
	server, err := broker.Start(broker.Options{Dir: global.dir().NATS(), Listen: listen, ReaderPassword: p.Key.Password("nats reader")})
	if err != nil {
		return fmt.Errorf("start the embedded NATS server: %w", err)
	}
	p.readerURL = server.ReaderURL()
	p.closers = append(p.closers, func() error { server.Stop(); return nil })
	p.Bus, err = bus.Open(ctx, server.Services, server.Items, 0)
	return err
}

func (p *process) joinNATS(ctx context.Context) error {
	dial := func(url, flag string) (*nats.Conn, error) {
		conn, err := bus.Dial(url)
		if errors.As(err, new(*neturl.Error)) {
			return nil, fmt.Errorf("%s is not a valid URL", flag) // The error would quote its password.
		}
		if err != nil {
			return nil, fmt.Errorf("cannot connect to the server in %s: %w", flag, err)
		}
		p.closers = append(p.closers, func() error { conn.Close(); return nil })
		return conn, nil
	}
	conn, err := dial(global.nats, "--nats")
	items := conn
	if err == nil && global.natsItems != "" {
		items, err = dial(global.natsItems, "--nats-items")
	}
	if err == nil {
		p.Bus, err = bus.Open(ctx, conn, items, 0)
	}
	return err
}

func (p *process) keeper(ctx context.Context, roles []lease.Role) (*lease.Keeper, error) {
	if global.nats == "" {
		return lease.Alone(roles...), nil
	}
	node, err := global.dir().Secret("node")
	if err != nil {
		return nil, err
	}
	return lease.Shared(ctx, p.Bus, node, roles...)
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
