package picture

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	_ "image/jpeg" // It registers the format with package image, as image/png does.
	"io"

	"tandem/internal/fault"
	"tandem/internal/files/decode"
)

const (
	maxPixels = 1 << 28
	saveAgain = "Save it again as PNG or JPEG."
)

// File is a PNG or JPEG file whose header has been read and checked.
type File struct {
	Width, Height int // The size is that of the upright picture.
	ColorModel    color.Model

	format      string
	orientation orientation
	contents    io.Reader // It gives the file from its start.
}

// Open reads the header of a picture of size bytes. It tells the format from the contents, since
// browsers save one format under the other's name. Its errors have no place: see fault.Locate.
//
// The decoders allocate all pixels before they read any, so Open refuses a header that promises
// more of them than the file can hold.
func Open(r io.Reader, size int64) (*File, error) {
	var head bytes.Buffer
	config, format, err := image.DecodeConfig(io.TeeReader(r, &head))
	if errors.Is(err, image.ErrFormat) || err == nil && format != "png" && format != "jpeg" {
		return nil, refuse("this is neither a PNG nor a JPEG picture").Try(saveAgain)
	}
	if err != nil {
		return nil, damaged(err)
	}
	pixels := int64(config.Width) * int64(config.Height)
	if pixels > size*maxPixelsPerByte(format, head.Bytes()) {
		return nil, refuse("the header promises %d x %d pixels, but the file has only %s", config.Width, config.Height, fault.Bytes(size)).
			Try("The file is cut short. Save or copy it again.")
	}
	if pixels > maxPixels || pixels == 0 {
		return nil, refuse("the picture has %d x %d pixels, and may have 1 to %d", config.Width, config.Height, maxPixels).Try("Scale it, or cut it up.")
	}
	f := &File{
		Width: config.Width, Height: config.Height, ColorModel: config.ColorModel,
		format: format, orientation: upright, contents: io.MultiReader(&head, r),
	}
	if format == "jpeg" {
		f.orientation = exifOrientation(jpegExif(head.Bytes()))
	} else if file, ok := r.(io.ReaderAt); ok {
		f.orientation = exifOrientation(pngExif(file))
	}
	if f.orientation.transposed() {
		f.Width, f.Height = f.Height, f.Width
	}
	return f, nil
}

// maxPixelsPerByte is the best compression that a format can reach. head holds the file's header.
func maxPixelsPerByte(format string, head []byte) int64 {
	if format == "jpeg" {
		return 8 * 64 // JPEG spends at least a bit on a block of 64 pixels.
	}
	const bitDepthAt, colorTypeAt = 24, 25
	channels := int64(1)
	switch head[colorTypeAt] {
	case 4: // grey and alpha
		channels = 2
	case 2: // RGB
		channels = 3
	case 6: // RGBA
		channels = 4
	}
	bitsPerPixel := max(1, channels*int64(head[bitDepthAt]))
	return decode.MaxDeflateRatio*8/bitsPerPixel + 1
}

// Decode reads the pixels as they are stored: see Stored. It may be called only once.
func (f *File) Decode() (image.Image, error) {
	img, _, err := image.Decode(f.contents)
	if err != nil {
		return nil, damaged(err)
	}
	return img, nil
}

// Straight returns a decoded colour in 16 bits with straight alpha. Unlike color.NRGBA64Model, it
// keeps the colour of a transparent pixel.
func Straight(c color.Color) [4]uint32 {
	switch c := c.(type) {
	case color.NRGBA:
		return [4]uint32{uint32(c.R) * 257, uint32(c.G) * 257, uint32(c.B) * 257, uint32(c.A) * 257}
	case color.NRGBA64:
		return [4]uint32{uint32(c.R), uint32(c.G), uint32(c.B), uint32(c.A)}
	}
	r, g, b, a := c.RGBA() // The decoders' other colours are opaque.
	return [4]uint32{r, g, b, a}
}

// damaged turns a decoder's error into one for the user.
func damaged(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return refuse("the file ends too soon").Try("Save or copy it again.")
	}
	return refuse("the picture is damaged, cut short or of a rare kind (%v)", err).Try(saveAgain)
}

func refuse(format string, args ...any) *fault.Error {
	return fault.Inputf(fault.Pos{}, format, args...)
}
