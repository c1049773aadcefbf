package picture

import (
	"bytes"
	"encoding/binary"
)

// axes says how much of the stored x and y goes into each upright coordinate.
type axes struct{ xx, xy, yx, yy float64 }

var upright = axes{1, 0, 0, 1}

// exifOrientations holds the values 1 to 8 of Exif's orientation tag.
var exifOrientations = [...]axes{
	upright, {-1, 0, 0, 1}, {-1, 0, 0, -1}, {1, 0, 0, -1},
	{0, 1, 1, 0}, {0, -1, 1, 0}, {0, -1, -1, 0}, {0, 1, -1, 0},
}

// orientation reads how a camera was held, which Go's decoders ignore.
func orientation(data []byte) axes {
	const orientationTag, entrySize, headerSize = 0x0112, 12, 8
	_, exif, _ := bytes.Cut(data[:min(len(data), 1<<16)], []byte("Exif\x00\x00"))
	if len(exif) < headerSize {
		return upright
	}
	var order binary.ByteOrder = binary.BigEndian
	if exif[0] == 'I' {
		order = binary.LittleEndian
	}
	directory := exif[min(order.Uint32(exif[4:]), uint32(len(exif)-2)):]
	entries := directory[2:]
	for range min(int(order.Uint16(directory)), len(entries)/entrySize) {
		if value := int(order.Uint16(entries[8:])); order.Uint16(entries) == orientationTag && value >= 1 && value <= len(exifOrientations) {
			return exifOrientations[value-1]
		}
		entries = entries[entrySize:]
	}
	return upright
}
