package web

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/feedwire/feedwire/services/console/admin"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/event"
	"github.com/feedwire/feedwire/shared/feed"
)

// preview is what an unsaved automation makes of its first feed's current items.
type preview struct {
	Problem error
	Feed    event.Feed
	Items   []previewedItem
	Matches int

	// The posts and fields of the one matching item that the operator chose.
	Sample int
	Posts  []calls.PreviewResult
	Fields []templateValue
}

type previewedItem struct {
	feed.Item
	Selected bool
	Error    string
}

type templateValue struct{ Action, Value string }

func (s site) preview(c echo.Context, fields map[string]any, withPosts bool) *preview {
	p := &preview{}
	p.Sample, _ = strconv.Atoi(c.FormValue("sample"))
	p.Problem = s.fillPreview(c, p, fields, withPosts)
	return p
}

func (s site) fillPreview(c echo.Context, p *preview, fields map[string]any, withPosts bool) error {
	ctx := c.Request().Context()
	draft, err := admin.DecodeDraft(fields)
	if err != nil {
		return err
	}
	var events []event.Event
	if feeds := s.FeedsOf(draft); len(feeds) > 0 {
		if events, err = s.RecentItems(ctx, feeds[0]); err != nil {
			return err
		}
	}
	filterOnly := *draft
	filterOnly.Accounts = nil
	selection, err := s.PreviewEvents(ctx, &filterOnly, events)
	if err != nil {
		return err
	}
	for i, item := range selection {
		p.Feed, p.Items = events[i].Data.Feed, append(p.Items, previewedItem{events[i].Data.Item, item.Selected, item.Error})
		if item.Selected {
			p.Matches++
		}
	}
	if p.Matches == 0 || !withPosts {
		return nil
	}
	if p.Sample < 0 || p.Sample >= len(events) || !p.Items[p.Sample].Selected {
		p.Sample = slices.IndexFunc(p.Items, func(item previewedItem) bool { return item.Selected })
	}
	p.Fields = templateValues("", events[p.Sample].Fields())
	rendered, err := s.PreviewEvents(ctx, draft, events[p.Sample:p.Sample+1])
	if err == nil {
		p.Posts = rendered[0].Posts
	}
	return err
}

// leadingFields are the ones that most templates want.
var leadingFields = []string{"title", "url", "summary", "categories", "authors", "published"}

// templateValues lists the fields that have a value, as a template would name them.
func templateValues(path string, value any) (values []templateValue) {
	text := ""
	switch value := value.(type) {
	case map[string]map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			values = append(values, templateValues(path+"."+name, value[name])...)
		}
	case map[string]any:
		names := slices.DeleteFunc(slices.Sorted(maps.Keys(value)), func(name string) bool { return slices.Contains(leadingFields, name) })
		for _, name := range slices.Concat(leadingFields, names) {
			values = append(values, templateValues(path+"."+name, value[name])...)
		}
	case []map[string]any:
		if len(value) > 0 {
			values = templateValues("(first "+path+")", value[0])
		}
	case []string:
		text = strings.Join(value, ", ")
	case time.Time:
		text = value.Format(time.RFC3339)
	case string, int64:
		text = fmt.Sprint(value)
	}
	// Names with these characters need the index function.
	if text != "" && !strings.ContainsAny(path, "@#:-") {
		values = append(values, templateValue{"{{" + path + "}}", fmt.Sprintf("%.120s", text)})
	}
	return values
}
