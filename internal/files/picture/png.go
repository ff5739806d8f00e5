package picture

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"image/color"
	"image/png"
	"io"
	"slices"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/files/output"
)

// maxPixels keeps a damaged header from taking all memory: the decoder allocates before it reads.
const maxPixels = 1 << 28

// Read decodes a PNG of any colour type and depth. Its errors have no place: see fault.Locate.
func Read(r io.Reader) (*image.NRGBA, error) {
	var header bytes.Buffer
	size, err := png.DecodeConfig(io.TeeReader(r, &header))
	if err != nil {
		return nil, unreadable(err)
	}
	if int64(size.Width)*int64(size.Height) > maxPixels {
		return nil, fault.Inputf(fault.Pos{}, "the picture is too large: %dx%d", size.Width, size.Height).
			Try("Use one with no more pixels than 16384x16384.")
	}
	src, err := png.Decode(io.MultiReader(&header, r))
	if err != nil {
		return nil, unreadable(err)
	}
	if img, ok := src.(*image.NRGBA); ok {
		return img, nil
	}
	img := image.NewNRGBA(src.Bounds())
	for y := range size.Height {
		for x := range size.Width {
			c := src.At(x, y)
			if deep, ok := c.(color.NRGBA64); ok { // Set would lose a translucent pixel's colour
				c = color.NRGBA{R: uint8(deep.R >> 8), G: uint8(deep.G >> 8), B: uint8(deep.B >> 8), A: uint8(deep.A >> 8)}
			}
			img.Set(x, y, c)
		}
	}
	return img, nil
}

func unreadable(err error) error {
	return fault.Inputf(fault.Pos{}, "cannot read the picture: %v", err).Try("It must be a complete PNG file.")
}

// Note is a line of text metadata. Its key is plain ASCII.
type Note struct{ Key, Text string }

// Write saves img as a PNG, whole or not at all.
func Write(path string, img *image.NRGBA, notes ...Note) error {
	var chunks []byte
	for _, n := range notes {
		chunks = n.appendTo(chunks)
	}
	const header = 33 // the signature and IHDR, which must come first
	return output.Write(path, func(w io.Writer) error { return png.Encode(&splicer{w, header, chunks}, img) })
}

// appendTo adds a tEXt chunk, which more programs read, or an iTXt one for text beyond ASCII.
func (n Note) appendTo(chunks []byte) []byte {
	text := strings.ReplaceAll(strings.ToValidUTF8(n.Text, "\uFFFD"), "\x00", "\uFFFD")
	chunk := "tEXt" + n.Key + "\x00" + text
	if strings.ContainsFunc(text, func(r rune) bool { return r > '~' }) {
		chunk = "iTXt" + n.Key + "\x00\x00\x00\x00\x00" + text // not compressed, in no stated language
	}
	chunks = append(binary.BigEndian.AppendUint32(chunks, uint32(len(chunk)-4)), chunk...)
	return binary.BigEndian.AppendUint32(chunks, crc32.ChecksumIEEE([]byte(chunk)))
}

// splicer inserts bytes into a stream, after so many.
type splicer struct {
	w      io.Writer
	after  int
	insert []byte
}

func (s *splicer) Write(p []byte) (int, error) {
	out := p
	if s.after >= 0 && s.after < len(p) {
		out = slices.Concat(p[:s.after], s.insert, p[s.after:])
	}
	s.after = max(-1, s.after-len(p))
	if _, err := s.w.Write(out); err != nil {
		return 0, err
	}
	return len(p), nil
}
