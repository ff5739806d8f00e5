package plan

import (
	"math"

	"tandem/internal/curve"
	"tandem/internal/elem"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// Samples are the values of a plot's series that lie on the device.
type Samples struct {
	// Y has the values, and X their places. If X has no buffer, the values lie at the middles of Cells
	// equal cells, which fill Interval.
	X, Y            scene.Scalar
	Interval, Cells *formula.Formula
	// Count is how many of the first values are shown. It is a whole number, and no more than there are.
	Count *formula.Formula

	// Ranges are those that the plot states for x and y. An end that is NaN follows the data.
	Ranges [2]*formula.Formula
	Logs   [2]bool
	// Scattered says that no line joins the values.
	Scattered bool
}

// Series is a curve that the host gets for each frame: a Trace, or the samples that kernels have picked.
type Series struct {
	Trace *Trace
	// Picked has two words for each sample, as kernels/engine/series.cl writes them.
	Picked *scene.Buffer

	of    Samples
	whole bool // All samples are picked.
}

// These are the lengths up to which all of a series is read. A curve that may go to and fro needs more of its points.
const (
	shortSeries, shortCurve = 1 << 13, 1 << 16
	scatterCells            = 256 // A long scattered series has this many each way.
)

var ulong2 = elem.Type{Scalar: elem.ULong, Width: 2}

// PickSamples plans the kernels that bring a series of any length down to what a view can show.
// The name tells it from the layer's other series.
func (r *LayerReader) PickSamples(name string, of Samples) *Series {
	s := &Series{of: of}
	if r.Blind() {
		return s
	}
	call, count := of.call()
	length, short := r.planner.plan.TypicalLen(of.Y.Buffer), float64(shortSeries)
	if of.X.Buffer != nil || of.Scattered {
		short = shortCurve
	}
	var calls []Call
	switch {
	case length <= short && !of.Y.PerView():
		s.whole = true
		s.Picked = r.Scratch(name, ulong2, of.Y.Len())
		calls = []Call{call.Define("ALL", 1).ForKernel("take_all", EachElement(s.Picked), 64)}
	case of.Scattered && length < math.MaxUint32:
		s.Picked, calls = r.pickByCells(name, of, call, count)
	default:
		s.Picked, calls = r.pickByColumns(name, of, call)
	}
	call.With("samples", s.Picked)
	for i := range calls {
		calls[i].When = count
	}
	r.Compute([]*scene.Buffer{s.Picked}, calls...)
	r.Layer.Series = append(r.Layer.Series, s)
	return s
}

// call starts a call of series.cl. It also returns the number of samples that the kernels look at.
func (of Samples) call() (Call, *formula.Formula) {
	inputs := []*formula.Formula{of.Count, of.Ranges[0]}
	call := NewCall("series.cl").ReadsExactly("y", of.Y).Define("Y_REAL", realType(ExactType(of.Y)))
	call.With("y_range", rangeIn(realType(ExactType(of.Y)), of.Ranges[1], of.Logs[1]))
	logX := formula.Bool(of.Logs[0])
	if of.X.Buffer != nil {
		call.ReadsExactly("x", of.X).Define("X_REAL", realType(ExactType(of.X)))
		call.With("x_range", rangeIn(realType(ExactType(of.X)), of.Ranges[0], of.Logs[0]))
	} else {
		inputs = append(inputs, of.Interval, of.Cells)
		part := func(i int) *formula.Formula {
			return Computed(func(v formula.Vars) float64 { return of.spacing(v)[i] }, inputs...)
		}
		logX = part(2)
		call.Define("X_REAL", elem.Float).With("spacing", formula.Join(part(0), part(1)))
		call.With("x_range", formula.Const(-math.MaxFloat32, math.MaxFloat32))
	}
	first := Computed(func(v formula.Vars) float64 { first, _ := of.window(v); return first }, inputs...)
	count := Computed(func(v formula.Vars) float64 { _, count := of.window(v); return count }, inputs...)
	return call.With("first", first).With("count", count).With("logs", formula.Join(logX, formula.Bool(of.Logs[1]))), count
}

// statedRange returns what an axis's range lets through, in ascending order.
func statedRange(stated *formula.Formula, log bool, vars formula.Vars) (low, high float64) {
	low, high = stated.At(vars, 0), stated.At(vars, 1)
	if low == high {
		return math.Inf(-1), math.Inf(1)
	}
	if !curve.Finite(low) || log && low <= 0 {
		low = math.Inf(-1)
	}
	if !curve.Finite(high) || log && high <= 0 {
		high = math.Inf(1)
	}
	return min(low, high), max(low, high)
}

// rangeIn is statedRange in numbers that a type holds.
func rangeIn(t elem.Scalar, stated *formula.Formula, log bool) *formula.Formula {
	largest := math.MaxFloat32
	if t == elem.Double {
		largest = math.MaxFloat64
	}
	end := func(i int) *formula.Formula {
		return Computed(func(v formula.Vars) float64 {
			low, high := statedRange(stated, log, v)
			return max(-largest, min(largest, [2]float64{low, high}[i]))
		}, stated)
	}
	return formula.Join(end(0), end(1))
}

// cell returns where the evenly spaced cells start, and how wide each is.
func (of Samples) cell(vars formula.Vars) (start, width float64) {
	start = of.Interval.At(vars, 0)
	return start, (of.Interval.At(vars, 1) - start) / of.Cells.Value(vars)
}

// window returns the samples that may show. Of evenly spaced ones, those are the ones in the range of x,
// and one more at each side.
func (of Samples) window(vars formula.Vars) (first, count float64) {
	count = of.Count.Value(vars)
	if of.X.Buffer != nil || count == 0 {
		return 0, count
	}
	start, width := of.cell(vars)
	low, high := statedRange(of.Ranges[0], of.Logs[0], vars)
	a, b := (low-start)/width-0.5, (high-start)/width-0.5
	if math.IsNaN(a) || math.IsNaN(b) {
		return 0, count
	}
	index := func(i float64) float64 { return max(0, min(count-1, i)) }
	first = index(math.Floor(min(a, b)))
	return first, index(math.Ceil(max(a, b))) - first + 1
}

// spacing returns the argument of that name, and then whether the kernels are to space columns logarithmically.
// Far from zero that makes no difference, and a float could not tell the samples apart.
func (of Samples) spacing(vars formula.Vars) [3]float64 {
	first, count := of.window(vars)
	start, width := of.cell(vars)
	direction := math.Copysign(1, width)
	origin := start/math.Abs(width) + direction*(first+0.5)
	if of.Logs[0] && math.Abs(origin) < 100*count {
		return [3]float64{origin, direction, 1}
	}
	return [3]float64{0, 1, 0}
}

// pickByColumns keeps the first, the last, the lowest and the highest sample in each column of the view's pixels.
func (r *LayerReader) pickByColumns(name string, of Samples, call Call) (*scene.Buffer, []Call) {
	const mostColumns = 1 << 14
	group := r.planner.fittingGroup(64)
	if r.CPU {
		group = 32 // Rusticl takes no more with a barrier.
	}
	parts, picks := 256.0, 5.0
	if of.X.Buffer != nil {
		parts, picks = 4096, 7
	}
	columns := scene.BuiltinValue("window").Component(0).Map(func(width float64) float64 { return max(1, min(width, mostColumns)) })
	pieces := columns.Map(func(n float64) float64 { return n + 1 + parts })
	cuts := r.Scratch("columns of "+name, elem.Type{Scalar: elem.ULong, Width: 1}, columns.Map(func(n float64) float64 { return n + 1 }))
	picked := r.Scratch(name, ulong2, pieces.Map(func(n float64) float64 { return n * picks }))
	call.Define("COLUMNS", 1).Define("PARTS", int(parts)).Define("PICKS", int(picks)).Define("GROUP", group).With("columns", columns).With("cuts", cuts)
	items := pieces.Map(func(n float64) float64 { return n * float64(group) })
	return picked, []Call{
		call.ForKernel("find_columns", EachElement(cuts), group),
		call.ForKernel("pick_extremes", []*formula.Formula{items}, group),
	}
}

// pickByCells keeps one sample in each cell of a grid that lies over the series.
func (r *LayerReader) pickByCells(name string, of Samples, call Call, count *formula.Formula) (*scene.Buffer, []Call) {
	size := formula.Const(scatterCells * scatterCells)
	cells, picked := r.Scratch("cells of "+name, uint1, size), r.Scratch(name, ulong2, size)
	call.Define("CELLS", scatterCells).With("cells", cells)
	for axis, values := range []scene.Scalar{of.X, of.Y} {
		if values.Buffer == nil {
			continue
		}
		counted, letter := finiteValues, "xy"[axis:axis+1]
		if of.Logs[axis] {
			counted = positiveValues
		}
		atLeastOne := of.Count.Map(func(n float64) float64 { return max(n, 1) })
		call.With(letter+"_summary", r.extremes(r.label+" extent of "+letter+" of "+name, values, counted, atLeastOne))
	}
	return picked, []Call{
		call.ForKernel("clear_cells", EachElement(cells)),
		call.ForKernel("claim_cells", []*formula.Formula{count}, 64),
		call.ForKernel("take_cells", EachElement(cells)),
	}
}

// AppendPoints appends the samples in the contents of Picked to points, each of them once.
func (s *Series) AppendPoints(points []curve.Point, contents []byte, vars formula.Vars) []curve.Point {
	const sampleBytes = 16
	_, count := s.of.window(vars)
	if s.whole || count == 0 {
		contents = contents[:int(count)*sampleBytes]
	}
	xType, yType := elem.ULong, ExactType(s.of.Y)
	var start, width float64
	if s.of.X.Buffer != nil {
		xType = ExactType(s.of.X)
	} else {
		start, width = s.of.cell(vars)
	}
	var last [sampleBytes]byte
	for at := 0; at < len(contents); at += sampleBytes {
		sample := [sampleBytes]byte(contents[at:])
		isRepeat := sample == last || s.of.Scattered && sample == [sampleBytes]byte(contents)
		if at > 0 && isRepeat && !s.whole {
			continue
		}
		last = sample
		p := curve.Point{X: xType.Get(contents[at:]), Y: yType.Get(contents[at+8:])}
		if s.of.X.Buffer == nil {
			p.X = start + (p.X+0.5)*width
		}
		points = append(points, p)
	}
	return points
}
