package api

import (
	"net/http"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"github.com/feedwire/feedwire/shared/catalog"
	"github.com/feedwire/feedwire/shared/schema"
	"github.com/feedwire/feedwire/shared/version"
)

type object = map[string]any

// An operation is a route as the OpenAPI document describes it.
type operation struct {
	route   string // Such as GET /feeds/{id}.
	id      string
	summary string
	query   []parameter
	takes   content
	gives   map[int]content
}

type parameter struct {
	name, help string
	schema     *schema.Schema
}

// content is a body's schema by media type.
type content map[string]*schema.Schema

func (h api) describe(echo.Context) (any, error) {
	return Describe(h.Catalog.AccountTypes()), nil
}

// Describe returns the OpenAPI document.
func Describe(accountTypes []catalog.AccountType) any {
	paths := map[string]object{}
	for _, op := range operations() {
		method, path, _ := strings.Cut(op.route, " ")
		if paths[path] == nil {
			paths[path] = object{}
		}
		paths[path][strings.ToLower(method)] = op.describe(path)
	}
	return object{
		"openapi":  "3.1.0",
		"info":     object{"title": "feedwire", "version": version.String()},
		"servers":  []object{{"url": "/api/v1"}},
		"security": []object{{"token": []string{}}},
		"paths":    paths,
		"components": object{
			"securitySchemes": object{"token": object{"type": "http", "scheme": "bearer"}},
			"schemas":         components(accountTypes),
		},
	}
}

func (op operation) describe(path string) object {
	parameters := []object{}
	if strings.Contains(path, "{id}") {
		parameters = append(parameters, object{"name": "id", "in": "path", "required": true, "schema": schema.Of[string]()})
	}
	for _, p := range op.query {
		parameters = append(parameters, object{"name": p.name, "in": "query", "description": p.help, "schema": p.schema})
	}
	responses := object{"default": content{problemType: ref("Problem")}.describe("What went wrong")}
	for status, body := range op.gives {
		responses[strconv.Itoa(status)] = body.describe(http.StatusText(status))
	}
	described := object{"operationId": op.id, "summary": op.summary, "parameters": parameters, "responses": responses}
	if op.takes != nil {
		body := op.takes.describe(op.summary)
		body["required"], described["requestBody"] = true, body
	}
	return described
}

func (c content) describe(description string) object {
	byType := object{}
	for mediaType, s := range c {
		byType[mediaType] = object{"schema": s}
	}
	return object{"description": description, "content": byType}
}
