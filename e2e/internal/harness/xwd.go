//go:build linux

package harness

import (
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"math/bits"
)

// xwdHeader is the big-endian start of a dump by xwd. The window's name, a colour table and the pixels follow.
type xwdHeader struct {
	Size, Version, Format, Depth, Width, Height, _ uint32
	MostSignificantFirst, _, _, _                  uint32
	PixelBits, RowBytes, _                         uint32
	Red, Green, Blue, _, _, Colors                 uint32
}

// decodeXWD reads a dump with eight bits to a channel.
func decodeXWD(dump []byte) (*image.NRGBA, error) {
	const version, zPixmap, colorBytes = 7, 2, 12
	var h xwdHeader
	if _, err := binary.Decode(dump, binary.BigEndian, &h); err != nil {
		return nil, fmt.Errorf("xwd's header: %w", err)
	}
	start := int(h.Size + h.Colors*colorBytes)
	stride := int(h.RowBytes)
	step := int(h.PixelBits / 8)
	if h.Version != version || h.Format != zPixmap || h.Depth < 24 || len(dump) < start+stride*int(h.Height) {
		return nil, fmt.Errorf("xwd's %d bytes are not a whole true-colour picture: %+v", len(dump), h)
	}
	// offset finds the byte of a pixel that holds a channel.
	offset := func(mask uint32) int {
		if h.MostSignificantFirst != 0 {
			return step - 1 - bits.TrailingZeros32(mask)/8
		}
		return bits.TrailingZeros32(mask) / 8
	}
	r, g, b := offset(h.Red), offset(h.Green), offset(h.Blue)
	picture := image.NewNRGBA(image.Rect(0, 0, int(h.Width), int(h.Height)))
	for y := range picture.Rect.Dy() {
		for x := range picture.Rect.Dx() {
			pixel := dump[start+y*stride+x*step:]
			picture.SetNRGBA(x, y, color.NRGBA{R: pixel[r], G: pixel[g], B: pixel[b], A: 255})
		}
	}
	return picture, nil
}
