package admin

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/zeebo/xxh3"
	"golang.org/x/text/unicode/norm"

	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/fetch"
	"github.com/feedwire/feedwire/shared/opml"
)

const (
	maxProblemsListed = 1000
	// importStep is how many feeds are saved at once, so that other changes get their turn.
	importStep = 5000
)

// ImportOptions apply to every feed of a list.
type ImportOptions struct {
	Project   string // Instead of the list's folders.
	AllowHTTP bool
	Paused    bool
	DryRun    bool // Save nothing.
}

// ImportResult says what became of a list's entries.
type ImportResult struct {
	Added      int               `json:"added"`
	Duplicates int               `json:"duplicates"`
	Bad        int               `json:"bad"`
	Problems   []ImportProblem   `json:"problems"` // The first of the bad entries.
	Projects   map[string]string `json:"projects"` // By folder.
}

// ImportProblem is an entry that was passed over.
type ImportProblem struct {
	Line    int    `json:"line"`
	Problem string `json:"problem"`
}

// Import adds the feeds of an OPML file or a list of URLs that are not watched yet. It fetches none of them.
func (a *Admin) Import(ctx context.Context, list io.Reader, options ImportOptions) (ImportResult, error) {
	result := ImportResult{Problems: []ImportProblem{}, Projects: map[string]string{}}
	if slug := catalog.Slug(options.Project); slug != options.Project {
		return result, &catalog.FieldError{Field: "project", Problem: fmt.Sprintf("may have only a-z, 0-9, _ and -, as in %q", cmp.Or(slug, "news"))}
	}
	subscriptions, err := opml.Read(list)
	if err != nil {
		return result, &catalog.FieldError{Problem: err.Error()}
	}
	a.importing.Lock()
	defer a.importing.Unlock()
	feeds := a.newFeeds(subscriptions, options, &result)
	if result.Added = len(feeds); options.DryRun {
		return result, nil
	}
	for step := range slices.Chunk(feeds, importStep) {
		if err := a.Catalog.Save(ctx, step...); err != nil {
			return result, fmt.Errorf("%w; import the list again to add the rest", err)
		}
	}
	return result, nil
}

func (a *Admin) newFeeds(subscriptions []opml.Subscription, options ImportOptions, result *ImportResult) (feeds []catalog.Entry) {
	watched, named := map[xxh3.Uint128]bool{}, map[string]bool{}
	for f := range a.feedsIn("") {
		if !f.HasPages() {
			watched[sourceKey(f.URL)] = true
		}
	}
	taken := func(id string) bool { return named[id] || a.Catalog.Feed(id) != nil }
	projects := projectNamer{byFolder: result.Projects, folderOf: map[string]string{}}
	for _, s := range subscriptions {
		f := &catalog.Feed{ID: catalog.FeedID(s.URL, taken), URL: s.URL, AllowHTTP: options.AllowHTTP, Paused: options.Paused}
		if err := a.Catalog.Prepare(f); err != nil || s.Problem != "" {
			if result.Bad++; result.Bad <= maxProblemsListed {
				result.Problems = append(result.Problems, ImportProblem{s.Line, cmp.Or(s.Problem, strings.TrimPrefix(fmt.Sprint(err), "url: "))})
			}
			continue
		}
		key := sourceKey(f.URL)
		if watched[key] {
			result.Duplicates++
			continue
		}
		if f.Project = options.Project; f.Project == "" {
			f.Project = projects.of(s.Folder)
		}
		feeds, watched[key], named[f.ID] = append(feeds, f), true, true
	}
	return feeds
}

// sourceKey is the same for valid URLs that differ only in scheme, fragment or the host's case.
func sourceKey(address string) xxh3.Uint128 {
	u, _ := fetch.ParseURL(address)
	return xxh3.HashString128(fetch.Host(address) + u.RequestURI())
}

// projectNamer gives each folder a project of its own, also when their names differ only in what an id cannot hold.
type projectNamer struct{ byFolder, folderOf map[string]string }

func (n projectNamer) of(folder string) string {
	if project, known := n.byFolder[folder]; known || folder == "" {
		return project
	}
	project := catalog.Slug(withoutAccents(folder))
	if other, taken := n.folderOf[project]; project == "" || taken && !strings.EqualFold(other, folder) {
		project = fmt.Sprintf("%s-%06x", cmp.Or(project, "folder"), xxh3.HashString(norm.NFC.String(folder))>>40)
	}
	n.byFolder[folder], n.folderOf[project] = project, folder
	return project
}

func withoutAccents(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFKD.String(text))
}
