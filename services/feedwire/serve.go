package main

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"syscall"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"github.com/feedwire/feedwire/services/console"
	"github.com/feedwire/feedwire/services/console/auth"
	"github.com/feedwire/feedwire/services/feedwire/datadir"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/disk"
)

func init() {
	commands = append(commands, &cobra.Command{
		Use:   "serve [URL...]",
		Short: "Run feedwire, and print each event",
		Long: "Run every service on an embedded NATS server, and print each event.\n" +
			"Each URL, of a feed or of a page that has one, is added as a feed. SIGHUP reloads the configuration file.",
		Example: `  feedwire serve https://blog.example.org/feed.xml
  feedwire serve --config feedwire.yaml
  feedwire serve --nats nats://nats.internal:4222 --only differ`,
		RunE: func(command *cobra.Command, args []string) error {
			if err := serve(command.Context(), args); command.Context().Err() == nil {
				return err
			}
			return nil
		},
	})
}

func serve(ctx context.Context, urls []string) error {
	reloads := make(chan os.Signal, 1)
	signal.Notify(reloads, syscall.SIGHUP)
	services, err := chosenServices()
	if err != nil {
		return err
	}
	file, err := global.loadConfig()
	if err != nil {
		return err
	}
	p := &process{}
	defer p.close()
	if err := p.lock(); err != nil {
		return err
	}
	// Services without routes take a port only if asked to, for the health checks and metrics.
	var listener net.Listener
	if global.set.Changed("listen") || slices.ContainsFunc(services, func(s serviceEntry) bool { return s.servesHTTP }) {
		if listener, err = listenOn(global.listen, "--listen"); err != nil {
			return err
		}
		defer listener.Close()
	}
	if err := p.open(ctx, file, global.natsListen); err != nil {
		return err
	}
	debug.FreeOSMemory() // Reading a file takes several times what its entries do.
	if err := addFeeds(ctx, p.Catalog, urls); err != nil {
		return err
	}
	token, err := loadToken()
	if err != nil {
		return err
	}

	printer := newEventPrinter(os.Stdout)
	w := wiring{Env: p.Env, http: newEcho(), announce: printer.add, console: console.Options{Guard: auth.New(token, p.Key), ReaderURL: p.readerURL}}
	keeper, err := p.keeper(ctx, startServices(services, w))
	if err != nil {
		return err
	}
	addresses := datadir.Addresses{Server: serverURL(listener), NATSURL: p.readerURL}
	if err := global.dir().Publish(addresses); err != nil {
		return err
	}
	greet(addresses, services, token, p.Catalog)

	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return keeper.Run(ctx) })
	group.Go(func() error { return reloadOn(ctx, reloads, p.Catalog) })
	if p.broker != nil {
		group.Go(func() error { return p.broker.Watch(ctx) })
	}
	go printer.run(ctx) // It may be stuck on a full pipe, so nobody waits for it.
	if listener != nil {
		ready := func() bool { return keeper.Ready() && p.Bus.Conn.IsConnected() && disk.Room(global.data) == nil }
		mountMetrics(w, services, ready)
		group.Go(func() error { return serveHTTP(ctx, listener, w.http, ready) })
	}
	return group.Wait()
}

func loadToken() (string, error) {
	if token := os.Getenv("FEEDWIRE_TOKEN"); token != "" {
		return token, nil
	}
	return global.dir().Secret("token")
}

func greet(addresses datadir.Addresses, services []serviceEntry, token string, c *catalog.Catalog) {
	if runsConsole(services) {
		link := addresses.Server + "/login"
		// A token that the operator chose may be in use elsewhere.
		if os.Getenv("FEEDWIRE_TOKEN") == "" {
			link += "?token=" + token
		}
		fmt.Println("Console:", link)
	}
	if addresses.NATSURL != "" {
		fmt.Printf("Events:  nats -s %s sub 'feedwire.items.>'\n", addresses.NATSURL)
	}
	fmt.Printf("Watching %s. A feed's first check only remembers what is there.\n", english.Plural(c.Count(catalog.KindFeeds), "feed", "feeds"))
}

func reloadOn(ctx context.Context, signals <-chan os.Signal, c *catalog.Catalog) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-signals:
		}
		file, err := global.loadConfig()
		if err == nil && file == nil {
			slog.Warn("there is no configuration file to reload")
			continue
		}
		if err == nil {
			err = c.Reconcile(ctx, file)
		}
		debug.FreeOSMemory()
		if err != nil {
			slog.Error("kept the running configuration", "error", err)
		} else {
			slog.Info("reloaded the configuration", "file", global.configPath())
		}
	}
}
