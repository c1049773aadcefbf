// Package accounts lists the networks that feedwire can post to. A new network
// is a package here and a line in All.
package accounts

import (
	"github.com/feedwire/feedwire/services/publisher/accounts/bluesky"
	"github.com/feedwire/feedwire/services/publisher/accounts/discord"
	"github.com/feedwire/feedwire/services/publisher/accounts/mastodon"
	"github.com/feedwire/feedwire/services/publisher/accounts/matrix"
	"github.com/feedwire/feedwire/services/publisher/accounts/ntfy"
	"github.com/feedwire/feedwire/services/publisher/accounts/slack"
	"github.com/feedwire/feedwire/services/publisher/accounts/telegram"
	"github.com/feedwire/feedwire/services/publisher/accounts/webhook"
	"github.com/feedwire/feedwire/services/publisher/network"
)

// All returns every network, in the order in which they are offered.
func All() []network.Network {
	return []network.Network{
		webhook.Network,
		mastodon.Network,
		bluesky.Network,
		telegram.Network,
		discord.Network,
		slack.Network,
		matrix.Network,
		ntfy.Network,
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
