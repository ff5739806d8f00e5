package plot

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/recorder"
	"pgregory.net/rapid"

	"tandem/internal/curve"
	"tandem/internal/ui/glyphs"
)

var red = Color{1, 0, 0, 1}

// record is what a plot has drawn: the red paths, and all text.
type record struct {
	Drawn
	red   []vg.Path
	texts []*recorder.FillString
}

func drawOn(p Plot, width, height vg.Length) (r record) {
	p.TextSize, p.Ink = 14, Color{1, 1, 1, 1}
	var canvas recorder.Canvas
	r.Drawn = p.Draw(Device{Canvas: &canvas, Fonts: glyphs.NewShaper(), Pixel: 1}, vg.Rectangle{Max: vg.Point{X: width, Y: height}})
	isRed := false
	for _, action := range canvas.Actions {
		switch a := action.(type) {
		case *recorder.SetColor:
			isRed = a.Color == red.nrgba()
		case *recorder.Stroke:
			if isRed {
				r.red = append(r.red, a.Path)
			}
		case *recorder.Fill:
			if isRed {
				r.red = append(r.red, a.Path)
			}
		case *recorder.FillString:
			r.texts = append(r.texts, a)
		}
	}
	return r
}

func (r record) text(words string) *recorder.FillString {
	i := slices.IndexFunc(r.texts, func(t *recorder.FillString) bool { return t.String == words })
	if i < 0 {
		return nil
	}
	return r.texts[i]
}

// shares returns the corners of the first red path, from 0 to 1 across the frame. A new part starts with a gap.
func (r record) shares() (all []curve.Point) {
	for i, part := range r.red[0] {
		if part.Type == vg.MoveComp && i > 0 {
			all = append(all, curve.Gap())
		}
		if at, size := part.Pos.Sub(r.Frame.Min), r.Frame.Size(); part.Type != vg.CloseComp {
			all = append(all, curve.Point{X: float64(at.X / size.X), Y: float64(at.Y / size.Y)})
		}
	}
	return all
}

func points(xy ...float64) (all []curve.Point) {
	for pair := range slices.Chunk(xy, 2) {
		all = append(all, curve.Point{X: pair[0], Y: pair[1]})
	}
	return all
}

func line(xy ...float64) Series {
	return Series{Points: points(xy...), Style: Line, Color: red, Width: 1}
}

func (s Series) in(style Style) Series {
	s.Style = style
	return s
}

func between(low, high float64) Axis { return Axis{Range: &[2]float64{low, high}} }

func TestPointsLieWhereTheirValuesSay(t *testing.T) {
	nan := math.NaN()
	logarithmic := Axis{Log: true, Range: &[2]float64{1e-3, 10}}
	for name, c := range map[string]struct {
		x, y   Axis
		series Series
		want   []curve.Point
	}{
		"linear":   {between(0, 4), between(-1, 1), line(1, 0, 3, 0.5), points(0.25, 0.5, 0.75, 0.75)},
		"reversed": {between(4, 0), between(1, -1), line(1, 0, 3, 0.5), points(0.75, 0.5, 0.25, 0.25)},
		"log":      {logarithmic, logarithmic, line(0.01, 1, 1, 0.1), points(0.25, 0.75, 0.75, 0.5)},
		"widest":   {between(-1e308, 1e308), between(0, 1), line(0, 0, 5e307, 1), points(0.5, 0, 0.75, 1)},
		"crossing": {between(0, 1), between(0, 1), line(0, -1, 1, 3), points(0.25, 0, 0.5, 1)},
		"gap":      {between(0, 4), between(0, 1), line(0, 0, 1, 1, 2, nan, 3, 1, 4, 0), points(0, 0, 0.25, 1, nan, nan, 0.75, 1, 1, 0)},
		"log gap":  {between(0, 4), logarithmic, line(0, 1, 1, 1, 2, -1, 3, 1, 4, 1), points(0, 0.75, 0.25, 0.75, nan, nan, 0.75, 0.75, 1, 0.75)},
		"steps":    {Axis{}, between(0, 4), line(0, 1, 1, 3).in(Steps), points(0, 0.25, 0.5, 0.25, 0.5, 0.75, 1, 0.75)},
		"bars": {Axis{}, between(-4, 4), line(0, 2, 1, -2).in(Bars),
			points(0.04, 0.5, 0.46, 0.5, 0.46, 0.75, 0.04, 0.75, nan, nan, 0.54, 0.25, 0.96, 0.25, 0.96, 0.5, 0.54, 0.5)},
	} {
		got := drawOn(Plot{X: c.x, Y: c.y, Series: []Series{c.series}}, 600, 400).shares()
		near := func(a, b curve.Point) bool { return a.IsGap() && b.IsGap() || math.Hypot(a.X-b.X, a.Y-b.Y) < 1e-9 }
		if !slices.EqualFunc(got, c.want, near) {
			t.Errorf("%s: the corners are %v, want %v", name, got, c.want)
		}
	}
}

