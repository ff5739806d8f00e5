// Package chart draws the manual's charts, with the plot that scenes use.
package chart

import (
	"image"
	"io"

	"gonum.org/v1/plot/vg"

	"tandem/internal/files/figure"
	"tandem/internal/files/output"
	"tandem/internal/files/picture"
	"tandem/internal/ui/glyphs"
	"tandem/internal/ui/plot"
)

// Color returns the colour of the series with an index.
func Color(index int) plot.Color { return plot.SeriesColor(index, white()) }

func white() plot.Color { return plot.Color{1, 1, 1, 1} }

// Write writes a plot as SVG, at a size in a browser's pixels. It has a white background, so that it is
// legible on a dark page too.
func Write(path string, p plot.Plot, width, height vg.Length) error {
	const enlarged = 0.75 / figure.PointsPerPixel // A browser's pixel is 0.75 points.
	p.TextSize, p.Ink, p.Paper = 12, plot.Color{0.1, 0.1, 0.1, 1}, white()
	fonts := glyphs.NewShaper()
	drawing := figure.NewDrawing(fonts)
	drawing.Scale(enlarged, enlarged)
	size := vg.Point{X: width, Y: height}
	p.Draw(plot.Device{Canvas: drawing, Fonts: fonts, Pixel: 0.25}, vg.Rectangle{Max: size})

	blank := image.NewNRGBA(image.Rect(0, 0, 1, 1))
	blank.Set(0, 0, white())
	size = size.Scale(enlarged)
	page := figure.Figure{Size: size, Background: white(), Panels: []figure.Panel{{Area: vg.Rectangle{Max: size}, Picture: blank, Drawing: drawing}}}
	return output.Write(path, func(w io.Writer) error { return page.Encode(w, path, picture.Note{Key: "Title", Text: p.Title}) })
}
