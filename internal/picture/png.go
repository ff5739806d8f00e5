package picture

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"io"

	"tandem/internal/fault"
	"tandem/internal/output"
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

// Write saves img as a PNG, whole or not at all.
func Write(path string, img *image.NRGBA) error {
	return output.Write(path, func(w io.Writer) error { return png.Encode(w, img) })
}
