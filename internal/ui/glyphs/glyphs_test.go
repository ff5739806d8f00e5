package glyphs

import (
	"bytes"
	"flag"
	"image"
	"image/draw"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"codeberg.org/go-fonts/liberation/liberationsansregular"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/fontscan"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // The command line can still give another.
	m.Run()
}

// alone returns a shaper that fails the test if it looks for the system's fonts.
func alone(t *testing.T) *Shaper {
	s := NewShaper()
	s.installed = func() []*source {
		t.Error("the system's fonts were asked for")
		return nil
	}
	return s
}

// picture draws a line from the origin, with y downwards.
func picture(line *Line, size int) *image.Alpha {
	img := image.NewAlpha(image.Rect(-size, -2*size, int(line.Width(size))+size, size))
	line.Place(size, func(key Key, x, y float64) {
		mask := rasterise(key)
		draw.Draw(img, mask.Rect.Add(image.Pt(int(x), -int(y))), mask, mask.Rect.Min, draw.Over)
	})
	return img
}

// Users have stored pictures whose text was drawn by x/image, letter by letter from whole pixels.
func TestPlainTextKeepsItsPixels(t *testing.T) {
	const text = "AVATAR To fine office 11.07 −3e8 (x², m³) ± Åµωé [quick brown jumps] {#$%&@}"
	parsed, err := opentype.Parse(liberationsansregular.TTF)
	if err != nil {
		t.Fatal(err)
	}
	for _, size := range []int{11, 13, 14, 18, 56} {
		got := picture(alone(t).Shape(text), size)
		want := image.NewAlpha(got.Rect)
		face, _ := opentype.NewFace(parsed, &opentype.FaceOptions{Size: float64(size), DPI: 72})
		var pen fixed.Int26_6
		for _, r := range text {
			bounds, mask, from, advance, _ := face.Glyph(fixed.P(pen.Round(), 0), r)
			draw.Draw(want, bounds, mask, from, draw.Over)
			pen += advance
		}
		worst := 0.0
		for i := range got.Pix {
			worst = max(worst, math.Abs(float64(got.Pix[i])-float64(want.Pix[i])))
		}
		if worst > 0 {
			t.Errorf("at size %d a pixel differs by %v of 255", size, worst)
		}
	}
}

func TestLookingUpIsShaping(t *testing.T) {
	s := alone(t)
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`([ -~−]|f[il]|AV|11)*`).Draw(t, "text")
		if quick, full := s.lookUp(text), s.shape(text); !slices.Equal(quick.glyphs, full.glyphs) {
			t.Fatalf("%q is %v, and shaped %v", text, quick.glyphs, full.glyphs)
		}
	})
}

func TestOnlyTheLinesInUseAreRemembered(t *testing.T) {
	s := alone(t)
	label := s.Shape("step")
	for step := range 100 {
		s.Sweep()
		s.Shape(strconv.Itoa(step))
		if s.Shape("step") != label || len(s.lines) > 3 {
			t.Fatalf("in frame %d the label was shaped again, or %d lines are too many", step, len(s.lines))
		}
	}
}

func TestTheEmbeddedFontsHaveScientificText(t *testing.T) {
	s := alone(t)
	for _, word := range strings.Fields("⁻ ⁺ ⁴ ⁰ ⁹ ᵢ ⱼ ₀ ∇ ⟨ ⟩ ℏ ∝ ∂ Å µ ω ϕ ϵ Ω ∮ ⊗ ⊥ ∥ ≲ ☉ ⊙ ℝ 𝐁 𝜇 𝒪 x̄ u̇ v⃗ ρ̂ Ж שלום مرحبا") {
		line := s.Shape(word)
		for _, g := range line.glyphs {
			if mask := rasterise(Key{face: g.face, id: g.id, size: 20}); g.id == 0 || mask.Rect.Empty() || line.missing != nil {
				t.Errorf("%s has a blank or a box", word)
			}
		}
	}
	if exponent := s.Shape("⁻¹²").glyphs; exponent[0].face != exponent[2].face {
		t.Error("the parts of an exponent are in different fonts")
	}
}

func TestSubscriptsStandTogether(t *testing.T) {
	const size = 100
	var boxes []image.Rectangle
	alone(t).Shape("₂₀₈").Place(size, func(key Key, x, _ float64) { boxes = append(boxes, rasterise(key).Rect.Add(image.Pt(int(x), 0))) })
	for i, box := range boxes[1:] {
		if gap := box.Min.X - boxes[i].Max.X; gap > box.Dx()/3 {
			t.Errorf("a subscript of width %d is %d from the one before", box.Dx(), gap)
		}
	}
}

