package scene

import (
	"math"
	"slices"

	"tandem/internal/elem"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

// Histogram counts a buffer's values, or sums their weights, in bins of equal width.
type Histogram struct {
	Of      Scalar
	Into    *Buffer          // It has an element for each bin.
	Range   *formula.Formula // These are the outer edges. If it is nil, they are the least and the greatest value.
	Count   *formula.Formula // It is nil if all elements are taken, and otherwise says how many of the first.
	Weights *Buffer          // It is nil if each value counts as 1.
}

// HistogramRangeRemedy says what to do about a wrong range, before the run or during it.
const HistogramRangeRemedy = "Give two finite numbers, the lower one first. Without range, the bins reach from the least value to the greatest."

func (a Histogram) writes() []*Buffer { return []*Buffer{a.Into} }

func (s scope) readHistogram(_, n *tomldoc.Node) Action {
	of := s.passBuffer(n.Need("of", `"speed"`))
	intoKey, weightsKey, component := n.Need("into", `"counts"`), n.Get("weights"), n.Get("component")
	into := s.operand(intoKey, wideScalars, isWideScalar)
	weights := s.operand(weightsKey, "scalars", isScalar)
	edges := s.readHistogramRange(n.Get("range"))
	count := s.firstOf(n, of)
	if of == nil || !s.checkIndexable(intoKey, into) {
		return nil
	}
	values := Scalar{Buffer: of, Component: ReadComponent(component, of)}
	switch {
	case into == of || into == weights:
		intoKey.Errorf("the histogram would replace %s, which it reads", into.Name).Try("Name another buffer, with one element for each bin.")
	case weights != nil && !s.areEquallyLong(weights, of):
		weightsKey.Errorf("%s, %s, does not go with %s, %s", weights.Name, s.scene.Describe(weights), of.Name, s.scene.Describe(of)).
			Try("Give both the same size.")
	case weights != nil && weights.Type.Scalar.Real() && !into.Type.Scalar.Real():
		intoKey.Errorf("%s cannot hold the fractions of %s", into.Name, weights.Name).Try("Make it a buffer of float or double.")
	default:
		return Histogram{Of: values, Into: into, Range: edges, Count: count, Weights: weights}
	}
	return nil
}

// readHistogramRange checks a range that never changes. The kernel checks any other.
func (s scope) readHistogramRange(n *tomldoc.Node) *formula.Formula {
	edges := s.vector(n, 2, 2)
	if edges == nil || edges.Needs != 0 {
		return edges
	}
	low, high := edges.At(s.scene.start, 0), edges.At(s.scene.start, 1)
	if !(low <= high) || math.IsInf(low, 0) || math.IsInf(high, 0) {
		n.Errorf("the range is from %v to %v", low, high).Try(HistogramRangeRemedy)
	}
	return edges
}

// areEquallyLong reports whether two buffers have as many elements. Those that follow a window's size must have the same axes.
func (s scope) areEquallyLong(a, b *Buffer) bool {
	vars := s.scene.TypicalVars()
	if a.PerView() || b.PerView() {
		return a.PerView() == b.PerView() && slices.Equal(a.Axes(vars), b.Axes(vars))
	}
	return a.Len().Value(vars) == b.Len().Value(vars)
}

func isScalar(t elem.Type) bool { return t.Width == 1 }
