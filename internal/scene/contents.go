package scene

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

// readContents reads the keys values and file, and checks them and a load against the buffer's size.
// A buffer without a stated size takes theirs. It reports false if the buffer cannot be used.
func (l *loader) readContents(d *bufferDraft) bool {
	if d.values != nil && d.file != nil {
		d.values.Errorf("%s has both values and a file", d.Name).Try("Keep one of the two.")
	}
	if d.file != nil && !d.file.NeedText() {
		return false
	}
	if !l.checkFaces(d) {
		return false
	}
	if d.file == nil && d.Load == nil {
		l.checkKeysForLoad(d)
	}
	if d.PerView() && (d.values != nil || d.file != nil || d.Load != nil) {
		l.errs.Inputf(d.Pos, "%s is window-sized, so it cannot start from values or a file", d.Name).Try("Give it a fixed size.")
		return false
	}
	if !l.matchFile(d) {
		return false
	}
	if d.values != nil {
		return l.readValues(d)
	}
	if d.Size == nil {
		l.errs.Inputf(d.Pos, "%s has no size", d.Name).Try(`Add one, as in size = ["n", "n"] or size = "window"; or give it a file or values.`)
		return false
	}
	return true
}

// checkKeysForLoad reports the errors in columns and read, for a buffer that reads no file.
// Such keys are allowed, since they apply when --load names one.
func (l *loader) checkKeysForLoad(d *bufferDraft) {
	l.readColumns(d.columns)
	if d.Size != nil && !d.PerView() {
		l.dataOptions(d.read)
		l.readOrigin(d.read["origin"], d.Type.Width)
		d.read["round"].Bool(false)
		d.read["array"].Text("")
		d.read["orient"].Bool(false)
		scope{loader: l, allow: formula.Clock}.scalar(d.read["frame"])
		l.readFitting(d)
	}
}

// matchFile matches the buffer to the file of a load, or else to its own, if it has either.
// It reports false if the buffer cannot be used.
func (l *loader) matchFile(d *bufferDraft) bool {
	if d.Load != nil {
		matched := l.matchData(d, d.Load)
		if matched && d.Load.recentre && d.file != nil {
			d.Load.replaced = l.openReplaced(d)
		}
		return matched
	}
	if d.file == nil {
		return true
	}
	d.File = l.openData(d, l.path(d.file), d.file.Pos, l.readColumns(d.columns))
	if d.File != nil {
		l.matchData(d, d.File)
	}
	// If its size is known, the rest of the scene can be checked even though the file is wrong.
	return d.Size != nil
}

// takeSize gives a buffer that states no size the axes of its contents, which come slowest first.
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
	if f == nil {
		return nil
	}
	if b.Type.Struct != nil {
		if f.Needs != 0 || f.Width() != 1 || f.Value(s.scene.start) != 0 {
			n.Errorf("%s is %s, which can be filled only with 0", b.Name, fault.A(b.Kind())).Try("Set its fields in a kernel.")
			return nil
		}
		return f
	}
	f = f.Narrowed(b.Type.Width)
	if f.Width() != 1 && f.Width() != b.Type.Width {
		n.Errorf("%s has %d components, and %s is %s", n.Key, f.Width(), b.Name, fault.A(b.Kind())).Try("Give one number, or one for each component.")
		return nil
	}
	text, _ := n.AsText()
	if strings.HasPrefix(text, "#") && b.Type.Scalar == elem.UChar && !b.normalized() {
		return scaledToWhole(f, 255) // Plain bytes hold a colour as it is written.
	}
	return f
}

func scaledToWhole(f *formula.Formula, scale float64) *formula.Formula {
	return f.Map(func(v float64) float64 { return math.Round(v * scale) })
}

// Encode writes f as one element of b. For a normalized image, f runs from 0 to 1.
func (b *Buffer) Encode(dst []byte, f *formula.Formula, vars formula.Vars) error {
	stored := f
	if b.normalized() {
		stored = scaledToWhole(f, b.Format.Unit())
	}
	if err := cmp.Or(CheckUnderflow(b.Type, stored, vars), Encode(dst, b.Type, stored, vars)); err != nil {
		return fault.Inputf(f.Pos, "a value for %s: %v", b.Name, err).Try("Change the value, or the type of %s.", b.Name)
	}
	return nil
}

// Encode writes f as a t. A scalar goes to every component. The components that a vector lacks are left as they are.
func Encode(dst []byte, t elem.Type, f *formula.Formula, vars formula.Vars) error {
	for i := range t.Width {
		if f.Width() != 1 && i >= f.Width() {
			break
		}
		if err := t.Scalar.PutNumber(dst[i*t.Scalar.Size():], f.Number(vars, i)); err != nil {
			return err
		}
	}
	return nil
}

// StartsLike reports whether two versions of a buffer have the same starting contents.
func (b *Buffer) StartsLike(other *Buffer) bool {
	return bytes.Equal(b.Fill, other.Fill) &&
		bytes.Equal(b.Values, other.Values) &&
		b.File.Stamp() == other.File.Stamp() &&
		b.Load.Stamp() == other.Load.Stamp()
}

// Given reports whether NaN or infinity in b's starting contents may be the scene's own choice.
// It may be if the fill has one, or if the contents come from values or a file.
func (b *Buffer) Given() bool {
	for lane := range b.Type.Width {
		if v := b.Type.Scalar.Get(b.Fill[lane*b.Type.Scalar.Size():]); math.IsNaN(v) || math.IsInf(v, 0) {
			return true
		}
	}
	return b.Values != nil || b.File != nil || b.Load != nil
}

// CheckFile reads the buffer's file, of so many bytes, as a run would, and returns any error in it.
func (b *Buffer) CheckFile(bytes int64) error {
	if d := b.Followed(); d != nil {
		contents := make([]byte, bytes)
		for frame := range d.Frames() {
			if err := d.ReadFrame(frame, contents); err != nil {
				return err
			}
		}
		return nil
	}
	if d := cmp.Or(b.Load, b.File); d != nil {
		return d.Read(make([]byte, bytes))
	}
	return nil
}
