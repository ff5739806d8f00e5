package plot

import (
	"math"

	"gonum.org/v1/plot/vg"
)

// coverageCells is the number of cells along each side of a coverage.
const coverageCells = 64

// coverage is a coarse map of where in the frame the series lie.
type coverage struct {
	frame vg.Rectangle
	cells []bool
}

func (d *drawer) coverage() coverage {
	c := coverage{d.frame.Rectangle, make([]bool, coverageCells*coverageCells)}
	for i, s := range d.Series {
		places := d.places[i]
		switch s.Style {
		case Line:
			c.addLines(d.frame.ClipLinesXY(pieces(d.thin(places))...))
		case Steps:
			c.addLines(d.frame.ClipLinesXY(pieces(d.thin(d.stairs(s, places)))...))
		case Bars:
			for _, bar := range d.bars(d.thin(places)) {
				c.addRect(bar)
			}
		case Rows:
			for _, bar := range d.rows(places) {
				c.addRect(bar)
			}
		case Markers:
		}
		for _, p := range places {
			if at := point(p.X, p.Y); s.Marker != "" && d.frame.Contains(at) {
				c.addPoint(at)
			}
		}
	}
	return c
}

// cellOf returns the cell of the frame that is nearest to a point.
func (c coverage) cellOf(p vg.Point) (x, y int) {
	along := func(at, length vg.Length) int { return max(0, min(coverageCells-1, int(coverageCells*at/length))) }
	p, size := p.Sub(c.frame.Min), c.frame.Size()
	return along(p.X, size.X), along(p.Y, size.Y)
}

func (c coverage) addPoint(p vg.Point) {
	x, y := c.cellOf(p)
	c.cells[y*coverageCells+x] = true
}

func (c coverage) addLines(lines [][]vg.Point) {
	for _, line := range lines {
		c.addLine(line)
	}
}

func (c coverage) addLine(line []vg.Point) {
	size := c.frame.Size()
	for i, to := range line[1:] {
		way := to.Sub(line[i])
		steps := 1 + int(coverageCells*max(math.Abs(float64(way.X/size.X)), math.Abs(float64(way.Y/size.Y))))
		for step := range steps + 1 {
			c.addPoint(line[i].Add(way.Scale(vg.Length(step) / vg.Length(steps))))
		}
	}
}

func (c coverage) addRect(r vg.Rectangle) {
	c.eachIn(r, func(cell *bool) { *cell = true })
}

func (c coverage) eachIn(r vg.Rectangle, visit func(cell *bool)) {
	left, bottom := c.cellOf(r.Min)
	right, top := c.cellOf(r.Max)
	for y := bottom; y <= top; y++ {
		for x := left; x <= right; x++ {
			visit(&c.cells[y*coverageCells+x])
		}
	}
}

// count returns how many cells under a rectangle have data.
func (c coverage) count(r vg.Rectangle) (drawn int) {
	c.eachIn(r, func(cell *bool) {
		if *cell {
			drawn++
		}
	})
	return drawn
}
