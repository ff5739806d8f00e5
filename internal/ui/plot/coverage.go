package plot

import (
	"math"

	"gonum.org/v1/plot/vg"
)

// coverageCells is the number of cells along each side of a coverage.
const coverageCells = 64

// coverage is a coarse map of where in the frame the series have been drawn. The zero value notes nothing.
type coverage struct {
	frame vg.Rectangle
	cells []bool
}

func newCoverage(frame vg.Rectangle) coverage {
	return coverage{frame, make([]bool, coverageCells*coverageCells)}
}

// cellOf returns the cell of the frame that is nearest to a point.
func (c coverage) cellOf(p vg.Point) (x, y int) {
	along := func(at, length vg.Length) int { return max(0, min(coverageCells-1, int(coverageCells*at/length))) }
	p, size := p.Sub(c.frame.Min), c.frame.Size()
	return along(p.X, size.X), along(p.Y, size.Y)
}

func (c coverage) addPoint(p vg.Point) {
	if c.cells != nil {
		x, y := c.cellOf(p)
		c.cells[y*coverageCells+x] = true
	}
}

func (c coverage) addLine(line []vg.Point) {
	if c.cells == nil {
		return
	}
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
	if c.cells != nil {
		c.eachIn(r, func(cell *bool) { *cell = true })
	}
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

// count returns how many cells under a rectangle have been drawn in.
func (c coverage) count(r vg.Rectangle) (drawn int) {
	c.eachIn(r, func(cell *bool) {
		if *cell {
			drawn++
		}
	})
	return drawn
}
