package ui

import (
	"math"
	"testing"

	"tandem/internal/ui/glyphs"
)

// contrast is the ratio of WCAG 2.
func contrast(a, b Color) float64 {
	luminance := func(c Color) (sum float64) {
		for i, weight := range []float64{0.2126, 0.7152, 0.0722} {
			linear := c[i] / 12.92
			if c[i] > 0.04045 {
				linear = math.Pow((c[i]+0.055)/1.055, 2.4)
			}
			sum += weight * linear
		}
		return sum + 0.05
	}
	return max(luminance(a)/luminance(b), luminance(b)/luminance(a))
}

func TestControlsAndTextStandOut(t *testing.T) {
	if black, white := (Color{}), (Color{1, 1, 1}); math.Abs(contrast(black, white)-21) > 1e-9 {
		t.Fatalf("black on white has %v", contrast(black, white))
	}
	grounds := []Color{BackgroundColor, RaisedColor, SunkenColor}
	for _, c := range []struct {
		what     string
		inks, on []Color
		least    float64
	}{
		{"a control", []Color{OutlineColor, AccentColor, MarkColor}, grounds, 3},
		{"text", []Color{TextColor, DimTextColor, AccentColor, MarkColor, AlarmColor}, append(grounds, HoverColor), 4.5},
		{"text that is chosen, or an error", []Color{TextColor}, []Color{SelectedColor, ErrorColor}, 4.5},
		{"a primary button", []Color{SunkenColor}, []Color{AccentColor}, 4.5},
	} {
		for _, ink := range c.inks {
			for _, ground := range c.on {
				if ratio := contrast(ink, ground); ratio < c.least {
					t.Errorf("%s in %v on %v has %.2f:1", c.what, ink, ground, ratio)
				}
			}
		}
	}
}

type blank struct {
	Measurer
	fonts *glyphs.Shaper
}

func (blank) Size() (width, height float64) { return 400, 300 }
func (blank) Pixel() float64                { return 1 }
func (b blank) Fonts() *glyphs.Shaper       { return b.fonts }

func TestAFieldEditsItsText(t *testing.T) {
	key := func(kind Kind) Input { return Input{Kind: kind} }
	shifted := func(kind Kind) Input { return Input{Kind: kind, Shift: true} }
	for _, c := range []struct {
		text         string
		inputs       []Input
		want, copied string
	}{
		{"12", []Input{{Kind: Char, Text: "3\n"}}, "3", ""},
		{"größe", []Input{key(End), key(Left), shifted(Left), shifted(Left), key(Cut)}, "gre", "öß"},
		{"abc", []Input{key(Left), key(Delete), key(End), key(Backspace)}, "b", ""},
		{"0.29", []Input{key(Up), key(Up)}, "0.31", ""},
		{"1", []Input{shifted(Down)}, "-9", ""},
		{"2.5e-07", []Input{key(Up)}, "2.6e-07", ""},
		{"[1, 20, 3]", []Input{key(End), key(Left), key(Left), key(Left), key(Left), key(Down)}, "[1, 19, 3]", ""},
		{"u2", []Input{key(Up)}, "u2", ""},
		{"kept", []Input{{Kind: Char, Text: "x"}, key(Cancel)}, "kept", ""},
	} {
		u, text := &UI{}, c.text
		layOut := func() {
			if typed := u.Field("field", Rect{W: 100, H: 20}, Value{Shown: text, Exact: text}); typed.Changed {
				text = typed.Text
			}
		}
		for _, in := range append(append([]Input{{Kind: Move, X: 5, Y: 5}, key(Press), key(Release)}, c.inputs...), key(Enter)) {
			u.Queue(in)
		}
		u.Run(blank{fonts: glyphs.NewShaper()}, layOut)
		if text != c.want || u.Copied != c.copied {
			t.Errorf("%q has become %q, and %q was copied; want %q and %q", c.text, text, u.Copied, c.want, c.copied)
		}
	}
}