func TestAMillionPointsAreThinnedAndKeepASpike(t *testing.T) {
	s := line()
	for i := range 1_000_001 {
		s.Points = append(s.Points, curve.Point{X: float64(i), Y: 0.1 + 0.1*math.Sin(float64(i))})
	}
	s.Points[250_000].Y = 0.75
	got := drawOn(Plot{Y: between(0, 1), Series: []Series{s}}, 600, 400).shares()
	if len(got) > 4*600 || !slices.Contains(got, curve.Point{X: 0.25, Y: 0.75}) {
		t.Errorf("the line has %d corners, or lacks the spike", len(got))
	}
}

func TestAutomaticRanges(t *testing.T) {
	pole := Series{Style: Line, Function: func(x float64) float64 { return 1 / x }}
	for name, c := range map[string]struct {
		plot Plot
		x, y [2]float64
	}{
		"a margin, and round ends": {Plot{Series: []Series{line(2, 0, 5, 100)}}, [2]float64{2, 5}, [2]float64{-5, 105}},
		"bars rise from zero":      {Plot{Series: []Series{line(0, 50, 1, 100).in(Bars)}}, [2]float64{-0.5, 1.5}, [2]float64{0, 105}},
		"one stated end":           {Plot{Y: between(0, math.NaN()), Series: []Series{line(0, 50, 1, 100)}}, [2]float64{0, 1}, [2]float64{0, 105}},
		"only what shows counts":   {Plot{X: between(2, 5), Series: []Series{line(2, 0, 5, 100, 6, 1e9)}}, [2]float64{2, 5}, [2]float64{-5, 105}},
		"a pole does not count":    {Plot{Series: []Series{line(0, 0, 0.5, 100), pole}}, [2]float64{0, 0.5}, [2]float64{-5, 105}},
		"nothing":                  {Plot{Y: Axis{Log: true}}, [2]float64{0, 1}, [2]float64{1, 10}},
	} {
		if got := drawOn(c.plot, 600, 400); got.X != c.x || got.Y != c.y {
			t.Errorf("%s: the ranges are %v and %v, want %v and %v", name, got.X, got.Y, c.x, c.y)
		}
	}
}

func TestLogTicksArePowersWithRaisedExponents(t *testing.T) {
	r := drawOn(Plot{Y: Axis{Log: true, Range: &[2]float64{0.01, 1}}}, 600, 400)
	ten, exponent := r.text("10"), r.text("−2")
	if ten == nil || exponent == nil || exponent.Size >= ten.Size || exponent.Point.Y <= ten.Point.Y+3 || r.text("0.01") != nil {
		t.Errorf("the lowest tick is %v and %v", ten, exponent)
	}
}

