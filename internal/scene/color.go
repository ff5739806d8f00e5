package scene

import (
	"strings"

	"tandem/internal/colormap"
	"tandem/internal/elem"
	"tandem/internal/formula"
	"tandem/internal/tomldoc"
)

// Color says how a layer's elements are coloured: all alike, each by its own RGBA, or by a map.
type Color struct {
	Constant *formula.Formula // sRGB and alpha

	By   *Buffer
	Unit float64 // of RGBA in By: the number that means full

	Map       string
	Component Component
	Log       bool
	Range     *formula.Formula // nil when automatic
	NaN       *formula.Formula // the colour of what is no number
	Summary   *Buffer          // then this has the least and the greatest
}

// Color reads the layer's color. Without one, points are of the fallback colour, and a field
// (fallback "") is drawn as RGBA if it has three or four components, else through a map.
func (r *LayerReader) Color(source *Buffer, fallback string) Color {
	n := r.Node.Get("color")
	name, _ := n.AsText()
	switch {
	case n.IsTable():
		return r.mapped(n, source)
	case r.l.fixed().isBuffer(name):
		return r.direct(n, r.colorSource(n, source))
	case n != nil:
		if identifier.MatchString(name) && r.l.find(name) == nil {
			n.Errorf("unknown name %q", name).Suggest(name, "buffers", r.l.names(bufferKind))
		} else if f := r.l.perFrame().color(n); f != nil {
			return Color{Constant: f}
		}
		r.failed = true
	case fallback != "":
		f, _ := formula.Color(fallback)
		return Color{Constant: f}
	case source != nil && source.Type.Width >= 3:
		return r.direct(nil, source)
	}
	return r.mapped(nil, source)
}

// color reads "#rrggbb", or three or four numbers from 0 to 1.
func (s scope) color(n *tomldoc.Node) *formula.Formula {
	f := s.vector(n, 3, 4)
	if f != nil && f.Width() == 3 {
		return formula.Join(f, formula.Const(1))
	}
	return f
}

// colorSource is the buffer that n names, which must have an element for each of source's.
func (r *LayerReader) colorSource(n *tomldoc.Node, source *Buffer) *Buffer {
	if source == nil {
		return r.Suited(n, Want{Widths: []int{1, 2, 3, 4, 8, 16}, Images: true})
	}
	isField := r.layer.Extent.Box != nil
	by := r.Suited(n, Want{Text: "a buffer of scalars, or of vectors of up to 4", Widths: []int{1, 2, 3, 4}, Images: isField})
	if by == nil {
		return nil
	}
	matches := by.PerView() == source.PerView() && r.Now(by.Len()) >= r.Now(source.Len())/float64(max(source.Planes, 1))
	for axis := range 3 {
		matches = matches && (!isField || r.Now(by.Extent().Component(axis)) == r.Now(source.Extent().Component(axis)))
	}
	if !matches || !isField && r.Now(by.Len()) != r.Now(source.Len()) {
		n.Errorf("%s, %s, cannot colour %s, %s", by.Name, r.l.describe(by), source.Name, r.l.describe(source)).Try("Give both the same size.")
		r.failed = true
		return nil
	}
	return by
}

// direct takes colours as they are: integers to their full range, floats from 0 to 1, and a
// 32-bit integer as four bytes with red lowest.
func (r *LayerReader) direct(n *tomldoc.Node, by *Buffer) Color {
	if by == nil {
		return Color{}
	}
	c, scalar := Color{By: by, Unit: 1}, by.Type.Scalar
	switch {
	case c.Packed():
		c.Unit = 255
	case by.Type.Width < 3:
		n.Errorf("%s is %s, which is not RGBA", by.Name, r.l.describe(by)).Try(`To colour by its values, write color = { by = %q }.`, by.Name)
		r.failed = true
	case scalar.Real() || by.Format != nil && by.Format.Normalized:
	case scalar.Size() == 2:
		c.Unit = 65535
	default:
		c.Unit = 255
	}
	return c
}

// Packed reports whether each element of By is RGBA in one 32-bit integer.
func (c Color) Packed() bool {
	return c.Map == "" && c.By != nil && c.By.Type.Width == 1 && (c.By.Type.Scalar == elem.UInt || c.By.Type.Scalar == elem.Int)
}

func (r *LayerReader) mapped(n *tomldoc.Node, source *Buffer) Color {
	defer n.Done()
	c := Color{By: source, Log: n.Get("log").Bool(false), Range: r.l.perFrame().vector(n.Get("range"), 2, 2)}
	if c.NaN = r.l.perFrame().color(n.Get("nan")); c.NaN == nil {
		c.NaN = formula.Const(1, 0, 1, 1)
	}
	if by := n.Get("by"); by != nil {
		c.By = r.colorSource(by, source)
	}
	key, component := n.Get("map"), n.Get("component")
	if c.Map = strings.ToLower(key.Text("viridis")); !hasMap(c.Map) {
		key.Errorf("unknown colour map %q", c.Map).Suggest(c.Map, "maps", colormap.Names())
		r.failed = true
	}
	if c.Range != nil && c.Range.Needs == 0 {
		low, high := r.Now(c.Range.Component(0)), r.Now(c.Range.Component(1))
		if low == high || c.Log && min(low, high) <= 0 {
			n.Get("range").Errorf("the range %v to %v cannot be mapped", low, high).Try("Its ends must differ, and with log = true both must be above 0.")
		}
	}
	if c.By == nil || r.failed {
		return c
	}
	c.Component = readComponent(component, c.By)
	if c.Range == nil && !r.l.options.Blind {
		s := summary{name: r.label + " colour range", pos: r.layer.Pos, of: c.By, component: c.Component, counts: countFinite, in: elem.Float}
		if c.Log {
			s.counts = countPositive
		}
		if s.first, s.count = formula.Const(0), c.By.Len(); r.layer.Extent.Box != nil {
			s.count = s.count.Map(func(n float64) float64 { return n / float64(max(c.By.Planes, 1)) }) // a field shows its first plane
		}
		c.Summary = r.l.summarise(s)
	}
	return c
}

func hasMap(name string) bool {
	_, ok := colormap.Table(name)
	return ok
}
