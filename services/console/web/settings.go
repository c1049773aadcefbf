package web

import (
	"github.com/labstack/echo/v4"

	"github.com/feedwire/feedwire/shared/catalog"
)

var intervalFields = []field{
	{Name: "schedule.default", Label: "Interval at first", Help: "Used until a feed’s rhythm is known, such as 1h."},
	{Name: "schedule.min", Label: "Shortest interval", Help: "Such as 15m."},
	{Name: "schedule.max", Label: "Longest interval", Help: "Such as 12h."},
}

var settingsSections = []section{
	{Title: "Checking", Help: "An empty field takes its default.", Fields: append([]field{
		{Name: "schedule.mode", Label: "Check feeds", Control: choice, Options: []option{
			{Label: "Automatically"},
			{Value: string(catalog.OnRequest), Label: "When a tick or an output is requested"},
			{Value: string(catalog.Manual), Label: "Only on sync"},
		}},
	}, intervalFields...)},
	{Title: "Push", Fields: []field{
		{Name: "public_url", Label: "Public address", Example: "https://feeds.example.org", Help: "Where hubs can reach this feedwire. Setting it switches WebSub on."},
	}},
	{Title: "Network", Fields: []field{
		{Name: "network.allow", Label: "Private addresses that may be fetched", Control: words, Example: "10.0.0.0/8, rsshub"},
		{Name: "network.concurrency", Label: "Requests at once to one host"},
		{Name: "network.spacing", Label: "Time between requests to one host", Help: "Such as 500ms."},
	}},
	{Title: "Events", Fields: []field{{Name: "retention.items", Label: "Keep events for", Help: "Such as 7d."}}},
}

func (s site) editSettings(c echo.Context) error {
	ref := catalog.Ref{Kind: catalog.KindSettings}
	settings, err := s.Fields(ref)
	if err != nil {
		return err
	}
	f := newForm(c, settings, settingsSections...)
	if s.saved(c, ref, f) {
		return redirect(c, "/settings", "saved the settings", nil)
	}
	return render(c, "settings", data{"Form": f})
}
