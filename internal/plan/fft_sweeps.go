package plan

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"
)

// fftSweep is one launch, which transforms short lines of an array.
type fftSweep struct {
	length int // This is the number of elements in a line.
	// These are the distances between a line's elements as it is read, and as it is written.
	readGap, writeGap int
}

// planSweeps plans a transform whose length has no prime factor above 7.
func (f fftPlanner) planSweeps(step fftStep) Group {
	axis := step.axis
	sweeps := f.splitAxis(axis)

	var passes Group
	from := step.from
	for i, sweep := range sweeps {
		to, scale := step.to, step.scale()
		if i < len(sweeps)-1 {
			to, scale = f.betweenSweeps(step, from), 1
		}
		earlier := sweep.writeGap / axis.stride
		lines := axis.elements() / float64(sweep.length)
		call := f.newCall(f.kernelFile("fft"), axis).
			With("from", Lanes{from.buffer}).With("to", Lanes{to.buffer}).With("lines", lines).With("stride", axis.stride).
			With("read_gap", sweep.readGap).With("write_gap", sweep.writeGap).With("sign", step.sign()).With("scale", scale)
		f.addRoots(call, earlier*sweep.length)
		if f.options.CPU {
			call = f.sweepOnCPU(call, sweep, lines).With("from_layout", int(from.layout)).With("to_layout", int(to.layout))
		} else {
			call = f.sweepOnGPU(call, sweep, lines).Define("FROM_LAYOUT", from.layout).Define("TO_LAYOUT", to.layout).Flag("FIRST_SWEEP", i == 0)
		}
		passes = append(passes, f.launch(call, f.pos))
		from = to
	}
	return passes
}

// betweenSweeps returns where a sweep that is not the last may write. Only the last writes each line
// where it read it, so the others need a second array. The result's own memory serves where it can.
func (f fftPlanner) betweenSweeps(step fftStep, from fftArray) fftArray {
	if step.to.layout == complexLayout && step.to != from {
		return step.to
	}
	if first := f.workspace("fft sweeps", step.axis); first != from {
		return first
	}
	return f.workspace("more fft sweeps", step.axis)
}

// splitAxis returns the fewest sweeps that the device can take, with lengths that are about the same.
func (f fftPlanner) splitAxis(axis fftAxis) []fftSweep {
	primes, _ := smallFactors(axis.length)
	for count := 1; ; count++ {
		lengths := slices.Repeat([]int{1}, count)
		for _, prime := range primes {
			lengths[slices.Index(lengths, slices.Min(lengths))] *= prime
		}
		var sweeps []fftSweep
		writeGap := axis.stride
		for _, length := range lengths {
			sweeps = append(sweeps, fftSweep{length: length, readGap: axis.length / length * axis.stride, writeGap: writeGap})
			writeGap *= length
		}
		if !slices.ContainsFunc(sweeps, f.isTooLong) {
			return sweeps
		}
	}
}

func (f fftPlanner) isTooLong(sweep fftSweep) bool {
	if f.options.CPU {
		return sweep.length > longestCPULine
	}
	tile := f.tileFor(sweep)
	if sweep.readGap == 1 || len(tile.radices) == 1 {
		return tile.lines == 0
	}
	// Neighbouring lines are read together, and too few would use only part of each access to memory.
	const leastBytes = 32
	return tile.lines*f.complexType.Size() < leastBytes
}

// smallFactors returns the prime factors of n up to 7, largest first, and what is left of n.
func smallFactors(n int) (primes []int, rest int) {
	for _, prime := range []int{7, 5, 3, 2} {
		for n%prime == 0 {
			primes = append(primes, prime)
			n /= prime
		}
	}
	return primes, n
}

