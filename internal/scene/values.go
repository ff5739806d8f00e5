package scene

import (
	"bytes"
	"slices"

	"tandem/internal/fault"
	"tandem/internal/scene/tomldoc"
)

// splitValues cuts nested lists into elements, each a list of components, and gives their axes,
// which are nil after an error. The innermost lists are the vectors; a flat list of numbers is
// cut into whole vectors.
func splitValues(n *tomldoc.Node, width int) (elements [][]*tomldoc.Node, axes []int) {
	items := n.List()
	if !slices.ContainsFunc(items, (*tomldoc.Node).IsArray) {
		if len(items) > width && len(items)%width != 0 {
			n.Errorf("%d values do not make whole vectors of %d", len(items), width).Try("Put each vector in brackets, as in [[1, 2], [3, 4]].")
			return nil, nil
		}
		elements = slices.Collect(slices.Chunk(items, width))
		return elements, []int{len(elements)}
	}
	for i, item := range items {
		inner, own := [][]*tomldoc.Node{item.List()}, []int{}
		if width == 1 || slices.ContainsFunc(item.List(), (*tomldoc.Node).IsArray) {
			if inner, own = splitValues(item, width); own == nil {
				return nil, nil
			}
		}
		if i > 0 && !slices.Equal(own, axes) {
			item.Errorf("row %d of values has another size than the first", i+1).Try("Make all rows equally long.")
			return nil, nil
		}
		elements, axes = append(elements, inner...), own
	}
	return elements, append([]int{len(items)}, axes...)
}

// readValues takes one list of all elements, or rows that have the buffer's shape.
func (l *loader) readValues(d *bufferDraft, elements [][]*tomldoc.Node, axes []int) {
	counted := float64(len(elements)) == d.Len().Value(l.scene.start)
	switch own := d.Axes(l.scene.start); {
	case counted && (len(axes) == 1 || len(own) == 1 || slices.Equal(longAxes(axes), longAxes(own))):
	case d.Load != nil: // which may have changed the size, and replaces the values
		return
	case counted:
		d.values.Errorf("values has the size %s, and %s is %s", fault.Size(axes), d.Name, l.scene.Describe(d.Buffer)).Try("Each inner list is one row along x.")
		return
	default:
		d.values.Errorf("values has %s, and %s is %s", fault.Count(len(elements), "element"), d.Name, l.scene.Describe(d.Buffer)).
			Try("Give one value for each element, or leave the size out. For one value everywhere, use fill.")
		return
	}
	d.Values = bytes.Repeat(d.Fill, len(elements))
	lane := *d.Buffer
	lane.Type.Width = 1
	for i, components := range elements {
		if len(components) > d.Type.Width {
			components[0].Errorf("element %d has %d components, and %s is %s", i, len(components), d.Name, fault.A(d.Kind())).Try("Give at most %d.", d.Type.Width)
			continue
		}
		for c, n := range components {
			if f := l.fixed().scalar(n); f != nil {
				l.report(lane.Encode(d.Values[i*d.Type.Size()+c*lane.Type.Size():], f, l.scene.start), n.Pos)
			}
		}
	}
}

// longAxes leaves out those of one cell, which do not change the order of the elements.
func longAxes(axes []int) []int {
	return slices.DeleteFunc(slices.Clone(axes), func(n int) bool { return n == 1 })
}
