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

// These lengths of the legend are multiples of the text's size.
const (
	legendInset   = 0.7 // This keeps it clear of the ticks.
	legendPadding = 0.4
	legendRow     = 1.3
	keyLength     = 1.9
	keyGap        = 0.5
)

// drawLegend lists the series that have labels, in as many columns as the frame's height calls for.
func (d *drawer) drawLegend() {
	var listed []Series
	widest := 0.0
	for _, s := range d.Series {
		if s.Label != "" {
			listed = append(listed, s)
			widest = max(widest, d.width(s.Label, d.em))
		}
	}
	if listed == nil || d.Legend.Hidden {
		return
	}
	em, margins := d.em, 2*(legendInset+legendPadding)*d.em
	mostRows := max(1, int((d.y.to-d.y.from-margins)/(legendRow*em)))
	columns := (len(listed) + mostRows - 1) / mostRows
	rows := (len(listed) + columns - 1) / columns
	beside := (keyLength + 2*keyGap) * em // This is what a column takes besides its labels.
	widest = max(0, min(widest, (d.x.to-d.x.from-margins)/float64(columns)-beside))
	box := d.placeLegend(point(float64(columns)*(beside+widest)+(2*legendPadding-keyGap)*em, (float64(rows)*legendRow+2*legendPadding)*em))

	if d.inked.count(box) > 0 || d.Grid {
		d.fillRect(box.Min, box.Max, d.Paper.faded(0.8))
	}
	for i, s := range listed {
		x := float64(box.Min.X) + legendPadding*em + float64(i/rows)*(beside+widest)
		y := float64(box.Max.Y) - legendPadding*em - (float64(i%rows)+0.5)*legendRow*em
		d.drawKey(s, point(x, y), point(x+keyLength*em, y))
		label, size := d.fit(s.Label, em, widest)
		d.text(label, size, point(x+(keyLength+keyGap)*em, y), anchor{0, 0.5}, d.Ink)
	}
}

// placeLegend takes the first of the usual places at which a legend of a size covers the least data.
func (d *drawer) placeLegend(size vg.Point) (best vg.Rectangle) {
	places := [][2]float64{{1, 1}, {0, 1}, {0, 0}, {1, 0}, {1, 0.5}, {0, 0.5}, {0.5, 1}, {0.5, 0}, {0.5, 0.5}}
	if d.Legend.At != nil {
		places = [][2]float64{*d.Legend.At}
	}
	inset := point(legendInset*d.em, legendInset*d.em)
	spare := d.frame.Size().Sub(size).Sub(inset.Scale(2))
	least := math.MaxInt
	for _, at := range places {
		low := d.frame.Min.Add(inset).Add(point(at[0]*float64(spare.X), at[1]*float64(spare.Y)))
		box := vg.Rectangle{Min: low, Max: low.Add(size)}
		if covered := d.inked.count(box); covered < least {
			best, least = box, covered
		}
	}
	return best
}

// drawKey shows how a series is drawn, between two points.
func (d *drawer) drawKey(s Series, from, to vg.Point) {
	switch s.Style {
	case Line, Steps:
		d.strokeAll(s.lineStyle(), [][]vg.Point{{from, to}})
	case Bars, Rows:
		half := point(0, 0.33*d.em)
		d.fillRect(from.Sub(half), to.Add(half), s.Color)
	case Markers:
	}
	if s.Marker != "" && s.MarkerSize > 0 {
		d.drawMarker(s, from.Add(to).Scale(0.5))
	}
}
