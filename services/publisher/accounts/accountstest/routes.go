package accountstest

import (
	"bytes"
	"encoding/json"
	"image"
	_ "image/gif"  // Registers the format.
	_ "image/jpeg" // Registers the format.
	_ "image/png"  // Registers the format.
	"io"
	"maps"
	"net/http"
	"strconv"
	"strings"
	"time"
	"unicode/utf16"
)

type object = map[string]any

type request struct {
	*http.Request
	body []byte
}

// reply has a body that is sent as it is if a string, and otherwise as JSON.
type reply struct {
	status int
	body   any
	header http.Header
}

type handler func(request) reply

func ok(body any) reply { return reply{status: http.StatusOK, body: body} }

func (r reply) retryAfter(wait time.Duration) reply {
	r.header = http.Header{"Retry-After": {strconv.Itoa(int(wait.Seconds()))}}
	return r
}

// route serves a call that changes no post.
func (s *Server) route(pattern string, handle handler) { s.serve(pattern, handle, false) }

// routePost serves a call that creates, edits or deletes a post, and so meets faults.
func (s *Server) routePost(pattern string, handle handler) { s.serve(pattern, handle, true) }

func (s *Server) serve(pattern string, handle handler, meetsFaults bool) {
	s.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		var fault Fault
		var hold *Hold
		s.change(func() {
			if s.calls++; meetsFaults {
				fault, hold = s.trouble.next()
			}
		})
		s.waitIf(hold, false)
		answer := reply{status: http.StatusInternalServerError, body: "something broke"}
		s.change(func() {
			switch fault {
			case NoFault:
				answer = handle(request{r, body})
			case DropAnswer, AcceptThenError:
				handle(request{r, body})
			case RateLimit:
				answer = s.limited(LimitTime)
			}
			if meetsFaults && s.has(LastCall) {
				maps.Copy(w.Header(), s.limited(LimitTime).header)
			}
		})
		s.waitIf(hold, true)
		if fault == DropAnswer || fault == DropRequest {
			panic(http.ErrAbortHandler)
		}
		w.Header().Set("Date", s.Now().UTC().Format(http.TimeFormat))
		answer.write(w)
	})
}

func (r reply) write(w http.ResponseWriter) {
	maps.Copy(w.Header(), r.header)
	if text, isText := r.body.(string); isText || r.body == nil {
		w.WriteHeader(r.status)
		_, _ = io.WriteString(w, text)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(r.status)
	_ = json.NewEncoder(w).Encode(r.body)
}

func (r request) bearer() string { return strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ") }

// decode reads a JSON body, and refuses a field that the API does not have.
func (r request) decode(into any) bool {
	return strings.HasPrefix(r.Header.Get("Content-Type"), "application/json") && decodeStrictly(r.body, into)
}

func decodeStrictly(data []byte, into any) bool {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into) == nil
}

// file returns an upload from a multipart form, or nil.
func (r request) file(field string) []byte {
	file, _, err := r.FormFile(field)
	if err != nil {
		return nil
	}
	defer file.Close()
	data, _ := io.ReadAll(file)
	return data
}

// takesImage checks an upload against limits on its size and on its width plus height.
func (s *Server) takesImage(data []byte, maxBytes, maxSides int) bool {
	header, _, err := image.DecodeConfig(bytes.NewReader(data))
	return err == nil && len(data) <= maxBytes && header.Width+header.Height <= maxSides && !s.has(RefusesImages)
}

func codeUnits(text string) int { return len(utf16.Encode([]rune(text))) }

// uploads holds files by their number, from 1.
type uploads [][]byte

func (u *uploads) add(data []byte) string {
	*u = append(*u, data)
	return strconv.Itoa(len(*u))
}

func (u uploads) get(id string) []byte {
	if number, _ := strconv.Atoi(id); number >= 1 && number <= len(u) {
		return u[number-1]
	}
	return nil
}
