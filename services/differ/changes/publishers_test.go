package changes_test

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

// A story is what a publisher does over some polls. The first version is the
// baseline; every other is followed by the titles that must be new, oldest first.
type story func(poll func(items []item, news ...string))

func tell(t *testing.T, stories map[string]story) {
	for name, story := range stories {
		t.Run(name, func(t *testing.T) {
			w := watch(t)
			story(func(items []item, news ...string) {
				t.Helper()
				w.wait(time.Hour)
				var want []string
				for _, title := range news {
					want = append(want, "new "+title)
				}
				w.expect(w.pollBody(document(items...)), want...)
			})
		})
	}
}

// posts lists the articles from newest down to oldest, each changed by all the quirks.
func posts(newest, oldest int, quirks ...func(*item, int)) (items []item) {
	for n := newest; n >= oldest; n-- {
		it := article(n)
		for _, quirk := range quirks {
			quirk(&it, n)
		}
		items = append(items, it)
	}
	return items
}

func noGUID(it *item, _ int)     { it.guid = "" }
func noLink(it *item, _ int)     { it.link = "" }
func noDate(it *item, _ int)     { it.published = time.Time{} }
func noText(it *item, _ int)     { it.text = "" }
func noTitle(it *item, _ int)    { it.title = "" }
func linkIsGUID(it *item, _ int) { it.guid = it.link }
func homeLink(it *item, _ int)   { it.link = "https://blog.example.org/" }

func guids(format string) func(*item, int) {
	return func(it *item, n int) { it.guid = strings.ReplaceAll(format, "N", fmt.Sprint(n)) }
}

func links(format string) func(*item, int) {
	return func(it *item, n int) { it.link = strings.ReplaceAll(format, "N", fmt.Sprint(n)) }
}

func audio(format string) func(*item, int) {
	return func(it *item, n int) { it.enclosure = strings.ReplaceAll(format, "N", fmt.Sprint(n)) }
}

func texts(format string) func(*item, int) {
	return func(it *item, n int) {
		it.text = strings.ReplaceAll(strings.ReplaceAll(format, "N", fmt.Sprint(n)), "TEXT", it.text)
	}
}

func titled(title string) func(*item, int) { return func(it *item, _ int) { it.title = title } }
func dated(at time.Time) func(*item, int)  { return func(it *item, _ int) { it.published = at } }

func later(d time.Duration) func(*item, int) {
	return func(it *item, _ int) { it.published = it.published.Add(d) }
}

func only(target int, quirks ...func(*item, int)) func(*item, int) {
	return func(it *item, n int) {
		for _, quirk := range quirks {
			if n == target {
				quirk(it, n)
			}
		}
	}
}

type quirks = []func(*item, int)

// shift is a publisher who changes from one style to another as post 4 appears,
// and whose cache then serves the old style once more.
func shift(before, after quirks) story {
	return func(poll func([]item, ...string)) {
		poll(posts(3, 1, before...))
		poll(posts(4, 1, after...), posts(4, 4, after...)[0].title)
		poll(posts(3, 1, before...))
		poll(posts(5, 2, after...), posts(5, 5, after...)[0].title)
	}
}

