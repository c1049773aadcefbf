package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/feedwire/feedwire/shared/broker"
	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/disk"
)

// electionPatience covers a cluster that is starting, or choosing a leader.
const electionPatience = time.Minute

func (p *process) embedNATS(ctx context.Context, listen string) (err error) {
	if listen != "" {
		// The server would report this only as text.
		probe, err := listenOn(listen, "--nats-listen")
		if err != nil {
			return err
		}
		_ = probe.Close()
	}
	if p.broker, err = broker.Start(broker.Options{Dir: global.dir().NATS(), Listen: listen, ReaderPassword: p.Key.Password("nats reader")}); err != nil {
		return fmt.Errorf("start the embedded NATS server: %w", err)
	}
	p.readerURL = p.broker.ReaderURL()
	p.closers = append(p.closers, func() error { p.broker.Stop(); return nil })
	if p.Bus, err = bus.Open(ctx, p.broker.Services, p.broker.Items, global.shards); err == nil {
		p.Bus.Room = func() error { return disk.Room(global.data) }
	}
	return err
}

func (p *process) joinNATS(ctx context.Context) error {
	conn, err := p.dial(global.nats, "--nats", global.natsCreds)
	items := conn
	if err == nil && global.natsItems != "" {
		items, err = p.dial(global.natsItems, "--nats-items", global.natsItemsCreds)
	}
	if err != nil {
		return err
	}
	return patiently(ctx, conn, func() (err error) {
		p.Bus, err = bus.Open(ctx, conn, items, global.shards)
		return err
	})
}

func (p *process) dial(address, flag, credentials string) (*nats.Conn, error) {
	var options []nats.Option
	if credentials != "" {
		options = append(options, nats.UserCredentials(credentials))
	}
	if global.natsCA != "" {
		options = append(options, nats.RootCAs(global.natsCA))
	}
	if global.natsCert != "" {
		options = append(options, nats.ClientCert(global.natsCert, global.natsKey))
	}
	conn, err := bus.Dial(address, options...)
	if errors.As(err, new(*url.Error)) {
		return nil, fmt.Errorf("%s is not a valid URL", flag) // The error would quote its password.
	}
	if err != nil {
		return nil, fmt.Errorf("cannot connect to the server in %s: %w", flag, err)
	}
	p.closers = append(p.closers, func() error { conn.Close(); return nil })
	return conn, nil
}

// patiently repeats a step of the start while a cluster cannot answer it.
func patiently(ctx context.Context, conn *nats.Conn, step func() error) error {
	for began := time.Now(); ; time.Sleep(time.Second) {
		err := step()
		if !bus.MayPass(err) || conn.ConnectedClusterName() == "" && conn.IsConnected() || ctx.Err() != nil || time.Since(began) > electionPatience {
			return err
		}
		slog.Info("waiting for the NATS cluster", "error", err)
	}
}
