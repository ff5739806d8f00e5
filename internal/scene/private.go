package scene

import (
	"fmt"
	"math"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/scene/formula"
)

// private adds a zeroed buffer of Tandem's own. Asking again for a name gives the same buffer,
// so passes that run one after another can share scratch space.
func (l *loader) private(name string, t elem.Type, pos fault.Pos, size ...*formula.Formula) *Buffer {
	for _, b := range l.scene.Buffers {
		if b.Private && b.Name == name {
			return b
		}
	}
	return l.addBuffer(&Buffer{Name: name, Pos: pos, Type: t, Size: size, Fill: make([]byte, t.Size()), Private: true})
}

// scratch is working space, which all passes that ask for the same share.
func (l *loader) scratch(use string, t elem.Type, pos fault.Pos, count float64) *Buffer {
	b := l.private(fmt.Sprintf("%s (%.0f %s)", use, count, t), t, pos, formula.Const(count))
	b.unwatched = true
	return b
}

// derive adds private passes that run, together, when one of writes is needed.
func (l *loader) derive(pos fault.Pos, writes []*Buffer, passes ...*Pass) {
	l.scene.Derive = append(l.scene.Derive, &Pass{Pos: pos, Action: Group(passes), Writes: writes})
}

// Component picks one number from an element: 0 to 15, or Length.
type Component int

// Length is a vector's length. That of a vector of four ignores w, which is so often a mass.
const Length Component = -1

// Which elements a summary counts.
const (
	countAll = iota // and a NaN spoils the result
	countFinite
	countPositive
)

// summary asks for the sum, the sum of squares, the least and the greatest of a buffer.
type summary struct {
	name         string
	pos          fault.Pos
	of           *Buffer
	component    Component
	counts       int
	in           elem.Scalar // the type that it is computed in
	first, count *formula.Formula
}

var reductions = []string{"sum", "mean", "min", "max", "rms"}

// natural is the type that loses nothing of a reduction: whole numbers stay whole where they can.
func (s summary) natural(reduction string) elem.Scalar {
	switch scalar := s.of.Type.Scalar; {
	case scalar == elem.Double:
		return elem.Double
	case scalar.Real() || s.of.Format != nil && s.of.Format.Normalized || s.component == Length || reduction == "rms":
		return elem.Float
	case scalar.Unsigned():
		return elem.ULong
	}
	return elem.Long
}

// summarise is planSummary as a derive pass.
func (l *loader) summarise(s summary) *Buffer {
	result, passes := l.planSummary(s)
	l.derive(s.pos, []*Buffer{result}, passes...)
	return result
}

// planSummary gives the buffer of one vector of four that its passes leave the answer in.
// The work is split the same way on every run, so that a float sum is too.
func (l *loader) planSummary(s summary) (*Buffer, Group) {
	const perItem, finalItems = 64, 256
	most := 1 << 17
	if l.options.CPU {
		most = 1 << 10
	}
	if s.count == nil {
		s.first, s.count = formula.Const(0), s.of.Len()
	}
	items := s.count.Map(func(n float64) float64 {
		return math.Min(float64(most), math.Ceil(n/perItem/finalItems)*finalItems)
	})
	t := elem.Type{Scalar: s.in, Width: 4}
	parts := l.private("sums of "+t.String(), t, s.pos, formula.Const(float64(most+finalItems)))
	result := l.addBuffer(&Buffer{Name: s.name, Pos: s.pos, Type: t, Size: []*formula.Formula{formula.Const(1)}, Fill: make([]byte, t.Size()), Private: true})

	defines := map[string]any{"SUM": s.in, "SUM_" + string(s.in): 1, "SCALAR": s.of.Type.Scalar, "SCALAR_" + string(s.of.Type.Scalar): 1, "WIDTH": s.of.Type.Width}
	if f := s.of.Format; f != nil {
		defines["IMAGE"], defines["READ"] = len(s.of.Size), readFunction(f)
	}
	run := func(kernel string, over *formula.Formula, args map[string]any) *Pass {
		return l.call(Call{File: "summary.cl", Kernel: kernel, Defines: defines, Over: []*formula.Formula{over}, Args: args}, s.pos)
	}
	scan := run("summarise", items, map[string]any{
		"source": Lanes{s.of}, "parts": parts, "first": s.first, "count": s.count, "component": int(s.component), "counts": s.counts,
	})
	scan.Action.(*Launch).Group = []*formula.Formula{formula.Const(64)}
	return result, Group{
		scan,
		run("merge", formula.Const(finalItems), map[string]any{"parts": parts, "first": 0, "count": items, "out": parts, "at": most}),
		run("merge", formula.Const(1), map[string]any{"parts": parts, "first": most, "count": finalItems, "out": result, "at": 0}),
	}
}

func readFunction(f *elem.Format) string {
	switch s := f.Type.Scalar; {
	case f.Normalized || s.Real():
		return "read_imagef"
	case s.Unsigned():
		return "read_imageui"
	}
	return "read_imagei"
}
