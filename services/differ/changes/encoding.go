package changes

import (
	"encoding/binary"
	"errors"
)

// Every check reads and writes a row per listed item, so rows are packed by
// hand. Each starts with its length, and readers ignore bytes after the fields
// that they know: new fields go at the end of the fingerprint.

var errCorrupt = errors.New("a feed's stored state is corrupt")

const usualRowBytes = 64

// MarshalBinary packs the rows for the store.
func (rows rowList) MarshalBinary() ([]byte, error) {
	out := make([]byte, 0, usualRowBytes*(len(rows)+1))
	out = binary.AppendUvarint(out, uint64(len(rows)))
	for i := range rows {
		r, start := &rows[i], len(out)
		out = append(out, 0, byte(r.state))
		out = binary.LittleEndian.AppendUint64(out, r.raw)
		out = binary.AppendUvarint(out, uint64(r.serial))
		out = r.print.appendTo(out)
		out[start] = byte(len(out) - start - 1)
	}
	return out, nil
}

// UnmarshalBinary is the reverse of MarshalBinary.
func (rows *rowList) UnmarshalBinary(data []byte) error {
	all := reader{data: data}
	count := all.uvarint()
	if count > uint64(len(data)) {
		return errCorrupt
	}
	*rows = make(rowList, count)
	for i := range *rows {
		r := &(*rows)[i]
		in := reader{data: all.take(int(all.take(1)[0]))}
		r.state = rowState(in.take(1)[0])
		r.raw = binary.LittleEndian.Uint64(in.take(8))
		r.serial = serial(in.uvarint())
		r.print.readFrom(&in)
		if in.err != nil {
			return in.err
		}
	}
	return all.err
}

// MarshalBinary packs the fingerprint for the store.
func (p *fingerprint) MarshalBinary() ([]byte, error) {
	return p.appendTo(make([]byte, 0, usualRowBytes)), nil
}

// UnmarshalBinary is the reverse of MarshalBinary.
func (p *fingerprint) UnmarshalBinary(data []byte) error {
	in := reader{data: data}
	p.readFrom(&in)
	return in.err
}

func (p *fingerprint) appendTo(out []byte) []byte {
	present := len(out)
	out = append(out, 0, byte(p.traits))
	for f, k := range p.keys[:storedFields] {
		if k != 0 {
			out[present] |= 1 << f
			out = binary.LittleEndian.AppendUint64(out, uint64(k))[:len(out)+keyBytes]
		}
	}
	out = binary.LittleEndian.AppendUint64(out, uint64(p.content)|uint64(p.opening)<<32|uint64(p.ending)<<48)
	out = binary.AppendVarint(out, p.published)
	out = binary.AppendVarint(out, p.modified)
	return binary.AppendVarint(out, p.expires)
}

func (p *fingerprint) readFrom(in *reader) {
	head := in.take(2)
	p.traits = trait(head[1])
	for f := range storedFields {
		if head[0]&(1<<f) != 0 {
			b := in.take(keyBytes)
			p.keys[f] = key(binary.LittleEndian.Uint32(b)) | key(binary.LittleEndian.Uint16(b[4:]))<<32
		}
	}
	hashes := binary.LittleEndian.Uint64(in.take(8))
	p.content, p.opening, p.ending = uint32(hashes), uint16(hashes>>32), uint16(hashes>>48)
	p.published, p.modified, p.expires = in.varint(), in.varint(), in.varint()
	p.deriveFace()
}

// reader yields zeros once its data has run out, and then has an error.
type reader struct {
	data []byte
	err  error
}

var zeros [256]byte

func (r *reader) take(n int) []byte {
	if n > len(r.data) {
		r.err = errCorrupt
		return zeros[:n]
	}
	taken := r.data[:n]
	r.data = r.data[n:]
	return taken
}

func (r *reader) uvarint() uint64 {
	value, n := binary.Uvarint(r.data)
	r.skip(n)
	return value
}

func (r *reader) varint() int64 {
	value, n := binary.Varint(r.data)
	r.skip(n)
	return value
}

func (r *reader) skip(n int) {
	if n <= 0 {
		r.err = errCorrupt
		return
	}
	r.data = r.data[n:]
}
