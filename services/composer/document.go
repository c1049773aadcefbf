package composer

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/klauspost/compress/gzip"
	"github.com/zeebo/xxh3"
)

// document is an output in one format, ready to send.
type document struct {
	body    []byte
	zipped  func() []byte
	hash    string
	changed time.Time
}

func newDocument(body []byte, changed time.Time) *document {
	return &document{body: body, hash: fmt.Sprintf("%016x", xxh3.Hash(body)), changed: changed, zipped: sync.OnceValue(func() []byte {
		var zipped bytes.Buffer
		w := gzip.NewWriter(&zipped)
		_, _ = w.Write(body) // A buffer cannot fail.
		_ = w.Close()
		return zipped.Bytes()
	})}
}

// send answers a GET or HEAD, with its conditions and ranges.
func (d *document) send(w http.ResponseWriter, r *http.Request) {
	body, etag := d.body, d.hash
	if acceptsGzip(r.Header.Get("Accept-Encoding")) && r.Header.Get("Range") == "" {
		body, etag = d.zipped(), etag+"-gzip"
		w.Header().Set("Content-Encoding", "gzip")
	}
	w.Header().Set("Vary", "Accept-Encoding")
	w.Header().Set("ETag", `"`+etag+`"`)
	http.ServeContent(wholeWriter{w, body}, r, "", d.changed, bytes.NewReader(body))
}

func acceptsGzip(header string) bool {
	for coding := range strings.SplitSeq(strings.ToLower(header), ",") {
		if name, weight, _ := strings.Cut(coding, ";"); strings.TrimSpace(name) == "gzip" {
			q, err := strconv.ParseFloat(strings.TrimPrefix(strings.TrimSpace(weight), "q="), 64)
			return err != nil || q > 0
		}
	}
	return false
}

// wholeWriter sends a whole body in one write, where ServeContent would copy it in small pieces.
type wholeWriter struct {
	http.ResponseWriter
	body []byte
}

func (w wholeWriter) WriteHeader(status int) {
	if status == http.StatusOK { // ServeContent leaves this out of an encoded answer.
		w.Header().Set("Content-Length", strconv.Itoa(len(w.body)))
	}
	w.ResponseWriter.WriteHeader(status)
}

func (w wholeWriter) ReadFrom(r io.Reader) (int64, error) {
	if part, ok := r.(*io.LimitedReader); ok {
		if whole, ok := part.R.(*bytes.Reader); ok && int64(whole.Len()) == part.N {
			r = whole
		}
	}
	return io.Copy(w.ResponseWriter, r)
}