func TestNoArticleIsAnnouncedTwice(t *testing.T) {
	boilerplate := "Support the show by telling a friend, and write to us with your questions about the allotment."
	tell(t, map[string]story{
		"move to https":            shift(quirks{links("http://blog.example.org/N"), linkIsGUID}, quirks{links("https://www.blog.example.org/N/"), linkIsGUID}),
		"tracking parameters":      shift(quirks{links("https://b.example/N?utm_id=1"), linkIsGUID}, quirks{links("https://b.example/N?utm_id=2"), linkIsGUID}),
		"random query":             shift(quirks{links("https://b.example/N?r=a1"), linkIsGUID}, quirks{links("https://b.example/N?r=b2"), linkIsGUID}),
		"random query, no text":    shift(quirks{links("https://b.example/N?r=a1"), noGUID, noText}, quirks{links("https://b.example/N?r=b2"), noGUID, noText}),
		"random query, bare":       shift(quirks{links("https://b.example/N?r=a1"), noGUID, noText, noDate}, quirks{links("https://b.example/N?r=b2"), noGUID, noText, noDate}),
		"regenerated guids":        shift(quirks{guids("aN")}, quirks{guids("bN")}),
		"regenerated, undated":     shift(quirks{guids("aN"), noDate}, quirks{guids("bN"), noDate}),
		"regenerated, no link":     shift(quirks{guids("aN"), noLink}, quirks{guids("bN"), noLink}),
		"regenerated, untitled":    shift(quirks{guids("aN"), noTitle}, quirks{guids("bN"), noTitle}),
		"regenerated, fetch dates": shift(quirks{guids("aN"), dated(start)}, quirks{guids("bN"), dated(start.Add(time.Minute))}),
		"guids dropped":            shift(nil, quirks{noGUID}),
		"guids become one":         shift(nil, quirks{guids("placeholder")}),
		"links change":             shift(nil, quirks{links("https://blog.example.org/2026/N")}),
		"new domain":               shift(quirks{linkIsGUID}, quirks{links("https://new.example/N"), linkIsGUID}),
		"new domain and zone":      shift(quirks{linkIsGUID}, quirks{links("https://new.example/N"), linkIsGUID, later(-5 * time.Hour)}),
		"new engine, excerpts":     shift(nil, quirks{links("https://new.example/N"), guids("urn:N"), texts("Report N from the plot…")}),
		"new engine, footer":       shift(nil, quirks{links("https://new.example/N"), guids("urn:N"), texts("TEXT First seen on the plot.")}),
		"new engine, import dates": shift(nil, quirks{links("https://new.example/N"), guids("urn:N"), dated(start)}),
		"new engine, days only":    shift(nil, quirks{links("https://blog.example.org/a/N"), guids("urn:N"), later(-9 * time.Hour), noText}),
		"dates are the fetch time": shift(quirks{noGUID, dated(start)}, quirks{noGUID, dated(start.Add(time.Hour))}),
		"fetch time and no link":   shift(quirks{noGUID, noLink, dated(start)}, quirks{noGUID, noLink, dated(start.Add(time.Hour))}),
		"dates become unreadable":  shift(quirks{noGUID}, quirks{noGUID, noDate}),
		"a date is changed":        shift(nil, quirks{only(2, later(30*24*time.Hour))}),
		"redated without a guid":   shift(quirks{noGUID}, quirks{noGUID, only(2, later(30*24*time.Hour))}),
		"title fixes permalink":    shift(quirks{linkIsGUID}, quirks{only(2, titled("Mended"), links("https://blog.example.org/mended")), linkIsGUID}),
		"title fixed, no guid":     shift(quirks{noGUID}, quirks{noGUID, only(2, titled("Mended"))}),
		"title fixed, no keys":     shift(quirks{noGUID, noLink}, quirks{noGUID, noLink, only(2, titled("Mended"))}),
		"text fixed, no keys":      shift(quirks{noGUID, noLink}, quirks{noGUID, noLink, only(2, texts("TEXT Corrected."))}),
		"text rewritten, no guid":  shift(quirks{noGUID}, quirks{noGUID, only(2, texts("Quite other words."))}),
		"all rewritten under guid": shift(nil, quirks{only(2, titled("Other"), texts("Other words."), links("https://blog.example.org/other"))}),
		"enclosure tokens":         shift(quirks{homeLink, audio("https://cdn.example/N.mp3?t=1")}, quirks{homeLink, audio("https://cdn.example/N.mp3?t=2")}),
		"tokens and no guid":       shift(quirks{noGUID, noLink, audio("https://cdn.example/get?id=N&t=1")}, quirks{noGUID, noLink, audio("https://cdn.example/get?id=N&t=2")}),
		"enclosure is the guid": shift(
			quirks{homeLink, texts(boilerplate), audio("https://a.example/N.mp3"), guids("https://a.example/N.mp3")},
			quirks{homeLink, texts(boilerplate), audio("https://b.example/xN.mp3"), guids("https://b.example/xN.mp3")}),
		"new podcast host": shift(
			quirks{audio("https://old.example/epN.mp3")},
			quirks{guids("uuid-N"), links("https://host.example/e/N"), audio("https://host.example/a/N/default.mp3"), texts("TEXT Hosted elsewhere."), later(2 * time.Hour)}),
		"new host, boilerplate": shift(
			quirks{homeLink, texts(boilerplate), audio("https://old.example/epN.mp3")},
			quirks{guids("uuid-N"), noLink, audio("https://host.example/fN.mp3"), texts(boilerplate + " Hosted elsewhere.")}),
		"links spelt another way": shift(
			quirks{links("https://b.example/caf%C3%A9-N"), linkIsGUID, noDate, noText, noTitle},
			quirks{links("https://b.example/caf%c3%a9-N"), linkIsGUID, noDate, noText, noTitle}),
		"index.html dropped": shift(
			quirks{links("https://b.example/N/index.html"), linkIsGUID, noDate},
			quirks{links("https://b.example/N/"), linkIsGUID, noDate, texts("Excerpt N")}),
		"title, text and permalink fixed": shift(
			quirks{linkIsGUID},
			quirks{only(2, titled("Mended"), links("https://blog.example.org/mended"), texts("TEXT Corrected.")), linkIsGUID}),
		"feed proxy dropped":   shift(quirks{links("http://proxy.example/~r/plot/~3/aBcN/post"), noGUID, texts("TEXT Email this")}, quirks{noGUID}),
		"site name in titles":  shift(nil, quirks{guids("bN"), func(it *item, _ int) { it.title += " | The plot" }}),
		"guid hashes the text": shift(nil, quirks{only(2, guids("hash"), texts("Quite other words."))}),
		"episode uploaded again": shift(
			quirks{noLink, audio("https://c.example/N.mp3"), guids("N.mp3")},
			quirks{noLink, audio("https://c.example/N.mp3"), guids("N.mp3"), only(2, audio("https://c.example/N-v2.mp3"), guids("N-v2.mp3"))}),
		"guids by position": func(poll func([]item, ...string)) {
			position := func(top int) func(*item, int) { return func(it *item, n int) { it.guid = fmt.Sprint(top - n) } }
			poll(posts(3, 1, position(3)))
			poll(posts(4, 2, position(4)), "Post 4")
			poll(posts(7, 5, position(7)), "Post 5", "Post 6", "Post 7")
		},
		"numbers restyled": func(poll func([]item, ...string)) {
			poll([]item{{title: "-5 degrees, 1-2 days -- 3 tips for COVID-19"}})
			poll([]item{{title: "−5 degrees, 1–2 days – 3 tips for Covid 19"}})
		},
		"listed twice": func(poll func([]item, ...string)) {
			poll(posts(1, 1))
			poll(append(posts(2, 2, guids("post-N#0")), posts(2, 1, only(2, guids("post-N#4")))...), "Post 2")
			poll(append(posts(3, 3), posts(3, 1)...), "Post 3")
		},
		"empty, reordered and refilled": func(poll func([]item, ...string)) {
			poll(posts(3, 1))
			poll(nil)
			poll(append(posts(3, 2), posts(4, 4)...), "Post 4")
			poll(posts(2, 1, guids("newN")))
			poll(posts(4, 1))
		},
		"one item, regenerated": func(poll func([]item, ...string)) {
			poll(posts(1, 1, guids("a")))
			poll(posts(1, 1, guids("b")))
			poll(posts(2, 2, guids("c")), "Post 2")
			poll(posts(1, 1, guids("d")))
		},
	})
}

