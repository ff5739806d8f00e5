package scene

import (
	"bytes"
	"slices"

	"tandem/internal/fault"
	"tandem/internal/scene/tomldoc"
)

// readValues reads the key values: one list of all elements, or rows that have the buffer's shape.
// It reports false if the buffer's size stays unknown.
func (l *loader) readValues(d *bufferDraft) bool {
	elements, axes := splitValues(d.values, d.Type.Width)
	if axes == nil {
		return d.Size != nil
	}
	if d.Size == nil && !l.takeSize(d, axes, d.values.Pos) {
		return false
	}
	own := d.Axes(l.scene.start)
	sameCount := float64(len(elements)) == d.Len().Value(l.scene.start)
	sameShape := len(axes) == 1 || len(own) == 1 || slices.Equal(longAxes(axes), longAxes(own))
	switch {
	case sameCount && sameShape:
		l.encodeValues(d, elements)
	case d.Load != nil:
		// The load may have changed the size, and it replaces the values anyway.
	case sameCount:
		d.values.Errorf("values has the size %s, and %s is %s", fault.Size(axes), d.Name, l.scene.Describe(d.Buffer)).Try("Each inner list is one row along x.")
	default:
		d.values.Errorf("values has %s, and %s is %s", fault.Count(len(elements), "element"), d.Name, l.scene.Describe(d.Buffer)).
			Try("Give one value for each element, or leave the size out. For one value everywhere, use fill.")
	}
	return true
}

// splitValues cuts nested lists into elements, each a list of components. It also returns their axes,
// which are nil after an error. The innermost lists are the vectors, and a flat list of numbers is
// cut into whole vectors.
func splitValues(n *tomldoc.Node, width int) (elements [][]*tomldoc.Node, axes []int) {
	items := n.List()
	if !holdsLists(n) {
		if len(items) > width && len(items)%width != 0 {
			n.Errorf("%d values do not make whole vectors of %d", len(items), width).Try("Put each vector in brackets, as in [[1, 2], [3, 4]].")
			return nil, nil
		}
		elements = slices.Collect(slices.Chunk(items, width))
		return elements, []int{len(elements)}
	}
	var firstAxes []int
	for i, item := range items {
		inner, innerAxes := splitItem(item, width)
		if innerAxes == nil {
			return nil, nil
		}
		if i == 0 {
			firstAxes = innerAxes
		}
		if !slices.Equal(innerAxes, firstAxes) {
			item.Errorf("row %d of values has another size than the first", i+1).Try("Make all rows equally long.")
			return nil, nil
		}
		elements = append(elements, inner...)
	}
	return elements, append([]int{len(items)}, firstAxes...)
}

// splitItem is like splitValues for an inner list. That may be one vector, whose axes are empty but not nil.
func splitItem(item *tomldoc.Node, width int) (elements [][]*tomldoc.Node, axes []int) {
	if width > 1 && !holdsLists(item) {
		return [][]*tomldoc.Node{item.List()}, []int{}
	}
	return splitValues(item, width)
}

func holdsLists(n *tomldoc.Node) bool { return slices.ContainsFunc(n.List(), (*tomldoc.Node).IsArray) }

// encodeValues sets the buffer's Values. The components that an element lacks come from its Fill.
func (l *loader) encodeValues(d *bufferDraft, elements [][]*tomldoc.Node) {
	d.Values = bytes.Repeat(d.Fill, len(elements))
	scalars := *d.Buffer // This is the same buffer, seen one component at a time.
	scalars.Type.Width = 1
	for i, components := range elements {
		if len(components) > d.Type.Width {
			components[0].Errorf("element %d has %d components, and %s is %s", i, len(components), d.Name, fault.A(d.Kind())).Try("Give at most %d.", d.Type.Width)
			continue
		}
		for c, n := range components {
			if f := l.fixed().scalar(n); f != nil {
				offset := i*d.Type.Size() + c*scalars.Type.Size()
				l.report(scalars.Encode(d.Values[offset:], f, l.scene.start), n.Pos)
			}
		}
	}
}

// longAxes leaves out the axes of one cell, which do not change the order of the elements.
func longAxes(axes []int) []int {
	return slices.DeleteFunc(slices.Clone(axes), func(n int) bool { return n == 1 })
}
