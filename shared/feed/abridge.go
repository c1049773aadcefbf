package feed

import (
	"bytes"
	"math/bits"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/feedwire/feedwire/shared/feed/internal/markup"
)

// Digest identifies a document, part by part.
type Digest struct {
	// Envelope covers all but the items and what moves on every build.
	Envelope uint64
	// Items has a hash, never zero, of all that affects how each item element
	// reads. It is nil for a document that could not be split.
	Items []uint64
}

// Abridged is a document less the items that are already known.
type Abridged struct {
	// Body is a document in the original charset, or nil if Unchanged. Parsed,
	// the k-th item that was not omitted has Position k. It may be the input itself.
	Body   []byte
	Digest Digest
	// Omitted says which of Digest.Items are not in Body. It is nil if Unchanged.
	Omitted   []bool
	Unchanged bool
}

// Abridge leaves out the items that last already has, without parsing any.
// A document that it cannot split with certainty is passed on whole.
func Abridge(body []byte, src Source, last Digest) Abridged {
	charset := charsetOf(body, src.ContentType)
	context := mix(xxh3.HashString(src.URL), xxh3.HashString(charset.name))
	var doc split
	switch {
	case len(body) > MaxSize || !charset.keepsASCII():
	case isJSON(body):
		doc = splitJSON(body)
	default:
		doc = splitXML(body, len(last.Items))
	}
	if doc.items == nil {
		doc = split{envelope: xxh3.Hash(body)}
	}

	context = mix(context, doc.inherited)
	digest := Digest{Envelope: mix(context, doc.envelope)}
	if doc.items != nil {
		digest.Items = make([]uint64, len(doc.items))
	}
	for i, item := range doc.items {
		digest.Items[i] = max(1, mix(context, xxh3.Hash(body[item.from:item.to])))
	}
	if digest.Envelope == last.Envelope && slices.Equal(digest.Items, last.Items) {
		return Abridged{Digest: digest, Unchanged: true}
	}
	if doc.items == nil {
		return Abridged{Body: body, Digest: digest}
	}
	omitted := alreadyKnown(digest.Items, last.Items)
	return Abridged{Body: doc.without(body, omitted), Digest: digest, Omitted: omitted}
}

func alreadyKnown(hashes, last []uint64) []bool {
	sorted := slices.Clone(last)
	slices.Sort(sorted)
	known := make([]bool, len(hashes))
	for i, hash := range hashes {
		_, known[i] = slices.BinarySearch(sorted, hash)
	}
	return known
}

// split is where a document's items lie, with hashes of the rest.
type split struct {
	items     []span // Nil if the splitter is unsure.
	envelope  uint64
	inherited uint64 // The part of the envelope that changes how items read.
	separator string // Goes between the items, if they are a list.
}

type span struct{ from, to int }

func splitXML(body []byte, expectedItems int) split {
	var o outline
	if o.findRoot(body) != nil || o.hasDoctype || o.mayBeNoFeed() {
		return split{}
	}
	doc := split{items: make([]span, 0, max(expectedItems+4, 32))}
	err := o.walk(func(element *markup.Element, isItem bool) {
		if isItem {
			doc.items = append(doc.items, span{element.From, element.To})
		} else if !changesOnEveryBuild(&element.Token) {
			doc.addToEnvelope(xxh3.Hash(body[element.From:element.To]), element.Is("author"))
		}
	})
	if err != nil || o.scanner.Mended {
		return split{}
	}
	doc.addToEnvelope(xxh3.Hash(body[o.root.From:o.root.To]), true)
	doc.addToEnvelope(xxh3.Hash(body[o.channel.From:o.channel.To]), true)
	return doc
}

func splitJSON(body []byte) split {
	o, err := outlineJSON(body)
	if err != nil {
		return split{}
	}
	doc := split{items: make([]span, len(o.items)), separator: ","}
	for _, member := range o.envelope {
		isAuthor := bytes.EqualFold(member.Key, []byte("author")) || bytes.EqualFold(member.Key, []byte("authors"))
		doc.addToEnvelope(mix(xxh3.Hash(member.Key), xxh3.Hash(member.Value)), isAuthor)
	}
	for i, item := range o.items {
		doc.items[i] = span{o.listAt + item.From, o.listAt + item.From + len(item.Value)}
	}
	return doc
}

func (s *split) addToEnvelope(hash uint64, inherited bool) {
	s.envelope = mix(s.envelope, hash)
	if inherited {
		s.inherited = mix(s.inherited, hash)
	}
}

func (s *split) without(body []byte, omitted []bool) []byte {
	size := len(body)
	for i, item := range s.items {
		if omitted[i] {
			size -= item.to - item.from
		}
	}
	if size == len(body) {
		return body
	}
	short := append(make([]byte, 0, size), body[:s.items[0].from]...)
	end, separator := s.items[0].from, ""
	for i, item := range s.items {
		if s.separator == "" { // In XML the feed's own elements may lie between items.
			short = append(short, body[end:item.from]...)
		}
		if !omitted[i] {
			short = append(append(short, separator...), body[item.from:item.to]...)
			separator = s.separator
		}
		end = item.to
	}
	return append(short, body[end:]...)
}

// mix adds a hash to a running one. Order matters.
func mix(sum, hash uint64) uint64 {
	return bits.RotateLeft64(sum, 27)*0x9e3779b97f4a7c15 + hash
}
