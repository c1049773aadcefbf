package poller

import "github.com/feedwire/feedwire/shared/fetch"

const (
	// adoptAfter is how many checks in a row must be led to one address, and find a feed there.
	adoptAfter = 3
	// doubtAfter is how many checks may fail before the feed's own address is tried again.
	doubtAfter = 3
)

// move follows a feed's permanent redirects.
type move struct {
	Adopted   string `cbor:"1,keyasint,omitempty"`
	Candidate string `cbor:"2,keyasint,omitempty"`
	Seen      int    `cbor:"3,keyasint,omitempty"`
}

// address returns where to fetch, or "" for the feed's own URL. While an adopted
// address fails, the two take turns.
func (m move) address(failures int) string {
	if failures >= doubtAfter && (failures-doubtAfter)%2 == 0 {
		return ""
	}
	return m.Adopted
}

// after returns the move that a successful check of an address leaves.
func (m move) after(address string, resp *fetch.Response) move {
	switch {
	case !resp.Moved && address != m.Adopted:
		return move{}
	case !resp.Moved, resp.URL == m.Adopted:
		return move{Adopted: m.Adopted}
	case address != m.Adopted:
		m.Adopted = "" // The feed's own URL works, and leads elsewhere now.
	}
	if resp.URL != m.Candidate {
		m.Candidate, m.Seen = resp.URL, 0
	}
	if m.Seen++; m.Seen >= adoptAfter {
		return move{Adopted: resp.URL}
	}
	return m
}
