package fetch

import (
	"net/netip"
	"slices"
	"testing"
)

func allow(t *testing.T, entries ...string) Allowed {
	t.Helper()
	allowed, err := ParseAllowed(entries)
	if err != nil {
		t.Fatal(err)
	}
	return allowed
}

func TestOnlyPublicAndListedAddressesAreDialled(t *testing.T) {
	allowed := allow(t, "10.1.0.0/16", "192.168.0.7")
	for address, want := range map[string]bool{
		"93.184.216.34": true, "2606:2800:220:1::1": true, "10.1.2.3": true, "::ffff:10.1.2.3": true, "192.168.0.7": true,
		"10.2.0.1": false, "192.168.0.8": false, "172.16.0.1": false, "127.0.0.1": false, "0.0.0.0": false,
		"169.254.169.254": false, "100.64.0.1": false, "224.0.0.1": false,
		"::1": false, "::": false, "::ffff:127.0.0.1": false, "fd00::1": false, "fe80::1%eth0": false, "64:ff9b::7f00:1": false,
	} {
		if got := allowed.permits(reachPublic, netip.MustParseAddr(address)); got != want {
			t.Errorf("permits(%s) = %t, want %t", address, got, want)
		}
	}
	if allowed.permits(reachRanges, netip.MustParseAddr("93.184.216.34")) {
		t.Error("plain HTTP may reach a public address")
	}
	if allowed.permits(reachLoopback, netip.MustParseAddr("10.1.2.3")) {
		t.Error("localhost may resolve to another machine")
	}
}

func TestRoutes(t *testing.T) {
	public, upgraded := route{reach: reachPublic}, route{reach: reachPublic, upgrade: true}
	for _, c := range []struct {
		name, target, home string
		allow              []string
		allowHTTP          bool
		want               []route
	}{
		{name: "https", target: "https://a.example/f", want: []route{public}},
		{name: "http is upgraded", target: "http://a.example/f", want: []route{upgraded}},
		{name: "allow_http", target: "http://a.example/f", allowHTTP: true, want: []route{public}},
		{name: "typed localhost", target: "http://LocalHost:81/f", want: []route{{reach: reachLoopback}}},
		{name: "typed loopback", target: "http://[::1]/f", want: []route{{reach: reachLoopback}}},
		{name: "learnt loopback", target: "https://127.0.0.1/f", home: "https://a.example/", want: []route{public}},
		{name: "other loopback port", target: "http://127.0.0.1:82/", home: "http://127.0.0.1:81/", want: []route{upgraded}},
		{name: "listed host", target: "http://rsshub:1200/f", allow: []string{"RSSHub"}, want: []route{{reach: reachAny}}},
		{name: "listed host, other port", target: "https://rsshub:1/", allow: []string{"rsshub:1200"}, want: []route{public}},
		{name: "ranges", target: "http://wiki/f", allow: []string{"10.0.0.0/8"}, want: []route{{reach: reachRanges}, upgraded}},
	} {
		target, _ := ParseURL(c.target)
		home := target
		if c.home != "" {
			home, _ = ParseURL(c.home)
		}
		if got := allow(t, c.allow...).routes(target, home, c.allowHTTP); !slices.Equal(got, c.want) {
			t.Errorf("%s: routes = %v, want %v", c.name, got, c.want)
		}
	}
}

func TestBadAllowEntriesAreRefused(t *testing.T) {
	for _, entry := range []string{"", "10.0.0.0/33", "http://wiki", "*.example"} {
		if _, err := ParseAllowed([]string{entry}); err == nil {
			t.Errorf("%q was accepted", entry)
		}
	}
}
