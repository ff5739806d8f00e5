package data

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"io"
	"math"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/fault"
)

const (
	maxPixels     = 1 << 28
	pictureRemedy = "Save it again as PNG or JPEG."
)

// A picture's columns. Only one with a palette has the last.
const (
	red = iota
	green
	blue
	alpha
	grey
	paletteIndex
)

func channelOf(name string) string {
	return map[string]string{"r": "red", "g": "green", "b": "blue", "a": "alpha", "gray": "grey"}[strings.ToLower(name)]
}

func usualChannels(width int) []int {
	if width < 3 {
		return []int{grey, alpha}[:width]
	}
	return []int{red, green, blue, alpha}[:min(width, 4)]
}

// parsePicture goes by the contents, since browsers save one format under the other's name.
// Rows run from the bottom, as they are drawn.
func parsePicture(r io.Reader, size int64) (contents, error) {
	var head bytes.Buffer
	config, format, err := image.DecodeConfig(io.TeeReader(r, &head))
	if err != nil || format != "png" && format != "jpeg" {
		return contents{}, badPicture(err)
	}
	// The most pixels in a byte: JPEG spends a bit on a block of 64, and deflate shrinks 1032 to 1.
	decode, densest, turn := jpeg.Decode, int64(8*64), 1
	if format == "png" {
		const depthAt, typeAt = 24, 25
		channels := map[byte]int64{2: 3, 4: 2, 6: 4}[head.Bytes()[typeAt]]
		decode, densest = png.Decode, 1032*8/max(1, int64(head.Bytes()[depthAt])*max(channels, 1))+1
	} else {
		turn = orientation(head.Bytes())
	}
	switch pixels := int64(config.Width) * int64(config.Height); {
	case pixels > size*densest:
		return contents{}, refuse("the header promises %d x %d pixels, but the file has only %s", config.Width, config.Height, fault.Bytes(size)).Try(cutShortRemedy)
	case pixels > maxPixels || pixels == 0:
		return contents{}, refuse("the picture has %d x %d pixels, and may have 1 to %d", config.Width, config.Height, maxPixels).Try("Scale it, or cut it up.")
	}
	h := Header{Kind: Picture, Scalar: elem.UChar, Columns: []string{"red", "green", "blue", "alpha", "grey"}}
	if _, has := config.ColorModel.(color.Palette); has {
		h.Columns = append(h.Columns, "index")
	} else if m := config.ColorModel; m == color.Gray16Model || m == color.RGBA64Model || m == color.NRGBA64Model {
		h.Scalar, h.Grey = elem.UShort, m == color.Gray16Model
	} else {
		h.Grey = m == color.GrayModel
	}
	if h.Shape = []int{config.Height, config.Width, len(h.Columns)}; turn > 4 {
		h.Shape[0], h.Shape[1] = config.Width, config.Height
	}
	return contents{Header: h, pour: func(s *sink) error {
		img, err := decode(io.MultiReader(&head, r))
		if err != nil {
			return badPicture(err)
		}
		return h.pourPixels(s, img, turn)
	}}, nil
}

func badPicture(err error) error {
	if err != nil && ended(err) {
		return err
	} else if err == nil || err == image.ErrFormat { //nolint:errorlint // it is never wrapped
		return refuse("this is neither a PNG nor a JPEG picture").Try(pictureRemedy)
	}
	return refuse("the picture is damaged, cut short or of a rare kind (%v)", err).Try(pictureRemedy)
}

// full is a picture's white.
func (h Header) full() float64 { return float64(int(1)<<(8*h.Scalar.Size()) - 1) }

func (h Header) pourPixels(s *sink, img image.Image, turn int) error {
	height, width, unit := h.Shape[0], h.Shape[1], 1.0
	if !s.stored && (s.Type.Scalar.Real() || s.Scale != 0) {
		unit = h.full()
	}
	shrink, hidden := 65535/h.full(), false
	paletted, _ := img.(*image.Paletted)
	for i := range height * width {
		x, y := stored(turn, i%width, height-1-i/width, width, height)
		var pixel [paletteIndex + 1]float64
		for c, v := range straight(img.At(x, y)) {
			pixel[c] = math.Round(float64(v) / shrink)
		}
		if pixel[grey] = (299*pixel[red] + 587*pixel[green] + 114*pixel[blue]) / 1000; unit == 1 {
			pixel[grey] = math.Round(pixel[grey])
		}
		if paletted != nil {
			pixel[paletteIndex] = float64(paletted.ColorIndexAt(x, y)) * unit
		}
		hidden = hidden || pixel[alpha] == 0
		for c, column := range s.Columns {
			if err := s.put(i, c, pixel[column]/unit); err != nil {
				return refuse("pixel (%d, %d): %v", x, y, err).Try("Use a float, or %s for the picture's own values.", fault.A(string(h.Scalar)))
			}
		}
	}
	if hidden && len(s.Columns) == 1 && s.Columns[0] == grey {
		s.warn(refuse("parts of the picture are transparent, and their grey is whatever lies beneath").
			Try("For its outline, %s.", HowTo("mask", `"opaque"`)))
	}
	return nil
}

// straight is a colour in 16 bits. The colour beneath a transparent pixel is kept.
func straight(c color.Color) [4]uint32 {
	switch c := c.(type) {
	case color.NRGBA:
		return [4]uint32{uint32(c.R) * 257, uint32(c.G) * 257, uint32(c.B) * 257, uint32(c.A) * 257}
	case color.NRGBA64:
		return [4]uint32{uint32(c.R), uint32(c.G), uint32(c.B), uint32(c.A)}
	}
	r, g, b, a := c.RGBA() // the decoders' other colours are opaque
	return [4]uint32{r, g, b, a}
}
