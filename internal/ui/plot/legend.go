package plot

import (
	"math"

	"gonum.org/v1/plot/vg"
)

// These lengths of the legend are multiples of the text's size.
const (
	legendInset   = 0.7 // This keeps it clear of the ticks.
	legendPadding = 0.4
	legendRow     = 1.3
	keyLength     = 1.9
	keyGap        = 0.5
	columnGap     = 1.2
)

// legendTable is the series that have labels, in columns.
type legendTable struct {
	listed        []Series
	rows, columns int
	labelWidth    float64
}

// newLegendTable returns a table that has yet to be cut into columns.
func (d *drawer) newLegendTable() (t legendTable) {
	for _, s := range d.Series {
		if s.Label != "" && !d.Legend.Hidden {
			t.listed = append(t.listed, s)
			t.labelWidth = max(t.labelWidth, d.width(s.Label, d.em))
		}
	}
	return t
}

// columnWidth includes the key, and the space before the next column.
func (d *drawer) columnWidth(labelWidth float64) float64 {
	return labelWidth + (keyLength+keyGap+columnGap)*d.em
}

// inColumns cuts a table into at most so many columns, which share a width.
func (d *drawer) inColumns(t legendTable, columns int, width float64) legendTable {
	if t.listed == nil {
		return t
	}
	t.rows = divideUp(len(t.listed), max(columns, 1))
	t.columns = divideUp(len(t.listed), t.rows)
	t.labelWidth = max(0, min(t.labelWidth, (width+columnGap*d.em)/float64(t.columns)-d.columnWidth(0)))
	return t
}

func divideUp(n, by int) int { return (n + by - 1) / by }

// arrangeBelow takes as many columns as fit side by side in the plot's area.
func (d *drawer) arrangeBelow(area vg.Rectangle) legendTable {
	t, width := d.newLegendTable(), float64(area.Size().X)-d.em
	return d.inColumns(t, int((width+columnGap*d.em)/d.columnWidth(t.labelWidth)), width)
}

// arrangeInside takes as few columns as the frame's height allows.
func (d *drawer) arrangeInside() legendTable {
	t, margins := d.newLegendTable(), 2*(legendInset+legendPadding)*d.em
	mostRows := max(1, int((d.y.to-d.y.from-margins)/(legendRow*d.em)))
	return d.inColumns(t, divideUp(len(t.listed), mostRows), d.x.to-d.x.from-margins)
}

// placedLegend is a table in its box.
type placedLegend struct {
	legendTable
	box     vg.Rectangle
	covered int // This many cells under it have data.
}

// placeLegend finds the legend's box. If no place is free and the top of y is automatic, it raises that
// to make room.
func (d *drawer) placeLegend(area vg.Rectangle) placedLegend {
	t, em := d.arrangeInside(), d.em
	if d.Legend.Below {
		t = d.arrangeBelow(area)
	}
	if t.listed == nil {
		return placedLegend{}
	}
	size := point(float64(t.columns)*d.columnWidth(t.labelWidth)+(2*legendPadding-columnGap)*em, (float64(t.rows)*legendRow+2*legendPadding)*em)
	if d.Legend.Below {
		low := vg.Point{X: min(d.frame.Center().X-size.X/2, area.Max.X-size.X), Y: area.Min.Y}
		return placedLegend{legendTable: t, box: vg.Rectangle{Min: low, Max: low.Add(size)}}
	}
	legend := d.freestPlace(t, size)
	beneath := 1 - (float64(size.Y)+legendInset*em)/(d.y.to-d.y.from)
	topIsStated := d.Y.Names != nil || d.Y.Range != nil && d.y.shows(d.Y.Range[1])
	if legend.covered == 0 || d.Legend.At != nil || topIsStated || beneath < 0.6 {
		return legend
	}
	d.y = d.y.withHeadroom(beneath)
	d.placeSeries()
	return d.freestPlace(t, size)
}

// freestPlace takes the first of the usual places at which a legend of a size covers the least data.
func (d *drawer) freestPlace(t legendTable, size vg.Point) placedLegend {
	places := [][2]float64{{1, 1}, {0, 1}, {0, 0}, {1, 0}, {1, 0.5}, {0, 0.5}, {0.5, 1}, {0.5, 0}, {0.5, 0.5}}
	if d.Legend.At != nil {
		places = [][2]float64{*d.Legend.At}
	}
	inset := point(legendInset*d.em, legendInset*d.em)
	spare := d.frame.Size().Sub(size).Sub(inset.Scale(2))
	data, best := d.coverage(), placedLegend{covered: math.MaxInt}
	for _, at := range places {
		low := d.frame.Min.Add(inset).Add(point(at[0]*float64(spare.X), at[1]*float64(spare.Y)))
		box := vg.Rectangle{Min: low, Max: low.Add(size)}
		if covered := data.count(box); covered < best.covered {
			best = placedLegend{t, box, covered}
		}
	}
	return best
}

func (d *drawer) drawLegend(l placedLegend) {
	if l.listed != nil && (l.covered > 0 || d.Grid && !d.Legend.Below) {
		d.fillRect(l.box.Min, l.box.Max, d.Paper.faded(0.8))
	}
	em := d.em
	for i, s := range l.listed {
		x := float64(l.box.Min.X) + legendPadding*em + float64(i/l.rows)*d.columnWidth(l.labelWidth)
		y := float64(l.box.Max.Y) - legendPadding*em - (float64(i%l.rows)+0.5)*legendRow*em
		d.drawKey(s, point(x, y), point(x+keyLength*em, y))
		label, size := d.fit(s.Label, em, l.labelWidth)
		d.text(label, size, point(x+(keyLength+keyGap)*em, y), anchor{0, 0.5}, d.Ink)
	}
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
