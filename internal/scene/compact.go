package scene

import (
	"slices"

	"tandem/internal/elem"
	"tandem/internal/scene/tomldoc"
)

// Compact moves the elements whose Keep is not 0 to the front, and the others behind them. Both stay in order.
type Compact struct {
	Keep   *Buffer
	Values []*Buffer // Keep may be among them.
	Count  *Buffer   // Its one element gets the number of those that are kept.
}

func (a Compact) writes() []*Buffer { return append([]*Buffer{a.Count}, a.Values...) }

func (s scope) readCompact(_, n *tomldoc.Node) Action {
	keepKey, countKey := n.Need("keep", `"lives"`), n.Need("count", `"alive"`)
	keep := s.operand(keepKey, "scalars", isScalar)
	if !s.checkIndexable(keepKey, keep) {
		keep = nil
	}
	values := s.readReordered(n, keep, nil)
	count := s.operand(countKey, "int, uint, long or ulong", func(t elem.Type) bool { return isWideScalar(t) && !t.Scalar.Real() })
	switch {
	case keep == nil || count == nil:
	case count.PerView() || s.scene.TypicalLen(count) != 1:
		countKey.Errorf("%s is %s", count.Name, s.scene.Describe(count)).Try("The count is one number: give it size = 1.")
	case count == keep || slices.Contains(values, count):
		countKey.Errorf("the compact names %s twice", count.Name).Try("Give the count a buffer of its own.")
	default:
		return Compact{Keep: keep, Values: values, Count: count}
	}
	return nil
}

// Compacts reports whether one of the passes, or of their groups, is a compact that moves the elements of b.
func Compacts(passes []*Pass, b *Buffer) bool {
	return slices.ContainsFunc(passes, func(p *Pass) bool {
		switch a := p.Action.(type) {
		case Group:
			return Compacts(a, b)
		case Compact:
			return slices.Contains(a.Values, b.Whole())
		}
		return false
	})
}
