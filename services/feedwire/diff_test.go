package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/feedwire/feedwire/shared/event"
)

func TestDiffGoesOnAfterAFailedCheck(t *testing.T) {
	const dir = "../differ/changes/testdata/cases/backdated-item/"
	var stdout, stderr strings.Builder
	cmd := diffCommand()
	cmd.SetOut(&stdout)
	cmd.SetErr(&stderr)
	cmd.SetArgs([]string{dir + "1.xml", dir + "expect.json", dir + "2.xml", "--now", "2026-03-20T00:00:00Z", "--explain"})
	if err := cmd.Execute(); err != nil {
		t.Fatal(err)
	}
	var got event.Event
	if err := json.Unmarshal([]byte(stdout.String()), &got); err != nil || got.Kind() != event.New {
		t.Errorf("want one new event, got %s (%v)", &stdout, err)
	}
	for _, want := range []string{"expect.json: failed check", "never seen before"} {
		if !strings.Contains(stderr.String(), want) {
			t.Errorf("standard error lacks %q:\n%s", want, &stderr)
		}
	}
}
