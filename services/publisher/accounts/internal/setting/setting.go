// Package setting reads an account's settings, and remembers the first bad one.
package setting

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/feedwire/feedwire/services/publisher/network"
)

// Image is the field of every network that can attach a picture.
var Image = network.Field{Name: "image", Help: "false to leave out the item's image"}

// Reader reads one account's settings.
type Reader struct {
	values map[string]string
	err    error
}

// Read starts on an account.
func Read(account network.Account) *Reader { return &Reader{values: account.Settings} }

// Err returns the first problem, as a *network.SettingError.
func (r *Reader) Err() error { return r.err }

// Refuse records a problem.
func (r *Reader) Refuse(name, problem string) {
	if r.err == nil {
		r.err = &network.SettingError{Field: name, Problem: problem}
	}
}

// Text returns a setting without the space that pasting adds.
func (r *Reader) Text(name string) string { return strings.TrimSpace(r.values[name]) }

// Needs refuses each of the others that is missing while name is set.
func (r *Reader) Needs(name string, others ...string) {
	for _, other := range others {
		if r.Text(name) != "" && r.Text(other) == "" {
			r.Refuse(other, "is needed with "+name)
		}
	}
}

// Like returns a setting that is empty or matches the pattern, which looks as described.
func (r *Reader) Like(name, pattern, described string) string {
	value := r.Text(name)
	if value != "" && !regexp.MustCompile("^(?:"+pattern+")$").MatchString(value) {
		r.Refuse(name, "must be "+described)
	}
	return value
}

// OneOf returns a setting that is empty or among the choices.
func (r *Reader) OneOf(name string, choices ...string) string {
	value := r.Text(name)
	if value != "" && !slices.Contains(choices, value) {
		r.Refuse(name, "must be one of "+strings.Join(choices, ", "))
	}
	return value
}

// Bool returns a setting that is true or false.
func (r *Reader) Bool(name string, fallback bool) bool {
	if r.Text(name) == "" {
		return fallback
	}
	value, err := strconv.ParseBool(r.Text(name))
	if err != nil {
		r.Refuse(name, "must be true or false")
	}
	return value
}

// Language returns the language setting.
func (r *Reader) Language() string {
	return r.Like("language", `[a-z]{2,3}(-[A-Za-z0-9]{2,8})*`, "a language code such as en or pt-BR")
}
