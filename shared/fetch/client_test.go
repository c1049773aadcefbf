package fetch

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func serve(t *testing.T, handler http.HandlerFunc) string {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func gzipped(body []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Encoding", "gzip")
		zip := gzip.NewWriter(w)
		_, _ = zip.Write(body)
		_ = zip.Close()
	}
}

func TestGzipUpToTheLimit(t *testing.T) {
	for _, size := range []int{10, freeBody, freeBody + 1, 5 * freeBody} {
		want := bytes.Repeat([]byte("a"), size)
		address := serve(t, gzipped(want))
		got, _, err := NewClient(Allowed{}).Document(t.Context(), Request{URL: address, MaxSize: size})
		if err != nil || !bytes.Equal(got, want) {
			t.Errorf("size %d: got %d bytes, %v", size, len(got), err)
		}
		_, _, err = NewClient(Allowed{}).Document(t.Context(), Request{URL: address, MaxSize: size - 1})
		if err == nil || !strings.Contains(err.Error(), "larger than the limit") {
			t.Errorf("size %d over the limit: %v", size, err)
		}
	}
}

func TestFailuresNameTheCauseButNotTheURL(t *testing.T) {
	for want, handler := range map[string]http.HandlerFunc{
		"404 Not Found": http.NotFound,
		"cut short": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "100")
			_, _ = io.WriteString(w, "<rss>")
		},
		"more than 10 redirects": func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, r.RequestURI, http.StatusFound) },
		"bad redirect": func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, "ftp://localhost/", http.StatusFound)
		},
		"too long": func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, strings.Repeat("/hush", maxLocation), http.StatusFound)
		},
		"gzip data is damaged": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Encoding", "gzip")
			_, _ = io.WriteString(w, "<rss>not compressed</rss>")
		},
	} {
		_, _, err := NewClient(Allowed{}).Document(t.Context(), Request{URL: serve(t, handler) + "/hush?key=hush"})
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hush") {
			t.Errorf("error = %v, want one with %q and no secret", err, want)
		}
	}
}

func TestRedirectToAnotherOrigin(t *testing.T) {
	other := serve(t, func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, "key="+r.Header.Get("X-Key")) })
	home := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Key") != "hush" {
			t.Error("the feed's own origin got no credentials")
		}
		http.Redirect(w, r, other, http.StatusMovedPermanently)
	})
	req := Request{URL: home, AllowHTTP: true, Credentials: http.Header{"X-Key": {"hush"}}}

	t.Run("is refused even with a connection in the pool", func(t *testing.T) {
		client := NewClient(Allowed{})
		if _, err := client.Do(t.Context(), Request{URL: other}); err != nil {
			t.Fatal(err)
		}
		_, err := client.Do(t.Context(), req)
		if _, refused := errors.AsType[*RefusedError](err); !refused {
			t.Fatalf("error = %v, want a refusal", err)
		}
	})
	t.Run("drops credentials when it is allowed", func(t *testing.T) {
		resp, err := NewClient(allow(t, "127.0.0.0/8")).Do(t.Context(), req)
		if err != nil || string(resp.Body) != "key=" || !resp.Moved || resp.URL != other {
			t.Fatalf("got %+v, %v", resp, err)
		}
	})
}
