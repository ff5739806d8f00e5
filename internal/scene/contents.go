package scene

import (
	"bytes"
	"math"
	"slices"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

// readContents reads values and file, and holds them and a load to the buffer's size.
// It fails only where the size stays unknown.
func (l *loader) readContents(d *bufferDraft) bool {
	if d.values != nil && d.file != nil {
		d.values.Errorf("%s has both values and a file", d.Name).Try("Keep one of the two.")
	}
	if d.file != nil && !d.file.NeedText() {
		return false
	}
	if d.columns != nil && d.file == nil && d.Load == nil {
		l.readColumns(d.columns) // kept for a later --load
	}
	if d.Size != nil && d.PerView() && (d.values != nil || d.file != nil || d.Load != nil) {
		l.errs.Inputf(d.Pos, "%s is window-sized, so it cannot start from values or a file", d.Name).Try("Give it a fixed size.")
		return false
	}
	if d.Size != nil && !d.PerView() && d.Load == nil && d.file == nil { // for their errors: the keys are kept for a later --load
		l.dataOptions(d.read)
		l.readOrigin(d.read["origin"], d.Type.Width)
		l.fitting(d)
	}
	if d.Load != nil && !l.fitData(d, d.Load) {
		return false
	}
	if d.file != nil && d.Load == nil {
		d.File = l.openData(d, l.scene.File.Beside(d.file.Text("")), d.file.Pos, l.readColumns(d.columns))
		if (d.File == nil || !l.fitData(d, d.File)) && d.Size == nil {
			return false
		}
	}
	var elements [][]*tomldoc.Node
	var axes []int
	if d.values != nil {
		if elements, axes = splitValues(d.values, d.Type.Width); d.Size == nil && (axes == nil || !l.takeSize(d, axes, d.values.Pos)) {
			return false
		}
	}
	if d.Size == nil {
		l.errs.Inputf(d.Pos, "%s has no size", d.Name).Try(`Add one, as in size = ["n", "n"] or size = "window"; or give it a file or values.`)
		return false
	}
	if axes != nil {
		l.readValues(d, elements, axes)
	}
	return true
}

// takeSize gives a buffer without a stated size the axes of its contents, slowest first.
func (l *loader) takeSize(d *bufferDraft, axes []int, pos fault.Pos) bool {
	if d.Planes > 0 && len(axes) > 1 {
		axes = axes[1:]
	}
	if len(axes) > 3 || slices.Contains(axes, 0) {
		l.errs.Inputf(pos, "%s would get the size %s", d.Name, fault.Size(axes)).Try("A buffer has one to three axes, none of them empty.")
		return false
	}
	for _, n := range slices.Backward(axes) {
		d.Size = append(d.Size, formula.Const(float64(n)))
	}
	return true
}

func (l *loader) readStartingFill(d *bufferDraft) {
	d.Fill = make([]byte, d.Type.Size())
	if f := l.fixed().element(d.fill, d.Buffer); f != nil {
		l.report(d.Encode(d.Fill, f, l.scene.start), f.Pos)
	}
}

// element reads a value for one element of b: one number for all components, or one for each.
func (s scope) element(n *tomldoc.Node, b *Buffer) *formula.Formula {
	f := s.value(n)
	if f != nil && f.Width() != 1 && f.Width() != b.Type.Width {
		n.Errorf("%s has %d components, and %s is %s", n.Key, f.Width(), b.Name, fault.A(b.Kind())).Try("Give one number, or one for each component.")
		return nil
	}
	if text, _ := n.AsText(); f != nil && strings.HasPrefix(text, "#") && b.Type.Scalar == elem.UChar && (b.Format == nil || !b.Format.Normalized) {
		return f.Map(func(v float64) float64 { return math.Round(v * 255) }) // a colour's own bytes
	}
	return f
}

// Encode writes f as one element of b.
func (b *Buffer) Encode(dst []byte, f *formula.Formula, vars formula.Vars) error {
	if err := Encode(dst, b.Type, b.stored(f), vars); err != nil {
		return fault.Inputf(f.Pos, "a value for %s: %v", b.Name, err).Try("Change the value, or the type of %s.", b.Name)
	}
	return nil
}

// stored scales a value from 0 to 1 for a normalized image.
func (b *Buffer) stored(f *formula.Formula) *formula.Formula {
	if b.Format == nil || !b.Format.Normalized {
		return f
	}
	return f.Map(func(v float64) float64 { return math.Round(v * b.Format.Unit()) })
}

// Encode writes f as a t. A scalar goes to every component; other components that f lacks stay.
func Encode(dst []byte, t elem.Type, f *formula.Formula, vars formula.Vars) error {
	for i := range t.Width {
		var err error
		switch lane := dst[i*t.Scalar.Size():]; {
		case f.Exact != nil:
			err = t.Scalar.PutInt(lane, *f.Exact)
		case f.Width() == 1 || i < f.Width():
			err = t.Scalar.Put(lane, f.At(vars, i))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// StartsLike reports whether two versions of a buffer have the same starting contents.
func (b *Buffer) StartsLike(other *Buffer) bool {
	return bytes.Equal(b.Fill, other.Fill) && bytes.Equal(b.Values, other.Values) && b.File.Stamp() == other.File.Stamp() && b.Load.Stamp() == other.Load.Stamp()
}

// Given reports whether NaN or infinity in b's starting contents may be the scene's own choice.
func (b *Buffer) Given() bool {
	for lane := range b.Type.Width {
		if v := b.Type.Scalar.Get(b.Fill[lane*b.Type.Scalar.Size():]); math.IsNaN(v) || math.IsInf(v, 0) {
			return true
		}
	}
	return b.Values != nil || b.File != nil || b.Load != nil
}
