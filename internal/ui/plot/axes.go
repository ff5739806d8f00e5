package plot

import (
	"math"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"tandem/internal/ui/glyphs"
	"tandem/internal/ui/ticks"
)

// These lengths are multiples of the text's size.
const (
	widestYLabel = 3.2 // A tick label of y that would be wider leaves a factor to the note.
	labelGap     = 0.5 // This lies between the frame and the tick labels.
	nameRoom     = 1.5 // An axis's label takes this much.
	titleSize    = 1.15
	majorTick    = 0.42
	minorTick    = 0.22
)

// layOut places the frame. It depends on the fixed text and not on the values, so nothing moves in a
// video, and the frames of plots that lie above one another line up.
func (d *drawer) layOut(area vg.Rectangle) {
	size := area.Size()
	d.em = max(1, math.Floor(min(d.TextSize, float64(size.X)/15, float64(size.Y)/9)))
	d.frame = draw.Canvas{Canvas: d.Canvas, Rectangle: area}
	if d.Bare {
		return
	}
	left, bottom, right, top := 0.5+d.yLabelRoom()+labelGap, 0.7+glyphs.CapHeight+labelGap+nameRoom, 1.5, 1.6
	if d.Y.Label != "" {
		left += nameRoom
	}
	if d.Title != "" {
		top += 0.9
	}
	if d.Legend.Below {
		bottom += float64(d.arrangeBelow(area).rows) * legendRow
	}
	// The frame's lines lie on whole pixels, so they are sharp.
	inward := math.Mod(d.rule()/2, 1)
	edge := func(at vg.Length, by float64) float64 { return math.Round(float64(at) + by*d.em) }
	d.frame.Min = point(edge(area.Min.X, left)+inward, edge(area.Min.Y, bottom)+inward)
	d.frame.Max = point(edge(area.Max.X, -right)-inward, edge(area.Max.Y, -top)-inward)
}

// rule returns the width of the frame and the ticks.
func (d *drawer) rule() float64 { return max(1, math.Round(d.em/14)) }

// yLabelRoom returns the width that the tick labels of y may take, as a multiple of the text's size.
func (d *drawer) yLabelRoom() float64 {
	room := widestYLabel
	for _, name := range d.Y.Names {
		room = max(room, d.width(name, d.em)/d.em)
	}
	return room
}

// marks are the ticks of an axis.
type marks struct {
	ticks.Scale
	minor []float64 // These are shares of the axis.
	named bool
}

func (d *drawer) xMarks() marks {
	length := d.x.to - d.x.from
	return chooseMarks(d.X, d.x, length/d.em, ticks.Room{
		Intervals: min(10, max(2, int(length/(3*d.em)))),
		Fits:      func(t ticks.Tick) bool { return d.width(t.Label, d.em)/2 <= (1-t.At)*length+1.5*d.em },
		Apart: func(a, b ticks.Tick) bool {
			return math.Abs(a.At-b.At)*length >= (d.width(a.Label, d.em)+d.width(b.Label, d.em))/2+0.8*d.em
		},
	})
}

func (d *drawer) yMarks() marks {
	length := d.y.to - d.y.from
	return chooseMarks(d.Y, d.y, length/d.em, ticks.Room{
		Intervals: min(10, max(2, int(length/(2.2*d.em)))),
		Fits:      func(t ticks.Tick) bool { return d.width(t.Label, d.em) <= (widestYLabel+0.2)*d.em },
		Apart:     func(a, b ticks.Tick) bool { return math.Abs(a.At-b.At)*length >= 1.3*d.em },
	})
}

// chooseMarks takes the axis's length as a multiple of the text's size.
func chooseMarks(a Axis, s scale, length float64, room ticks.Room) (m marks) {
	switch {
	case a.Names != nil:
		m.named = true
		for i, name := range a.Names {
			if s.holds(float64(i)) {
				m.Ticks = append(m.Ticks, ticks.Tick{At: s.spaced.Share(float64(i)), Label: name})
			}
		}
	case s.log:
		room.Powers = true
		m.Scale = ticks.Log(s.ends[0], s.ends[1], room)
		m.minor = logMinors(s, length)
	default:
		m.Scale = ticks.Linear(s.ends[0], s.ends[1], room)
		m.minor = linearMinors(s, m.Ticks)
	}
	return m
}

// linearMinors cuts each step into five, or into four if it is twice a power of ten.
func linearMinors(s scale, majors []ticks.Tick) (shares []float64) {
	if len(majors) < 2 {
		return nil
	}
	apart := math.Abs(majors[1].At - majors[0].At)
	step := math.Abs(s.ends[1]*apart - s.ends[0]*apart)
	parts := 5.0
	switch digit := step / math.Pow(10, math.Floor(math.Log10(step)+1e-3)); {
	case math.Abs(digit-2) < 0.01:
		parts = 4
	case math.Abs(digit-1) > 0.01 && math.Abs(digit-5) > 0.01: // The axis is too short for even steps.
		return nil
	}
	apart /= parts
	first := math.Mod(majors[0].At, apart)
	for i := 0.0; first+i*apart < 1; i++ {
		shares = append(shares, first+i*apart)
	}
	return shares
}

