//go:build linux

package page

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/png"

	cdppage "github.com/chromedp/cdproto/page"

	"tandem/e2e/internal/harness"
)

func (s *server) decode(file []byte) *image.NRGBA {
	s.t.Helper()
	decoded, err := png.Decode(bytes.NewReader(file))
	s.check(err)
	picture := image.NewNRGBA(decoded.Bounds())
	draw.Draw(picture, picture.Rect, decoded, image.Point{}, draw.Src)
	return picture
}

// screen is what the user sees of the tab, in the device's pixels.
func (p *tab) screen() *image.NRGBA {
	p.t.Helper()
	return p.decode(call(p, cdppage.CaptureScreenshot, cdppage.CaptureScreenshotParams{OptimizeForSpeed: new(true)}).Data)
}

// The scenes are red and blue. No colour of the panel is as pure, and nor is a dimmed picture as bright.
func red(c color.NRGBA) bool  { return c.R > 100 && c.G < c.R/3 && c.B < c.R/3 }
func blue(c color.NRGBA) bool { return c.B > 100 && c.G < c.B/3 && c.R < c.B/3 }

// extent is the rectangle round all pixels of a colour.
func extent(picture *image.NRGBA, is func(color.NRGBA) bool) (r image.Rectangle) {
	for y := range picture.Rect.Dy() {
		for x := range picture.Rect.Dx() {
			if is(picture.NRGBAAt(x, y)) {
				r = r.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return r
}

func middle(r image.Rectangle) image.Point { return r.Min.Add(r.Max).Div(2) }

// near reports whether two rectangles agree in each edge, but for so many pixels.
func near(a, b image.Rectangle, pixels int) bool {
	return a.In(b.Inset(-pixels)) && b.In(a.Inset(-pixels)) && a.Empty() == b.Empty()
}

// awaitExtent waits until an exact frame shows a colour within a rectangle that is wanted, and gives that.
func (p *tab) awaitExtent(what string, is func(color.NRGBA) bool, wanted func(image.Rectangle) bool) (r image.Rectangle) {
	p.t.Helper()
	found := false
	defer func() {
		if !found {
			p.t.Logf("the colour was last seen within %v", r)
		}
	}()
	const frame = "picture.dataset.sharp === 'true' && picture.toDataURL()"
	p.await(what, func() bool {
		before := p.evaluate(frame)
		if before == "false" {
			return false
		}
		r = extent(p.screen(), is)
		return wanted(r) && p.evaluate(frame) == before // Otherwise the screenshot may be of a later frame, which is not exact.
	})
	found = true
	return r
}

// find waits until a colour is anywhere on the screen.
func (p *tab) find(is func(color.NRGBA) bool) image.Rectangle {
	p.t.Helper()
	return p.awaitExtent("the scene to show", is, func(r image.Rectangle) bool { return !r.Empty() })
}

func (p *tab) awaitAt(is func(color.NRGBA) bool, want image.Rectangle) {
	p.t.Helper()
	p.awaitExtent(fmt.Sprint("a colour to be within ", want), is, func(r image.Rectangle) bool { return near(r, want, 2) })
}

// awaitExact waits until the screen is, in every pixel, what the server draws for a script that asks with a query.
func (p *tab) awaitExact(query string) {
	p.t.Helper()
	want := p.decode(p.must("GET", "picture.png?"+query, ""))
	if extent(want, red).Empty() && extent(want, blue).Empty() {
		p.t.Fatal("the server's picture shows nothing")
	}
	p.await("the screen to be picture.png?"+query, func() bool {
		return p.evaluate("picture.dataset.sharp") == "true" && harness.Same(p.screen(), want)
	})
}

// cells is where some of the pad's cells are on the screen, whose paper is there. Rows count upwards.
func cells(paper image.Rectangle, firstColumn, lastColumn, row int) image.Rectangle {
	const side = 20
	return image.Rect(
		paper.Min.X+paper.Dx()*firstColumn/side, paper.Max.Y-paper.Dy()*(row+1)/side,
		paper.Min.X+paper.Dx()*(lastColumn+1)/side, paper.Max.Y-paper.Dy()*row/side,
	)
}

// cell is the middle of one.
func cell(paper image.Rectangle, column, row int) image.Point {
	return middle(cells(paper, column, column, row))
}
