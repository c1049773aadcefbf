package fetch

import (
	"errors"
	"io"
	"testing"
	"testing/synctest"
	"time"
)

func TestATrickleIsRefusedAndASlowLinkIsNot(t *testing.T) {
	for perSecond, want := range map[int]error{10: errTrickle, 2000: nil} {
		synctest.Test(t, func(t *testing.T) {
			in, out := io.Pipe()
			go func() {
				defer out.Close()
				for range 100 {
					_, _ = out.Write(make([]byte, perSecond))
					time.Sleep(time.Second)
				}
			}()
			began := time.Now()
			_, err := io.ReadAll(&pacedBody{ReadCloser: in, abort: func() { _ = in.Close() }})
			if !errors.Is(err, want) || err != nil && time.Since(began) > pacePatience+time.Second {
				t.Errorf("%d bytes a second: %v after %v", perSecond, err, time.Since(began))
			}
			time.Sleep(time.Hour)
		})
	}
}
