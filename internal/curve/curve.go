// Package curve shortens long series of points without changing how they look in a plot.
package curve

import (
	"math"
	"slices"
)

// Point is one sample. One that is not finite is a gap in its curve.
type Point struct{ X, Y float64 }

// Gap is a point that only breaks a line.
func Gap() Point { return Point{math.NaN(), math.NaN()} }

// IsGap reports whether the point has no place.
func (p Point) IsGap() bool { return !Finite(p.X) || !Finite(p.Y) }

// Finite reports whether v is neither NaN nor infinite.
func Finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

// Thin appends to out the points that decide how a line looks. Of each run of points in one column, those
// are the first, the last, the lowest, the highest and the first gap, in their order. Runs of up to
// four points are kept whole. The function column is not called for a gap.
func Thin(out, points []Point, column func(x float64) float64) []Point {
	for len(points) > 0 {
		length, picks := nextRun(points, column)
		if length <= 4 {
			out = append(out, points[:length]...)
		} else {
			slices.Sort(picks[:])
			for _, i := range slices.Compact(picks[:]) {
				out = append(out, points[i])
			}
		}
		points = points[length:]
	}
	return out
}

// nextRun returns how many of the first points share a column, and the indices of those that Thin keeps.
// A run of points starts and ends with one that has a place. Gaps between two columns are a run of their own.
func nextRun(points []Point, column func(x float64) float64) (length int, picks [5]int) {
	if points[0].IsGap() {
		for length < len(points) && points[length].IsGap() {
			length++
		}
		return length, picks
	}
	own := column(points[0].X)
	var last, lowest, highest, gap int
	for i := 1; i < len(points); i++ {
		p := points[i]
		if p.IsGap() {
			continue
		}
		if column(p.X) != own {
			break
		}
		if gap == 0 && i > last+1 {
			gap = last + 1
		}
		last = i
		if p.Y < points[lowest].Y {
			lowest = i
		}
		if p.Y > points[highest].Y {
			highest = i
		}
	}
	return last + 1, [5]int{0, last, lowest, highest, gap}
}

// Extent is the least and the greatest of some values. It is empty, with Low above High, before the first.
type Extent struct{ Low, High float64 }

// NoExtent returns the extent of no values.
func NoExtent() Extent { return Extent{math.Inf(1), math.Inf(-1)} }

// Empty reports whether no value has been added.
func (e Extent) Empty() bool { return e.Low > e.High }

// Add widens the extent to hold v, unless that is NaN.
func (e *Extent) Add(v float64) {
	if v < e.Low {
		e.Low = v
	}
	if v > e.High {
		e.High = v
	}
}

// Share returns where v lies, from 0 at Low to 1 at High. It holds for the widest extents too.
func (e Extent) Share(v float64) float64 { return (v/2 - e.Low/2) / (e.High/2 - e.Low/2) }
