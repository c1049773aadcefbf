// Package secret encrypts stored credentials with the operator's key.
package secret

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
)

// ErrWrongKey says that stored data was sealed with another key.
var ErrWrongKey = errors.New("the stored data was encrypted with another key; set FEEDWIRE_KEY to the key it was made with, or put the data folder's key file back")

// Key seals and opens values.
type Key struct {
	master []byte
	aead   cipher.AEAD
}

// NewKey makes a key from the operator's text, which should be long and random.
func NewKey(text string) *Key {
	k := &Key{master: []byte(text)}
	// Neither call can fail with a key of 32 bytes.
	block, _ := aes.NewCipher(k.derive("seal"))
	k.aead, _ = cipher.NewGCMWithRandomNonce(block)
	return k
}

func (k *Key) derive(purpose string) []byte {
	mac := hmac.New(sha256.New, k.master)
	mac.Write([]byte(purpose))
	return mac.Sum(nil)
}

// Password returns a password for one purpose that reveals nothing about the key.
func (k *Key) Password(purpose string) string {
	return hex.EncodeToString(k.derive("password " + purpose)[:16])
}

// Seal encrypts plain, which then opens only under the same name.
func (k *Key) Seal(name string, plain []byte) []byte {
	return k.aead.Seal(nil, nil, plain, []byte(name))
}

// Open decrypts what Seal returned.
func (k *Key) Open(name string, sealed []byte) ([]byte, error) {
	plain, err := k.aead.Open(nil, nil, sealed, []byte(name))
	if err != nil {
		return nil, ErrWrongKey
	}
	return plain, nil
}
