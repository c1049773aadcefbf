// Package htmlcost finds HTML whose tree would be far larger than its source.
//
// A parser copies each formatting element that is left open, such as <b> or <a>,
// into every later block. So some kilobytes can become gigabytes, and
// x/net/html has no limit on that.
package htmlcost

import (
	"slices"
	"strings"

	"github.com/zeebo/xxh3"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Sizes are bytes of tree.
const (
	nodeSize, attributeSize = 128, 48

	// usualOpen is as much as ordinary formatting keeps open.
	usualOpen = 1 << 10
	// maxGrowth bounds the copies beyond that, as a multiple of the source.
	maxGrowth = 32
)

// Excessive reports whether the source leaves too much open to be parsed.
// It takes every tag for one that has all the open elements copied.
func Excessive(source string) bool {
	if strings.Count(source, "<") <= maxGrowth {
		return false
	}
	open, budget := formatting{scopes: []scope{{}}}, maxGrowth*len(source)
	for tokens := html.NewTokenizer(strings.NewReader(source)); budget >= 0; {
		switch kind := tokens.Next(); kind {
		case html.ErrorToken:
			return false
		case html.StartTagToken, html.SelfClosingTagToken:
			open.start(tokens, kind == html.SelfClosingTagToken)
		case html.EndTagToken:
			name, _ := tokens.TagName()
			open.end(atom.Lookup(name))
		default:
			continue
		}
		budget -= max(0, open.size-usualOpen)
	}
	return true
}

// formatting follows the HTML standard's "list of active formatting elements".
type formatting struct {
	scopes []scope
	size   int
}

// A scope is an element within which no end tag can close what was opened outside it.
type scope struct {
	name     atom.Atom
	elements []element
}

type element struct {
	name atom.Atom
	hash uint64
	size int
}

func (f *formatting) inner() *scope { return &f.scopes[len(f.scopes)-1] }

func (f *formatting) start(tokens *html.Tokenizer, selfClosed bool) {
	raw := tokens.Raw()
	text, hasAttribute := tokens.TagName()
	if inner := f.inner().name; inner == atom.Svg || inner == atom.Math {
		tokens.NextIsNotRawText()
	}
	switch name := atom.Lookup(text); name {
	case atom.A, atom.B, atom.Big, atom.Code, atom.Em, atom.Font, atom.I, atom.Nobr, atom.S, atom.Small, atom.Strike, atom.Strong, atom.Tt, atom.U:
		e := element{name: name, hash: xxh3.Hash(raw), size: nodeSize + len(raw)}
		for ; hasAttribute; e.size += attributeSize {
			_, _, hasAttribute = tokens.TagAttr()
		}
		f.add(e)
	case atom.Td, atom.Th:
		if f.endCell(); f.inner().name == atom.Table {
			f.scopes = append(f.scopes, scope{name: atom.Td})
		}
	case atom.Tr, atom.Tbody, atom.Thead, atom.Tfoot, atom.Caption, atom.Col, atom.Colgroup:
		f.endCell()
	case atom.Svg, atom.Math:
		if !selfClosed {
			f.scopes = append(f.scopes, scope{name: name})
		}
	case atom.Table, atom.Object, atom.Applet, atom.Marquee, atom.Template, atom.Select:
		f.scopes = append(f.scopes, scope{name: name})
	}
}

// add keeps one link, and three of any other element with the same attributes.
func (f *formatting) add(e element) {
	if e.name == atom.A {
		f.end(atom.A)
	}
	inner, alike := f.inner(), 0
	for _, other := range inner.elements {
		if other.hash == e.hash {
			alike++
		}
	}
	if alike < 3 {
		inner.elements, f.size = append(inner.elements, e), f.size+e.size
	}
}

func (f *formatting) end(name atom.Atom) {
	switch name {
	case 0:
		return
	case atom.Td, atom.Th, atom.Tr, atom.Table:
		f.endCell()
	}
	inner := f.inner()
	if name == inner.name {
		f.scopes = f.scopes[:len(f.scopes)-1]
		f.inner().elements = append(f.inner().elements, inner.elements...)
		return
	}
	for i, e := range slices.Backward(inner.elements) {
		if e.name == name {
			inner.elements, f.size = slices.Delete(inner.elements, i, i+1), f.size-e.size
			return
		}
	}
}

// endCell closes all that the cell left open.
func (f *formatting) endCell() {
	if cell := f.inner(); cell.name == atom.Td {
		for _, e := range cell.elements {
			f.size -= e.size
		}
		f.scopes = f.scopes[:len(f.scopes)-1]
	}
}