func TestAMarkSitsOnItsLetter(t *testing.T) {
	const size = 100
	s := alone(t)
	for _, text := range []string{"x̄", "u̇", "v⃗", "Q̇", "ρ̂", "φ̇", "θ̈", "Ω̄"} {
		letter := string([]rune(text)[0])
		var boxes []image.Rectangle
		s.Shape(text).Place(size, func(key Key, x, y float64) {
			boxes = append(boxes, rasterise(key).Rect.Add(image.Pt(int(x), -int(y))))
		})
		base, mark := boxes[0], boxes[1]
		offCentre := float64(mark.Min.X+mark.Max.X-base.Min.X-base.Max.X) / 2
		if math.Abs(offCentre) > 0.1*size || mark.Max.Y > base.Min.Y || mark.Max.Y < base.Min.Y-size/4 {
			t.Errorf("the mark of %s is at %v, and %s at %v", text, mark, letter, base)
		}
	}
}

func ids(line *Line) (all []font.GID) {
	for _, g := range line.glyphs {
		all = append(all, g.id)
	}
	return all
}

func TestRightToLeftText(t *testing.T) {
	s := alone(t)
	for text, leftToRight := range map[string]string{"a אבג b": "a גבא b", "אב 12 (ג)": "(ג) 12 בא", "x אב 1.5 ג": "x ג 1.5 בא"} {
		var want []font.GID
		for _, r := range leftToRight {
			want = append(want, ids(s.Shape(string(r)))...)
		}
		if got := ids(s.Shape(text)); !slices.Equal(got, want) {
			t.Errorf("%+q has the glyphs %v, want %v", text, got, want)
		}
	}
	// Unicode has the final, medial and initial forms of the letter beh as characters of their own.
	want := slices.Concat(ids(s.Shape("\uFE90")), ids(s.Shape("\uFE92")), ids(s.Shape("\uFE91")))
	if got := ids(s.Shape("ببب")); !slices.Equal(got, want) {
		t.Errorf("joined Arabic has the glyphs %v, want %v", got, want)
	}
}

func TestWhatTheEmbeddedFontsLack(t *testing.T) {
	const gopher = '\uF800' // Only the Go fonts have it.
	var runes fontscan.RuneSet
	runes.Add(gopher)
	goFont := parse(bytes.NewReader(goregular.TTF), 0)
	s := NewShaper()
	s.installed = func() []*source {
		return []*source{{runes: runes, load: func() *font.Font { return nil }}, {runes: runes, load: func() *font.Font { return goFont }}}
	}
	if line := s.Shape("a" + string(gopher)); line.missing != nil || len(line.glyphs) != 2 || line.glyphs[1].face.Font != goFont {
		t.Errorf("an installed font's character gives %+v", line)
	}
	if line := s.Shape("a中\x01"); string(line.missing) != "中\x01" || !slices.Equal(ids(line), ids(s.Shape("a[U+4E2D][U+0001]"))) {
		t.Errorf("characters that no font has give %+v", line)
	}
	if s.Width("a\u200d\u200bb\r") != s.Width("ab") {
		t.Error("invisible characters take room")
	}
}

func TestTextFitsItsRoomAndLosesNothing(t *testing.T) {
	s := alone(t)
	words := rapid.SampledFrom([]string{"a", " ", " ", "\n", "density", "x̄", "kg m⁻³", "/a/long/path", "WWWWWWWWWWWW", "1.25", "שלום"})
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(words, 1, 16).Draw(t, "words"), "")
		width, height := rapid.Float64Range(60, 600).Draw(t, "width"), rapid.Float64Range(100, 300).Draw(t, "height")
		b := s.Fit(text, 18, width, height)
		ink := func(text string) string { return strings.Join(strings.Fields(text), "") }
		if b.Width > width+1e-9 || b.Height() > height || ink(strings.Join(b.Lines, "")) != ink(text) {
			t.Fatalf("%q is set as %+v", text, b)
		}
		if slices.ContainsFunc(b.Lines, func(line string) bool { return strings.HasPrefix(line, "\u0304") }) {
			t.Fatalf("a mark is parted from its letter: %q", b.Lines)
		}
		if short := s.Shorten(b.Lines[0], 3); s.Width(short) > 3 || !strings.HasPrefix(b.Lines[0], strings.TrimSuffix(short, "…")) {
			t.Fatalf("%q is shortened to %q", b.Lines[0], short)
		}
	})
}
