package scene

import (
	"fmt"
	"slices"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/scene/tomldoc"
)

// FFT writes the discrete Fourier transform of each plane of one buffer into another, or into itself.
type FFT struct {
	Of, Into *Buffer
	Inverse  bool

	// Lengths are those of the transform along x, y and z. If one buffer is real, they are its size.
	Lengths [3]int
}

func (a FFT) writes() []*Buffer { return []*Buffer{a.Into} }

// longestFFT is the most elements along an axis. The kernels square an index in 64 bits.
const longestFFT = 1 << 32

func (s scope) readFFT(_, n *tomldoc.Node) Action {
	ofKey, intoKey, inverseKey := n.Need("of", `"u"`), n.Need("into", `"spectrum"`), n.Get("inverse")
	of, into := s.fftOperand(ofKey), s.fftOperand(intoKey)
	fft := FFT{Of: of, Into: into, Inverse: inverseKey.Bool(false)}
	if of == nil || into == nil || !fft.checkTypes(intoKey) {
		return nil
	}
	fft.Lengths = s.cellsOf(of)
	if isReal(into) {
		fft.Lengths = s.cellsOf(into)
	}
	if !s.checkFFTSizes(fft, intoKey) {
		return nil
	}
	return fft
}

func (s scope) fftOperand(n *tomldoc.Node) *Buffer {
	b := s.operand(n, "float2 or double2 for complex numbers, or of float or double for real ones", func(t elem.Type) bool {
		return (t.Width == 1 || t.Width == 2) && (t.Scalar == elem.Float || t.Scalar == elem.Double)
	})
	if b == nil {
		return nil
	}
	if b.PerView() {
		n.Errorf("an fft cannot take %s, which is window-sized", b.Name).Try("Give it a fixed size.")
		return nil
	}
	if cells := s.cellsOf(b); slices.Max(cells[:]) > longestFFT {
		n.Errorf("%s is %s", b.Name, s.scene.Describe(b)).Try("An fft takes at most 2^32 elements along an axis: make it smaller.")
		return nil
	}
	return b
}

func isReal(b *Buffer) bool { return b.Type.Width == 1 }

// cellsOf returns the size of one plane of b, with 1 along the axes that it lacks.
func (s scope) cellsOf(b *Buffer) [3]int {
	cells := [3]int{1, 1, 1}
	for axis, size := range b.Size {
		cells[axis] = int(size.Value(s.scene.start))
	}
	return cells
}

// checkTypes reports whether the two buffers' types go with each other and with the direction.
// It records an error at n if they do not.
func (a FFT) checkTypes(n *tomldoc.Node) bool {
	of, into := a.Of, a.Into
	complexType := elem.Type{Scalar: of.Type.Scalar, Width: 2}
	switch {
	case of.Type.Scalar != into.Type.Scalar:
		n.Errorf("%s holds %s and %s holds %s, and an fft keeps its precision", of.Name, of.Type, into.Name, into.Type).
			Try("Make both buffers float, or both double.")
	case isReal(of) && isReal(into):
		n.Errorf("this fft is from real numbers to real numbers, but a spectrum is complex").
			Try("Keep the spectrum in a buffer of %s, with n / 2 + 1 elements along x for n real ones.", complexType)
	case isReal(of) && a.Inverse:
		n.Errorf("an inverse fft starts from a complex spectrum, and %s is real", of.Name).
			Try("For the spectrum of %s, leave out inverse. To get %[1]s back from %s, exchange of and into.", of.Name, into.Name)
	case isReal(into) && !a.Inverse:
		n.Errorf("a forward fft gives a complex spectrum, and %s is real", into.Name).
			Try("If %s is the spectrum, add inverse = true. Otherwise make %s a buffer of %s.", of.Name, into.Name, complexType)
	default:
		return true
	}
	return false
}

// checkFFTSizes reports whether into has the size that the transform gives. If not, it records an error at n
// that says what that size is.
func (s scope) checkFFTSizes(fft FFT, n *tomldoc.Node) bool {
	of, into := fft.Of, fft.Into
	wanted, reason := s.cellsOf(of), ""
	switch {
	case isReal(of):
		wanted[0] = wanted[0]/2 + 1
		reason = " The spectrum of n real numbers has floor(n / 2) + 1 along x."
	case isReal(into) && fft.Lengths[0]/2+1 == wanted[0]:
		wanted[0] = fft.Lengths[0]
	case isReal(into) && wanted[0] > 1:
		wanted[0] = 2 * (wanted[0] - 1)
		reason = fmt.Sprintf(" For an odd length, x may also be %d.", wanted[0]+1)
	}
	if wanted == s.cellsOf(into) && max(of.Planes, 1) == max(into.Planes, 1) {
		return true
	}
	keys := "size = " + strings.ReplaceAll(fmt.Sprint(wanted[:len(of.Size)]), " ", ", ")
	switch {
	case of.Planes > 1:
		keys += fmt.Sprint(" and planes = ", of.Planes)
	case into.Planes > 1:
		keys += " and no planes"
	}
	n.Errorf("the fft of %s, %s, does not fit %s, %s", of.Name, s.scene.Describe(of), into.Name, s.scene.Describe(into)).
		Try("Give %s %s.%s", into.Name, keys, reason)
	return false
}
