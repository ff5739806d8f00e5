//go:build linux

package figure

import (
	"bytes"
	"errors"
	"image"
	"image/color"
	"math"
	"os"
	"os/exec"
	"strings"
	"testing"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"

	"tandem/internal/files/picture"
	"tandem/internal/ui/glyphs"
)

var (
	white = color.NRGBA{255, 255, 255, 255}
	black = color.NRGBA{0, 0, 0, 255}
	red   = color.NRGBA{255, 0, 0, 255}
	blue  = color.NRGBA{0, 0, 255, 255}
)

// onWhite returns a figure of 100x100 pixels with one drawing.
func onWhite(d *Drawing) *Figure {
	paper := image.NewNRGBA(image.Rect(0, 0, 1, 1))
	paper.SetNRGBA(0, 0, white)
	area := rectangle(0, 0, 100, 100)
	return &Figure{Size: area.Max, Background: white, Panels: []Panel{{Area: area, Picture: paper, Drawing: d}}}
}

// through gives the figure in a format to a program, and returns what that writes. It must have no complaint.
func through(t *testing.T, f *Figure, format string, command ...string) []byte {
	t.Helper()
	var file, stderr bytes.Buffer
	if err := f.Encode(&file, format); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stdin, cmd.Stderr = &file, &stderr
	out, err := cmd.Output()
	if err != nil || stderr.Len() > 0 {
		t.Fatalf("%s: %v (scripts/setup test installs the readers)\n%s", command[0], err, &stderr)
	}
	return out
}

// rasterised returns both formats as other programs draw them, with a pixel for each of the figure's.
func rasterised(t *testing.T, f *Figure) map[string]*image.NRGBA {
	t.Helper()
	return map[string]*image.NRGBA{
		"SVG": must(picture.Read(bytes.NewReader(through(t, f, ".svg", "rsvg-convert", "--dpi-x=144", "--dpi-y=144")))),
		"PDF": must(picture.Read(bytes.NewReader(through(t, f, ".pdf", "pdftoppm", "-png", "-r", "144", "-")))),
	}
}

func polyline(coordinates ...vg.Length) (p vg.Path) {
	for i := 0; i < len(coordinates); i += 2 {
		p.Line(vg.Point{X: coordinates[i], Y: coordinates[i+1]})
	}
	return p
}

// pixels are colours by their place from the bottom left.
type pixels = map[[2]int]color.NRGBA

func TestDrawingIsACanvas(t *testing.T) {
	nan := vg.Length(math.NaN())
	for name, test := range map[string]struct {
		draw func(vg.Canvas)
		want pixels
	}{
		"arc": {func(c vg.Canvas) {
			p := polyline(50, 50)
			p.Arc(vg.Point{X: 50, Y: 50}, 40, math.Pi/2, -1.5*math.Pi)
			c.Fill(p)
		}, pixels{{76, 76}: black, {80, 80}: white, {23, 23}: black, {19, 19}: white, {40, 60}: white}},
		"quadratic": {func(c vg.Canvas) {
			p := polyline(0, 0)
			p.QuadTo(vg.Point{X: 50, Y: 100}, vg.Point{X: 100})
			c.Fill(p)
		}, pixels{{50, 47}: black, {50, 52}: white, {25, 34}: black, {25, 41}: white}},
		"scaled dashes": {func(c vg.Canvas) {
			c.Scale(2, 2)
			c.SetLineWidth(5)
			c.SetLineDash([]vg.Length{10, 5}, 5)
			c.Stroke(polyline(0, 25, 50, 25))
		}, pixels{{5, 53}: black, {5, 57}: white, {15, 50}: white, {25, 46}: black, {37, 50}: black, {45, 50}: white}},
		"push and pop": {func(c vg.Canvas) {
			c.SetColor(blue)
			c.Push()
			c.SetColor(red)
			c.Translate(vg.Point{X: 60, Y: 20})
			c.Rotate(math.Pi / 2)
			c.Fill(rectangle(0, 0, 40, 10).Path())
			c.Pop()
			c.Fill(rectangle(0, 0, 40, 10).Path())
		}, pixels{{55, 55}: red, {65, 25}: white, {35, 5}: blue}},
		"picture": {func(c vg.Canvas) {
			img := image.NewRGBA(image.Rect(3, 3, 23, 23))
			for i := range 100 {
				img.Set(3+i%10, 3+i/10, red)
				img.Set(13+i%10, 13+i/10, blue)
			}
			c.DrawImage(rectangle(20, 40, 100, 80), img)
		}, pixels{{40, 70}: red, {80, 50}: blue, {80, 70}: white, {40, 85}: white}},
		"no width": {func(c vg.Canvas) {
			c.SetLineWidth(0)
			c.Stroke(polyline(0, 50.5, 100, 50.5))
		}, pixels{{50, 50}: white}},
		"gaps": {func(c vg.Canvas) {
			c.SetLineWidth(6)
			c.Stroke(polyline(0, 50, 20, 50, nan, 50, 40, 50, 60, 50, 1e300, 50, 80, 50, 100, 50))
			c.FillString(font.Face{Font: font.Font{Size: 20}}, vg.Point{X: nan}, "lost")
		}, pixels{{10, 50}: black, {30, 50}: white, {50, 50}: black, {70, 50}: white, {90, 50}: black}},
	} {
		t.Run(name, func(t *testing.T) {
			d := NewDrawing(glyphs.NewShaper())
			test.draw(d)
			for format, img := range rasterised(t, onWhite(d)) {
				for at, want := range test.want {
					if got := img.NRGBAAt(at[0], 99-at[1]); got != want {
						t.Errorf("the %s has %v at %v, want %v", format, got, at, want)
					}
				}
			}
		})
	}
}

func TestRestrictedFontIsDrawnButNotEmbedded(t *testing.T) {
	d := NewDrawing(glyphs.NewShaper())
	d.FillString(font.Face{Font: font.Font{Size: 100}}, vg.Point{X: 10, Y: 10}, "T")
	letter := &d.marks[0].(*text).Glyphs[0]
	letter.Font.Restricted = true
	f := onWhite(d)
	for format, img := range rasterised(t, f) {
		if stem, beside := img.NRGBAAt(40, 70), img.NRGBAAt(20, 70); stem != black || beside != white {
			t.Errorf("the %s has %v in the stem of the T, and %v beside it", format, stem, beside)
		}
	}
	if text := through(t, f, ".pdf", "pdftotext", "-", "-"); strings.TrimSpace(string(text)) != "T" {
		t.Errorf("the PDF's text is %q", text)
	}
	if svg := string(through(t, f, ".svg", "cat")); strings.Contains(svg, "@font-face") || !strings.Contains(svg, ">T</text>") {
		t.Errorf("want text and no font:\n%s", svg)
	}
	var fonts subsets
	fonts.add(*letter)
	if box := fonts[0].bounds(); box != [4]int{} {
		t.Errorf("the PDF's font has an outline within %v", box)
	}
}

func TestFailureToWriteIsReported(t *testing.T) {
	closed := must(os.Create(t.TempDir() + "/closed"))
	_ = closed.Close()
	for _, format := range []string{".svg", ".pdf"} {
		if err := onWhite(NewDrawing(nil)).Encode(closed, format); !errors.Is(err, os.ErrClosed) {
			t.Errorf("%s: %v", format, err)
		}
	}
}
