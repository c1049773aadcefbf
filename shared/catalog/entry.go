package catalog

import (
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/net/http/httpguts"
)

// Kind names a collection, as the configuration file and the API do.
type Kind string

// The kinds of entry.
const (
	KindSettings    Kind = "settings"
	KindFeeds       Kind = "feeds"
	KindAccounts    Kind = "accounts"
	KindAutomations Kind = "automations"
	KindOutputs     Kind = "outputs"
)

// Listed is the kinds that have ids, each after those that it can refer to.
var Listed = []Kind{KindFeeds, KindAccounts, KindAutomations, KindOutputs}

var blanks = map[Kind]func() Entry{
	KindSettings:    func() Entry { return &Settings{} },
	KindFeeds:       func() Entry { return &Feed{} },
	KindAccounts:    func() Entry { return &Account{} },
	KindAutomations: func() Entry { return &Automation{} },
	KindOutputs:     func() Entry { return &Output{} },
}

// Singular names one entry of the kind.
func (k Kind) Singular() string { return strings.TrimSuffix(string(k), "s") }

// Ref names an entry.
type Ref struct {
	Kind Kind
	ID   string
}

func (r Ref) String() string {
	if r.Kind == KindSettings {
		return string(r.Kind)
	}
	return fmt.Sprintf("%s %q", r.Kind.Singular(), r.ID)
}

// Entry is one thing that the operator configured. Those that a Catalog returns
// are shared, and must not be changed.
type Entry interface {
	Ref() Ref
	History() *Meta

	// validate checks the entry on its own, and puts it in its usual form.
	validate(Rules) error
	// references lists the entries that must exist when this one is saved.
	references() []reference
	// replaces checks a change from the stored entry of the same kind and id.
	replaces(old Entry) error
	// keepSecrets takes over the secrets that the API's caller could not repeat.
	keepSecrets(old Entry, rules Rules)
	// redacted returns a copy without secrets, and the names of those that are set.
	redacted(Rules) (Entry, []string)
}

type reference struct {
	field string
	to    Ref
}

// Meta is what the catalog itself records about an entry.
type Meta struct {
	FromFile bool `cbor:",omitempty"`
	Created  time.Time
	Updated  time.Time
}

// History returns the entry's Meta.
func (m *Meta) History() *Meta { return m }

func (*Meta) references() []reference  { return nil }
func (*Meta) replaces(Entry) error     { return nil }
func (*Meta) keepSecrets(Entry, Rules) {}

// Rules is what only the publisher knows about a valid entry.
type Rules struct {
	AccountTypes  []AccountType
	CheckAccount  func(*Account) error
	CheckTemplate func(string) error
}

// FieldError says which field of an entry is wrong. It never quotes a secret.
type FieldError struct{ Field, Problem string }

func (e *FieldError) Error() string {
	if e.Field == "" {
		return e.Problem
	}
	return e.Field + ": " + e.Problem
}

func invalid(field, format string, args ...any) error {
	return &FieldError{Field: field, Problem: fmt.Sprintf(format, args...)}
}

// Reasons that the catalog refuses a change to a valid entry.
var (
	ErrNotFound = errors.New("does not exist")
	ErrReadOnly = errors.New("is defined in the configuration file; change it there")
	ErrInUse    = errors.New("is in use")
)

var idPattern = regexp.MustCompile(`^[a-z0-9_-]{1,64}$`)

func checkID(field, id string) error {
	if id == "" {
		return invalid(field, "is required")
	}
	if !idPattern.MatchString(id) {
		return invalid(field, "%.70q may have only a-z, 0-9, _ and -, and at most 64 of them", id)
	}
	return nil
}

// checkChoice accepts an empty value, which selects the default.
func checkChoice[T ~string](field string, value T, choices ...T) error {
	if value == "" || slices.Contains(choices, value) {
		return nil
	}
	names := make([]string, len(choices))
	for i, choice := range choices {
		names[i] = string(choice)
	}
	return invalid(field, "%.70q is not one of %s", value, strings.Join(names, ", "))
}

func checkHeaders(headers map[string]string) error {
	for name, value := range headers {
		if !httpguts.ValidHeaderFieldName(name) {
			return invalid("headers", "%.70q is not a header name", name)
		}
		if !httpguts.ValidHeaderFieldValue(value) {
			return invalid("headers."+name, "has a line break or a control character")
		}
		if slices.Contains([]string{"Host", "Content-Length", "Transfer-Encoding", "Accept-Encoding"}, http.CanonicalHeaderKey(name)) {
			return invalid("headers."+name, "is set by feedwire")
		}
	}
	return nil
}
