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

// Read decodes a PNG of any colour type and depth. Its errors have no place: see fault.Locate.
func Read(r io.Reader) (*image.NRGBA, error) {
	src, err := decodePNG(r)
	if err != nil {
		return nil, fault.Locate(err, fault.Pos{}).Try("It must be a complete PNG file.")
	}
	if img, ok := src.(*image.NRGBA); ok {
		return img, nil
	}
	img := image.NewNRGBA(src.Bounds())
	for y := range img.Rect.Dy() {
		for x := range img.Rect.Dx() {
			c := Straight(src.At(x, y))
			img.SetNRGBA(x, y, color.NRGBA{R: uint8(c[0] >> 8), G: uint8(c[1] >> 8), B: uint8(c[2] >> 8), A: uint8(c[3] >> 8)})
		}
	}
	return img, nil
}

func decodePNG(r io.Reader) (image.Image, error) {
	contents, err := io.ReadAll(r)
	if err != nil {
		return nil, refuse("cannot read the picture: %v", err)
	}
	f, err := Open(bytes.NewReader(contents), int64(len(contents)))
	if err != nil {
		return nil, err
	}
	if f.format != "png" {
		return nil, refuse("this is not a PNG file")
	}
	return f.Decode()
}

// Note is a line of text metadata. Its key is plain ASCII.
type Note struct{ Key, Text string }

// Write saves img as a PNG, whole or not at all.
func Write(path string, img *image.NRGBA, notes ...Note) error {
	return output.Write(path, func(w io.Writer) error { return Encode(w, img, notes...) })
}

// Encode gives the bytes that Write saves.
func Encode(w io.Writer, img *image.NRGBA, notes ...Note) error {
	var chunks []byte
	for _, n := range notes {
		chunks = n.appendTo(chunks)
	}
	const header = 33 // The signature and the IHDR chunk take these bytes, and must come first.
	return png.Encode(&splicer{w, header, chunks}, img)
}

// appendTo adds a tEXt chunk, which more programs read, or an iTXt one for text beyond ASCII.
func (n Note) appendTo(chunks []byte) []byte {
	text := strings.ReplaceAll(strings.ToValidUTF8(n.Text, "\uFFFD"), "\x00", "\uFFFD")
	chunk := "tEXt" + n.Key + "\x00" + text
	if strings.ContainsFunc(text, func(r rune) bool { return r > '~' }) {
		chunk = "iTXt" + n.Key + "\x00\x00\x00\x00\x00" + text // The zeros say that it is not compressed, and in no stated language.
	}
	chunks = append(binary.BigEndian.AppendUint32(chunks, uint32(len(chunk)-4)), chunk...)
	return binary.BigEndian.AppendUint32(chunks, crc32.ChecksumIEEE([]byte(chunk)))
}

// splicer inserts bytes into a stream, after so many.
type splicer struct {
	w      io.Writer
	after  int // So many bytes are still to pass first. It is -1 once the insertion is made.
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
