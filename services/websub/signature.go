package websub

import (
	"crypto/hmac"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/hex"
	"hash"
	"strings"
)

var signatureMethods = map[string]func() hash.Hash{"sha1": sha1.New, "sha256": sha256.New, "sha384": sha512.New384, "sha512": sha512.New}

// signed reports whether an X-Hub-Signature header is right for a body.
func signed(header string, key, body []byte) bool {
	name, digits, _ := strings.Cut(header, "=")
	method := signatureMethods[strings.ToLower(name)]
	given, err := hex.DecodeString(digits)
	if method == nil || err != nil {
		return false
	}
	mac := hmac.New(method, key)
	mac.Write(body)
	return hmac.Equal(given, mac.Sum(nil))
}
