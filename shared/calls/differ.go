package calls

import "github.com/feedwire/feedwire/shared/bus"

// KnownPages asks the differ of a site's shard which pages it remembers.
var KnownPages = bus.Call[PagesAfter, PageList]{Service: "differ", Name: "pages"}

// PagesAfter asks for the pages whose keys sort after After.
type PagesAfter struct {
	Feed, After string
	Revision    uint64 // Of the catalog, as the caller saw it.
}

// PageList is some of a site's pages that are not deleted.
type PageList struct {
	Walked bool // The first walk is complete.
	Pages  []KnownPage
	Next   string // The next request's After, or empty at the end.
}

// KnownPage is enough to go on watching a page.
type KnownPage struct {
	Key   string
	URL   string `cbor:",omitempty"`
	Depth int    `cbor:",omitempty"`
	Hash  uint64 `cbor:",omitempty"` // Zero if it has had no text under the present selection.
	// Unfetched says that the first walk could not fetch it, so where it leads is not known either.
	Unfetched bool `cbor:",omitempty"`
}
