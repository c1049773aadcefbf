package network

import "github.com/feedwire/feedwire/shared/codec"

// Gone is the note of an edit whose post someone has removed.
const Gone = "not edited: the post is no longer on the network"

// Unpack decodes a Message.Body or Receipt.State that a client made with codec.Marshal.
func Unpack[T any](stored []byte) (T, error) {
	var value T
	if len(stored) == 0 {
		return value, nil
	}
	if err := codec.Unmarshal(stored, &value); err != nil {
		return value, &PermanentError{Err: err}
	}
	return value, nil
}

// WithNote returns the receipt with another note.
func (r Receipt) WithNote(note string) Receipt {
	r.Note = note
	return r
}
