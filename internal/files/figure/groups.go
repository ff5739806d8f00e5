package figure

import (
	"image"
	"image/color"

	"gonum.org/v1/plot/vg"
)

// group is marks that are moved to an origin on the page, and clipped to a path in the page's coordinates.
type group struct {
	origin vg.Point
	clip   path // It is nil for no clipping.
	marks  []mark
}

// groups returns the background, and then each panel that can be seen.
func (f *Figure) groups() []group {
	background := f.background()
	bare := region{{Max: f.Size}} // The background is filled in here.
	var panels []group
	for i, p := range f.Panels {
		visible := region{p.Area}
		for _, later := range f.Panels[i+1:] {
			visible = visible.without(later.Area)
		}
		if len(visible) == 0 {
			continue
		}
		under := NewDrawing(nil)
		if used := boundsOfOthers(p.Picture, background); !used.Empty() {
			place := p.placeOf(used)
			under.DrawImage(place, p.Picture.SubImage(used))
			if background.A < 255 { // It would show through the picture, which has it already.
				for _, seen := range visible {
					bare = bare.without(intersection(seen, place.Add(p.Area.Min)))
				}
			}
		}
		panels = append(panels, group{origin: p.Area.Min, clip: pathOf(visible.outline()), marks: append(under.marks, p.Drawing.marks...)})
	}
	paper := NewDrawing(nil)
	paper.SetColor(background)
	paper.Fill(bare.outline())
	return append([]group{{marks: paper.marks}}, panels...)
}

// placeOf returns where some pixels of the panel's picture lie in its drawing.
func (p Panel) placeOf(pixels image.Rectangle) vg.Rectangle {
	whole, size := p.Picture.Rect, p.Area.Size()
	place := func(x, y int) vg.Point {
		return vg.Point{
			X: size.X * vg.Length(x-whole.Min.X) / vg.Length(whole.Dx()),
			Y: size.Y * vg.Length(whole.Max.Y-y) / vg.Length(whole.Dy()),
		}
	}
	return vg.Rectangle{Min: place(pixels.Min.X, pixels.Max.Y), Max: place(pixels.Max.X, pixels.Min.Y)}
}

// background returns the figure's as it is in the pictures, for which it may have been rounded another way.
func (f *Figure) background() color.NRGBA {
	stated := color.NRGBAModel.Convert(f.Background).(color.NRGBA)
	for _, p := range f.Panels {
		if corner := p.Picture.NRGBAAt(p.Picture.Rect.Min.X, p.Picture.Rect.Min.Y); looksLike(corner, stated) {
			return corner
		}
	}
	return stated
}

// looksLike reports whether two colours differ by no more than the rounding of premultiplied bytes.
func looksLike(a, b color.NRGBA) bool {
	near := func(x, y uint32) bool { return max(x, y)-min(x, y) < 2*0x101 }
	r, g, blue, alpha := a.RGBA()
	otherR, otherG, otherBlue, otherAlpha := b.RGBA()
	return near(r, otherR) && near(g, otherG) && near(blue, otherBlue) && near(alpha, otherAlpha)
}

// boundsOfOthers returns the least rectangle that has every pixel of another colour.
func boundsOfOthers(img *image.NRGBA, c color.NRGBA) (bounds image.Rectangle) {
	for y := img.Rect.Min.Y; y < img.Rect.Max.Y; y++ {
		left, right := img.Rect.Min.X, img.Rect.Max.X
		for left < right && img.NRGBAAt(left, y) == c {
			left++
		}
		for left < right && img.NRGBAAt(right-1, y) == c {
			right--
		}
		bounds = bounds.Union(image.Rect(left, y, right, y+1))
	}
	return bounds
}
