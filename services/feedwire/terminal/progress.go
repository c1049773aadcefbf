package terminal

import (
	"context"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

const redrawEvery = 300 * time.Millisecond

// A Gauge says how much is done of a total. A total of zero is unknown.
type Gauge func(context.Context) (done, total int)

// Progress draws a bar on standard error until stop is called. It calls start
// only at a terminal, and work that ends before the first redraw shows nothing.
func Progress(ctx context.Context, label string, start func() Gauge) (stop func()) {
	if !term.IsTerminal(int(os.Stderr.Fd())) {
		return func() {}
	}
	gauge := start()
	ctx, cancel := context.WithCancel(ctx)
	var drawing sync.WaitGroup
	drawing.Go(func() { draw(ctx, label, gauge) })
	return func() {
		cancel()
		drawing.Wait()
	}
}

func draw(ctx context.Context, label string, gauge Gauge) {
	var bar *progressbar.ProgressBar
	for redraw := time.Tick(redrawEvery); ctx.Err() == nil; {
		select {
		case <-ctx.Done():
			continue
		case <-redraw:
		}
		done, total := gauge(ctx)
		if total == 0 {
			total = -1 // A spinner.
		}
		if bar == nil {
			bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription(label),
				progressbar.OptionShowCount(), progressbar.OptionSetWidth(30), progressbar.OptionSetSpinnerChangeInterval(0))
			defer bar.Clear() //nolint:errcheck // A bar is decoration.
		}
		// A full bar would end itself, while the work goes on.
		if total > 0 {
			done = min(done, total-1)
		}
		if ctx.Err() == nil {
			_ = bar.Set(done)
		}
	}
}
