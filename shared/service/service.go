// Package service names what a process gives to each service that it runs.
package service

import (
	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/secret"
	"github.com/feedwire/feedwire/shared/store"
)

// Env is shared by the services of one process.
type Env struct {
	Bus     *bus.Bus
	Catalog *catalog.Catalog
	DB      *store.DB
	Key     *secret.Key
}
