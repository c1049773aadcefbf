package main

import (
	"os"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/feedwire/feedwire/services/publisher"
	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/schema"
)

func TestTheCommittedSchemaIsCurrent(t *testing.T) {
	var out strings.Builder
	command := schemaCommand()
	command.SetOut(&out)
	command.SetArgs([]string{})
	if err := command.Execute(); err != nil {
		t.Fatal(err)
	}
	if committed, err := os.ReadFile("../../docs/feedwire.schema.json"); err != nil || string(committed) != out.String() {
		t.Errorf("it differs (%v); run: go run ./services/feedwire schema > docs/feedwire.schema.json", err)
	}
}

func TestTheSchemaAgreesWithTheLoader(t *testing.T) {
	resolved, err := schema.Config(publisher.Rules().AccountTypes).Resolve(nil)
	if err != nil {
		t.Fatal(err)
	}
	sample, err := os.ReadFile("testdata/feedwire.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for text, valid := range map[string]bool{
		string(sample): true,
		"x-shared: {a: b}\nfeeds:\nnetwork: {spacing: 0, concurrency: '${N}', allow: rsshub}": true,
		"feed: []":         false,
		"feeds: [{id: a}]": false,
		"feeds: [{id: a, url: 'https://a.example', evry: 1h}]":                   false,
		"schedule: {mode: sometimes}":                                            false,
		"schedule: {min: 15}":                                                    false,
		"accounts: [{id: a, type: mastodon}]":                                    false,
		"accounts: [{id: a, type: webhook, url: 'https://a.example', token: t}]": false,
	} {
		var value any
		if err := yaml.Unmarshal([]byte(text), &value); err != nil {
			t.Fatal(err)
		}
		_, loading := catalog.ReadFile("test", []byte(text), func(string) (string, bool) { return "4", true }, publisher.Rules())
		if checking := resolved.Validate(value); (checking == nil) != valid || (loading == nil) != valid {
			t.Errorf("%s\nthe schema says %v\nthe loader says %v", text, checking, loading)
		}
	}
}
