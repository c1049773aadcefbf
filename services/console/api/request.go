package api

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"

	"github.com/labstack/echo/v4"

	"github.com/feedwire/feedwire/services/console/admin"
	"github.com/feedwire/feedwire/shared/catalog"
)

const maxBodySize = 1 << 20

func readObject(c echo.Context) (map[string]any, error) {
	decoder := json.NewDecoder(http.MaxBytesReader(c.Response(), c.Request().Body, maxBodySize))
	decoder.UseNumber() // A chat's id has too many digits for a float.
	var fields map[string]any
	err := decoder.Decode(&fields)
	switch {
	case errors.As(err, new(*http.MaxBytesError)):
		return nil, echo.NewHTTPError(http.StatusRequestEntityTooLarge, "the body is larger than the limit of 1 MiB")
	case errors.Is(err, io.EOF), errors.As(err, new(*json.UnmarshalTypeError)), err == nil && (fields == nil || hasMore(decoder)):
		return nil, echo.NewHTTPError(http.StatusBadRequest, "the body must be one JSON object")
	case err != nil:
		return nil, echo.NewHTTPError(http.StatusBadRequest, "the body is not valid JSON: "+err.Error())
	}
	return fields, nil
}

func hasMore(decoder *json.Decoder) bool {
	_, err := decoder.Token()
	return !errors.Is(err, io.EOF)
}

// flag reads a query parameter that is true or false.
func flag(c echo.Context, name string, absent bool) (bool, error) {
	if !c.QueryParams().Has(name) {
		return absent, nil
	}
	value, err := strconv.ParseBool(c.QueryParam(name))
	if err != nil && c.QueryParam(name) != "" {
		return false, &catalog.FieldError{Field: name, Problem: "must be true or false"}
	}
	return value || err != nil, nil
}

func pageLimit(c echo.Context) (int, error) {
	if c.QueryParam("limit") == "" {
		return admin.DefaultLimit, nil
	}
	limit, err := strconv.Atoi(c.QueryParam("limit"))
	if err != nil || limit < 1 || limit > admin.MaxLimit {
		return 0, &catalog.FieldError{Field: "limit", Problem: fmt.Sprintf("must be from 1 to %d", admin.MaxLimit)}
	}
	return limit, nil
}

// answer makes a handler of a function whose result is sent as JSON.
func answer(get func(echo.Context) (any, error)) echo.HandlerFunc {
	return func(c echo.Context) error {
		result, err := get(c)
		if err != nil {
			return err
		}
		return c.JSON(http.StatusOK, result)
	}
}

// paged is answer for a function that takes the page size.
func paged(get func(c echo.Context, limit int) (any, error)) echo.HandlerFunc {
	return answer(func(c echo.Context) (any, error) {
		limit, err := pageLimit(c)
		if err != nil {
			return nil, err
		}
		return get(c, limit)
	})
}
