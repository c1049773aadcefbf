package web

import (
	"github.com/labstack/echo/v4"

	"github.com/feedwire/feedwire/shared/calls"
)

// overviewRows is the length of each of the overview's lists.
const overviewRows = 6

func (s site) overview(c echo.Context) error {
	ctx := c.Request().Context()
	status := s.Status(ctx)
	events, lastEvent, err := s.LatestEvents(ctx, overviewRows)
	if err != nil {
		status.Warnings = append(status.Warnings, "the latest events cannot be read: "+err.Error())
	}
	return render(c, "overview", data{
		"Status":       status,
		"FailingCount": failingCount(status.Checks),
		"Failing":      s.Feeds(ctx, firstRows(status.Failing)...),
		"Chart":        chartOf(status.Checks),
		"Recent":       firstRows(status.Checks.Recent),
		"DueNext":      firstRows(status.Checks.DueNext),
		"Events":       events,
		"LastEvent":    lastEvent,
	})
}

func firstRows[T any](list []T) []T { return list[:min(len(list), overviewRows)] }

func failingCount(checks calls.Checks) (failing int) {
	for health, feeds := range checks.Health {
		if health.Failing() {
			failing += feeds
		}
	}
	return failing
}
