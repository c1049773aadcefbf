package web

import (
	"strconv"

	"github.com/feedwire/feedwire/shared/catalog"
)

// outputSections returns an output's form, which starts with some fields.
func outputSections(first ...field) []section {
	return []section{
		{Fields: append(first, field{Name: "title", Label: "Title"}, field{Name: "description", Label: "Description"})},
		{Title: "Items", Fields: append(sourceFields[:2:2], filterField,
			field{Name: "limit", Label: "Most items that these give", Example: strconv.Itoa(catalog.DefaultOutputLimit)},
			field{Name: "orphans", Label: "An item that its feed no longer lists", Control: choice, Options: []option{
				{Label: "Stays, marked as an orphan"},
				{Value: catalog.OrphansDrop, Label: "Leaves"},
			}},
		)},
		{Title: "Picks", Help: "One on each line: a feed’s name, a space, and the item’s address, guid or id.", Folded: true, Fields: []field{
			{Name: "include", Label: "Always in", Control: picks, Example: "blog https://blog.example.org/42"},
			{Name: "exclude", Label: "Never in", Control: picks},
		}},
		{Title: "Channel and podcast", Folded: true, Fields: []field{
			{Name: "link", Label: "Web site"},
			{Name: "language", Label: "Language", Help: "Such as en."},
			{Name: "author", Label: "Author"},
			{Name: "image", Label: "Picture’s address"},
			{Name: "category", Label: "Category", Help: "Such as Leisure > Home & Garden."},
			{Name: "podcast", Label: "It is a podcast: check it against Apple’s and PSP-1’s rules", Control: toggle},
			{Name: "explicit", Label: "It is explicit", Control: toggle},
			{Name: "guid", Label: "Podcast guid", Help: "Only for a show that is moving here."},
		}},
		{Title: "Access", Help: "An output of a private feed needs a key, or your word that it is public.", Folded: true, Fields: []field{
			{Name: "key", Label: "Key", Control: secretLine, Help: "Readers add ?key=… to the address."},
			{Name: "public", Label: "Anyone may read it, with no key", Control: toggle},
			{Name: "cache", Label: "Readers may cache it for", Example: "180s"},
		}},
	}
}

var overrideSection = section{Help: "What you leave empty stays as its feed has it. Empty every field to undo the override.", Fields: []field{
	{Name: "title", Label: "Title"},
	{Name: "summary", Label: "Summary"},
	{Name: "content", Label: "Content, as HTML", Control: area},
	{Name: "url", Label: "Link"},
	{Name: "image", Label: "Picture’s address"},
	{Name: "authors", Label: "Authors, one on each line", Control: lines},
	{Name: "categories", Label: "Categories, one on each line", Control: lines},
	{Name: "published", Label: "Published", Help: "Such as 2026-03-06, or 2026-03-06T09:00:00Z."},
	{Name: "modified", Label: "Modified"},
	{Name: "season", Label: "Season"},
	{Name: "episode", Label: "Episode"},
}}
