package feed

import (
	"cmp"
	"strings"

	ext "github.com/mmcdole/gofeed/extensions"
)

// extensions are the elements of a feed or an entry that are not the format's own.
type extensions struct {
	byPrefix ext.Extensions
	values   values
	home     base // The document's, to keep its address out of items.
}

func (r *reader) extensions(byPrefix ext.Extensions) extensions {
	return extensions{byPrefix: byPrefix, values: r.values, home: r.base}
}

func (x extensions) all(prefix, name string) []ext.Extension { return x.byPrefix[prefix][name] }

func (x extensions) first(prefix, name string) value { return x.firstOf(x.all(prefix, name)) }

func (x extensions) text(prefix, name string) string { return x.first(prefix, name).text() }

func (x extensions) firstOf(elements []ext.Extension) value {
	for _, element := range elements {
		if element.Value != "" {
			return x.values.at(element.Value)
		}
	}
	return value{}
}

func (x extensions) attribute(prefix, name, attribute string) value {
	for _, element := range x.all(prefix, name) {
		return x.values.at(element.Attrs[attribute])
	}
	return value{}
}

func (x extensions) labels(prefix, name string) []string {
	return mapped(x.all(prefix, name), func(element ext.Extension) string {
		return x.values.label(cmp.Or(element.Value, firstValue(element.Children["name"])))
	})
}

func firstValue(elements []ext.Extension) string {
	if len(elements) == 0 {
		return ""
	}
	return elements[0].Value
}

// shownElsewhere lists the elements that an item has fields for.
var shownElsewhere = map[string]bool{
	"atom:link": true, "atom:published": true, "atom:issued": true, "atom:created": true, "atom:updated": true,
	"atom:modified": true, "atom:content": true, "atom:summary": true, "atom:author": true,
	"content:encoded": true, "xhtml:body": true, "item:pubDate": true, "item:about": true,
}

// public returns the shape that Extensions describes.
func (x extensions) public() Extensions {
	var public Extensions
	for prefix, byName := range x.byPrefix {
		for name, elements := range byName {
			if shownElsewhere[prefix+":"+name] {
				continue
			}
			if public == nil {
				public = Extensions{}
			}
			if public[prefix] == nil {
				public[prefix] = map[string]any{}
			}
			public[prefix][name] = x.publicValue(elements)
		}
	}
	return public
}

func (x extensions) publicValue(elements []ext.Extension) any {
	if len(elements) > 1 {
		return mapped(elements, x.publicElement)
	}
	return x.publicElement(elements[0])
}

func (x extensions) publicElement(element ext.Extension) any {
	text := x.home.unlessFeed(x.values.text(element.Value))
	if len(element.Attrs)+len(element.Children) == 0 {
		return text
	}
	fields := make(map[string]any, len(element.Attrs)+len(element.Children)+1)
	for name, number := range element.Attrs {
		attribute := x.values.text(number)
		if (name == "url" || name == "href") && !strings.Contains(attribute, ":") {
			attribute = x.values.address(number)
		}
		fields[AttributeMark+strings.Replace(name, colon, ":", 1)] = x.home.unlessFeed(attribute)
	}
	for name, children := range element.Children {
		fields[strings.Replace(name, colon, ":", 1)] = x.publicValue(children)
	}
	if text != "" {
		fields[TextKey] = text
	}
	return fields
}
