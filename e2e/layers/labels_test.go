//go:build linux

package layers

import (
	"image"
	"image/draw"
	"strings"
	"testing"

	"golang.org/x/image/font/gofont/goregular"

	"tandem/internal/ui/glyphs"
)

// lettering returns a line of text as it looks in white on black, with a blank border.
func lettering(text string, size int) *image.Alpha {
	atlas, line := glyphs.NewAtlas(), glyphs.NewShaper().Shape(text)
	all := image.NewAlpha(image.Rect(-size, -2*size, int(line.Width(size))+size, size))
	var ink image.Rectangle
	line.Place(size, func(key glyphs.Key, x, y float64) {
		g, _ := atlas.Glyph(key)
		at := g.In.Sub(g.In.Min).Add(g.Offset).Add(image.Pt(int(x), -int(y)))
		draw.Draw(all, at, atlas.Image, g.In.Min, draw.Over)
		ink = ink.Union(at)
	})
	return all.SubImage(ink.Inset(-1)).(*image.Alpha)
}

// reads fails unless the picture has each text, whole and with nothing touching it, in white on black.
func (s shot) reads(size int, texts ...string) {
	s.t.Helper()
	for _, text := range texts {
		want := lettering(text, size)
		isAt := func(corner image.Point) bool {
			for y := range want.Rect.Dy() {
				for x := range want.Rect.Dx() {
					difference := int(s.NRGBAAt(corner.X+x, corner.Y+y).G) - int(want.AlphaAt(want.Rect.Min.X+x, want.Rect.Min.Y+y).A)
					if difference < -2 || difference > 2 {
						return false
					}
				}
			}
			return true
		}
		found := false
		for x, y := range s.pixels {
			corner := image.Pt(x, y)
			found = found || corner.Add(want.Rect.Size()).In(s.Rect) && isAt(corner)
		}
		if !found {
			s.t.Errorf("%s does not read %q", s.name, text)
		}
	}
}

func TestLabelsAreWholeAndTrueInAnyUnits(t *testing.T) {
	b := newBox(t)
	small, white := fitted{400, 300}, "; color = '#ffffff'"
	bar := func(of string) string { return "type = 'colorbar'; of = '" + of + "'" + white }
	shots := b.draw(`buffers.charge = { type = 'float', values = [[-1.6036e-19, -1.602e-19], [-1.603e-19, -1.6025e-19]] }
buffers.close = { type = 'int', values = [[100000000, 100000001], [100000002, 100000003]] }
buffers.hill = { type = 'float', values = [[1000, 1000, 1000], [1000, 1500, 1000], [1000, 1000, 1000]] }
buffers.none = { type = 'float', values = [[-1, -2]] }
params.gain = 1.00000001`, "",
		see(small, "type = 'image'; source = 'charge'", bar("l0")),
		see(small, "type = 'image'; source = 'close'", bar("l2")),
		see(small, "type = 'image'; source = 'none'; color.log = true", bar("l4")),
		see(small, "type = 'surface'; source = 'hill'; bounds = [[0, 0], [30, 30]]", "type = 'axes'"+white),
		see(small, "type = 'image'; source = 'charge'; bounds = [[0, 0], [1e-6, 1e-6]]", "type = 'axes'; labels = ['u (m s⁻¹)', 'ℏ']"+white,
			"type = 'text'; text = '∇·u ∝ ⟨x̄ᵢ⟩ 10⁺⁵ {gain}'; at = 'top'"+white),
		see(small, "type = 'text'; text = '"+strings.Repeat("a", 16)+" "+strings.Repeat("b", 16)+" "+strings.Repeat("c", 16)+"'; at = 'top'"+white))
	shots[0].reads(14, "−1.6020", "−1.6035", "×10⁻¹⁹")
	shots[1].reads(14, "1.0", "3.0", "+10⁸")
	shots[2].colors(0, func(x, y float64) (rgb, bool) { return rgb{}, x > 313 && x < 325 && y > 50 && y < 250 })
	shots[3].reads(14, "1000", "1500")
	shots[4].reads(14, "u (m s⁻¹)", "ℏ", "0.5", "×10⁻⁶")
	shots[4].reads(18, "∇·u ∝ ⟨x̄ᵢ⟩ 10⁺⁵ 1.00000001")
	shots[5].reads(18, strings.Repeat("a", 16)+" "+strings.Repeat("b", 16), strings.Repeat("c", 16))
}

// The camera shows only the left end of the x axis, whose labels would be false without their factor.
func TestAnAxisThatIsPartlyInViewKeepsItsNote(t *testing.T) {
	b := newBox(t)
	b.Write("part.toml", `buffers.u = { type = "float", size = [2, 2] }
camera = { eye = [1e-6, 1e-6, 2e-6], target = [1e-6, 1e-6, 0], fov = 90 }
layers = [{ type = "image", source = "u", color = "#000000", bounds = [[0, 0], [8e-6, 8e-6]] }, { type = "axes", color = "#ffffff", labels = ["x", ""] }]`)
	b.must("render part.toml -o part.png --size 400x300")
	b.shot("part.png", view{}).reads(14, "2", "x  [×10⁻⁶]")
}

func TestLabelsThatGrowMoveNothing(t *testing.T) {
	b := newBox(t)
	frames := b.series("buffers.u = { type = 'float', values = [[0]] }", 2, 1, see(fitted{400, 300},
		"type = 'image'; source = 'u'; color.range = ['-1 - 1000 * step', '1 + 123456789 * step']", "type = 'axes'",
		"type = 'colorbar'; label = 'u'", "type = 'text'; text = 'n = {1234.5 * step}'"))
	var first image.Rectangle
	for i, s := range frames {
		var field image.Rectangle
		for x, y := range s.pixels {
			if x < 290 && s.rgb(x, y) == s.rgb(180, 150) {
				field = field.Union(image.Rect(x, y, x+1, y+1))
			}
		}
		if i == 0 {
			first = field
		}
		if field != first || field.Dx() < 150 || field.Dx() > 250 {
			t.Errorf("%s has its field at %v, and the first at %v", s.name, field, first)
		}
	}
}

func TestSupersamplingKeepsTheSizeOfLargeText(t *testing.T) {
	b := newBox(t)
	letter := see(fitted{400, 400}, "type = 'text'; text = 'I'; size = 300; at = 'centre'; color = '#ffffff'")
	plain, fine := b.draw("", "", letter)[0].total(), b.draw("", "--supersample 4", letter)[0].total()
	b.near("the ink with supersampling", fine, plain, 0.03*plain)
}

func TestAnInstalledFontHasWhatTheEmbeddedOnesLack(t *testing.T) {
	b := newBox(t)
	b.Setenv("XDG_DATA_HOME", b.Path("data"))
	b.Write("data/fonts/go.ttf", string(goregular.TTF))
	// The Go fonts have a gopher at U+F800. No font has U+0378, which Unicode leaves unassigned.
	caption := func(text string) view {
		return see(fitted{200, 60}, `type = 'text'; color = '#ffffff'; text = "`+text+`"`)
	}
	b.compose("", caption(`\uF800`), caption(`a\u0378`))
	b.Run("render", "scene.toml", "-o", "{window}.png").Expect(t, 0, `scene.toml:\d+: warning: no font here has "\\u0378"`)
	gopher := b.shot("w0.png", view{})
	if outside, _, _ := gopher.weigh(45, 0, 200, 60); outside > 0 || gopher.total() == 0 {
		t.Errorf("the gopher has %v of ink, and %v of that beyond one letter", gopher.total(), outside)
	}
	b.shot("w1.png", view{}).reads(18, "a[U+0378]")
}
