package feed

import (
	"cmp"
	"slices"
	"strings"

	ext "github.com/mmcdole/gofeed/extensions"
)

// media returns an entry's Media RSS elements of one name, from the outermost inwards.
func (x extensions) media(name string) []ext.Extension {
	elements := x.byPrefix["media"]
	if elements == nil {
		return nil
	}
	found, contents := slices.Clone(elements[name]), slices.Clone(elements["content"])
	for _, group := range elements["group"] {
		found = append(found, group.Children[name]...)
		contents = append(contents, group.Children["content"]...)
	}
	for _, content := range contents {
		found = append(found, content.Children[name]...)
	}
	return found
}

// mediaValue returns the title or description of an entry's media, but not a picture's caption.
func (x extensions) mediaValue(name string) value {
	elements := x.all("media", name)
	for _, parent := range slices.Concat(x.all("media", "group"), x.all("media", "content")) {
		if len(elements) == 0 && !x.isPicture(parent) {
			elements = parent.Children[name]
		}
	}
	return x.firstOf(elements)
}

func (x extensions) isPicture(content ext.Extension) bool {
	kind := cmp.Or(x.values.text(content.Attrs["medium"]), x.values.text(content.Attrs["type"]))
	if kind == "" {
		path, _, _ := strings.Cut(strings.ToLower(x.values.text(content.Attrs["url"])), "?")
		return slices.Contains([]string{"jpg", "jpeg", "png", "gif", "webp", "avif"}, path[strings.LastIndexByte(path, '.')+1:])
	}
	return strings.HasPrefix(kind, "image")
}

// mediaFiles returns the audio and video of an entry that has no enclosure.
func (x extensions) mediaFiles() []Enclosure {
	var files []Enclosure
	for _, content := range x.media("content") {
		kind := x.values.text(content.Attrs["type"]) + x.values.text(content.Attrs["medium"])
		if strings.HasPrefix(kind, "audio") || strings.HasPrefix(kind, "video") {
			files = append(files, x.values.enclosure(content.Attrs["url"], content.Attrs["type"], content.Attrs["fileSize"]))
		}
	}
	for _, file := range x.all("enc", "enclosure") {
		attribute := func(name string) string { return cmp.Or(file.Attrs["enc"+colon+name], file.Attrs[name]) }
		address := cmp.Or(file.Attrs["rdf"+colon+"resource"], attribute("url"))
		files = append(files, x.values.enclosure(address, attribute("type"), attribute("length")))
	}
	return files
}

func (x extensions) image() string {
	candidates := []string{x.attribute("itunes", "image", "href").address()}
	for _, content := range x.media("content") {
		if x.isPicture(content) {
			candidates = append(candidates, x.values.address(content.Attrs["url"]))
		}
	}
	for _, thumbnail := range x.media("thumbnail") {
		candidates = append(candidates, x.values.address(thumbnail.Attrs["url"]))
	}
	return cmp.Or(candidates...)
}
