package acceptance

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/feedwire/feedwire/scripts/internal/rig"
)

func TestAnswersFitTheOpenAPIDocument(t *testing.T) {
	t.Parallel()
	blog, receiver := rig.NewBlog(t, "Old"), rig.NewReceiver(t)
	receiver.Intercept(func(w http.ResponseWriter, _ rig.Delivery) bool { w.WriteHeader(http.StatusBadGateway); return true })
	// Every entry is called x, and what would remove one is refused, since the file defines it.
	fw := rig.Serve(t, manual+fmt.Sprintf(`feeds: [{id: x, url: "%s", project: x}, {id: unchecked, url: "%s", paused: true}]
accounts: [%s]
automations: [{id: x, feeds: [x], accounts: [x]}]
outputs: [{id: x, feeds: [x], title: X}]`, blog.URL, blog.URL+"?2", receiver.Account("x")))
	fw.Sync()
	blog.Publish("New")
	fw.Sync()

	var document struct {
		Paths map[string]map[string]struct {
			Responses map[string]struct {
				Content map[string]struct{ Schema *jsonschema.Schema }
			}
		}
		Components struct{ Schemas map[string]*jsonschema.Schema }
	}
	_, text := fw.Request(http.MethodGet, "/openapi.json", "")
	rig.Must(t, json.Unmarshal([]byte(strings.ReplaceAll(text, "#/components/schemas/", "#/$defs/")), &document))
	bodies := map[string]string{"/check": `{"url": "` + blog.URL + `"}`, "/feeds": `{"url": "` + blog.URL + `"}`, "/import": "nonsense", "/preview": `{"feeds": ["x"]}`}
	for path, methods := range document.Paths {
		for method, operation := range methods {
			if path == "/events" { // It never ends.
				continue
			}
			status, answer := fw.Request(strings.ToUpper(method), strings.ReplaceAll(path, "{id}", "x"), bodies[path])
			response, listed := operation.Responses[strconv.Itoa(status)]
			if !listed && (status < 400 || status >= 500 || method == "get") {
				t.Errorf("%s %s answers %d %s", method, path, status, answer)
			} else if !listed {
				response = operation.Responses["default"]
			}
			for mediaType, body := range response.Content {
				if !strings.HasSuffix(mediaType, "json") {
					continue
				}
				resolved, err := (&jsonschema.Schema{AllOf: []*jsonschema.Schema{body.Schema}, Defs: document.Components.Schemas}).Resolve(nil)
				rig.Must(t, err)
				var value any
				rig.Must(t, json.Unmarshal([]byte(answer), &value))
				if err := resolved.Validate(value); err != nil {
					t.Errorf("%s %s: %v", method, path, err)
				}
			}
		}
	}
}
