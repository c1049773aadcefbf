package api

import (
	"bytes"
	"encoding/json"
	"mime/multipart"
	"net/textproto"
	"strings"
)

// File is an upload in a multipart form.
type File struct {
	Field, Name, Type string
	Data              []byte
}

// WithForm gives the request a multipart body in place of its JSON.
func (r Request) WithForm(fields map[string]string, file File) Request {
	var body bytes.Buffer
	form := multipart.NewWriter(&body) // Writing to a buffer cannot fail.
	for name, value := range fields {
		_ = form.WriteField(name, value)
	}
	part, _ := form.CreatePart(textproto.MIMEHeader{
		"Content-Disposition": {multipart.FileContentDisposition(file.Field, file.Name)},
		"Content-Type":        {file.Type},
	})
	_, _ = part.Write(file.Data)
	_ = form.Close()
	r.JSON, r.Body, r.Type = nil, body.Bytes(), form.FormDataContentType()
	return r
}

// JSON encodes a value of ours, which is always of a type that JSON can hold.
func JSON(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return strings.TrimSuffix(text.String(), "\n")
}
