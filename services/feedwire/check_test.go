package main

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/feedwire/feedwire/shared/feed"
)

const (
	checkSample = `<rss><channel><title>Allot&#27;[2J&#x202e;ment</title><link>/</link><ttl>60</ttl>
		<atom:link rel="hub" href="https://hub.example/"/>
		<item><guid>1</guid><title>Peas</title><link>/peas</link><pubDate>Fri, 06 Mar 2026 04:00:00 EST</pubDate></item>
		<item><guid>2</guid><description>A note.</description><link>/note</link></item></channel></rss>`
	checkPage = `<html><link rel="alternate" type="application/rss+xml" href="/feed.xml">`
)

func runCheck(t *testing.T, input string, args ...string) (string, error) {
	t.Helper()
	var out strings.Builder
	command := newCheckCommand()
	command.SetArgs(args)
	command.SetIn(strings.NewReader(input))
	command.SetOut(&out)
	command.SetErr(io.Discard)
	err := command.ExecuteContext(t.Context())
	return out.String(), err
}

func TestCheckReportsOnAFile(t *testing.T) {
	file := filepath.Join(t.TempDir(), "feed.xml")
	if err := os.WriteFile(file, []byte(checkSample), 0o600); err != nil {
		t.Fatal(err)
	}
	got, err := runCheck(t, "", file, "--url", "https://blog.example.org/feed.xml")
	want := `Allot[2J ment

Format  RSS
Link    https://blog.example.org/
Hub     https://hub.example/
Hints   may be cached for 1h
Items   2, the newest from 2026-03-06

2026-03-06 09:00 UTC  Peas
                      https://blog.example.org/peas
undated               A note.
                      https://blog.example.org/note

Warnings
  - no item has a modification date, so edits are noticed only with ` + "`updates: content`" + `
  - 1 of 2 items: no date, so rules about age cannot apply
`
	if err != nil || got != want {
		t.Errorf("got %v:\n%s\nwant:\n%s", err, got, want)
	}
}

func TestCheckFindsAPagesFeed(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, map[string]string{"/": checkPage, "/feed.xml": checkSample}[r.URL.Path])
	}))
	defer site.Close()

	out, err := runCheck(t, "", site.URL, "--json")
	if err != nil {
		t.Fatal(err)
	}
	var report feed.Report
	if err := json.Unmarshal([]byte(out), &report); err != nil {
		t.Fatal(err)
	}
	if report.FoundAt != site.URL+"/feed.xml" || report.Format != "rss" || len(report.Items) != 2 || report.Items[0].URL != site.URL+"/peas" {
		t.Errorf("got %s", out)
	}
}

func TestCheckFailuresNameTheCure(t *testing.T) {
	for want, args := range map[string][]string{
		"it names the feed /feed.xml": {"-"},
		"begin with https://":         {filepath.Join(t.TempDir(), "blog.example.org")},
		"--url: ":                     {"-", "--url", "blog.example.org"},
	} {
		if _, err := runCheck(t, checkPage, args...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gives %v, want %q", args, err, want)
		}
	}
}
