package feed

import (
	"errors"
	"fmt"

	"github.com/feedwire/feedwire/shared/feed/internal/jsonscan"
)

// The limits of a document.
const (
	MaxSize  = 64 << 20 // Bytes, after decompression.
	MaxItems = 50_000
	MaxDepth = jsonscan.MaxDepth // Of elements, or of JSON values. HTML content does not count.

	maxFields = 2_000_000 // Elements and attributes, which cost far more in memory than in bytes.
)

// ErrWebPage is returned for HTML, in which Discover may find feeds.
var ErrWebPage = errors.New("this is a web page, not a feed")

var (
	errEmpty         = errors.New("the document is empty")
	errTruncated     = errors.New("the feed is cut off before its end: the download or the file is incomplete")
	errNoChannel     = errors.New("the RSS document has no <channel>")
	errTooLarge      = fmt.Errorf("the feed is larger than the limit of %d MiB", MaxSize>>20)
	errTooManyItems  = fmt.Errorf("the feed has more than the limit of %d items", MaxItems)
	errTooManyFields = fmt.Errorf("the feed has more than the limit of %d elements and attributes", maxFields)
	errTooDeep       = fmt.Errorf("the feed is nested deeper than the limit of %d levels", MaxDepth)
	errTangled       = errors.New("the feed's tags are nested too deeply, or too many are left open")
)
