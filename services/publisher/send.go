package publisher

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"runtime/debug"
	"time"

	"github.com/feedwire/feedwire/services/publisher/network"
	"github.com/feedwire/feedwire/services/publisher/outbox"
	"github.com/feedwire/feedwire/shared/fetch"
	"github.com/feedwire/feedwire/shared/metrics"
	"github.com/feedwire/feedwire/shared/store"
)

const (
	// jobTimeout covers a login, an image and the post itself.
	jobTimeout   = 3 * time.Minute
	maxImageSize = 20 << 20
	imageTimeout = 20 * time.Second
)

// send carries a job out and records how it ended. If we stop before that is
// committed, the post is taken up again as it was last stored.
func (p *publisher) send(ctx context.Context, job outbox.Job) {
	ctx, cancel := context.WithTimeout(ctx, jobTimeout)
	defer cancel()
	result := p.attempt(ctx, job)
	if result.Err == nil && job.Action == outbox.Create {
		metrics.Delivered(job.Created)
	}
	if _, refused := errors.AsType[*network.AccountError](result.Err); refused {
		slog.Warn("paused an account; its posts wait", "account", job.Account.ID, "error", result.Err)
	}
	_ = p.do(func(s outbox.Step, _ *store.Tx) { s.Finish(job, result) })
}

func (p *publisher) attempt(ctx context.Context, job outbox.Job) (result outbox.Result) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("a post crashed its sender", "account", job.Account.ID, "panic", cause, "stack", string(debug.Stack()))
			result.Err = fmt.Errorf("internal error: %w", network.ErrUnsure)
		}
	}()
	c, err := p.clients.of(job.Account)
	if err != nil {
		return outbox.Result{Err: &network.AccountError{Err: err}}
	}
	if job.Action == outbox.Delete {
		deleter, can := c.Client.(network.Deleter)
		if !can {
			return outbox.Result{Err: outbox.ErrUnsupported}
		}
		return p.whileOurs(network.Message{}, func() (network.Receipt, error) { return job.Receipt, deleter.Delete(ctx, job.Receipt) })
	}
	if job.Resume != nil {
		return p.resume(ctx, c, job)
	}

	e, err := job.Event()
	if err != nil {
		return outbox.Result{Err: &network.PermanentError{Err: err}}
	}
	message, err := c.compose(ctx, job.Template, e)
	if err != nil {
		return outbox.Result{Err: err}
	}
	send := network.Send{Key: job.Key, Started: time.Now(), Message: message, Download: p.downloader(job.Feed)}
	if job.Action == outbox.Edit {
		return p.edit(ctx, c, job, send)
	}
	return p.create(ctx, c, job, send)
}

func (p *publisher) create(ctx context.Context, c *client, job outbox.Job, send network.Send) outbox.Result {
	if !job.Stream {
		begun := false
		if err := p.do(func(s outbox.Step, _ *store.Tx) { begun = s.Begin(job, send) }); err != nil || !begun {
			return outbox.Result{Err: outbox.ErrAbandoned}
		}
	}
	result := p.whileOurs(send.Message, func() (network.Receipt, error) { return c.Post(ctx, send) })
	if _, resumable := c.Client.(network.Resumer); !resumable && outbox.LeavesDoubt(result.Err) {
		result.Err = fmt.Errorf("%w, and %w", result.Err, network.ErrUnsure)
	}
	return result
}

func (p *publisher) resume(ctx context.Context, c *client, job outbox.Job) outbox.Result {
	resumer, can := c.Client.(network.Resumer)
	if !can {
		return outbox.Result{Err: fmt.Errorf("feedwire stopped while sending it, and %w", network.ErrUnsure)}
	}
	send := *job.Resume
	send.Download = p.downloader(job.Feed)
	return p.whileOurs(send.Message, func() (network.Receipt, error) { return resumer.Resume(ctx, send) })
}

func (p *publisher) edit(ctx context.Context, c *client, job outbox.Job, send network.Send) outbox.Result {
	editor, can := c.Client.(network.Editor)
	switch {
	case !job.Changes(send.Message):
		return outbox.Result{Err: outbox.ErrUnchanged}
	case !can:
		return outbox.Result{Err: outbox.ErrUnsupported}
	}
	return p.whileOurs(send.Message, func() (network.Receipt, error) { return editor.Edit(ctx, job.Receipt, send) })
}

// whileOurs calls the network unless another process may have taken the shard.
func (p *publisher) whileOurs(message network.Message, call func() (network.Receipt, error)) outbox.Result {
	if !p.lease.Valid() {
		return outbox.Result{Err: &network.RetryError{Err: errors.New("this process lost touch with NATS")}}
	}
	receipt, err := call()
	return outbox.Result{Receipt: receipt, Message: message, Err: err}
}

// downloader fetches images under the address rules of the feed that named them.
func (p *publisher) downloader(feedID string) func(context.Context, string) ([]byte, error) {
	return func(ctx context.Context, address string) ([]byte, error) {
		f := p.Catalog.Feed(feedID)
		if f == nil {
			return nil, errors.New("the feed was removed")
		}
		ctx, cancel := context.WithTimeout(ctx, imageTimeout)
		defer cancel()
		// Without the feed's credentials: a private picture is not ours to publish.
		body, _, err := p.Catalog.Fetcher().Document(ctx, fetch.Request{
			URL: address, Home: f.URL, AllowHTTP: true, MaxSize: maxImageSize, Header: http.Header{"Accept": {"image/*"}},
		})
		return body, err
	}
}
