package catalog

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/go-viper/mapstructure/v2"
)

// Decode makes an entry from the plain maps, lists and text of a file or request.
// It refuses unknown keys and values of the wrong type.
func Decode(kind Kind, fields any) (Entry, error) {
	entry := blanks[kind]()
	var seen mapstructure.Metadata
	decoder, err := mapstructure.NewDecoder(&mapstructure.DecoderConfig{
		Result:           entry,
		Metadata:         &seen,
		TagName:          "json",
		MatchName:        func(key, field string) bool { return key == field },
		WeaklyTypedInput: true, // Text becomes a number, and a lone value a list.
		DecodeHook:       convert,
	})
	if err != nil {
		return nil, err
	}
	if err := decoder.Decode(fields); err != nil {
		return nil, fieldError(err)
	}
	if len(seen.Unused) > 0 {
		return nil, invalid(dotted(slices.Min(seen.Unused)), "unknown key")
	}
	return entry, nil
}

var truthOf = map[string]bool{"true": true, "yes": true, "on": true, "1": true, "false": false, "no": false, "off": false, "0": false}

// convert reads what the decoder would misread or explain badly.
func convert(from, to reflect.Type, value any) (any, error) {
	nested := from.Kind() == reflect.Map || from.Kind() == reflect.Slice
	switch to.Kind() {
	case reflect.Pointer, reflect.Interface:
		return value, nil
	case reflect.Struct, reflect.Map:
		if from.Kind() != reflect.Map {
			return nil, errors.New("needs keys and values")
		}
		return value, nil
	case reflect.Slice:
		if from.Kind() == reflect.Map && to.Elem().Kind() != reflect.Struct {
			return nil, errors.New("needs a list")
		}
		return value, nil
	}
	if nested {
		return nil, errors.New("needs a single value; put text that starts with { or [ in quotes")
	}
	text := fmt.Sprint(value)
	switch {
	case to == reflect.TypeFor[Duration]():
		return ParseDuration(text)
	case to.Kind() == reflect.Bool:
		truth, known := truthOf[strings.ToLower(text)]
		if !known {
			return nil, fmt.Errorf("%.70q is not true or false", text)
		}
		return truth, nil
	case to.Kind() == reflect.Int:
		return wholeNumber(text)
	}
	return text, nil
}

func wholeNumber(text string) (int, error) {
	n, err := strconv.Atoi(text)
	if err != nil {
		return 0, fmt.Errorf("%.70q is not a whole number", text)
	}
	return n, nil
}

// fieldError reports the innermost of the decoder's first errors.
func fieldError(err error) error {
	field := ""
	for {
		inner, ok := errors.AsType[*mapstructure.DecodeError](err)
		if !ok {
			return invalid(dotted(field), "%v", err)
		}
		field, err = inner.Name(), inner.Unwrap()
	}
}

// dotted turns the decoder's hosts[name].spacing into hosts.name.spacing.
func dotted(path string) string {
	return strings.TrimPrefix(strings.NewReplacer("[", ".", "]", "").Replace(path), ".")
}

// shownOnly are the keys that the API adds to an entry, and ignores when they come back.
var shownOnly = []string{"source", "created", "updated", "secrets", "status"}

// DecodeRequest is Decode for a body sent to the API under ref.
func DecodeRequest(ref Ref, body map[string]any) (Entry, error) {
	fields := map[string]any{}
	maps.Copy(fields, body)
	maps.DeleteFunc(fields, func(key string, _ any) bool { return slices.Contains(shownOnly, key) })
	if ref.Kind != KindSettings {
		if id, given := fields["id"]; given && id != ref.ID {
			return nil, invalid("id", "differs from the id in the path")
		}
		fields["id"] = ref.ID
	}
	return Decode(ref.Kind, fields)
}
