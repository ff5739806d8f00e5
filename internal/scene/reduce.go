package scene

import (
	"tandem/internal/elem"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

// Reduce reduces a buffer to the one element of another.
type Reduce struct {
	Of, Into *Buffer
	By       string           // It is one of Reductions.
	Count    *formula.Formula // It is nil if all elements are taken, and otherwise says how many of the first.

	// Components says, for each component of Into, which number of Of is reduced into it. Several are always 0, 1 and so on.
	Components []Component
}

func (a Reduce) writes() []*Buffer { return []*Buffer{a.Into} }

// Reductions lists the ways in which a pass or a probe can reduce a buffer.
// Their order is part of the plan: it tells a kernel which one is meant.
func Reductions() []string { return []string{"sum", "mean", "min", "max", "rms"} }

func (s scope) readReduce(_, n *tomldoc.Node) Action {
	of := s.passBuffer(n.Need("of", `"u"`))
	by := n.Need("by", `"sum"`).Choice(Reductions()...)
	intoKey, component := n.Need("into", `"total"`), n.Get("component")
	into := s.operand(intoKey, "any type but half", func(t elem.Type) bool { return t.Scalar != elem.Half })
	count := s.firstOf(n, of)
	if of == nil || into == nil {
		return nil
	}
	toScalar := into.Type.Width == 1
	eachComponent := into.Type.Width == of.Type.Width && component == nil
	if s.scene.TypicalLen(into) != 1 || of == into || (!toScalar && !eachComponent) {
		intoKey.Errorf("cannot reduce %s, %s, into %s, %s", of.Name, s.scene.Describe(of), into.Name, s.scene.Describe(into)).
			Try("Name another buffer, of size 1: a vector as wide to reduce each component, or a scalar for one.")
		return nil
	}
	reduce := Reduce{Of: of, Into: into, By: by, Count: count}
	if toScalar {
		reduce.Components = []Component{ReadComponent(component, of)}
	} else {
		for i := range into.Type.Width {
			reduce.Components = append(reduce.Components, Component(i))
		}
	}
	hasFractions := by == "mean" || Scalar{Buffer: of, Component: reduce.Components[0]}.ReducedType(by).Real()
	if hasFractions && !into.Type.Scalar.Real() {
		intoKey.Errorf("%s cannot hold the fractions of this %s", into.Name, by).Try("Make it a buffer of float or double.")
		return nil
	}
	return reduce
}