// logMinors marks 1 to 9 times each power of ten, or just the powers, as far as there is room.
func logMinors(s scale, length float64) (shares []float64) {
	low, high := min(s.spaced.Low, s.spaced.High), max(s.spaced.Low, s.spaced.High)
	perDecade, factors := length/(high-low), 9
	if perDecade < 0.4 {
		return nil
	}
	if perDecade < 2.5 {
		factors = 1
	}
	for decade := math.Floor(low); decade <= high; decade++ {
		for factor := range factors {
			if share := s.spaced.Share(decade + math.Log10(float64(factor+1))); share > 0 && share < 1 {
				shares = append(shares, share)
			}
		}
	}
	return shares
}

func (d *drawer) drawGrid(x, y marks) {
	style := lineStyle(d.Ink.faded(0.13), d.rule())
	var lines [][]vg.Point
	for _, t := range x.Ticks {
		if at := d.x.along(t.At); !x.named {
			lines = append(lines, []vg.Point{point(at, d.y.from), point(at, d.y.to)})
		}
	}
	for _, t := range y.Ticks {
		if at := d.y.along(t.At); !y.named {
			lines = append(lines, []vg.Point{point(d.x.from, at), point(d.x.to, at)})
		}
	}
	d.strokeAll(style, lines)
}

// strokeAll draws lines as one path.
func (d *drawer) strokeAll(style draw.LineStyle, lines [][]vg.Point) {
	path := d.emptyPath()
	for _, line := range lines {
		path.Move(line[0])
		for _, p := range line[1:] {
			path.Line(p)
		}
	}
	if len(*path) > 0 && style.Width > 0 {
		d.frame.SetLineStyle(style)
		d.Canvas.Stroke(*path)
	}
}

// tickLines returns the ticks of an axis, which point inward from both sides of the frame. The function at
// makes a point of a place along the axis and one across it.
func (d *drawer) tickLines(m marks, along, across scale, at func(along, across float64) vg.Point) (lines [][]vg.Point) {
	if m.named {
		return nil
	}
	add := func(share, length float64) {
		place := along.along(share)
		length = math.Round(length*d.em) + d.rule()/2
		lines = append(lines,
			[]vg.Point{at(place, across.from), at(place, across.from+length)},
			[]vg.Point{at(place, across.to), at(place, across.to-length)})
	}
	for _, t := range m.Ticks {
		add(t.At, majorTick)
	}
	for _, share := range m.minor {
		if !m.hasTickAt(share) {
			add(share, minorTick)
		}
	}
	return lines
}

func (m marks) hasTickAt(share float64) bool {
	for _, t := range m.Ticks {
		if math.Abs(t.At-share) < 1e-5 {
			return true
		}
	}
	return false
}

// drawAxes draws the frame, its ticks, and all the text round it.
func (d *drawer) drawAxes(area vg.Rectangle, x, y marks) {
	style := lineStyle(d.Ink, d.rule())
	d.strokeAll(style, d.tickLines(x, d.x, d.y, point))
	d.strokeAll(style, d.tickLines(y, d.y, d.x, func(along, across float64) vg.Point { return point(across, along) }))
	d.frame.SetLineStyle(style)
	d.Canvas.Stroke(d.frame.Path())

	em, middle := d.em, d.frame.Center()
	baseline := d.y.from - (labelGap+0.1+glyphs.CapHeight)*em
	for _, t := range x.Ticks {
		d.text(t.Label, em, point(d.x.along(t.At), baseline), anchor{0.5, 0}, d.Ink)
	}
	baseline -= nameRoom * em
	d.text(x.Note, em, point(d.x.to, baseline), anchor{1, 0}, d.Ink)
	label, size := d.fit(d.X.Label, em, d.x.to-d.x.from-2*d.width(x.Note, em))
	d.text(label, size, point(float64(middle.X), baseline), anchor{0.5, 0}, d.Ink)

	widest := 1.4 * em
	for _, t := range y.Ticks {
		d.text(t.Label, em, point(d.x.from-labelGap*em, d.y.along(t.At)), anchor{1, 0.5}, d.Ink)
		widest = max(widest, d.width(t.Label, em))
	}
	d.text(y.Note, em, point(d.x.from, d.y.to+0.4*em), anchor{0, 0}, d.Ink)
	label, size = d.fit(d.Y.Label, em, 2*float64(area.Max.Y-middle.Y))
	d.verticalText(label, size, point(d.x.from-widest-(labelGap+0.7)*em, float64(middle.Y)), d.Ink)

	room := 2*float64(area.Max.X-middle.X) - em
	if y.Note != "" {
		room = d.x.to - d.x.from - 2*d.width(y.Note, em) - em
	}
	label, size = d.fit(d.Title, titleSize*em, room)
	d.text(label, size, point(float64(middle.X), d.y.to+0.8*em), anchor{0.5, 0}, d.Ink)
}
