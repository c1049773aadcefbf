package feed

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/feedwire/feedwire/shared/feed/internal/jsonscan"
	"github.com/feedwire/feedwire/shared/feed/internal/markup"
)

// publicJSONExtensions files "_shop": {"price": 5} as shop.price = "5".
func publicJSONExtensions(members []jsonscan.Member) Extensions {
	var public Extensions
	for _, member := range members {
		decoder := json.NewDecoder(bytes.NewReader(member.Value))
		decoder.UseNumber()
		var decoded any
		if decoder.Decode(&decoded) != nil {
			continue
		}
		decoded = withStringLeaves(decoded)
		fields, isObject := decoded.(map[string]any)
		if !isObject {
			fields = map[string]any{"value": decoded}
		}
		if public == nil {
			public = Extensions{}
		}
		public[markup.Clean(string(member.Key[1:]))] = fields
	}
	return public
}

func withStringLeaves(decoded any) any {
	switch decoded := decoded.(type) {
	case nil:
		return ""
	case []any:
		return mapped(decoded, withStringLeaves)
	case map[string]any:
		for key, field := range decoded {
			decoded[key] = withStringLeaves(field)
		}
		return decoded
	}
	return markup.Clean(fmt.Sprint(decoded))
}
