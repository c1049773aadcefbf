package api

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/feedwire/feedwire/shared/bus"
	"github.com/feedwire/feedwire/shared/catalog"
)

const problemType = "application/problem+json"

// Problem is an error as RFC 9457 describes it.
type Problem struct {
	Title  string `json:"title"`
	Status int    `json:"status"`
	Detail string `json:"detail"`
	Field  string `json:"field,omitempty"`
}

// Problems answers a handler's error with a Problem.
func Problems(next echo.HandlerFunc) echo.HandlerFunc {
	return func(c echo.Context) error {
		header := c.Response().Header()
		header.Set("Cache-Control", "no-store")
		header.Set("X-Content-Type-Options", "nosniff")
		err := next(c)
		if err == nil || c.Response().Committed {
			return err
		}
		problem := ProblemOf(err)
		header.Set("Content-Type", problemType)
		return c.JSON(problem.Status, problem)
	}
}

// ProblemOf describes an error.
func ProblemOf(err error) Problem {
	problem := Problem{Status: http.StatusInternalServerError, Detail: err.Error()}
	field, _ := errors.AsType[*catalog.FieldError](err)
	refusal, _ := errors.AsType[*bus.RefusalError](err)
	plain, _ := errors.AsType[*echo.HTTPError](err)
	switch {
	case field != nil:
		problem.Status, problem.Field = http.StatusUnprocessableEntity, field.Field
	case plain != nil:
		problem.Status, problem.Detail = plain.Code, fmt.Sprint(plain.Message)
	case errors.Is(err, catalog.ErrNotFound), refusal != nil && refusal.NotFound:
		problem.Status = http.StatusNotFound
	case errors.Is(err, catalog.ErrReadOnly), errors.Is(err, catalog.ErrInUse), refusal != nil:
		problem.Status = http.StatusConflict
	case errors.Is(err, bus.ErrUnavailable), errors.Is(err, context.DeadlineExceeded), errors.Is(err, context.Canceled):
		problem.Status = http.StatusServiceUnavailable
	}
	problem.Title = http.StatusText(problem.Status)
	return problem
}
