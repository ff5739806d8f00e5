package plan

import (
	"math/bits"
	"slices"
)

// planBluestein plans a transform of any length as a convolution, which transforms of a convenient
// length carry out. kernels/engine/fft_bluestein.cl has the formula.
func (f fftPlanner) planBluestein(step fftStep) Group {
	axis, padded := step.axis, step.axis
	padded.length = convolutionLength(axis.length)
	filterAxis := fftAxis{length: padded.length, stride: 1, slabs: 1}

	work := f.workspace("fft convolution", padded)
	filter := f.workspace("fft filter", filterAxis)
	chirp := f.scratch("fft chirp", f.complexType, f.pos, float64(axis.length))
	call := f.newCall("fft_bluestein.cl", padded).
		With("from", Lanes{step.from.buffer}).With("from_layout", int(step.from.layout)).
		With("to", Lanes{step.to.buffer}).With("to_layout", int(step.to.layout)).
		With("work", work.buffer).With("filter", filter.buffer).With("chirp", chirp).
		With("length", axis.length).With("padded", padded.length).With("stride", axis.stride).With("slabs", axis.slabs).
		With("sign", step.sign()).With("scale", step.scale())
	f.addRoots(call, 2*axis.length)
	over := func(kernel string, array fftAxis) Group {
		return Group{f.launch(call.ForKernel(kernel, Items(array.elements()), 256), f.pos)}
	}

	// The filter is made anew each time, so that no private buffer has to last from one pass to the next.
	return slices.Concat(
		over("make_chirp", filterAxis),
		f.planSweeps(fftStep{axis: filterAxis, from: filter, to: filter}),
		over("pad", padded),
		f.planSweeps(fftStep{axis: padded, from: work, to: work}),
		over("apply_filter", padded),
		f.planSweeps(fftStep{axis: padded, from: work, to: work, inverse: true}),
		over("unpad", axis),
	)
}

// convolutionLength returns the least length of at least 2n - 1 that is a power of two times 4, 5, 6 or 7.
func convolutionLength(n int) int {
	least := 2*n - 1
	unit := 1 << max(0, bits.Len(uint(least))-3)
	return ceilDiv(least, unit) * unit
}
