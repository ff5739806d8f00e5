package scene

import (
	"math"
	"slices"

	"tandem/internal/fault"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

// Probe is a number that describes the state.
type Probe struct {
	Name     string
	Pos      fault.Pos
	Summary  *Buffer // what the device computes for it; nil for an expression
	History  bool    // another probe uses its earlier samples
	Extremes bool    // and not only the first

	reduce  string
	formula *formula.Formula // the expression, or the number of elements summarised
	slot    int              // its value, then its first, lowest and highest
}

// ListedProbes are the probes in the file's order.
func (s *Scene) ListedProbes() []*Probe {
	return slices.SortedStableFunc(slices.Values(s.Probes), func(a, b *Probe) int { return a.Pos.Line - b.Pos.Line })
}

// Value is the latest sample.
func (p *Probe) Value(vars formula.Vars) float64 { return vars[p.slot] }

// Earlier are the variables that hold its first, lowest and highest sample.
func (p *Probe) Earlier(vars formula.Vars) []float64 { return vars[p.slot+1 : p.slot+4] }

// Record takes a sample, given the contents of Summary.
func (p *Probe) Record(vars formula.Vars, summary []byte, first bool) {
	v := p.formula.Value(vars)
	if p.Summary != nil {
		scalar := p.Summary.Type.Scalar
		lane := func(i int) float64 { return scalar.Get(summary[i*scalar.Size():]) }
		switch p.reduce {
		case "sum":
			v = lane(0)
		case "mean":
			v = lane(0) / v
		case "rms":
			v = math.Sqrt(lane(1) / v)
		case "min":
			v = lane(2)
		case "max":
			v = lane(3)
		}
	}
	own := vars[p.slot : p.slot+4]
	if first {
		own[1], own[2], own[3] = v, v, v
	}
	own[0], own[2], own[3] = v, min(own[2], v), max(own[3], v)
}

func (p *Probe) history(function string) *formula.Formula {
	p.History, p.Extremes = true, p.Extremes || function != "first"
	return formula.Slots(p.slot+1+slices.Index([]string{"first", "lowest", "highest"}, function), 1, formula.Probe)
}

func (l *loader) declareProbes(table *tomldoc.Node) {
	l.scene.ProbeText = table.Source()
	for _, n := range table.Entries() {
		sym := l.declare(n, probeKind)
		if sym == nil {
			continue
		}
		sym.resolve = func() {
			p := &Probe{Name: n.Key, Pos: n.Pos}
			if n.IsTable() {
				l.readMeasure(p, n)
			} else {
				p.formula = scope{loader: l, allow: inFrames | formula.Probe}.scalar(n)
			}
			if p.formula != nil {
				p.slot = l.newSlots(4)
				sym.probe, sym.value = p, formula.Slots(p.slot, 1, formula.Probe)
				l.scene.Probes = append(l.scene.Probes, p)
			}
		}
	}
}

// readMeasure reads a probe of a buffer. A value at one cell is the sum over that cell.
func (l *loader) readMeasure(p *Probe, n *tomldoc.Node) {
	defer n.Done()
	of, reduce, at, component := l.buffer(n.Need("of", `"u"`)), n.Get("reduce"), n.Get("at"), n.Get("component")
	p.reduce = reduce.Choice(reductions...)
	if (reduce == nil) == (at == nil) {
		n.Errorf("the probe %s needs either reduce or at", p.Name).Try(`As in reduce = "sum", or at = [10, 20].`)
		return
	}
	if of == nil {
		return
	}
	s := summary{name: "probe " + p.Name, pos: n.Pos, of: of, component: readComponent(component, of)}
	s.in = s.natural(p.reduce)
	if p.formula = of.Len(); at != nil {
		if s.first = l.readCell(at, of); s.first == nil {
			p.formula = nil
			return
		}
		s.count = formula.Const(1)
	}
	p.Summary = l.summarise(s)
}

func readComponent(n *tomldoc.Node, of *Buffer) Component {
	if n == nil && of.Type.Width == 1 {
		return 0
	}
	name := n.Choice("length", "x", "y", "z", "w")
	c := Component(slices.Index([]string{"x", "y", "z", "w"}, name))
	if int(c) >= of.Type.Width {
		n.Errorf("%s is %s, and has no component %s", of.Name, fault.A(of.Kind()), name).Try("Choose one that it has, or \"length\".")
		return 0
	}
	return c
}

// readCell gives the index of the element at a cell; a further coordinate picks the plane.
func (l *loader) readCell(n *tomldoc.Node, of *Buffer) *formula.Formula {
	cell := l.ints(n, 4, 0, "the cell")
	if cell == nil {
		return nil
	}
	if of.PerView() {
		n.Errorf("%s is window-sized, so no cell is sure to be in it", of.Name).Try("Use reduce, or a buffer of fixed size.")
		return nil
	}
	axes := of.Axes(l.scene.start)
	inside := len(cell) >= len(of.Size) && len(cell) <= len(axes)
	index, stride := 0, 1
	for i := 0; inside && i < len(cell); i++ {
		size := axes[len(axes)-1-i]
		inside, index, stride = cell[i] < size, index+cell[i]*stride, stride*size
	}
	if !inside {
		n.Errorf("the cell %v is not in %s, %s", cell, of.Name, l.describe(of)).Try("Give one whole number for each axis, counting from 0.")
		return nil
	}
	return formula.Const(float64(index))
}