func TestNoArticleIsMissed(t *testing.T) {
	// Each of these publishers keeps one style, in a window of three and then of one.
	stories := map[string]story{}
	midnight := dated(start)
	for name, style := range map[string]quirks{
		"one guid":                   {guids("placeholder")},
		"one guid and link":          {guids("placeholder"), homeLink},
		"one guid, link and date":    {guids("placeholder"), homeLink, midnight},
		"one guid and title":         {guids("placeholder"), titled("Daily")},
		"one guid, undated":          {guids("placeholder"), homeLink, noDate},
		"no guid, link or date":      {noGUID, noLink, noDate},
		"only titles":                {noGUID, noLink, noDate, noText},
		"only texts":                 {noGUID, noLink, noDate, noTitle, texts("Note N")},
		"only links":                 {noGUID, noDate, noTitle, noText},
		"one link and timestamp":     {noGUID, homeLink, midnight},
		"one link and exact time":    {noGUID, homeLink, dated(start.Add(-754 * time.Second))},
		"one title":                  {titled("Daily")},
		"one title, no guid or text": {titled("Daily"), noGUID, noText},
		"one title, undated":         {titled("Daily"), noDate, noText},
		"one title and date":         {titled("Vacancy"), midnight},
		"one title and exact time":   {titled("Vacancy"), dated(start.Add(-754 * time.Second))},
		"one title and link":         {titled("Status"), homeLink, noGUID},
		"one text":                   {texts("The same long footer stands under every single post on this site, whatever it says.")},
		"one text and date":          {texts("The same long footer stands under every single post on this site, whatever it says."), midnight},
		"one title and text":         {titled("Backup done"), texts("The nightly backup has finished without errors and was copied to the other site.")},
		"alert at one link":          {titled("Frost"), homeLink, texts("Frost is expected tonight on all plots; cover tender plants before the evening.")},
		"only guids and times":       {titled("Door opened"), noLink, noText},
		"photos":                     {titled("New photo"), noText, midnight},
		"one enclosure name":         {homeLink, audio("https://cdn.example/N/audio.mp3"), midnight, texts("Notes")},
		"query tells them apart":     {titled("Ticket"), links("https://b.example/view?id=N"), linkIsGUID, noText, midnight},
		"fragment tells them apart":  {titled("Re: beans"), links("https://b.example/t#N"), linkIsGUID},
		"future dates":               {later(1000 * 24 * time.Hour)},
	} {
		title := func(n int) string { return posts(n, n, style...)[0].title }
		stories[name] = func(poll func([]item, ...string)) {
			poll(posts(3, 1, style...))
			poll(posts(4, 2, style...), title(4))
			poll(posts(6, 4, style...), title(5), title(6))
			poll(posts(9, 7, style...), title(7), title(8), title(9))
		}
		if name == "one text and date" {
			continue // Alone, each is just what a renamed article looks like.
		}
		stories[name+", one at a time"] = func(poll func([]item, ...string)) {
			poll(posts(1, 1, style...))
			for n := 2; n < 5; n++ {
				poll(posts(n, n, style...), title(n))
			}
		}
	}
	stories["only the time differs"] = func(poll func([]item, ...string)) {
		style := quirks{noGUID, homeLink, titled("Online"), noText}
		poll(posts(1, 1, style...))
		poll(posts(2, 1, style...), "Online")
		poll(posts(3, 2, style...), "Online")
	}
	stories["a batch with one time and one opening"] = func(poll func([]item, ...string)) {
		style := quirks{dated(start.Add(-754 * time.Second)), texts("The allotment society is looking for a volunteer. TEXT")}
		poll(posts(3, 1, style...))
		poll(posts(4, 2, style...), "Post 4")
		poll(posts(5, 5, style...), "Post 5")
		poll(posts(6, 6, style...), "Post 6")
	}
	stories["another article takes a slot"] = func(poll func([]item, ...string)) {
		poll(posts(3, 1))
		poll(append(posts(4, 4, dated(article(3).published)), posts(2, 1)...), "Post 4")
	}
	stories["a link that always names the latest"] = func(poll func([]item, ...string)) {
		latest := links("https://b.example/latest")
		poll(posts(3, 1, noGUID, only(3, latest)))
		poll(posts(4, 2, noGUID, only(4, latest)), "Post 4")
	}
	for _, titles := range [][2]string{{"5 degrees", "-5 degrees"}, {"Won 1-11", "Won 11-1"}, {"15 litres", "1,5 litres"}} {
		first, second := []item{{title: titles[0]}}, []item{{title: titles[1]}}
		stories[titles[1]+", in turn"] = func(poll func([]item, ...string)) {
			poll(first)
			poll(second, titles[1])
			poll(first)
		}
		stories[titles[1]+", side by side"] = func(poll func([]item, ...string)) {
			poll(nil)
			poll(append(second, first...), titles[0], titles[1])
		}
	}
	stories["backdated"] = func(poll func([]item, ...string)) {
		poll(posts(9, 7))
		poll(append(posts(9, 7), posts(1, 1)...), "Post 1")
	}
	stories["a guid is given to another article"] = func(poll func([]item, ...string)) {
		poll(posts(3, 1))
		poll(posts(6, 4), "Post 4", "Post 5", "Post 6")
		poll(posts(7, 5, only(7, guids("post-1"))), "Post 7")
	}
	tell(t, stories)
}