func TestALogAxisSaysWhenNothingIsPositive(t *testing.T) {
	for value, negative := range map[float64]bool{0: false, -1: true} {
		r := drawOn(Plot{Y: Axis{Log: true}, Series: []Series{line(0, 0, 1, value)}}, 600, 400)
		if r.NothingPositive != [2]bool{false, true} || r.Negative != negative || r.text("no positive values") == nil {
			t.Errorf("for %v: %+v", value, r.Drawn)
		}
	}
}

func TestTheLegendTakesTheFreeCorner(t *testing.T) {
	for _, free := range [][2]float64{{0, 0}, {1, 0}, {0, 1}, {1, 1}} {
		s := line()
		s.Label = "run"
		for _, corner := range [][2]float64{{0, 0}, {1, 0}, {0, 1}, {1, 1}} {
			if corner != free {
				s.Points = append(s.Points, points(0.5, 0.5, corner[0], corner[1])...)
			}
		}
		r := drawOn(Plot{X: between(0, 1), Y: between(0, 1), Series: []Series{s}}, 600, 400)
		at, size := r.text("run").Point.Sub(r.Frame.Min), r.Frame.Size()
		if math.Abs(float64(at.X/size.X)-free[0]) > 0.2 || math.Abs(float64(at.Y/size.Y)-free[1]) > 0.2 {
			t.Errorf("the corner %v is free, and the legend is at %v of %v", free, at, size)
		}
	}
}

func TestAnAutomaticAxisMakesRoomForTheLegend(t *testing.T) {
	s := line(0, 1, 1, 1, 2, 1).in(Bars)
	s.Label = "run"
	r := drawOn(Plot{Series: []Series{s}}, 600, 400)
	if top, label := r.red[0][2].Pos.Y, r.text("run").Point.Y; label < top+5 || label > r.Frame.Max.Y {
		t.Errorf("the bars reach %v, and the legend is at %v", top, label)
	}
}

func TestAnyValuesGiveAPlotInsideItsFrame(t *testing.T) {
	value := rapid.OneOf(rapid.Float64(), rapid.SampledFrom([]float64{
		0, 1, 1 + 0x1p-52, -1, 5e-324, 1e-310, math.MaxFloat64, -math.MaxFloat64, math.NaN(), math.Inf(1), math.Inf(-1),
	}))
	axis := rapid.Custom(func(t *rapid.T) Axis {
		a := Axis{Log: rapid.Bool().Draw(t, "log")}
		if rapid.Bool().Draw(t, "stated") {
			a.Range = &[2]float64{value.Draw(t, "low"), value.Draw(t, "high")}
		}
		return a
	})
	rapid.Check(t, func(t *rapid.T) {
		xy := rapid.SliceOfN(value, 0, 8).Draw(t, "values")
		s := line(xy[:len(xy)&^1]...).in(rapid.SampledFrom([]Style{Line, Steps, Bars}).Draw(t, "style"))
		s.Fill = true
		p := Plot{X: axis.Draw(t, "x"), Y: axis.Draw(t, "y"), Series: []Series{s, {Style: Line, Function: math.Tan, Label: "tan"}}, Grid: true}
		r := drawOn(p, vg.Length(rapid.IntRange(0, 300).Draw(t, "width")), vg.Length(rapid.IntRange(0, 300).Draw(t, "height")))
		if r.Frame != (vg.Rectangle{}) && (r.X[0] == r.X[1] || r.Y[0] == r.Y[1] || curve.Point{X: r.X[0], Y: r.X[1]}.IsGap() || curve.Point{X: r.Y[0], Y: r.Y[1]}.IsGap()) {
			t.Fatalf("the ranges are %v and %v", r.X, r.Y)
		}
		for _, part := range slices.Concat(r.red...) {
			at := part.Pos
			if inside := at.X > r.Frame.Min.X-2 && at.X < r.Frame.Max.X+2 && at.Y > r.Frame.Min.Y-2 && at.Y < r.Frame.Max.Y+2; !inside && part.Type != vg.CloseComp {
				t.Fatalf("%v is outside %v", at, r.Frame)
			}
		}
	})
}
