// Package jsonscan finds where the members of a JSON object and the elements
// of an array begin and end, without decoding or validating them.
package jsonscan

import (
	"bytes"
	"errors"
)

// MaxDepth is how deeply a value may nest.
const MaxDepth = 100

// The ways a scan fails.
var (
	ErrTruncated = errors.New("JSON ends early")
	ErrTooDeep   = errors.New("JSON nests too deeply")
	ErrMalformed = errors.New("JSON is malformed")
)

// Member is one value of an object or array.
type Member struct {
	Key   []byte // Undecoded and without its quotes. Nil in an array.
	Value []byte
	From  int // The value's offset in the scanned data.
}

// Each visits the members of the object or array that data begins with, until
// visit returns false. It puts up with missing and surplus commas.
func Each(data []byte, visit func(Member) bool) error {
	i := skipFiller(data, 0)
	if i == len(data) || data[i] != '{' && data[i] != '[' {
		return ErrMalformed
	}
	isObject := data[i] == '{'
	for i++; ; {
		if i = skipFiller(data, i); i == len(data) {
			return ErrTruncated
		}
		if data[i] == '}' || data[i] == ']' {
			return nil
		}
		var member Member
		if isObject {
			if data[i] != '"' {
				return ErrMalformed
			}
			end := stringEnd(data, i)
			if end < 0 {
				return ErrTruncated
			}
			member.Key, i = data[i+1:end-1], skipFiller(data, end)
		}
		end, err := valueEnd(data, i)
		if err != nil {
			return err
		}
		member.Value, member.From, i = data[i:end], i, end
		if !visit(member) {
			return nil
		}
	}
}

func isFiller(c byte) bool { return c <= ' ' || c == ',' || c == ':' }

func skipFiller(data []byte, i int) int {
	for i < len(data) && isFiller(data[i]) {
		i++
	}
	return i
}

func valueEnd(data []byte, from int) (int, error) {
	depth := 0
	for i := from; i < len(data); i++ {
		switch c := data[i]; c {
		case '"':
			if i = stringEnd(data, i) - 1; i < 0 {
				return 0, ErrTruncated
			}
			if depth == 0 {
				return i + 1, nil
			}
		case '{', '[':
			if depth++; depth > MaxDepth {
				return 0, ErrTooDeep
			}
		case '}', ']':
			switch depth--; {
			case depth == 0:
				return i + 1, nil
			case depth < 0 && i == from:
				return 0, ErrMalformed
			case depth < 0:
				return i, nil
			}
		default:
			if depth == 0 && isFiller(c) {
				return i, nil
			}
		}
	}
	return 0, ErrTruncated
}

// stringEnd returns the offset after the closing quote, or -1.
func stringEnd(data []byte, open int) int {
	for i := open + 1; ; i++ {
		quote := bytes.IndexByte(data[i:], '"')
		if quote < 0 {
			return -1
		}
		i += quote
		backslashes := 0
		for data[i-1-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return i + 1
		}
	}
}
