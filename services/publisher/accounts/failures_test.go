package accounts_test

import (
	"context"
	"errors"
	"fmt"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/feedwire/feedwire/services/publisher/accounts/accountstest"
	"github.com/feedwire/feedwire/services/publisher/network"
)

func TestRejectedCredentialsPauseTheAccount(t *testing.T) {
	forKinds(t, func(f *fixture) {
		send := f.send("", article)
		f.server.SetQuirks(accountstest.BadCredentials)
		_, err := f.client.Post(f.Context(), send)
		_ = fails[*network.AccountError](f, err)
		if f.kind != "webhook" {
			_, err = f.client.Check(f.Context())
			_ = fails[*network.AccountError](f, err)
		}
	})
}

func TestAnUnreachableServerWasSentNothing(t *testing.T) {
	forKinds(t, func(f *fixture) {
		send := f.send("", article)
		closed := httptest.NewServer(nil)
		closed.Close()
		f.account.Settings["url"] = strings.Replace(f.account.Settings["url"], f.server.URL, closed.URL, 1)
		f.restart()
		_, err := f.client.Post(f.Context(), send)
		_ = fails[*network.RetryError](f, err)
		_, err = f.client.Check(f.Context())
		_ = fails[*network.RetryError](f, err)
	})
}

func TestARateLimitIsWaitedOutWithoutCalling(t *testing.T) {
	forKinds(t, func(f *fixture) {
		send := f.send("", article)
		f.server.Inject(accountstest.RateLimit)
		_, err := f.client.Post(f.Context(), send)
		if limit := fails[*network.RetryError](f, err); !limit.Limited || limit.After < accountstest.LimitTime || limit.After > 5*time.Second {
			f.Fatalf("got %+v", limit)
		}
		f.waitsThenPosts(send)
	})
}

func TestAUsedUpLimitIsRemembered(t *testing.T) {
	forKinds(t, func(f *fixture) {
		f.server.SetQuirks(accountstest.LastCall)
		f.post("", article)
		f.waitsThenPosts(f.send("", article))
	}, "mastodon", "bluesky", "discord")
}

func (f *fixture) waitsThenPosts(send network.Send) {
	f.Helper()
	calls := f.server.Calls()
	_, err := f.client.Post(f.Context(), send)
	limit := fails[*network.RetryError](f, err)
	if !limit.Limited || f.server.Calls() != calls {
		f.Errorf("got %+v after %d more calls", limit, f.server.Calls()-calls)
	}
	f.server.Advance(limit.After)
	_, err = f.client.Post(f.Context(), send)
	f.succeeds(err)
}

var unknownOutcomes = map[string]accountstest.Fault{
	"dropped answer":  accountstest.DropAnswer,
	"dropped request": accountstest.DropRequest,
	"500":             accountstest.ServerError,
	"accepted, 500":   accountstest.AcceptThenError,
}

// lose makes a post whose outcome the client cannot know.
func (f *fixture) lose(fault accountstest.Fault) network.Send {
	f.Helper()
	f.post("", retitled("An earlier post"))
	f.server.Advance(time.Minute)
	send := f.send("", retitled("It's <b>lost</b> & found, @you"))
	f.server.Inject(fault)
	_, err := f.client.Post(f.Context(), send)
	_ = fails[*network.UnknownError](f, err)
	return send
}

func (f *fixture) lostPosts() (posts []accountstest.Post) {
	for _, post := range f.server.Posts() {
		if strings.Contains(post.Text, "lost") {
			posts = append(posts, post)
		}
	}
	return posts
}

func TestAnUnknownOutcomeIsNeverRepeatedUnasked(t *testing.T) {
	forKinds(t, func(f *fixture) {
		for name, fault := range unknownOutcomes {
			f := start(f.T, f.kind, nil)
			f.server.SetQuirks(accountstest.IgnoresKeys)
			f.lose(fault)
			if count := len(f.lostPosts()); count > 1 {
				f.Errorf("%s: posted %d times", name, count)
			}
		}
	}, kindsThat[network.Client](t)...)
}

func TestResumePostsExactlyOnce(t *testing.T) {
	forKinds(t, func(f *fixture) {
		for name, fault := range unknownOutcomes {
			for _, quirks := range []accountstest.Quirk{0, accountstest.IgnoresKeys} {
				for _, downtime := range []time.Duration{0, 3 * time.Hour} {
					f.Run(fmt.Sprint(name, " quirks ", quirks, " after ", downtime), func(t *testing.T) {
						f := start(t, f.kind, nil)
						f.server.SetQuirks(quirks)
						send := f.lose(fault)
						f.server.Advance(downtime)
						f.restart()
						receipt, err := f.resume(send)
						f.succeeds(err)
						receipt = f.edit(receipt, retitled("Edited"))
						posts := f.lostPosts()
						if len(posts) != 1 || len(posts[0].Edits) != 1 && receipt.Note == "" {
							t.Errorf("got %+v, want one post that its receipt can edit", posts)
						}
					})
				}
			}
		}
	}, kindsThat[network.Resumer](t)...)
}

