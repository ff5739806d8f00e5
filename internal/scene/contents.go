package scene

import (
	"bytes"
	"math"
	"slices"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/formula"
	"tandem/internal/tomldoc"
)

// readContents reads fill, values and file, and holds them and a load to the buffer's size.
// It fails only where the size stays unknown.
func (l *loader) readContents(d *bufferDraft) bool {
	if d.values != nil && d.file != nil {
		d.values.Errorf("%s has both values and a file", d.Name).Try("Keep one of the two.")
	}
	if d.columns != nil && d.file == nil && d.Load == nil {
		l.readColumns(d.columns) // kept for a later --load
	}
	if d.Size != nil && d.PerView() && (d.values != nil || d.file != nil || d.Load != nil) {
		l.errs.Inputf(d.Pos, "%s is window-sized, so it cannot start from values or a file", d.Name).Try("Give it a fixed size.")
		return false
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
	if d.values != nil {
		var axes []int
		if elements, axes = splitValues(d.values, d.Type.Width); d.Size == nil && !l.takeSize(d, axes, d.values.Pos) {
			return false
		}
	}
	if d.Size == nil {
		l.errs.Inputf(d.Pos, "%s has no size", d.Name).Try(`Add one, as in size = ["n", "n"] or size = "window"; or give it a file or values.`)
		return false
	}
	l.readFill(d)
	if d.values != nil {
		l.readValues(d, elements)
	}
	return true
}

// takeSize gives a buffer without a stated size the axes of its contents, slowest first.
func (l *loader) takeSize(d *bufferDraft, axes []int, pos fault.Pos) bool {
	if d.Planes > 0 && len(axes) > 1 {
		axes = axes[1:]
	}
	if len(axes) > 3 || slices.Contains(axes, 0) {
		l.errs.Inputf(pos, "%s would get the size %s", d.Name, sizeText(axes)).Try("A buffer has one to three axes, none of them empty.")
		return false
	}
	for _, n := range slices.Backward(axes) {
		d.Size = append(d.Size, formula.Const(float64(n)))
	}
	return true
}

func (l *loader) readFill(d *bufferDraft) {
	d.Fill = make([]byte, d.Type.Size())
	if f := l.fixed().element(d.fill, d.Buffer); f != nil {
		l.report(d.Encode(d.Fill, f, l.scene.start), f.Pos)
	}
}

// element reads a value for one element of b: one number for all components, or one for each.
func (s scope) element(n *tomldoc.Node, b *Buffer) *formula.Formula {
	f := s.value(n)
	if f != nil && f.Width() != 1 && f.Width() != b.Type.Width {
		n.Errorf("%s has %d components, and %s is a %s", n.Key, f.Width(), b.Name, b.Kind()).Try("Give one number, or one for each component.")
		return nil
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

// splitValues cuts nested lists into elements, each a list of components, and gives their axes.
// The innermost lists are the vectors; a flat list of numbers is cut into whole vectors.
func splitValues(n *tomldoc.Node, width int) (elements [][]*tomldoc.Node, axes []int) {
	items := n.List()
	nested := slices.ContainsFunc(items, (*tomldoc.Node).IsArray)
	if !nested {
		elements = slices.Collect(slices.Chunk(items, width))
		return elements, []int{len(elements)}
	}
	for _, item := range items {
		if width > 1 && !slices.ContainsFunc(item.List(), (*tomldoc.Node).IsArray) {
			elements, axes = append(elements, item.List()), nil
			continue
		}
		var inner [][]*tomldoc.Node
		inner, axes = splitValues(item, width)
		elements = append(elements, inner...)
	}
	return elements, append([]int{len(items)}, axes...)
}

func (l *loader) readValues(d *bufferDraft, elements [][]*tomldoc.Node) {
	if want := d.Len().Value(l.scene.start); float64(len(elements)) != want {
		if d.Load == nil {
			d.values.Errorf("values has %d elements, and %s has %.0f", len(elements), d.Name, want).Try("Give one value for each element, or leave the size out.")
		}
		return
	}
	d.Values = bytes.Repeat(d.Fill, len(elements))
	lane := *d.Buffer
	lane.Type.Width = 1
	for i, components := range elements {
		if len(components) > d.Type.Width {
			components[0].Errorf("element %d has %d components, and %s is a %s", i, len(components), d.Name, d.Kind()).Try("Give at most %d.", d.Type.Width)
			continue
		}
		for c, n := range components {
			if f := l.fixed().scalar(n); f != nil {
				l.report(lane.Encode(d.Values[i*d.Type.Size()+c*lane.Type.Size():], f, l.scene.start), n.Pos)
			}
		}
	}
}
