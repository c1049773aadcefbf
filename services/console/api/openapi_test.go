package api_test

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/labstack/echo/v4"

	"github.com/feedwire/feedwire/services/console"
	"github.com/feedwire/feedwire/services/console/api"
	"github.com/feedwire/feedwire/services/console/auth"
	"github.com/feedwire/feedwire/shared/secret"
	"github.com/feedwire/feedwire/shared/service"
)

func TestOpenAPIListsExactlyTheRoutes(t *testing.T) {
	e := echo.New()
	console.Mount(e, service.Env{Key: secret.NewKey("test")}, console.Options{Guard: auth.New("test", secret.NewKey("test"))})
	var routes []string
	for _, route := range e.Routes() {
		if path, inAPI := strings.CutPrefix(route.Path, "/api/v1/"); inAPI && route.Method != echo.RouteNotFound {
			routes = append(routes, route.Method+" /"+strings.ReplaceAll(path, ":id", "{id}"))
		}
	}
	if !slices.Contains(routes, http.MethodGet+" /openapi.json") {
		t.Fatalf("the routes are %v", routes)
	}

	text, err := json.Marshal(api.Describe(nil))
	if err != nil {
		t.Fatal(err)
	}
	var document struct {
		Paths map[string]map[string]struct{ OperationID string }
	}
	if err := json.Unmarshal(text, &document); err != nil {
		t.Fatal(err)
	}
	var described, ids []string
	for path, methods := range document.Paths {
		for method, operation := range methods {
			route := strings.ToUpper(method) + " " + path
			if !slices.Contains(routes, route) {
				t.Errorf("%s is described, but is no route", route)
			}
			if slices.Contains(ids, operation.OperationID) {
				t.Errorf("two operations are called %s", operation.OperationID)
			}
			described, ids = append(described, route), append(ids, operation.OperationID)
		}
	}
	for _, route := range routes {
		if !slices.Contains(described, route) {
			t.Errorf("%s is not described; add it to openapi_operations.go", route)
		}
	}
}
