package feed

import (
	"bytes"
	"errors"

	"github.com/feedwire/feedwire/shared/feed/internal/jsonscan"
)

// jsonOutline is the top level of a JSON Feed, which Parse and Abridge share.
type jsonOutline struct {
	envelope []jsonscan.Member
	items    []jsonscan.Member
	listAt   int // The offset that those of the items count from.
}

var errNotJSONFeed = errors.New("this is JSON but not a JSON Feed, perhaps an error message: it lacks a jsonfeed.org version or a list of items")

func isJSON(text []byte) bool {
	text = trimStart(text)
	if bytes.HasPrefix(text, []byte("[")) { // Unless it is a log line, printed before an XML feed.
		return bytes.HasSuffix(bytes.TrimSpace(text), []byte("]"))
	}
	return bytes.HasPrefix(text, []byte("{"))
}

func outlineJSON(text []byte) (jsonOutline, error) {
	var o jsonOutline
	var list []byte
	object, versioned := trimStart(text), false
	err := jsonscan.Each(object, func(member jsonscan.Member) bool {
		if string(member.Key) == "items" && member.Value[0] == '[' && list == nil {
			list, o.listAt = member.Value, len(text)-len(object)+member.From
		} else {
			versioned = versioned || string(member.Key) == "version" && bytes.Contains(member.Value, []byte("jsonfeed.org"))
			o.envelope = append(o.envelope, member)
		}
		return len(o.envelope) <= maxEnvelope
	})
	if err == nil && (!versioned || list == nil) {
		return o, errNotJSONFeed
	}
	if err == nil {
		err = jsonscan.Each(list, func(item jsonscan.Member) bool {
			o.items = append(o.items, item)
			return len(o.items) <= MaxItems
		})
	}
	switch {
	case errors.Is(err, jsonscan.ErrTruncated):
		return o, errTruncated
	case errors.Is(err, jsonscan.ErrTooDeep):
		return o, errTooDeep
	case len(o.items) > MaxItems:
		return o, errTooManyItems
	}
	return o, err
}
