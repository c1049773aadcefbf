// Package filter evaluates the operator's expressions over an item's fields.
package filter

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/vm"

	"github.com/feedwire/feedwire/shared/event"
	"github.com/feedwire/feedwire/shared/feed"
)

// Filter selects items. A nil Filter selects them all.
type Filter struct{ program *vm.Program }

// Compile checks a filter's names and types. It returns nil for an empty one.
func Compile(source string) (*Filter, error) {
	if strings.TrimSpace(source) == "" {
		return nil, nil
	}
	program, err := expr.Compile(source, expr.Env(sampleFields()), expr.AsBool())
	if err != nil {
		return nil, oneLine(err)
	}
	return &Filter{program}, nil
}

// Match reports whether the filter selects an event. It asks for the event's fields only if it must.
func (f *Filter) Match(fields func() map[string]any) (bool, error) {
	if f == nil {
		return true, nil
	}
	result, err := expr.Run(f.program, fields())
	if err != nil {
		return false, oneLine(err)
	}
	match, ok := result.(bool)
	if !ok {
		return false, fmt.Errorf("the filter gave %T, not true or false", result)
	}
	return match, nil
}

// Date picks one of an item's dates.
type Date struct{ program *vm.Program }

// CompileDate checks an expression that gives a date, or text that holds one.
// Beside the item's fields it sees seen, the time at which we first saw the item.
func CompileDate(source string) (*Date, error) {
	fields := sampleFields()
	fields["seen"] = time.Time{}
	program, err := expr.Compile(source, expr.Env(fields))
	if err != nil {
		return nil, oneLine(err)
	}
	return &Date{program}, nil
}

// Of returns the item's date, or zero if it has none.
func (d *Date) Of(e event.Event, seen time.Time) (time.Time, error) {
	fields := e.Fields()
	fields["seen"] = seen
	result, err := expr.Run(d.program, fields)
	if err != nil {
		return time.Time{}, oneLine(err)
	}
	switch value := result.(type) {
	case nil:
		return time.Time{}, nil
	case time.Time:
		return value, nil
	case string:
		if date, ok := feed.ParseDate(value); ok || value == "" {
			return date, nil
		}
		return time.Time{}, fmt.Errorf("%.60q is not a date", value)
	default:
		return time.Time{}, fmt.Errorf("the expression gave %T, not a date", value)
	}
}

// sampleFields gives the checker each field's type.
func sampleFields() map[string]any {
	date := time.Unix(1, 0)
	return event.Event{Data: event.Data{Item: feed.Item{Published: date, Modified: date, Expires: date}}}.Fields()
}

// oneLine drops the picture of the expression that expr draws under its errors.
func oneLine(err error) error {
	if located, ok := errors.AsType[*file.Error](err); ok {
		return fmt.Errorf("%s, at character %d", located.Message, located.From+1)
	}
	return err
}
