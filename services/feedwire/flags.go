package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"github.com/feedwire/feedwire/services/feedwire/datadir"
	"github.com/feedwire/feedwire/services/publisher"
	"github.com/feedwire/feedwire/shared/catalog"
)

const (
	defaultConfig = "feedwire.yaml"
	defaultListen = "127.0.0.1:8080"
)

// globalFlags are the flags that every command takes, each also from the environment.
type globalFlags struct {
	set *pflag.FlagSet

	config                                               string
	data                                                 string
	listen                                               string
	natsListen                                           string
	nats                                                 string
	natsItems                                            string
	natsCreds, natsItemsCreds, natsCA, natsCert, natsKey string
	shards                                               int
	only                                                 []string
	logFormat, logLevel                                  string
	server                                               string
}

var global globalFlags

func (g *globalFlags) register(set *pflag.FlagSet) {
	g.set = set
	set.StringVar(&g.config, "config", "", "the configuration `file` (default "+defaultConfig+", if there is one)")
	set.StringVar(&g.data, "data", "feedwire-data", "the `folder` that holds what feedwire stores")
	set.StringVar(&g.listen, "listen", defaultListen, "the `address` to serve HTTP on")
	set.StringVar(&g.natsListen, "nats-listen", "127.0.0.1:4222", "the `address` of the embedded NATS server")
	set.StringVar(&g.nats, "nats", "", "the `URL` of an external NATS server, to use instead")
	set.StringVar(&g.natsItems, "nats-items", "", "with --nats: the `URL` of the NATS account that holds ITEMS, if that is another")
	set.StringVar(&g.natsCreds, "nats-creds", "", "with --nats: a credentials `file`")
	set.StringVar(&g.natsItemsCreds, "nats-items-creds", "", "with --nats-items: a credentials `file`")
	set.StringVar(&g.natsCA, "nats-ca", "", "with --nats: the `file` of the authority that signed the server's certificate")
	set.StringVar(&g.natsCert, "nats-cert", "", "with --nats: a client certificate `file`")
	set.StringVar(&g.natsKey, "nats-key", "", "with --nats-cert: the `file` of its key")
	set.IntVar(&g.shards, "shards", 0, "how many shards a new or restored system gets (default 1, or 16 on a cluster)")
	set.StringSliceVar(&g.only, "only", nil, "run only these `services`")
	set.StringVar(&g.logFormat, "log-format", "text", "the `format` of the log: text or json")
	set.StringVar(&g.logLevel, "log-level", "info", "the lowest `level` to log: debug, info, warn or error")
	set.StringVar(&g.server, "server", "", "the `URL` of a running feedwire (default: the one that uses --data)")
}

// readEnvironment fills each flag that was not given from FEEDWIRE_<NAME>.
func (g *globalFlags) readEnvironment() (err error) {
	g.set.VisitAll(func(flag *pflag.Flag) {
		name := "FEEDWIRE_" + strings.ToUpper(strings.ReplaceAll(flag.Name, "-", "_"))
		if value := os.Getenv(name); value != "" && !flag.Changed {
			if problem := g.set.Set(flag.Name, value); problem != nil {
				err = fmt.Errorf("%s: %w", name, problem)
			}
		}
	})
	return err
}

func (g *globalFlags) dir() datadir.Dir { return datadir.Dir(g.data) }

// configPath returns the configuration file to read, or "" if there is none.
func (g *globalFlags) configPath() string {
	if _, err := os.Stat(defaultConfig); g.config == "" && err == nil {
		return defaultConfig
	}
	return g.config
}

// loadConfig returns nil if there is no configuration file.
func (g *globalFlags) loadConfig() (*catalog.File, error) {
	if g.configPath() == "" {
		return nil, nil
	}
	return catalog.LoadFile(g.configPath(), publisher.Rules())
}
