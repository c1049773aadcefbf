package fetch

import (
	"fmt"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"code.dny.dev/ssrf"
)

// Allowed lists the private ranges and hosts that the operator lets us fetch.
type Allowed struct {
	ranges []netip.Prefix
	hosts  []string // A name, or a name or address with a port.
}

var hostPattern = regexp.MustCompile(`^([a-z0-9_][a-z0-9_.-]*|\[[0-9a-f:.]+\])(:\d+)?$`)

// ParseAllowed reads the entries of network.allow.
func ParseAllowed(entries []string) (Allowed, error) {
	var allowed Allowed
	for _, entry := range entries {
		entry = strings.ToLower(strings.TrimSpace(entry))
		if prefix, err := netip.ParsePrefix(entry); err == nil {
			allowed.ranges = append(allowed.ranges, prefix)
		} else if addr, err := netip.ParseAddr(entry); err == nil {
			allowed.ranges = append(allowed.ranges, netip.PrefixFrom(addr, addr.BitLen()))
		} else if hostPattern.MatchString(entry) {
			allowed.hosts = append(allowed.hosts, entry)
		} else {
			return Allowed{}, fmt.Errorf("%q is not a range such as 10.0.0.0/8, an address or a host name", entry)
		}
	}
	return allowed, nil
}

// reach is the set of addresses that a connection may be made to. Each reach has
// its own connection pool, so that no request inherits another's permission.
type reach int

const (
	reachPublic   reach = iota // Public addresses and the allowed ranges.
	reachRanges                // The allowed ranges only.
	reachLoopback              // This machine only.
	reachAny
	reachCount
)

// route is one way to try a request.
type route struct {
	reach   reach
	upgrade bool // Use HTTPS, though the URL says HTTP.
}

// routes decides how target may be fetched for the feed that the operator typed
// as home. A later route is tried only if the guard refuses the one before.
func (a Allowed) routes(target, home *url.URL, allowHTTP bool) []route {
	switch {
	case slices.Contains(a.hosts, strings.ToLower(target.Hostname())) || slices.Contains(a.hosts, strings.ToLower(target.Host)):
		return []route{{reach: reachAny}}
	case isLoopback(home) && SameOrigin(target, home):
		return []route{{reach: reachLoopback}}
	case target.Scheme == "https" || allowHTTP:
		return []route{{reach: reachPublic}}
	case len(a.ranges) > 0:
		// Only dialling shows whether the name lies in an allowed range.
		return []route{{reach: reachRanges}, {reach: reachPublic, upgrade: true}}
	default:
		return []route{{reach: reachPublic, upgrade: true}}
	}
}

var publicOnly = ssrf.New(ssrf.WithAnyPort(), ssrf.WithAnyNetwork())

// permits decides on the address that is actually being dialled.
func (a Allowed) permits(r reach, addr netip.Addr) bool {
	addr = addr.Unmap().WithZone("")
	listed := slices.ContainsFunc(a.ranges, func(p netip.Prefix) bool { return p.Contains(addr) })
	switch r {
	case reachPublic:
		return listed || publicOnly.Safe("tcp", netip.AddrPortFrom(addr, 443).String(), nil) == nil
	case reachRanges:
		return listed
	case reachLoopback:
		return addr.IsLoopback()
	default:
		return true
	}
}

// RefusedError is the guard's refusal to connect to an address.
type RefusedError struct{ Addr netip.Addr }

func (e *RefusedError) Error() string {
	return fmt.Sprintf("%s is a private address; add it to network.allow to fetch from it", e.Addr)
}

func isLoopback(u *url.URL) bool {
	if strings.EqualFold(u.Hostname(), "localhost") {
		return true
	}
	addr, err := netip.ParseAddr(u.Hostname())
	return err == nil && addr.IsLoopback()
}
