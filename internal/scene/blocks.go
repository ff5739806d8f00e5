package scene

import (
	"math"
	"slices"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

// block is a pass that Tandem's own kernels carry out: sort, scan, reduce or grid.
// Its passes are nil after an error.
type block struct {
	passes Group
	writes []*Buffer
}

var uint1 = elem.Type{Scalar: elem.UInt, Width: 1}

// operand is the plain buffer that n names, if its type is what fits accepts and wants describes.
func (s scope) operand(n *tomldoc.Node, wants string, fits func(elem.Type) bool) *Buffer {
	b := s.usable(n)
	if b != nil && (b.Format != nil || !fits(b.Type)) {
		n.Errorf("%s is %s", b.Name, s.describe(b)).Try("Here it must be a buffer of %s.", wants)
		return nil
	}
	return b
}

// length is b's number of elements, in a view of the usual size if it follows one.
func (l *loader) length(b *Buffer) float64 { return b.Len().Value(l.typicalVars()) }

func wideScalar(t elem.Type) bool { return t.Width == 1 && t.Size() >= 4 }

const wideScalars = "int, uint, long, ulong, float or double"

func (s scope) scan(n *tomldoc.Node) block {
	of := s.operand(n.Need("of", `"flags"`), "scalars other than half", func(t elem.Type) bool { return t.Width == 1 && t.Scalar != elem.Half })
	key, inclusive := n.Need("into", `"offsets"`), n.Get("inclusive").Bool(false)
	into := s.operand(key, wideScalars, wideScalar)
	if of == nil || into == nil {
		return block{}
	}
	switch extra := s.length(into) - s.length(of); {
	case of.PerView() || into.PerView():
		key.Errorf("a window-sized buffer cannot be scanned").Try("Give %s and %s a fixed size.", of.Name, into.Name)
	case extra != 0 && extra != 1:
		key.Errorf("cannot scan %s, %s, into %s, %s", of.Name, s.describe(of), into.Name, s.describe(into)).Try("Give %s as many elements, or one more for the total.", into.Name)
	case of.Type.Scalar.Real() && !into.Type.Scalar.Real():
		key.Errorf("%s cannot hold the fractions of %s", into.Name, of.Name).Try("Make it a buffer of float or double.")
	default:
		return block{s.planScan(n.Pos, of, into, 0, inclusive, extra == 1), []*Buffer{into}}
	}
	return block{}
}

// planScan writes the running sums from the element at on; closed adds the total.
func (l *loader) planScan(pos fault.Pos, of, into *Buffer, at int, inclusive, closed bool) Group {
	group, run, most := 256, 8, 1024
	if l.options.CPU {
		group, run, most = 4, 512, 64
	}
	count, tile := l.length(of), float64(group*run)
	span := math.Ceil(count/tile/float64(most)) * tile
	over := []*formula.Formula{formula.Const(math.Ceil(count/span) * float64(group))}
	call := NewCall("scan.cl").Define("OF", of.Type).Define("SUM", into.Type).Define("GROUP", group).Define("RUN", run).
		With("of", of).With("into", into).With("spans", l.private("spans of "+into.Type.String(), into.Type, pos, formula.Const(float64(most)))).
		With("count", count).With("span", span).With("at", at).With("inclusive", inclusive).With("closed", closed)
	passes := Group{l.call(call.Of("sum_spans", over, group), pos), l.call(call.Of("scan", over, group), pos)}
	if count <= span {
		return passes[1:]
	}
	return passes
}

func (s scope) reduce(n *tomldoc.Node) block {
	of, by := s.usable(n.Need("of", `"u"`)), n.Need("by", `"sum"`).Choice(reductions...)
	key, component := n.Need("into", `"total"`), n.Get("component")
	into := s.operand(key, "any type but half", func(t elem.Type) bool { return t.Scalar != elem.Half })
	if of == nil || into == nil {
		return block{}
	}
	if whole := into.Type.Width == of.Type.Width && component == nil; s.length(into) != 1 || into.Type.Width > 1 && !whole || of == into {
		key.Errorf("cannot reduce %s, %s, into %s, %s", of.Name, s.describe(of), into.Name, s.describe(into)).
			Try("Name another buffer, of size 1: a vector as wide to reduce each component, or a scalar for one.")
		return block{}
	}
	b := block{writes: []*Buffer{into}}
	for lane := range into.Type.Width {
		plan := summary{name: "reduction of " + of.Name + " to " + into.Name, pos: n.Pos, of: of, component: Component(lane)}
		if into.Type.Width == 1 {
			plan.component = readComponent(component, of)
		}
		if plan.in = plan.natural(by); !into.Type.Scalar.Real() && (plan.in.Real() || by == "mean") {
			key.Errorf("%s cannot hold the fractions of this %s", into.Name, by).Try("Make it a buffer of float or double.")
			return block{}
		}
		if into.Type.Scalar == elem.Double && plan.in.Real() {
			plan.in = elem.Double
		}
		result, passes := s.planSummary(plan)
		call := NewCall("reduce.cl").Define("SUM", plan.in).Define("INTO", into.Type.Scalar).Define("BY", slices.Index(reductions, by)).
			With("summary", Lanes{result}).With("into", Lanes{into}).With("lane", lane).With("count", of.Len())
		b.passes = append(append(b.passes, passes...), s.call(call.Of("conclude", []*formula.Formula{formula.Const(1)}), n.Pos))
	}
	return b
}
