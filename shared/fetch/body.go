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

const (
	// errorBodySize is as much of a refusal or redirect as anyone needs.
	errorBodySize = 16 << 10
	// largeBody is the size past which a download needs one of largeSlots.
	largeBody = 4 << 20
)

// largeSlots bounds the memory that many huge or endless bodies can take at
// once, without making ordinary feeds wait for them.
var largeSlots = make(chan struct{}, 4)

var gzipReaders = sync.Pool{New: func() any { return new(gzip.Reader) }}

func readBody(ctx context.Context, resp *http.Response, buffer *bytes.Buffer, limit int) ([]byte, error) {
	buffer.Reset()
	if resp.Body == http.NoBody {
		return nil, nil
	}
	success := resp.StatusCode/100 == 2
	var body io.Reader = resp.Body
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

	buffer.Grow(int(min(max(resp.ContentLength, 0), largeBody)) + bytes.MinRead)
	_, err := io.CopyN(buffer, body, int64(min(limit+1, largeBody)))
	if err == nil && buffer.Len() <= limit {
		select {
		case largeSlots <- struct{}{}:
			defer func() { <-largeSlots }()
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		buffer.Grow(max(min(int(resp.ContentLength), limit)-buffer.Len(), 0) + bytes.MinRead)
		_, err = io.CopyN(buffer, body, int64(limit+1-buffer.Len()))
	}
	switch {
	case err == nil:
		return nil, tooLarge(limit)
	case errors.Is(err, io.EOF):
		return buffer.Bytes(), nil
	default:
		return nil, err
	}
}

func tooLarge(limit int) error {
	return fmt.Errorf("the document is larger than the limit of %s", humanize.IBytes(uint64(limit)))
}
