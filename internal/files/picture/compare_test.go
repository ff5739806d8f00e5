package picture

import (
	"image"
	"image/color"
	"strings"
	"testing"
)

// subject is a picture as two drivers draw it.
type subject struct {
	one, other layer
	noisy      bool
}

func subjects() map[string]subject {
	rotated := pattern{{.375, .125}, {.875, .375}, {.125, .625}, {.625, .875}}
	mirrored := pattern{{.625, .125}, {.125, .375}, {.875, .625}, {.375, .875}}
	square := pattern{{.25, .25}, {.75, .25}, {.25, .75}, {.75, .75}}
	return map[string]subject{
		"few points":    {points(1, 40, 200, 0), points(1, 40, 200, 0.1), false},
		"sparse points": {points(1, 2000, 200, 0), points(1, 2000, 200, 0.05), false},
		"dense cloud":   {points(2, 150000, 30, 0), points(2, 150000, 30, 0.02), true},
		"smooth field":  {waves(100), waves(100.5), false},
		"gentle field":  {waves(40), waves(40.5), false},
		"bright lines":  {wires(255, rotated), wires(255, square), false},
		"faint lines":   {wires(24, rotated), wires(24, mirrored), false},
		"fractal":       {julia(false), julia(true), true},
	}
}

func expect(t *testing.T, what string, same bool, a, b *image.NRGBA) {
	t.Helper()
	for _, r := range []Result{Compare(a, b), Compare(b, a)} {
		if r.Same != same || r.Why == "" || strings.Contains(r.Why, "\n") {
			t.Errorf("%s: same is %v: %s", what, r.Same, r.Why)
		}
	}
}

func TestDriversMayDiffer(t *testing.T) {
	for name, s := range subjects() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			want := paint(s.one)
			expect(t, "itself", true, want, want)
			expect(t, "another driver", true, want, paint(s.other))
			expect(t, "rounding at random", true, want, paint(s.other, dither()))
			expect(t, "rounding up", true, want, paint(s.other, flat(2)))
		})
	}
}

// Each change comes on top of the differences between drivers, which must not hide it.
func TestRealChangesFail(t *testing.T) {
	for name, s := range subjects() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got := paint(s.other, dither())
			expect(t, "haze", false, paint(s.one, mist), got)
			expect(t, "faint points", false, paint(s.one, points(9, 200, 25, 0)), got)
			if !s.noisy {
				expect(t, "faint line", false, paint(s.one, thread), got)
			}
			for _, d := range []image.Point{{2, 0}, {0, -2}, {-3, 3}} {
				expect(t, "moved by "+d.String(), false, paint(s.one.moved(d.X, d.Y)), got)
			}
		})
	}
}

func TestSubtleCases(t *testing.T) {
	ramp := func(bias float64) layer { return func(x, _ int) float64 { return float64(x)/4 + bias } }
	expect(t, "a ramp rounded down", true, paint(ramp(0)), paint(ramp(-0.5)))
	expect(t, "a move that changes no pixel by 2", false, paint(waves(12)), paint(waves(12).moved(2, 0)))
	expect(t, "another cloud", false, paint(points(1, 900000, 8, 0)), paint(points(2, 900000, 8, 0)))
	expect(t, "one point of one level", false, paint(points(1, 1, 1, 0)), paint())
	expect(t, "one of three faint points", false, paint(points(1, 3, 8, 0)), paint(points(1, 2, 8, 0)))
	samples := pattern{{.25, .25}, {.75, .25}, {.25, .75}, {.75, .75}}
	expect(t, "dimmer lines", false, paint(wires(200, samples)), paint(wires(140, samples)))
	expect(t, "another background", false, paint(flat(4)), paint())
	expect(t, "transparent", false, paint(), image.NewNRGBA(image.Rect(0, 0, width, height)))
}

func TestSizes(t *testing.T) {
	img := paint(waves(100))
	part := img.SubImage(image.Rect(7, 9, 9, 10)).(*image.NRGBA)
	r := Compare(img, part)
	if r.Same || !strings.Contains(r.Why, "2x1") || !strings.Contains(r.Why, "320x240") || r.Diff.Rect != img.Rect {
		t.Errorf("same is %v: %s", r.Same, r.Why)
	}
	twin := image.NewNRGBA(image.Rect(0, 0, 2, 1))
	copy(twin.Pix, part.Pix)
	expect(t, "a part of a picture", true, part, twin)
	twin.SetNRGBA(0, 0, color.NRGBA{R: 255, A: 255})
	expect(t, "a tiny picture", false, part, twin)
}

func TestDiffShowsFaintChanges(t *testing.T) {
	diff := Compare(paint(mist), paint(thread)).Diff
	darker, brighter, same := diff.NRGBAAt(80, 90), diff.NRGBAAt(210, 110), diff.NRGBAAt(300, 200)
	if darker.B < 128 || darker.R > 64 || brighter.R < 128 || brighter.B > 64 || same != (color.NRGBA{A: 255}) {
		t.Errorf("darker is %v, brighter %v and unchanged %v", darker, brighter, same)
	}
}
