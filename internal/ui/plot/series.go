package plot

import (
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"tandem/internal/curve"
)

// placeSeries finds where the points lie on the canvas.
func (d *drawer) placeSeries() {
	d.places = make([][]curve.Point, len(d.curves))
	for i, points := range d.curves {
		d.places[i] = make([]curve.Point, len(points))
		for k, p := range points {
			d.places[i][k] = curve.Point{X: d.x.place(p.X), Y: d.y.place(p.Y)}
		}
	}
}

// drawSeries draws the series in their order, each over the earlier ones.
func (d *drawer) drawSeries() {
	for i, s := range d.Series {
		places := d.places[i]
		switch s.Style {
		case Line:
			d.drawLine(s, d.thin(places))
		case Steps:
			d.drawLine(s, d.thin(d.stairs(s, places)))
		case Bars:
			d.fillBars(d.bars(d.thin(places)), s.Color)
		case Rows:
			d.fillBars(d.rows(places), s.Color)
		case Markers:
		}
		d.drawMarkers(s, places)
		for k, note := range s.Notes {
			d.text(note, d.em, point(places[k].X+0.5*d.em, places[k].Y), anchor{0, 0.5}, d.Ink)
		}
	}
}

// thin keeps the places that show, of those that share a column of pixels. Each side of the frame is one column.
func (d *drawer) thin(places []curve.Point) []curve.Point {
	column := func(x float64) float64 {
		return math.Floor(max(d.x.from-2*d.Pixel, min(d.x.to+2*d.Pixel, x)) / d.Pixel)
	}
	return curve.Thin(make([]curve.Point, 0, min(len(places), 4096)), places, column)
}

// sides returns where the cell of a point begins and ends: halfway to each neighbour. A point that lacks
// one reaches as far to that side as to the other.
func (d *drawer) sides(places []curve.Point, i int) (before, after float64) {
	x := places[i].X
	before, after = math.NaN(), math.NaN()
	if i > 0 {
		before = (places[i-1].X + x) / 2
	}
	if i+1 < len(places) {
		after = (places[i+1].X + x) / 2
	}
	switch {
	case math.IsNaN(before) && math.IsNaN(after):
		return x - d.em, x + d.em
	case math.IsNaN(before):
		return 2*x - after, after
	case math.IsNaN(after):
		return before, 2*x - before
	}
	return before, after
}

// stairs returns the corners of a line that is level across each point's cell.
func (d *drawer) stairs(s Series, places []curve.Point) []curve.Point {
	corners := make([]curve.Point, 0, 2*len(places))
	for i, p := range places {
		before, after := d.sides(places, i)
		corners = append(corners, curve.Point{X: before, Y: p.Y}, curve.Point{X: after, Y: p.Y})
	}
	if len(places) == 1 && s.Span != nil {
		corners[0].X, corners[1].X = d.x.place(s.Span[0]), d.x.place(s.Span[1])
	}
	return corners
}

// pieces cuts a line at its gaps, and leaves out a point that repeats the one before.
func pieces(places []curve.Point) (lines [][]vg.Point) {
	all, start := make([]vg.Point, 0, len(places)), 0
	for i, p := range places {
		if !p.IsGap() && (len(all) == start || p != places[i-1]) {
			all = append(all, point(p.X, p.Y))
		}
		if (p.IsGap() || i == len(places)-1) && len(all) > start {
			lines = append(lines, all[start:])
			start = len(all)
		}
	}
	return lines
}

func (s Series) lineStyle() draw.LineStyle {
	style := lineStyle(s.Color, s.Width)
	for _, length := range s.Dashes {
		style.Dashes = append(style.Dashes, vg.Length(length))
	}
	return style
}

