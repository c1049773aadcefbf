package feed

import (
	"cmp"
	"strconv"
	"strings"
)

// links is what the atom:link elements of a feed or an entry point to.
type links struct {
	page, self string
	hubs       []string
	files      []Enclosure
}

func (x extensions) links() links {
	var found links
	otherFormat := ""
	for _, link := range x.all("atom", "link") {
		href := cmp.Or(link.Attrs["href"], link.Value)
		rel := strings.ToLower(x.values.text(link.Attrs["rel"]))
		switch strings.TrimPrefix(rel, "http://www.iana.org/assignments/relation/") {
		case "", "alternate":
			if kind := x.values.text(link.Attrs["type"]); kind == "" || strings.Contains(kind, "html") {
				found.page = cmp.Or(found.page, x.values.address(href))
			} else if !isFeedType(kind) {
				otherFormat = cmp.Or(otherFormat, x.values.address(href))
			}
		case "self":
			found.self = cmp.Or(found.self, x.values.address(href))
		case "hub":
			found.hubs = append(found.hubs, x.values.address(href))
		case "enclosure":
			found.files = append(found.files, x.values.enclosure(href, link.Attrs["type"], link.Attrs["length"]))
		}
	}
	found.page, found.hubs = cmp.Or(found.page, otherFormat), distinct(found.hubs)
	return found
}

func (vs values) enclosure(address, kind, length string) Enclosure {
	size, err := strconv.ParseUint(vs.text(length), 10, 53) // JSON readers lose anything larger.
	if err != nil {
		size = 0
	}
	return Enclosure{URL: vs.address(address), Type: vs.text(kind), Length: int64(size)}
}

func distinctFiles(files []Enclosure) []Enclosure {
	return distinctBy(files, func(file Enclosure) string { return file.URL })
}
