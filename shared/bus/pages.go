package bus

import (
	"time"

	"github.com/feedwire/feedwire/shared/page"
)

// Pages is the body of a Document about a watched page or site.
type Pages struct {
	Versions  []PageVersion `cbor:",omitempty"`
	Selection uint64        // The hash of the page.Selection that they were read with.
	// Complete says that every page has been looked at, which ends the first walk.
	Complete bool `cbor:",omitempty"`
}

// PageVersion is what one fetch showed of a page. If that is neither text nor
// a deletion, the page exists and could not be read.
type PageVersion struct {
	Key      string
	Page     page.Page
	Modified time.Time `cbor:",omitzero"` // As its server says.
	Depth    int       `cbor:",omitempty"`
	Start    bool      `cbor:",omitempty"` // It is at the feed's own URL.
	Gone     bool      `cbor:",omitempty"`
	Old      bool      `cbor:",omitempty"` // It belongs to the first walk, however late it is read.
}

// PageVerdict is what the differ made of a PageVersion.
type PageVerdict uint8

// The verdicts.
const (
	PageKept      PageVerdict = iota // There was no event.
	PageAnnounced                    // There was one.
	PageHeld                         // It cannot be decided yet, and must be sent again.
)

// Size returns roughly how many bytes the pages hold, and zero for nil.
func (p *Pages) Size() (size int) {
	if p == nil {
		return 0
	}
	for i := range p.Versions {
		size += len(p.Versions[i].Page.Text) + len(p.Versions[i].Page.HTML)
	}
	return size
}