// fftRadices splits a line's length into the radices of its stages. The twos come first, in the
// fewest powers of at most maxBits bits.
func fftRadices(length, maxBits int) []int {
	if length == 1 {
		return []int{1}
	}
	var radices []int
	twos := bits.TrailingZeros(uint(length))
	odd, _ := smallFactors(length >> twos)
	for stages := ceilDiv(twos, maxBits); stages > 0; stages-- {
		share := ceilDiv(twos, stages)
		radices = append(radices, 1<<share)
		twos -= share
	}
	return append(radices, odd...)
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// longestCPULine keeps a work-item's arrays in the cache, and its loops short enough for llvmpipe.
const longestCPULine = 1024

// sweepOnCPU gives each work-item the lines that fill a vector of 64 bytes. All lengths share one program.
func (f fftPlanner) sweepOnCPU(call Call, sweep fftSweep, lines float64) Call {
	lanes, groupSize := 64/f.complexType.Size(), 1
	if f.options.LLVMPipe { // It would take ten seconds to compile wide vectors.
		lanes, groupSize = 1, 8
	}
	radices := fftRadices(sweep.length, 3)
	digits := 0
	for _, radix := range slices.Backward(radices) {
		digits = digits<<4 | radix
	}
	call.Define("WIDTH", 2*lanes).Define("LONGEST", longestCPULine).
		With("length", sweep.length).With("radices", digits).With("twiddles", f.twiddles(radices))
	return call.ForKernel("sweep", Items(math.Ceil(lines/float64(lanes))), groupSize)
}

// fftTile is what a GPU's work-group transforms.
type fftTile struct {
	radices []int
	lines   int // It is 0 if not even one line fits.
	items   int // This many work-items share a line.
	padded  int // In local memory, there is a gap after every so many elements of a line.
	pitch   int // This is the distance between two lines there.
}

// fftHeld is the most elements that a GPU's work-item keeps in its registers.
const fftHeld = 16

// tileFor fits as many lines in a work-group as it has items and local memory for.
func (f fftPlanner) tileFor(sweep fftSweep) fftTile {
	tile := fftTile{radices: fftRadices(sweep.length, 4)}
	for _, radix := range tile.radices {
		tile.items = max(tile.items, ceilDiv(sweep.length/radix, fftHeld/radix))
	}
	tile.lines = f.fittingGroup(256) / tile.items
	if len(tile.radices) == 1 {
		return tile // One stage needs no local memory.
	}

	localBytes := 31 << 10 // Every GPU has 32 KiB and NVIDIA's have 48, of which a driver may take a little.
	if f.options.NVIDIA {
		localBytes = 47 << 10
	}
	tile.padded = max(8, tile.radices[0]&^1)
	used := sweep.length + sweep.length/tile.padded
	const banks = 16 // Local memory serves this many float2 at once.
	for ; tile.lines > 0; tile.lines-- {
		// The pitch puts the lines that neighbouring items work on in different banks.
		offset := tile.items % banks
		if sweep.readGap > 1 {
			offset = max(1, banks/tile.lines)
		}
		tile.pitch = used + ((offset-used)%banks+banks)%banks
		isAligned := sweep.readGap == 1 || bits.OnesCount(uint(tile.lines)) == 1
		if isAligned && tile.lines*tile.pitch*f.complexType.Size() <= localBytes {
			break
		}
	}
	return tile
}

// sweepOnGPU gives each work-group a tile. Its program is compiled for the length of the lines.
func (f fftPlanner) sweepOnGPU(call Call, sweep fftSweep, lines float64) Call {
	tile := f.tileFor(sweep)
	radices := tile.radices
	var stages strings.Builder
	done := radices[0]
	for i, radix := range radices[1:] {
		fmt.Fprintf(&stages, "STAGE(%d, %d, %d) ", radices[i], done, radix)
		done *= radix
	}
	call.Define("LENGTH", sweep.length).Define("LINES", tile.lines).Define("ITEMS", tile.items).Define("HELD", fftHeld).
		Define("PADDED", tile.padded).Define("PITCH", tile.pitch).
		Define("FIRST_RADIX", radices[0]).Define("LATER_STAGES", stages.String()).Define("LAST_RADIX", radices[len(radices)-1]).
		Flag("READS_ALONG", sweep.readGap == 1).Flag("WRITES_ALONG", sweep.writeGap == 1).
		With("twiddles", f.twiddles(radices))
	groupSize := tile.lines * tile.items
	return call.ForKernel("sweep", Items(math.Ceil(lines/float64(tile.lines))*float64(groupSize)), groupSize)
}
