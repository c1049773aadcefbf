package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"sync/atomic"

	"github.com/feedwire/feedwire/services/feedwire/terminal"
	"github.com/feedwire/feedwire/shared/event"
)

const printBacklog = 1 << 16

// eventPrinter prints a line for each event. An output that nobody reads loses
// lines, and never holds up the events themselves.
type eventPrinter struct {
	out     *bufio.Writer
	lines   chan string
	skipped atomic.Int64
}

func newEventPrinter(out io.Writer) *eventPrinter {
	return &eventPrinter{out: bufio.NewWriter(out), lines: make(chan string, printBacklog)}
}

func (p *eventPrinter) add(eventJSON []byte) {
	var e event.Event
	if json.Unmarshal(eventJSON, &e) != nil {
		return
	}
	select {
	case p.lines <- eventLine(e):
	default:
		p.skipped.Add(1)
	}
}

func eventLine(e event.Event) string {
	item := e.Data.Item
	return fmt.Sprintf("%s %-7s %s: %s %s", terminal.Time(e.Time), e.Kind(), e.Data.Feed.ID,
		terminal.Line(fmt.Sprintf("%.200s", cmp.Or(item.Title, item.Summary))), terminal.Line(item.URL))
}

func (p *eventPrinter) run(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case line := <-p.lines:
			fmt.Fprintln(p.out, line)
		}
		if len(p.lines) == 0 {
			if skipped := p.skipped.Swap(0); skipped > 0 {
				fmt.Fprintf(p.out, "(%d more events were not printed; they are in ITEMS)\n", skipped)
			}
			_ = p.out.Flush()
		}
	}
}
