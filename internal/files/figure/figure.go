// Package figure writes SVG and PDF files: pictures, with lines and text over them as vectors.
//
// Drawing goes through gonum's vg.Canvas, but the files are written here. Gonum's PDF has only the
// characters of Windows-1252, so no Greek and no minus sign, and the library beneath it finds glyphs by
// character, so it cannot place an accent or join Arabic. Gonum's SVG leaves both to the viewer.
// Neither clips, nor takes metadata.
package figure

import (
	"bufio"
	"image"
	"image/color"
	"io"
	"path/filepath"
	"strconv"
	"strings"

	"gonum.org/v1/plot/vg"

	"tandem/internal/files/picture"
)

// PointsPerPixel is the printed size of one of the scene's pixels. Ordinary text and lines then have the
// 7 and 0.5 points that journals ask for.
const PointsPerPixel = 0.5

// Figure is one page. Its lengths are in the scene's pixels, from the bottom left.
type Figure struct {
	Size       vg.Point
	Background color.Color
	Panels     []Panel // Where they overlap, a later one replaces an earlier one.
}

// Panel is one view of a figure. Nothing of it reaches outside its area.
type Panel struct {
	Area vg.Rectangle
	// Picture fills the area, at any resolution, and has the background in it. Margins that have nothing
	// else are left out of the file.
	Picture *image.NRGBA
	// Drawing lies over the picture. Its origin is the area's bottom left.
	Drawing *Drawing
}

// Is reports whether a path names a figure.
func Is(path string) bool { return encoderOf(path) != nil }

func encoderOf(path string) func(*bufio.Writer, page) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".svg":
		return writeSVG
	case ".pdf":
		return writePDF
	}
	return nil
}

// Encode writes the figure in the format of a path, of which Is must hold. The same figure and notes
// always give the same bytes. Any thread may call it, once the drawing has ended.
func (f *Figure) Encode(w io.Writer, path string, notes ...picture.Note) error {
	buffered := bufio.NewWriter(w) // It keeps the first error, so the encoders check none.
	encoderOf(path)(buffered, page{size: f.Size, groups: f.groups(), notes: notes})
	return buffered.Flush()
}

// Bytes is about how much memory the figure holds.
func (f *Figure) Bytes() (bytes int) {
	for _, panel := range f.Panels {
		bytes += len(panel.Picture.Pix)
	}
	return bytes
}

// page is what both formats write.
type page struct {
	size   vg.Point
	groups []group
	notes  []picture.Note
}

// decimal writes a number with at most so many places, and no exponent, which PDF lacks.
func decimal(x float64, places int) string {
	text := strconv.FormatFloat(x, 'f', places, 64)
	text = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
	if text == "-0" {
		return "0"
	}
	return text
}

// lengths writes lengths to a thousandth of a pixel, with blanks between them.
func lengths[T ~float64](all ...T) string {
	words := make([]string, len(all))
	for i, x := range all {
		words[i] = decimal(float64(x), 3)
	}
	return strings.Join(words, " ")
}