func TestResumeLooksPastLaterPosts(t *testing.T) {
	forKinds(t, func(f *fixture) {
		f.server.SetQuirks(accountstest.IgnoresKeys)
		send := f.lose(accountstest.DropAnswer)
		for i := range 45 {
			later := retitled("Later")
			later.URL = fmt.Sprint(articleURL, i)
			f.post("", later)
		}
		_, err := f.resume(send)
		if f.succeeds(err); len(f.lostPosts()) != 1 {
			f.Errorf("got %+v", f.lostPosts())
		}
	}, kindsThat[network.Resumer](t)...)
}

func TestResumeIsNotFooledByAnOlderTwin(t *testing.T) {
	forKinds(t, func(f *fixture) {
		f.server.SetQuirks(accountstest.IgnoresKeys)
		f.post("", article)
		f.server.Advance(time.Minute)
		_, err := f.resume(f.send("", article))
		if f.succeeds(err); len(f.server.Posts()) != 2 {
			f.Errorf("the reminder was taken for the post before it: %+v", f.server.Posts())
		}
	}, kindsThat[network.Resumer](t)...)
}

func TestResumeAllowsForAServerClockThatIsBehind(t *testing.T) {
	forKinds(t, func(f *fixture) {
		f.server.SetQuirks(accountstest.IgnoresKeys)
		send := f.lose(accountstest.DropAnswer)
		f.env.Now = func() time.Time { return f.server.Now().Add(time.Hour) }
		send.Started = send.Started.Add(time.Hour)
		f.restart()
		_, err := f.resume(send)
		if f.succeeds(err); len(f.lostPosts()) != 1 {
			f.Errorf("got %+v", f.lostPosts())
		}
	}, "mastodon", "slack", "matrix", "ntfy")
}

func TestResumeIsUnsureWhenItCannotTell(t *testing.T) {
	forKinds(t, func(f *fixture) {
		send := f.lose(accountstest.DropAnswer)
		f.server.Advance(13 * time.Hour)
		if f.kind != "ntfy" { // Its cache has forgotten the post by now.
			f.server.SetQuirks(accountstest.Unreadable)
		}
		if _, err := f.resume(send); !errors.Is(err, network.ErrUnsure) || len(f.lostPosts()) != 1 {
			f.Errorf("got %v and %+v", err, f.lostPosts())
		}
	}, "mastodon", "slack", "matrix", "ntfy")
}

func TestResumeTrustsAFreshKeyWhenItCannotRead(t *testing.T) {
	forKinds(t, func(f *fixture) {
		f.server.SetQuirks(accountstest.Unreadable)
		_, err := f.resume(f.lose(accountstest.DropAnswer))
		if f.succeeds(err); len(f.lostPosts()) != 1 {
			f.Errorf("got %+v", f.lostPosts())
		}
	}, "mastodon", "matrix")
}

func TestResumeWaitsForARequestThatIsStillUnderWay(t *testing.T) {
	forKinds(t, func(f *fixture) {
		f.server.SetQuirks(accountstest.IgnoresKeys)
		// An earlier attempt, given up as unsure and then retried, has the same key.
		send := f.send("", article)
		_, err := f.client.(network.Resumer).Resume(f.Context(), send)
		f.server.Advance(fails[*network.UnknownError](f, err).After)
		send.Started = f.server.Now()

		hold := f.server.HoldRequest()
		ctx, giveUp := context.WithCancel(f.Context())
		go func() {
			<-hold.Arrived
			giveUp()
		}()
		_, err = f.client.Post(ctx, send)
		_ = fails[*network.UnknownError](f, err)

		_, err = f.client.(network.Resumer).Resume(f.Context(), send)
		wait := fails[*network.UnknownError](f, err).After
		hold.Release()
		_, err = f.server.Await(f.Context(), func(posts []accountstest.Post) bool { return len(posts) > 0 })
		f.succeeds(err)
		f.server.Advance(wait)
		_, err = f.resume(send)
		f.succeeds(err)
		f.onlyPost()
	}, "mastodon", "slack", "ntfy")
}

func TestLoginsAreStoredAndRefreshed(t *testing.T) {
	forKinds(t, func(f *fixture) {
		f.post("", article)
		for range 2 {
			f.restart()
			f.server.ExpireLogin()
			var posting sync.WaitGroup
			for range 4 {
				send := f.send("", article)
				posting.Go(func() {
					if _, err := f.client.Post(f.Context(), send); err != nil {
						f.Error(err)
					}
				})
			}
			posting.Wait()
		}
		if signIns, posts := f.server.SignIns(), len(f.server.Posts()); signIns > 1 || posts != 9 {
			f.Errorf("signed in %d times for %d posts", signIns, posts)
		}
	}, "bluesky", "matrix-password", "slack-rotating")
}

func TestARevokedLoginFallsBackOnThePassword(t *testing.T) {
	forKinds(t, func(f *fixture) {
		f.post("", article)
		f.server.RevokeLogin()
		if f.post("", article); f.server.SignIns() != 2 {
			f.Errorf("signed in %d times", f.server.SignIns())
		}
	}, "bluesky", "matrix-password")
}
