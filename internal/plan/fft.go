package plan

import (
	"math"
	"slices"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/scene"
)

// fftPlanner plans one fft pass. It transforms an axis at a time, in one or more sweeps over memory.
// kernels/engine/fft.h explains those.
type fftPlanner struct {
	*planner
	pos         fault.Pos
	complexType elem.Type
}

// fftAxis is an axis of an array, which is seen as slabs of length × stride elements.
type fftAxis struct {
	length int
	stride int // This is the product of the faster axes.
	slabs  int // This is the product of the slower axes and the planes.
}

func (a fftAxis) elements() float64 { return float64(a.length) * float64(a.stride) * float64(a.slabs) }

// fftLayout says how a buffer holds an array. The values are those of kernels/engine/fft.h.
type fftLayout int

const (
	complexLayout fftLayout = iota
	realLayout              // It has only the real parts.
	halfLayout              // It has length / 2 + 1 elements of each row, and the others are their conjugates.
)

// fftArray is a buffer that a kernel reads or writes as an array of complex numbers.
type fftArray struct {
	buffer *scene.Buffer
	layout fftLayout
}

// fftStep is a transform along one axis. The two arrays may be the same.
type fftStep struct {
	axis     fftAxis
	from, to fftArray
	inverse  bool
}

// sign is what kernels multiply imaginary parts by as they load and store them. An inverse transform
// is the conjugate of the forward transform of the conjugate, so both directions share their programs.
func (s fftStep) sign() float64 {
	if s.inverse {
		return -1
	}
	return 1
}

// scale is what the result is multiplied by.
func (s fftStep) scale() float64 {
	if s.inverse {
		return 1 / float64(s.axis.length)
	}
	return 1
}

func (p *planner) planFFT(fft scene.FFT, pos fault.Pos) Group {
	f := fftPlanner{planner: p, pos: pos, complexType: elem.Type{Scalar: fft.Of.Type.Scalar, Width: 2}}
	if p.plan.TypicalLen(fft.Of) > 1<<50 {
		return nil // The counts below would overflow. No device has the memory, so the scene is refused for that.
	}
	lengths, planes := fft.Lengths, max(fft.Of.Planes, 1)
	x := fftStep{
		axis: fftAxis{length: lengths[0], stride: 1, slabs: lengths[1] * lengths[2] * planes},
		from: fftArray{buffer: fft.Of}, to: fftArray{buffer: fft.Into}, inverse: fft.Inverse,
	}
	width := lengths[0]
	if fft.Of.Type != fft.Into.Type {
		width = width/2 + 1
	}
	others := []fftAxis{
		{length: lengths[1], stride: width, slabs: lengths[2] * planes},
		{length: lengths[2], stride: width * lengths[1], slabs: planes},
	}
	others = slices.DeleteFunc(others, func(a fftAxis) bool { return a.length == 1 })

	var passes Group
	if fft.Into.Type != f.complexType {
		// The rows are the spectra of real numbers only once the other axes are done, so x comes last.
		for _, axis := range others {
			rows := f.workspace("fft rows", axis)
			passes = append(passes, f.planAxis(fftStep{axis: axis, from: x.from, to: rows, inverse: true})...)
			x.from = rows
		}
		x.from.layout, x.to.layout = halfLayout, realLayout
		return append(passes, f.planAxis(x)...)
	}
	if fft.Of.Type != f.complexType {
		x.from.layout, x.to.layout = realLayout, halfLayout
	}
	passes = f.planAxis(x)
	into := fftArray{buffer: fft.Into}
	for _, axis := range others {
		passes = append(passes, f.planAxis(fftStep{axis: axis, from: into, to: into, inverse: fft.Inverse})...)
	}
	return passes
}

func (f fftPlanner) planAxis(step fftStep) Group {
	if _, rest := smallFactors(step.axis.length); rest > 1 {
		return f.planBluestein(step)
	}
	return f.planSweeps(step)
}

// workspace returns private memory for all the elements of an array.
func (f fftPlanner) workspace(use string, axis fftAxis) fftArray {
	return fftArray{buffer: f.scratch(use, f.complexType, f.pos, axis.elements())}
}

// newCall starts a call with what kernels/engine/fft.h needs, for arrays no larger than the given one.
func (f fftPlanner) newCall(file string, largest fftAxis) Call {
	index := "uint" // It is quicker on a GPU.
	if f.options.CPU || largest.elements() > math.MaxInt32 {
		index = "ulong"
	}
	scalar := f.complexType.Scalar
	return NewCall(file).Define("REAL", elem.Type{Scalar: scalar, Width: 1}).Flag("SINGLE", scalar == elem.Float).Define("INDEX", index)
}
