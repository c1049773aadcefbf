// Package codec encodes what services store and send to each other, as CBOR.
//
// Field names, or their `cbor:"N,keyasint"` numbers, are part of the stored
// format: add fields freely, but never rename or renumber one.
package codec

import (
	"fmt"
	"io"
	"math"
	"reflect"

	"github.com/fxamacker/cbor/v2"
)

var (
	encoder = must(cbor.EncOptions{Time: cbor.TimeRFC3339Nano}.EncMode())
	decoder = must(cbor.DecOptions{
		UTF8:             cbor.UTF8DecodeInvalid,
		DefaultMapType:   reflect.TypeFor[map[string]any](),
		MaxArrayElements: math.MaxInt32,
		MaxMapPairs:      math.MaxInt32,
		MaxNestedLevels:  1024,
	}.DecMode())
)

// Marshal encodes v. It panics on a type that has no encoding, which is a
// mistake in the program and never in its input.
func Marshal(v any) []byte {
	return must(encoder.Marshal(v))
}

// Unmarshal decodes data into v, which keeps no reference to data.
func Unmarshal(data []byte, v any) error {
	if err := decoder.Unmarshal(data, v); err != nil {
		return fmt.Errorf("decode %T: %w", v, err)
	}
	return nil
}

// NewDecoder reads a run of values.
func NewDecoder(in io.Reader) *cbor.Decoder { return decoder.NewDecoder(in) }

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
