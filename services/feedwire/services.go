package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/feedwire/feedwire/services/composer"
	"github.com/feedwire/feedwire/services/console"
	"github.com/feedwire/feedwire/services/differ"
	"github.com/feedwire/feedwire/services/differ/relay"
	"github.com/feedwire/feedwire/services/poller"
	"github.com/feedwire/feedwire/services/publisher"
	"github.com/feedwire/feedwire/services/websub"
	"github.com/feedwire/feedwire/shared/lease"
	"github.com/feedwire/feedwire/shared/service"
)

// wiring is what a service is started with.
type wiring struct {
	service.Env
	http     *echo.Echo
	console  console.Options
	announce func(eventJSON []byte)
}

// A serviceEntry mounts a service's routes, if it has any, and returns its sharded work.
type serviceEntry struct {
	name       string
	servesHTTP bool
	start      func(wiring) []lease.Role
}

var allServices = []serviceEntry{
	{name: "poller", start: func(w wiring) []lease.Role { return []lease.Role{poller.Role(w.Env)} }},
	{name: "websub", servesHTTP: true, start: func(w wiring) []lease.Role { return []lease.Role{websub.Start(w.http, w.Env)} }},
	{name: "differ", start: func(w wiring) []lease.Role { return []lease.Role{differ.Role(w.Env), relay.Role(w.Env, w.announce)} }},
	{name: "publisher", start: func(w wiring) []lease.Role { return []lease.Role{publisher.Role(w.Env)} }},
	{name: "composer", servesHTTP: true, start: func(w wiring) []lease.Role { return []lease.Role{composer.Start(w.http, w.Env)} }},
	{name: "console", servesHTTP: true, start: func(w wiring) []lease.Role {
		console.Mount(w.http, w.Env, w.console)
		return nil
	}},
}

// chosenServices applies --only.
func chosenServices() ([]serviceEntry, error) {
	if len(global.only) == 0 {
		return allServices, nil
	}
	var names []string
	var chosen []serviceEntry
	for _, entry := range allServices {
		if names = append(names, entry.name); slices.Contains(global.only, entry.name) {
			chosen = append(chosen, entry)
		}
	}
	for _, name := range global.only {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("--only: %q is not one of %s", name, strings.Join(names, ", "))
		}
	}
	return chosen, nil
}

func startServices(services []serviceEntry, w wiring) (roles []lease.Role) {
	for _, entry := range services {
		roles = append(roles, entry.start(w)...)
	}
	return roles
}

func runsConsole(services []serviceEntry) bool {
	return slices.ContainsFunc(services, func(s serviceEntry) bool { return s.name == "console" })
}
