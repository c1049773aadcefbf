package web

import (
	"fmt"

	"github.com/labstack/echo/v4"

	"github.com/feedwire/feedwire/services/console/admin"
	"github.com/feedwire/feedwire/services/console/api"
	"github.com/feedwire/feedwire/shared/calls"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/journal"
)

// maxProjectsOffered is where a list to choose from gives way to typing.
const maxProjectsOffered = 200

func (s site) feeds(c echo.Context) error {
	ctx := c.Request().Context()
	page, err := s.FindFeeds(ctx, api.FeedQuery(c, pageSize))
	if err != nil {
		return err
	}
	checks, _ := s.Checks(ctx) // While the poller is down, each row says so.
	projects := s.Projects()
	return render(c, "feeds", data{
		"Page": page, "Projects": projects, "TypeProject": len(projects) > maxProjectsOffered,
		"Total": s.Catalog.Count(catalog.KindFeeds), "Failing": failingCount(checks), "Paused": checks.Health[calls.HealthPaused],
	})
}

// feedPage returns what each of a feed's pages shows at its head.
func (s site) feedPage(c echo.Context) (data, error) {
	entry, err := s.Fields(refOf(c, catalog.KindFeeds))
	if err != nil {
		return nil, err
	}
	return data{"Entry": entry, "Status": s.FeedStatuses(c.Request().Context(), []string{c.Param("id")})[0]}, nil
}

func (s site) feed(c echo.Context) error {
	d, err := s.feedPage(c)
	if err != nil {
		return err
	}
	d["Rhythm"] = rhythmOf(d["Status"].(admin.FeedStatus).Rhythm)
	if f := s.Catalog.Feed(c.Param("id")); f != nil {
		d["Automations"] = s.Catalog.AutomationsOf(f)
	}
	// The status is worth showing even while the publisher is down.
	d["Journal"], d["JournalError"] = s.Journal(c.Request().Context(), journal.Query{Feed: c.Param("id"), Limit: overviewRows})
	return render(c, "feed", d)
}

func (s site) feedItems(c echo.Context) error {
	d, err := s.feedPage(c)
	if err != nil {
		return err
	}
	if d["Items"], err = s.FeedItems(c.Request().Context(), c.Param("id")); err != nil {
		return err
	}
	return render(c, "feed-items", d)
}

func (s site) newFeed(c echo.Context) error {
	name := nameField
	name.Required, name.Help = false, "By default the site’s name. "+name.Help
	f := newForm(c, map[string]any{}, newFeedSections(name)...)
	if saving(c) {
		if added, text := s.addFeed(c, f); added != nil {
			return redirect(c, pathOf(added.Ref()), text, nil)
		}
	}
	return render(c, "feed-new", data{"Form": f})
}

// addFeed returns the form's feed and what to say of it, or nil if the form now has a problem.
func (s site) addFeed(c echo.Context, f *form) (*catalog.Feed, string) {
	added, created, err := s.AddFeed(c.Request().Context(), f.edited())
	switch f.Problem = err; {
	case err != nil:
		return nil, ""
	case created:
		return added, "now watching " + added.Ref().String()
	}
	return added, fmt.Sprintf("this address is watched already, as %s, whose settings stay as they are", added.Ref())
}

func (s site) editFeed(c echo.Context) error {
	d, err := s.feedPage(c)
	if err != nil {
		return err
	}
	ref := refOf(c, catalog.KindFeeds)
	entry := d["Entry"].(map[string]any)
	f := newForm(c, entry, feedSections(entry["kind"])...)
	if s.saved(c, ref, f) {
		return redirect(c, pathOf(ref), "saved "+ref.String(), nil)
	}
	d["Form"] = f
	return render(c, "feed-edit", d)
}

func (s site) syncFeed(c echo.Context) error {
	// A site's walk can take hours.
	f := s.Catalog.Feed(c.Param("id"))
	wait := f == nil || !f.IsSite()
	result, err := s.Sync(c.Request().Context(), calls.SyncRequest{Feeds: []string{c.Param("id")}, Wait: wait})
	if !wait {
		return back(c, "refreshing the pages of "+f.ID+" that are due", err)
	}
	text := fmt.Sprintf("%d new, %d updated, %d deleted", result.New, result.Updated, result.Deleted)
	switch {
	case err != nil:
	case result.Failed > 0:
		err = fmt.Errorf("the check failed: %s", s.FeedStatuses(c.Request().Context(), []string{c.Param("id")})[0].Error)
	case result.Deferred > 0:
		text = "put off, since its host needs a rest"
	case result.New+result.Updated+result.Deleted == 0:
		text = "nothing has changed"
	}
	return back(c, fmt.Sprintf("synced %s: %s", c.Param("id"), text), err)
}

func (s site) syncMany(c echo.Context) error {
	result, err := s.Sync(c.Request().Context(), calls.SyncRequest{Project: c.FormValue("project")})
	return back(c, "syncing "+count(result.Feeds, "feed"), err)
}

func (s site) resubscribe(c echo.Context) error {
	return back(c, "asked the hub for a subscription", s.Resubscribe(c.Request().Context(), c.Param("id")))
}
