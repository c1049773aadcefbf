package accountstest

import "strconv"

// logins issues access tokens that expire and refresh tokens that work once.
type logins struct {
	signIns, issued int
	access, refresh string
}

func (l *logins) issue() {
	l.issued++
	l.access, l.refresh = "access-"+Secret+strconv.Itoa(l.issued), "refresh-"+Secret+strconv.Itoa(l.issued)
}

// SignIns counts the times that a password was accepted.
func (s *Server) SignIns() (count int) {
	s.change(func() { count = s.logins.signIns })
	return count
}

// ExpireLogin ends the current access token, on networks that issue them.
func (s *Server) ExpireLogin() { s.change(func() { s.logins.access = "" }) }

// RevokeLogin ends the refresh token too.
func (s *Server) RevokeLogin() { s.change(func() { s.logins.access, s.logins.refresh = "", "" }) }

// accepts compares a credential with the right one.
func (s *Server) accepts(given, right string) bool {
	return given == right && right != "" && !s.has(BadCredentials)
}
