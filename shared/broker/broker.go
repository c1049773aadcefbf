// Package broker runs a NATS server inside the process.
package broker

import (
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"net"
	"net/url"
	"strconv"
	"time"

	"github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"

	"github.com/feedwire/feedwire/shared/bus"
)

const (
	servicesUser = "services"
	relayUser    = "relay"
	readerUser   = "reader"

	startTimeout = 5 * time.Minute // A large store is checked after a crash.
)

// Options configure the embedded server.
type Options struct {
	Dir            string
	Listen         string // Empty opens no port.
	ReaderPassword string
}

// Broker is a running server, with the process's own connections to it.
type Broker struct {
	Services *nats.Conn // To the account that services share.
	Items    *nats.Conn // To the account that holds the public stream.

	server         *server.Server
	readerPassword string
}

// readerPermissions let a user subscribe, replay and run consumers on the public
// stream. Reply subjects escape such checks, so the stream also has an account
// of its own, in which there is nothing else to damage.
var readerPermissions = &server.Permissions{
	Publish: &server.SubjectPermission{Allow: []string{
		"$JS.API.INFO",
		"$JS.API.STREAM.NAMES",
		"$JS.API.STREAM.INFO.ITEMS",
		"$JS.API.CONSUMER.CREATE.ITEMS.>",
		"$JS.API.CONSUMER.NAMES.ITEMS",
		"$JS.API.CONSUMER.LIST.ITEMS",
		"$JS.API.CONSUMER.INFO.ITEMS.*",
		"$JS.API.CONSUMER.DELETE.ITEMS.*",
		"$JS.API.CONSUMER.MSG.NEXT.ITEMS.*",
		"$JS.ACK.ITEMS.>",
		"$JS.FC.ITEMS.>",
	}},
	Subscribe: &server.SubjectPermission{Allow: []string{bus.ItemsSubjects, "_INBOX.>"}},
}

// Start runs the server and connects to it.
func Start(options Options) (*Broker, error) {
	// The services' password never leaves this process.
	password := rand.Text()
	services, items := server.NewAccount("FEEDWIRE"), server.NewAccount("ITEMS")
	config := &server.Options{
		ServerName:         "feedwire",
		JetStream:          true,
		StoreDir:           options.Dir,
		SyncAlways:         true,
		JetStreamMaxMemory: 64 << 20,
		JetStreamMaxStore:  math.MaxInt64 >> 1, // Streams have their own bounds.
		NoSigs:             true,
		DontListen:         options.Listen == "",
		Accounts:           []*server.Account{services, items},
		Users: []*server.User{
			{Username: servicesUser, Password: password, Account: services},
			{Username: relayUser, Password: password, Account: items},
			{Username: readerUser, Password: options.ReaderPassword, Account: items, Permissions: readerPermissions},
		},
	}
	if options.Listen != "" {
		address, err := net.ResolveTCPAddr("tcp", options.Listen)
		if err != nil {
			return nil, err
		}
		if config.Port = address.Port; address.Port == 0 {
			config.Port = server.RANDOM_PORT
		}
		if address.IP != nil {
			config.Host = address.IP.String()
		}
	}
	s, err := server.NewServer(config)
	if err != nil {
		return nil, err
	}
	b := &Broker{server: s, readerPassword: options.ReaderPassword}
	if err := b.start(config.Accounts, password); err != nil {
		b.Stop()
		return nil, err
	}
	return b, nil
}

func (b *Broker) start(accounts []*server.Account, password string) (err error) {
	fatal := make(logger, 1)
	b.server.SetLogger(fatal, false, false)
	b.server.Start()
	for deadline := time.Now().Add(startTimeout); len(fatal) > 0 || !b.server.ReadyForConnections(50*time.Millisecond); {
		if len(fatal) > 0 {
			return <-fatal
		}
		if time.Now().After(deadline) {
			return errors.New("the embedded NATS server did not start in time")
		}
	}
	for _, configured := range accounts {
		account, err := b.server.LookupAccount(configured.Name)
		if err != nil {
			return err
		}
		if err := account.EnableJetStream(nil, nil); err != nil {
			return fmt.Errorf("open the streams of %s: %w", account.Name, err)
		}
	}
	if b.Services, err = bus.Dial("", nats.InProcessServer(b.server), nats.UserInfo(servicesUser, password)); err != nil {
		return err
	}
	b.Items, err = bus.Dial("", nats.InProcessServer(b.server), nats.UserInfo(relayUser, password))
	return err
}

// ReaderURL returns a URL that can read the public stream and nothing else, or
// "" if no port is open.
func (b *Broker) ReaderURL() string {
	address, listening := b.server.Addr().(*net.TCPAddr)
	if !listening {
		return ""
	}
	host := address.IP.String()
	if address.IP.IsUnspecified() {
		host = "127.0.0.1"
	}
	reader := url.URL{
		Scheme: "nats",
		User:   url.UserPassword(readerUser, b.readerPassword),
		Host:   net.JoinHostPort(host, strconv.Itoa(address.Port)),
	}
	return reader.String()
}

// Stop closes the connections and waits for the server to end.
func (b *Broker) Stop() {
	b.Services.Close()
	b.Items.Close()
	b.server.Shutdown()
	b.server.WaitForShutdown()
}

// logger passes the server's errors to our log, and its first fatal one to Start.
type logger chan error

func (l logger) Fatalf(format string, v ...any) {
	select {
	case l <- fmt.Errorf(format, v...):
	default:
	}
}

func (logger) Errorf(format string, v ...any) { slog.Error("NATS: " + fmt.Sprintf(format, v...)) }
func (logger) Warnf(format string, v ...any)  { slog.Debug("NATS: " + fmt.Sprintf(format, v...)) }
func (logger) Noticef(string, ...any)         {}
func (logger) Debugf(string, ...any)          {}
func (logger) Tracef(string, ...any)          {}
