package plan

import (
	"encoding/binary"
	"fmt"
	"math"

	"tandem/internal/elem"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// These describe the Range of kernels/engine/range.h, in bytes.
const (
	rangeBaseAt  = 32
	rangeTypeAt  = 40
	rangeShownAt = 48
	rangeUnitAt  = 68
	rangeBytes   = 80
)

// rangeTypes are the types that a Range may be of, by the number that it holds. A new Range holds 0.
var rangeTypes = [...]elem.Scalar{1: elem.Float, elem.Double, elem.Long, elem.ULong}

// RangeEnds returns the ends of an automatic range, given its buffer's contents. Both are NaN if no
// value has counted towards it yet.
func RangeEnds(contents []byte) [2]float64 {
	exact := rangeTypes[binary.LittleEndian.Uint32(contents[rangeTypeAt:])]
	if exact == "" {
		return [2]float64{math.NaN(), math.NaN()}
	}
	shown, base := realType(exact), exact.Get(contents[rangeBaseAt:])
	unit := int(int32(binary.LittleEndian.Uint32(contents[rangeUnitAt:])))
	end := func(i int) float64 { return math.Ldexp(base+shown.Get(contents[rangeShownAt+i*shown.Size():]), unit) }
	return [2]float64{end(0), end(1)}
}

// realType returns the type that holds the differences between numbers of an ExactType.
func realType(exact elem.Scalar) elem.Scalar {
	if exact == elem.Double {
		return elem.Double
	}
	return elem.Float
}

// AutoRange returns s in the units of an automatic range. The range is exact in the first frame, and
// after that moves only when it has to. Layers that show the same number share it.
func (r *LayerReader) AutoRange(s scene.Scalar, log bool) Value {
	name, counted := fmt.Sprintf("range of %s.%s in %s", s.Name, s.Component, ExactType(s)), finiteValues
	if log {
		name, counted = "log "+name, positiveValues
	}
	call := NewCall("range.cl").With("logarithmic", log).With("now", scene.BuiltinValue("step"))
	return r.planRange(r.ownIfCounted(name), s, counted, call.ForKernel("follow", Items(1)))
}

// around returns doubles or squares in units whose origin is a level, and whose size is that of the data.
func (r *LayerReader) around(s scene.Scalar, level *formula.Formula) Value {
	call := NewCall("range.cl")
	if s.Coding == nil {
		call.With("level", level)
	} else { // A float may not hold the level.
		call.With("level", Computed(func(v formula.Vars) float64 { fraction, _ := math.Frexp(level.Value(v)); return fraction }, level))
		call.With("level_exponent", Computed(func(v formula.Vars) float64 { _, exponent := math.Frexp(level.Value(v)); return float64(exponent) }, level))
	}
	return r.planRange(r.label+" range round the level", s, finiteValues, call.ForKernel("around", Items(1)))
}

// planRange plans a kernel of range.cl, unless the range of that name has one already.
func (r *LayerReader) planRange(name string, s scene.Scalar, counted filter, call Call) Value {
	planned := r.planner.findPrivate(name) != nil
	words := elem.Type{Scalar: elem.UInt, Width: 4}
	size := formula.Const(float64(rangeBytes / words.Size()))
	if s.Buffer != nil && s.PerView() { // Each view has its own data, whose range must not move another's.
		size = Computed(size.Value, PixelScale())
	}
	out := r.Shared(name, words, size)
	value := Value{Scalar: s, Units: Units{Auto: out}}
	if planned || r.Blind() {
		return value
	}
	count := r.Shown(s.Buffer)
	if r.Layer.Extent.Field != nil { // A field shows only its first plane.
		count = count.Map(func(n float64) float64 { return n / float64(max(s.Planes, 1)) })
	}
	for code, exact := range rangeTypes {
		if exact == ExactType(s) {
			call.withExact(exact).Define("EXACT", exact).Define("TYPE_CODE", code).Flag("INTEGERS", !exact.Real())
		}
	}
	if s.Coding != nil {
		call.Define("POWER", s.Coding.Power).With("unit", s.Coding.Unit)
	}
	call.With("summary", r.extremes("summary for the "+name, s, counted, count)).With("words", out)
	r.Compute([]*scene.Buffer{out}, call)
	return value
}
