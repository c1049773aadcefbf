package store

import (
	"encoding/binary"
	"errors"
	"slices"

	"github.com/klauspost/compress/s2"

	"github.com/feedwire/feedwire/shared/bus"
)

// A commit is a run of entries, each a tag and two length-prefixed fields. It
// is compressed and cut into as many messages as it needs, each starting with the
// format, its index and their count. Only the last message makes it a commit.
const (
	tagPut    = 'p'
	tagDelete = 'd'
	tagRecord = 'r'
	tagFence  = 'f'
)

var errDamaged = errors.New("a message in the log is damaged")

func appendEntry(commit []byte, tag byte, key string, value []byte) []byte {
	commit = append(binary.AppendUvarint(append(commit, tag), uint64(len(key))), key...)
	return append(binary.AppendUvarint(commit, uint64(len(value))), value...)
}

func (tx *Tx) encode() []byte {
	const overhead = 1 + 2*binary.MaxVarintLen32
	size := 0
	for key, value := range tx.writes {
		size += overhead + len(key) + len(value)
	}
	for _, record := range tx.records {
		size += overhead + len(record)
	}
	commit := make([]byte, 0, size)
	for key, value := range tx.writes {
		if value == nil {
			commit = appendEntry(commit, tagDelete, key, nil)
		} else {
			commit = appendEntry(commit, tagPut, key, value)
		}
	}
	for _, record := range tx.records {
		commit = appendEntry(commit, tagRecord, "", record)
	}
	return commit
}

func eachEntry(commit []byte, visit func(tag byte, key, value []byte)) error {
	for len(commit) > 0 {
		key, rest, keyOK := cutField(commit[1:])
		value, rest, valueOK := cutField(rest)
		if !keyOK || !valueOK {
			return errDamaged
		}
		visit(commit[0], key, value)
		commit = rest
	}
	return nil
}

func cutField(data []byte) (field, rest []byte, ok bool) {
	length, n := binary.Uvarint(data)
	if n <= 0 || length > uint64(len(data)-n) {
		return nil, nil, false
	}
	end := n + int(length)
	return data[n:end:end], data[end:], true
}

const headerSize = 1 + 4 + 4

func messagesOf(commit []byte) [][]byte {
	parts := slices.Collect(slices.Chunk(s2.Encode(nil, commit), bus.MaxChunk))
	for i, part := range parts {
		message := append(make([]byte, 0, headerSize+len(part)), bus.Format)
		message = binary.BigEndian.AppendUint32(message, uint32(i))
		message = binary.BigEndian.AppendUint32(message, uint32(len(parts)))
		parts[i] = append(message, part...)
	}
	return parts
}

// assembler joins one subject's messages into commits. It drops a commit whose
// writer died before the end, or whose beginning was purged.
type assembler struct {
	began  uint64 // The sequence at which the unfinished commit starts, or zero.
	next   uint32
	commit []byte
}

// add returns the commit that message completes, if any.
func (a *assembler) add(sequence uint64, message []byte) ([]byte, error) {
	if len(message) < headerSize {
		return nil, errDamaged
	}
	if err := bus.CheckFormat(int(message[0])); err != nil {
		return nil, err
	}
	index, count := binary.BigEndian.Uint32(message[1:]), binary.BigEndian.Uint32(message[5:])
	switch index {
	case 0:
		*a = assembler{began: sequence, commit: slices.Clip(message[headerSize:])}
	case a.next:
		a.commit = append(a.commit, message[headerSize:]...)
	default:
		*a = assembler{}
		return nil, nil
	}
	if a.next++; a.next < count {
		return nil, nil
	}
	commit := a.commit
	*a = assembler{}
	return s2.Decode(nil, commit)
}
