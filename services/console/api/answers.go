package api

import "github.com/feedwire/feedwire/services/console/admin"

// Status is the system's state, with the address that a cron service can call.
type Status struct {
	admin.Status
	TickURL string `json:"tick_url"`
}

// SyncStarted counts the checks of a sync that is not waited for.
type SyncStarted struct {
	Feeds int `json:"feeds"`
}

// AccountTest is what a network said of an account's credentials.
type AccountTest struct {
	OK       bool   `json:"ok"`
	Identity string `json:"identity,omitempty"`
	Error    string `json:"error,omitempty"`
}

// ReaderURL is a NATS URL that can only read the events.
type ReaderURL struct {
	URL string `json:"url"`
}
