package data

import (
	"image"
	"image/color"
	"io"
	"math"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/files/decode"
	"tandem/internal/files/picture"
)

// These are a picture's columns. Only a picture with a palette has the last.
const (
	red = iota
	green
	blue
	alpha
	grey
	paletteIndex
)

// channelAliases maps other spellings to the names of a picture's columns.
var channelAliases = map[string]string{"r": "red", "g": "green", "b": "blue", "a": "alpha", "gray": "grey"}

// channelOf returns the column that name is another spelling of, or "".
func channelOf(name string) string { return channelAliases[strings.ToLower(name)] }

// usualChannels returns the columns that a vector of width components gets by default.
func usualChannels(width int) []int {
	if width < 3 {
		return []int{grey, alpha}[:width]
	}
	return []int{red, green, blue, alpha}[:min(width, 4)]
}

// parsePicture reads a PNG or a JPEG. Its rows run from the bottom, as they are drawn.
func parsePicture(r io.Reader, size int64) (contents, error) {
	file, err := picture.Open(r, size)
	if err != nil {
		return contents{}, err
	}
	h := Header{Kind: Picture, Scalar: elem.UChar, Columns: []string{"red", "green", "blue", "alpha", "grey"}}
	if _, paletted := file.ColorModel.(color.Palette); paletted {
		h.Columns = append(h.Columns, "index")
	} else {
		model := file.ColorModel
		h.Grey = model == color.GrayModel || model == color.Gray16Model
		if model == color.Gray16Model || model == color.RGBA64Model || model == color.NRGBA64Model {
			h.Scalar = elem.UShort
		}
	}
	h.Shape = []int{file.Height, file.Width, len(h.Columns)}
	return contents{Header: h, readInto: func(s *sink) error { return readPixels(s, file, h.Scalar) }}, nil
}

// readPixels decodes a picture whose channels are of the type channel.
func readPixels(s *sink, file *picture.File, channel elem.Scalar) error {
	img, err := file.Decode()
	if err != nil {
		return err
	}
	white := float64(int(1)<<(8*channel.Size()) - 1)
	from16Bits := 65535 / white
	unit := 1.0 // This is the file's value that is stored as 1.
	if !s.rawPixels && (s.Type.Scalar.Real() || s.Scale != 0) {
		unit = white
	}
	paletted, _ := img.(*image.Paletted)
	transparent, uniform, firstGrey := false, true, 0.0
	for i := range file.Height * file.Width {
		x, y := file.Stored(i%file.Width, file.Height-1-i/file.Width)
		var pixel [paletteIndex + 1]float64
		for c, v := range picture.Straight(img.At(x, y)) {
			pixel[c] = math.Round(float64(v) / from16Bits)
		}
		pixel[grey] = (299*pixel[red] + 587*pixel[green] + 114*pixel[blue]) / 1000
		if unit == 1 {
			pixel[grey] = math.Round(pixel[grey])
		}
		if paletted != nil {
			pixel[paletteIndex] = float64(paletted.ColorIndexAt(x, y)) * unit
		}
		transparent = transparent || pixel[alpha] == 0
		if i == 0 {
			firstGrey = pixel[grey]
		}
		uniform = uniform && pixel[grey] == firstGrey
		for c, column := range s.Columns {
			if err := s.put(i, c, pixel[column]/unit); err != nil {
				return decode.Refuse("pixel (%d, %d): %v", x, y, err).Try("Use a float, or %s for the picture's own values.", fault.A(string(channel)))
			}
		}
	}
	if !transparent || len(s.Columns) != 1 || s.Columns[0] != grey {
		return nil
	}
	remedy := "Pick the column alpha or, for its outline, " + HowTo("mask", `"opaque"`) + "."
	if uniform {
		return decode.Refuse("the picture is of one grey, and only its transparency has a shape").Try("%s", remedy)
	}
	s.warn(decode.Refuse("parts of the picture are transparent, and get the grey that the file stores for them").Try("%s", remedy))
	return nil
}
