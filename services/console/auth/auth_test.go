package auth_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/feedwire/feedwire/services/console/auth"
	"github.com/feedwire/feedwire/shared/secret"
)

const token = "the-admin-token"

func newServer(token, key string) *echo.Echo {
	guard, e := auth.New(token, secret.NewKey(key)), echo.New()
	e.Any("/", func(c echo.Context) error { return c.NoContent(http.StatusOK) }, guard.Require)
	e.GET("/login", func(c echo.Context) error { return c.JSON(http.StatusOK, guard.SignIn(c, c.QueryParam("token"))) })
	return e
}

func send(ctx context.Context, e *echo.Echo, method, path string, header http.Header) *httptest.ResponseRecorder {
	request, answer := httptest.NewRequestWithContext(ctx, method, path, nil), httptest.NewRecorder()
	request.Header = header
	e.ServeHTTP(answer, request)
	return answer
}

func signIn(t *testing.T, e *echo.Echo) string {
	cookie, _, _ := strings.Cut(send(t.Context(), e, http.MethodGet, "/login?token="+token, nil).Header().Get("Set-Cookie"), ";")
	if cookie == "" || strings.Contains(cookie, token) {
		t.Fatalf("the cookie is %q", cookie)
	}
	return cookie
}

func TestASessionHoldsWhereTokenAndKeyAreTheSame(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		session := http.Header{"Cookie": {signIn(t, newServer(token, "key"))}}
		status := func(e *echo.Echo) int { return send(t.Context(), e, http.MethodGet, "/", session).Code }
		twin := newServer(token, "key")
		if got := [3]int{status(twin), status(newServer("another", "key")), status(newServer(token, "another"))}; got != [3]int{200, 401, 401} {
			t.Errorf("a twin, another token and another key answer %v", got)
		}
		time.Sleep(31 * 24 * time.Hour)
		if got := status(twin); got != http.StatusUnauthorized {
			t.Errorf("an old session gets %d", got)
		}
	})
}

func TestACookieChangesNothingFromAnotherSite(t *testing.T) {
	e := newServer(token, "key")
	cookie := signIn(t, e)
	for _, c := range []struct {
		header http.Header
		want   int
	}{
		{http.Header{"Cookie": {cookie}, "Sec-Fetch-Site": {"same-origin"}}, 200},
		{http.Header{"Cookie": {cookie}, "Origin": {"http://example.com"}}, 200},
		{http.Header{"Cookie": {cookie}, "Sec-Fetch-Site": {"same-site"}}, 403},
		{http.Header{"Cookie": {cookie}, "Origin": {"http://example.com:81"}}, 403},
		{http.Header{"Cookie": {cookie}, "Origin": {"null"}, "Authorization": {"Bearer guess"}}, 403},
		{http.Header{"Authorization": {"bearer " + token}, "Sec-Fetch-Site": {"cross-site"}}, 200},
	} {
		if got := send(t.Context(), e, http.MethodPost, "/", c.header).Code; got != c.want {
			t.Errorf("%v gets %d, want %d", c.header, got, c.want)
		}
	}
}

func TestGuessingIsSlowAndLocksNobodyOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		e := newServer(token, "key")
		cookie, start := signIn(t, e), time.Now()
		var guessing sync.WaitGroup
		for range 55 {
			guessing.Go(func() {
				send(t.Context(), e, http.MethodGet, "/", http.Header{"Authorization": {"Bearer guess"}})
			})
			guessing.Go(func() { send(t.Context(), e, http.MethodGet, "/login?token=guess", nil) })
		}
		synctest.Wait()
		if got := send(t.Context(), e, http.MethodGet, "/", http.Header{"Cookie": {cookie}}).Code; got != http.StatusOK || time.Since(start) > 0 {
			t.Errorf("a session got %d after %s", got, time.Since(start))
		}
		if got := send(t.Context(), e, http.MethodGet, "/", http.Header{"Authorization": {"Bearer " + token}}).Code; got != http.StatusOK {
			t.Errorf("the token got %d from the guesser's address", got)
		}
		guessing.Wait()
		if took := time.Since(start).Round(time.Second); took != 50*time.Second {
			t.Errorf("110 guesses at once took %s", took)
		}
	})
}
