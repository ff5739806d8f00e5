package plan

import (
	"fmt"
	"math"
	"math/bits"

	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// The roots of unity are computed here, in doubles, since OpenCL lets a device's sine be off by 4 ulp.
// A plan is made at every move of a slider, so the tables are short whatever the transform's length.

// twiddles returns the factors between the stages of a line, in the order in which work-items read them.
// After stages whose radices multiply to done, input r of butterfly k has element r × done + k.
func (f fftPlanner) twiddles(radices []int) *scene.Buffer {
	return f.table(fmt.Sprint("fft twiddles for ", radices), func() []complex128 {
		factors := []complex128{1}
		for _, radix := range radices {
			done := len(factors)
			for r := 1; r < radix; r++ {
				for k := range done {
					factors = append(factors, rootOfUnity(r*k, done*radix))
				}
			}
		}
		return factors
	})
}

// addRoots gives a call the table from which root() of kernels/engine/fft.h makes any root of unity of
// an order. It has the first 2^root_bits roots less one, and then the roots at each multiple of 2^root_bits.
func (f fftPlanner) addRoots(call Call, order int) {
	fineBits := bits.Len(uint(order)) / 2
	roots := f.table(fmt.Sprint("fft roots of order ", order), func() []complex128 {
		var roots []complex128
		for k := range 1 << fineBits {
			// This form of cos - 1 keeps its digits at small angles.
			halfSine := imag(rootOfUnity(k, 2*order))
			roots = append(roots, complex(-2*halfSine*halfSine, imag(rootOfUnity(k, order))))
		}
		for k := 0; k < order; k += 1 << fineBits {
			roots = append(roots, rootOfUnity(k, order))
		}
		return roots
	})
	call.With("roots", roots).With("root_bits", fineBits)
}

// table returns the private buffer of that name, and computes its contents if there is none yet.
func (f fftPlanner) table(name string, contents func() []complex128) *scene.Buffer {
	name = fmt.Sprintf("%s (%s)", name, f.complexType)
	if b := f.findPrivate(name); b != nil {
		return b
	}
	numbers, scalar := contents(), f.complexType.Scalar
	b := f.newPrivate(name, f.complexType, f.pos, formula.Const(float64(len(numbers))))
	b.Unwatched = true
	b.Values = make([]byte, len(numbers)*f.complexType.Size())
	for i, z := range numbers {
		for j, part := range []float64{real(z), imag(z)} {
			f.reader.Report(scalar.Put(b.Values[(2*i+j)*scalar.Size():], part), f.pos)
		}
	}
	return b
}

// rootOfUnity returns exp(-2πi k / n). The nearest quarter turn is taken out in integers, so the
// angle's rounding stays below that of the result, and the roots on the axes are exact.
func rootOfUnity(k, n int) complex128 {
	quarters := (4*k + n/2) / n
	sin, cos := math.Sincos(math.Pi / 2 * (float64(4*k-quarters*n) / float64(n)))
	return complex(cos, -sin) * [...]complex128{1, -1i, -1, 1i}[quarters%4]
}
