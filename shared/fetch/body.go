package fetch

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/dustin/go-humanize"
	"github.com/klauspost/compress/gzip"
)

// errorBodySize is as much of a refusal or redirect as anyone needs.
const errorBodySize = 16 << 10

var gzipReaders = sync.Pool{New: func() any { return new(gzip.Reader) }}

func readBody(ctx context.Context, resp *http.Response, share *share, buffer *bytes.Buffer, limit int) ([]byte, error) {
	buffer.Reset()
	if resp.Body == http.NoBody {
		return nil, nil
	}
	success := resp.StatusCode/100 == 2
	paced := &pacedBody{ReadCloser: resp.Body, abort: share.abort}
	var body io.Reader = paced
	if strings.HasSuffix(strings.ToLower(resp.Header.Get("Content-Encoding")), "gzip") {
		unzip := gzipReaders.Get().(*gzip.Reader)
		defer gzipReaders.Put(unzip)
		if err := unzip.Reset(body); err != nil && success {
			return nil, err
		} else if err != nil {
			return nil, nil
		}
		body = unzip
	} else if success && resp.ContentLength > int64(limit) {
		return nil, tooLarge(limit)
	}
	if !success {
		_, _ = io.CopyN(buffer, body, errorBodySize) // The status says enough if this fails.
		return buffer.Bytes(), nil
	}

	// Room is taken as bytes arrive, since a Content-Length can lie.
	sized := body == paced && resp.ContentLength >= 0
	for room := freeBody; ; room *= 2 {
		if room = min(room, limit+1); sized {
			room = min(room, max(int(resp.ContentLength), buffer.Len())+1)
		}
		if err := share.grow(ctx, room); err != nil {
			return nil, err
		}
		if sized || room > freeBody {
			reserve(buffer, room+bytes.MinRead)
		}
		switch _, err := io.CopyN(buffer, body, int64(room-buffer.Len())); {
		case errors.Is(err, io.EOF):
			return buffer.Bytes(), nil
		case err != nil:
			return nil, err
		case buffer.Len() > limit:
			return nil, tooLarge(limit)
		}
	}
}

// reserve is Buffer.Grow without its rounding up, which could double what was budgeted.
func reserve(buffer *bytes.Buffer, size int) {
	if buffer.Cap() < size {
		*buffer = *bytes.NewBuffer(append(make([]byte, 0, size), buffer.Bytes()...))
	}
}

func tooLarge(limit int) error {
	return fmt.Errorf("the document is larger than the limit of %s", humanize.IBytes(uint64(limit)))
}
