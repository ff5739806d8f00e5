package scene

import (
	"tandem/internal/elem"
	"tandem/internal/scene/tomldoc"
)

// Scan writes the running sums of one buffer into another.
type Scan struct {
	Of, Into  *Buffer
	Inclusive bool // Each sum includes its own element.
	WithTotal bool // Into has one more element, which gets the total.
}

func (a Scan) writes() []*Buffer { return []*Buffer{a.Into} }

func (s scope) readScan(_, n *tomldoc.Node) Action {
	of := s.operand(n.Need("of", `"flags"`), "scalars other than half", func(t elem.Type) bool { return t.Width == 1 && t.Scalar != elem.Half })
	intoKey := n.Need("into", `"offsets"`)
	inclusive := n.Get("inclusive").Bool(false)
	into := s.operand(intoKey, wideScalars, isWideScalar)
	if of == nil || into == nil {
		return nil
	}
	extra := s.scene.TypicalLen(into) - s.scene.TypicalLen(of)
	switch {
	case of.PerView() || into.PerView():
		intoKey.Errorf("a window-sized buffer cannot be scanned").Try("Give %s and %s a fixed size.", of.Name, into.Name)
	case extra != 0 && extra != 1:
		intoKey.Errorf("cannot scan %s, %s, into %s, %s", of.Name, s.scene.Describe(of), into.Name, s.scene.Describe(into)).
			Try("Give %s as many elements, or one more for the total.", into.Name)
	case of.Type.Scalar.Real() && !into.Type.Scalar.Real():
		intoKey.Errorf("%s cannot hold the fractions of %s", into.Name, of.Name).Try("Make it a buffer of float or double.")
	default:
		return Scan{Of: of, Into: into, Inclusive: inclusive, WithTotal: extra == 1}
	}
	return nil
}
