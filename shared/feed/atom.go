package feed

import (
	"cmp"

	"github.com/mmcdole/gofeed/atom"
)

func (r *reader) readAtom(parsed *atom.Feed) {
	f, v := r.feed, r.values
	f.Title = v.label(parsed.Title)
	f.Description = v.at(parsed.Subtitle).prose().plain()
	f.Image = cmp.Or(v.address(parsed.Logo), v.address(parsed.Icon))
	authors := r.atomNames(parsed.Authors)
	f.Author = cmp.Or(authors...)
	r.completeFeed(r.extensions(parsed.Extensions))

	f.Entries = make([]Entry, 0, len(parsed.Entries))
	for position, entry := range parsed.Entries {
		e := r.atomEntry(position, entry)
		if e.inheritedAuthors == nil {
			e.inheritedAuthors = authors
		}
		r.add(e)
	}
}

func (r *reader) atomEntry(position int, entry *atom.Entry) *Entry {
	v := r.values
	e := &Entry{
		Position: position,
		GUID:     v.text(entry.ID),
		Title:    v.label(entry.Title),
		summary:  v.at(entry.Summary).prose(),
		authors:  r.atomNames(entry.Authors),
	}
	if entry.Content != nil {
		e.content = v.at(entry.Content.Value).prose()
	}
	if entry.Source != nil {
		e.inheritedAuthors = r.atomNames(entry.Source.Authors)
	}
	for _, category := range entry.Categories {
		e.categories = append(e.categories, cmp.Or(v.label(category.Label), v.label(category.Term)))
	}
	r.completeEntry(e, r.extensions(entry.Extensions))
	e.URL = cmp.Or(e.URL, webAddress(e.GUID))
	return e
}

func (r *reader) atomNames(people []*atom.Person) []string {
	var names []string
	for _, person := range people {
		names = append(names, cmp.Or(r.values.label(person.Name), r.values.text(person.Email)))
	}
	return distinct(names)
}
