package prose

import (
	"bytes"
	"encoding/json"
)

// JSON joins the spans of a JSON template. Feed text is escaped between the
// operator's quotes, and becomes a whole string elsewhere.
func (s Spans) JSON() []byte {
	var body bytes.Buffer
	var quoted, escaped bool
	for _, span := range s {
		switch {
		case span.Kind == Own:
			for _, c := range []byte(span.Text) {
				quoted = quoted != (c == '"' && !escaped)
				escaped = c == '\\' && !escaped
			}
			body.WriteString(span.Text)
		case quoted:
			if escaped { // The operator's backslash would undo the feed's first one.
				body.WriteByte('\\')
				escaped = false
			}
			text := quote(span.Text)
			body.Write(text[1 : len(text)-1])
		case span.Kind == JSON:
			body.WriteString(span.Text)
		default:
			body.Write(quote(span.Text))
		}
	}
	return body.Bytes()
}

func quote(text string) []byte {
	quoted, _ := json.Marshal(text) // A string always encodes.
	return quoted
}
