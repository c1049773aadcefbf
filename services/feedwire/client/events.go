package client

import (
	"bufio"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/feedwire/feedwire/shared/bus"
)

const reconnectEvery = time.Second

// Follow hands over each event after an id, or with "" from now on, until ctx ends
// or handle fails. Once it has been connected it outlasts a restart, and misses nothing.
func (c Client) Follow(ctx context.Context, feedID, after string, handle func(eventJSON []byte) error) error {
	s := &stream{after: after, handle: handle}
	for again, begun := time.Tick(reconnectEvery), false; ; begun = true {
		resp, err := c.Open(ctx, http.MethodGet, "/events?"+url.Values{"feed": {feedID}, "after": {s.after}}.Encode(), nil)
		refusal, _ := errors.AsType[*Refusal](err)
		if err == nil {
			err = s.read(resp)
			if _ = resp.Body.Close(); err != nil {
				return err
			}
			if ctx.Err() == nil {
				slog.Warn("lost the server; the events will go on when it is back")
			}
		} else if ctx.Err() == nil && (!begun || refusal != nil && refusal.Status/100 == 4) {
			return err
		}
		select {
		case <-ctx.Done():
			return nil
		case <-again:
		}
	}
}

type stream struct {
	after  string
	handle func([]byte) error
}

// read returns nil however the connection ends. An event counts only once its closing blank line has come.
func (s *stream) read(resp *http.Response) error {
	lines, id, data := bufio.NewScanner(resp.Body), s.after, ""
	lines.Buffer(nil, 2*bus.MaxChunk)
	for lines.Scan() {
		switch field, value, _ := strings.Cut(lines.Text(), ": "); field {
		case "id":
			id = value
		case "data":
			data = value
		case "":
			if data != "" {
				if err := s.handle([]byte(data)); err != nil {
					return err
				}
			}
			s.after, data = id, ""
		}
	}
	return nil
}