func (d *drawer) drawLine(s Series, places []curve.Point) {
	var visible [][]vg.Point
	var alone []curve.Point
	for _, line := range pieces(places) {
		if len(line) == 1 {
			alone = append(alone, curve.Point{X: float64(line[0].X), Y: float64(line[0].Y)})
			continue
		}
		if s.Fill {
			d.shade(line, s.Color.faded(0.16))
		}
		if slices.ContainsFunc(line, func(p vg.Point) bool { return !d.frame.Contains(p) }) {
			visible = append(visible, d.frame.ClipLinesXY(line)...)
		} else {
			visible = append(visible, line)
		}
	}
	d.strokeAll(s.lineStyle(), visible)
	// A value between two gaps has no line, and would be lost.
	d.drawMarkers(Series{Color: s.Color, Marker: Disc, MarkerSize: 1.6 * s.Width}, alone)
}

// shade fills the area between a line and the base. The shape starts and ends on the base, and has a
// corner wherever the line crosses that or the frame.
func (d *drawer) shade(line []vg.Point, c Color) {
	base := d.y.base()
	levels := [3]vg.Length{d.frame.Min.Y, vg.Length(base), d.frame.Max.Y}
	parts := [][]vg.Point{line}
	if slices.ContainsFunc(line, func(p vg.Point) bool { return !d.frame.ContainsX(p.X) }) {
		parts = d.frame.ClipLinesX(line)
	}
	path := d.emptyPath()
	for _, part := range parts {
		path.Move(point(float64(part[0].X), base))
		a := part[0]
		for _, b := range part {
			for i := range levels {
				level := levels[i]
				if b.Y < a.Y {
					level = levels[len(levels)-1-i]
				}
				if (a.Y-level)*(b.Y-level) < 0 {
					path.Line(vg.Point{X: a.X + (b.X-a.X)*(level-a.Y)/(b.Y-a.Y), Y: level})
				}
			}
			path.Line(point(float64(b.X), d.y.clamp(float64(b.Y))))
			a = b
		}
		path.Line(point(float64(a.X), base))
		path.Close()
	}
	d.fillPath(*path, c)
}

func addPolygon(path *vg.Path, corners []vg.Point) {
	if len(corners) < 3 {
		return
	}
	path.Move(corners[0])
	for _, p := range corners[1:] {
		path.Line(p)
	}
	path.Close()
}

func (d *drawer) fillPath(path vg.Path, c Color) {
	if len(path) > 0 {
		d.Canvas.SetColor(c.nrgba())
		d.Canvas.Fill(path)
	}
}

// appendBar appends the part of a rectangle that lies in the frame, if there is one.
func (d *drawer) appendBar(bars []vg.Rectangle, x0, x1, y0, y1 float64) []vg.Rectangle {
	bar := vg.Rectangle{
		Min: point(d.x.clamp(min(x0, x1)), d.y.clamp(min(y0, y1))),
		Max: point(d.x.clamp(max(x0, x1)), d.y.clamp(max(y0, y1))),
	}
	if bar.Min.X < bar.Max.X && bar.Min.Y < bar.Max.Y {
		return append(bars, bar)
	}
	return bars
}

// bars leaves a space between bars that are wide enough, and makes none narrower than a point.
func (d *drawer) bars(places []curve.Point) (bars []vg.Rectangle) {
	for i, p := range places {
		if p.IsGap() {
			continue
		}
		before, after := d.sides(places, i)
		left, right := min(before, after), max(before, after)
		switch width := right - left; {
		case width >= 4:
			left, right = left+0.08*width, right-0.08*width
		case width < 1:
			left, right = p.X-0.5, p.X+0.5
		}
		bars = d.appendBar(bars, left, right, d.y.base(), p.Y)
	}
	return bars
}

func (d *drawer) rows(places []curve.Point) (bars []vg.Rectangle) {
	half := 0.35 * math.Abs(d.y.place(1)-d.y.place(0))
	for _, p := range places {
		if !p.IsGap() {
			bars = d.appendBar(bars, d.x.base(), p.X, p.Y-half, p.Y+half)
		}
	}
	return bars
}

func (d *drawer) fillBars(bars []vg.Rectangle, c Color) {
	var path vg.Path
	for _, bar := range bars {
		path = append(path, bar.Path()...)
	}
	d.fillPath(path, c)
}
