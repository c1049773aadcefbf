// Package accounts lists the networks that feedwire can post to. A new network
// is a package here and a line in All.
package accounts

import (
	"github.com/feedwire/feedwire/services/publisher/accounts/webhook"
	"github.com/feedwire/feedwire/services/publisher/network"
)

// All returns every network, in the order in which they are offered.
func All() []network.Network {
	return []network.Network{
		webhook.Network,
	}
}

// Find returns the network of an account type.
func Find(accountType string) (network.Network, bool) {
	for _, candidate := range All() {
		if candidate.Type == accountType {
			return candidate, true
		}
	}
	return network.Network{}, false
}
