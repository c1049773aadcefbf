package changes

import (
	"slices"
	"testing"
)

func FuzzRowsSurviveEncoding(f *testing.F) {
	seed, _ := rowList{{raw: 7, serial: 3, print: fingerprint{keys: [allFields]key{guid: 5}, published: 9}}}.MarshalBinary()
	f.Add(seed)
	f.Fuzz(func(t *testing.T, data []byte) {
		var rows, again rowList
		if rows.UnmarshalBinary(data) != nil {
			return
		}
		packed, _ := rows.MarshalBinary()
		if err := again.UnmarshalBinary(packed); err != nil || !slices.Equal(rows, again) {
			t.Fatalf("got %v, %v; want %v", again, err, rows)
		}
	})
}
