package edition

import (
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/feedwire/feedwire/shared/catalog"
)

// The limits that Apple and PSP-1 set.
const (
	MaxPodcastDescription = 4000 // Bytes.
	maxPodcastValue       = 255  // Characters.
)

var playableTypes = []string{"audio/mpeg", "audio/x-m4a", "audio/mp4", "video/mp4", "video/quicktime", "video/x-m4v", "application/pdf"}

// appleCategories gives each category's subcategories.
var appleCategories = map[string][]string{
	"Arts":                    {"Books", "Design", "Fashion & Beauty", "Food", "Performing Arts", "Visual Arts"},
	"Business":                {"Careers", "Entrepreneurship", "Investing", "Management", "Marketing", "Non-Profit"},
	"Comedy":                  {"Comedy Interviews", "Improv", "Stand-Up"},
	"Education":               {"Courses", "How To", "Language Learning", "Self-Improvement"},
	"Fiction":                 {"Comedy Fiction", "Drama", "Science Fiction"},
	"Government":              {},
	"Health & Fitness":        {"Alternative Health", "Fitness", "Medicine", "Mental Health", "Nutrition", "Sexuality"},
	"History":                 {},
	"Kids & Family":           {"Education for Kids", "Parenting", "Pets & Animals", "Stories for Kids"},
	"Leisure":                 {"Animation & Manga", "Automotive", "Aviation", "Crafts", "Games", "Hobbies", "Home & Garden", "Video Games"},
	"Music":                   {"Music Commentary", "Music History", "Music Interviews"},
	"News":                    {"Business News", "Daily News", "Entertainment News", "News Commentary", "Politics", "Sports News", "Tech News"},
	"Religion & Spirituality": {"Buddhism", "Christianity", "Hinduism", "Islam", "Judaism", "Religion", "Spirituality"},
	"Science":                 {"Astronomy", "Chemistry", "Earth Sciences", "Life Sciences", "Mathematics", "Natural Sciences", "Nature", "Physics", "Social Sciences"},
	"Society & Culture":       {"Documentary", "Personal Journals", "Philosophy", "Places & Travel", "Relationships"},
	"Sports": {
		"Baseball", "Basketball", "Cricket", "Fantasy Sports", "Football", "Golf", "Hockey", "Rugby", "Running", "Soccer",
		"Swimming", "Tennis", "Volleyball", "Wilderness", "Wrestling",
	},
	"Technology": {},
	"True Crime": {},
	"TV & Film":  {"After Shows", "Film History", "Film Interviews", "Film Reviews", "TV Reviews"},
}

const (
	required = "a podcast needs one"
	tooLong  = "is longer than 255 characters"
)

func (f *findings) checkShow(o *catalog.Output, e *Edition) {
	f.faultIf(o.Title == "", nil, "title", required)
	f.faultIf(isLong(e.Title), nil, "title", tooLong)
	f.faultIf(e.Description == "", nil, "description", required)
	f.faultIf(len(e.Description) > MaxPodcastDescription, nil, "description", "is longer than 4,000 bytes")
	f.faultIf(e.Link == "", nil, "link", required)
	f.faultIf(e.Language == "", nil, "language", required)
	f.faultIf(e.Image == "", nil, "image", required+": a square JPEG or PNG, 1400 to 3000 pixels wide")
	f.faultIf(e.Image != "" && !isArtwork(e.Image), nil, "image", "must end in .jpg, .jpeg or .png")
	f.faultIf(!isAppleCategory(e.Category), nil, "category", `must be one of Apple's, such as "Technology" or "Arts > Books"`)
	f.faultIf(e.Address == "", nil, "public_url", "a podcast must state its own address; set public_url")
	f.faultIf(isLong(e.Author), nil, "author", tooLong)
	f.warnIf(e.Author == "", nil, "author", "directories show one")
	f.faultIf(len(e.Entries) == 0, nil, "items", "a podcast needs at least one episode")
}

// checkEpisodes has nothing to say on guids, dates and descriptions, which we make right ourselves.
func (f *findings) checkEpisodes(entries []Entry) {
	files := map[string]bool{}
	for i := range entries {
		entry := &entries[i]
		f.faultIf(entry.Title == "", entry, "title", "an episode needs one")
		f.faultIf(isLong(entry.Title), entry, "title", tooLong)
		file := entry.Enclosure()
		if f.faultIf(file.URL == "", entry, "enclosure", "an episode needs a file; exclude it, or filter by len(enclosures) > 0"); file.URL == "" {
			continue
		}
		f.faultIf(file.Length == 0, entry, "enclosure.length", "the source gives no size")
		f.faultIf(file.Type == "", entry, "enclosure.type", "the source gives no media type")
		f.warnIf(file.Type != "" && !slices.Contains(playableTypes, strings.ToLower(file.Type)), entry, "enclosure.type", "Apple may not play "+file.Type)
		f.faultIf(files[file.URL], entry, "enclosure.url", "a later episode has the same file, and Apple ignores repeats")
		files[file.URL] = true
	}
}

func isLong(text string) bool { return utf8.RuneCountInString(text) > maxPodcastValue }

func isArtwork(address string) bool {
	u, err := url.Parse(address)
	return err == nil && slices.Contains([]string{".jpg", ".jpeg", ".png"}, strings.ToLower(path.Ext(u.Path)))
}

func isAppleCategory(names []string) bool {
	if len(names) == 0 || len(names) > 2 {
		return false
	}
	subcategories, known := appleCategories[names[0]]
	return known && (len(names) == 1 || slices.Contains(subcategories, names[1]))
}
