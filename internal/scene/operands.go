package scene

import (
	"math"

	"tandem/internal/elem"
	"tandem/internal/scene/tomldoc"
)

// operand returns the buffer that n names for a sort, scan, reduce or grid. It must not be an image,
// and accepts must hold for its type. The text wants describes such types in an error.
func (s scope) operand(n *tomldoc.Node, wants string, accepts func(elem.Type) bool) *Buffer {
	return s.checkOperand(n, s.passBuffer(n), wants, accepts)
}

// movable returns the buffer that n names, for a pass that only moves its elements. Those may be structs.
func (s scope) movable(n *tomldoc.Node) *Buffer {
	return s.checkOperand(n, s.anyPassBuffer(n), "any type", func(elem.Type) bool { return true })
}

func (s scope) checkOperand(n *tomldoc.Node, b *Buffer, wants string, accepts func(elem.Type) bool) *Buffer {
	if b != nil && (b.Format != nil || !accepts(b.Type)) {
		n.Errorf("%s is %s", b.Name, s.scene.Describe(b)).Try("Here it must be a buffer of %s.", wants)
		return nil
	}
	return b
}

const wideScalars = "int, uint, long, ulong, float or double"

func isWideScalar(t elem.Type) bool { return t.Width == 1 && t.Size() >= 4 }

// checkIndexable reports whether b's elements can be numbered in 31 bits, as a sort and a grid need.
// It records an error at n if they cannot.
func (s scope) checkIndexable(n *tomldoc.Node, b *Buffer) bool {
	if b == nil {
		return false
	}
	if b.PerView() || b.Planes > 0 || s.scene.TypicalLen(b) > math.MaxInt32 {
		n.Errorf("%s is %s", b.Name, s.scene.Describe(b)).Try("Here it must have a fixed size, no planes, and fewer than 2^31 elements.")
		return false
	}
	return true
}
