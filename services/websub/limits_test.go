package websub

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestOneFeedCannotTakeTheWholeBudget(t *testing.T) {
	var b budget
	chunk := make([]byte, 1<<20)
	fill := func(feedID string) *heldBody {
		body, err := b.admit(feedID)
		if err != nil {
			t.Fatalf("%s was not admitted: %v", feedID, err)
		}
		for err == nil {
			_, err = body.Write(chunk)
		}
		if !errors.Is(err, errBusy) || len(body.data) > memoryPerFeed {
			t.Fatalf("%s holds %d bytes: %v", feedID, len(body.data), err)
		}
		return body
	}
	var held []*heldBody
	for i := range 8 {
		held = append(held, fill(fmt.Sprint("feed-", i)))
	}
	total := 0
	for _, body := range held {
		total += len(body.data)
		body.release()
	}
	if total > memoryForAll || b.total != 0 || len(b.byFeed) != 0 {
		t.Errorf("held %d bytes, and %d after releasing them", total, b.total)
	}
}

func TestHangingHubHoldsUpOnlyItsOwnFeeds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var mu sync.Mutex
		started := map[string]int{}
		hubOf := func(feedID string) string { return strings.Split(feedID, "-")[0] }
		c := newChores(hubOf, func(ctx context.Context, feedID string) (time.Duration, error) {
			mu.Lock()
			started[hubOf(feedID)]++
			mu.Unlock()
			if hubOf(feedID) == "hanging" {
				<-ctx.Done()
			}
			return 0, nil
		})
		for i := range 1000 {
			c.plan(fmt.Sprint("hanging-", i), time.Now())
			c.plan(fmt.Sprint("healthy-", i), time.Now().Add(time.Hour))
		}
		go func() { _ = c.run(t.Context()) }()
		time.Sleep(time.Hour + time.Second) // Virtual.
		synctest.Wait()
		if started["hanging"] != workersPerLane || started["healthy"] != 1000 {
			t.Errorf("started %v", started)
		}
	})
}

func TestHubsThatAskUsToWaitHoldUpNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var started atomic.Int64
		c := newChores(func(feedID string) string { return feedID }, func(context.Context, string) (time.Duration, error) {
			started.Add(1)
			return longestRest, nil
		})
		for i := range 2 * maxWorkers {
			c.plan(fmt.Sprint("own-hub-", i), time.Now())
		}
		go func() { _ = c.run(t.Context()) }()
		if synctest.Wait(); started.Load() != 2*maxWorkers {
			t.Errorf("%d of %d hubs were asked", started.Load(), 2*maxWorkers)
		}
	})
}

func TestAHubIsLeftAloneForAsLongAsItAsks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var started atomic.Int64
		c := newChores(func(string) string { return "hub" }, func(context.Context, string) (time.Duration, error) {
			started.Add(1)
			return time.Minute, nil
		})
		for i := range 3 * workersPerLane {
			c.plan(fmt.Sprint("feed-", i), time.Now())
		}
		go func() { _ = c.run(t.Context()) }()
		for round := range int64(3) {
			if synctest.Wait(); started.Load() != (round+1)*workersPerLane {
				t.Errorf("%d requests after %d minutes", started.Load(), round)
			}
			time.Sleep(time.Minute) // Virtual.
		}
	})
}
