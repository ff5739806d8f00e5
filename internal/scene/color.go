package scene

import (
	"math"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/scene/colormap"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

// Color says how a layer's elements are coloured: all alike, each by its own RGBA, or by a map.
type Color struct {
	Constant *formula.Formula // sRGB and alpha

	By   Scalar
	Unit float64 // of RGBA in By: the number that means full

	Map   string
	Log   bool
	Range *formula.Formula // nil when automatic
	Auto  *Buffer          // then this is the range
	NaN   *formula.Formula // the colour of what is no number
}

// The colours that a layer may have when the scene gives none, beside "#rrggbb".
const (
	Ink    = "ink"    // white, or nearly black on a light background
	Mapped = "mapped" // its source through the default map
	Own    = "own"    // its source as RGBA if that has three or four components, else Mapped
)

// Color reads the layer's color, for the elements of source.
func (r *LayerReader) Color(source *Buffer, fallback string) Color {
	n := r.Node.Get("color")
	name, _ := n.AsText()
	switch {
	case n.IsTable():
		return r.mapped(n, source)
	case r.IsBuffer(n):
		return r.Direct(n, r.companion(n, source))
	case identifier.MatchString(name) && r.l.find(name) == nil:
		n.Errorf("unknown name %q", name).Suggest(name, "buffers", r.l.names(bufferKind))
		r.failed = true
	case n != nil || fallback != Own && fallback != Mapped:
		return Color{Constant: r.Tint("color", fallback)}
	case fallback == Own && source != nil && source.Type.Width >= 3:
		return r.Direct(nil, source)
	}
	return r.mapped(nil, source)
}

// Tint is the one colour under key.
func (r *LayerReader) Tint(key, fallback string) *formula.Formula {
	if f := r.scope().color(r.Node.Get(key)); f != nil {
		return f
	}
	if !strings.HasPrefix(fallback, "#") {
		c := Vec3(r.l.scene.Light.Background, r.l.scene.start)
		if fallback = "#ffffff"; 0.3*c[0]+0.6*c[1]+0.1*c[2] > 0.55 {
			fallback = "#1a1a1a"
		}
	}
	f, _ := formula.Color(fallback) // Tandem's own
	return f
}

// color reads "#rrggbb", or three or four numbers from 0 to 1.
func (s scope) color(n *tomldoc.Node) *formula.Formula {
	f := s.vector(n, 3, 4)
	if f != nil && f.Width() == 3 {
		return formula.Join(f, formula.Const(1))
	}
	return f
}

// Direct takes colours as they are: integers to their full range, floats from 0 to 1, and a
// 32-bit integer as four bytes with red lowest. n is where the scene names the buffer.
func (r *LayerReader) Direct(n *tomldoc.Node, by *Buffer) Color {
	if by == nil {
		return Color{}
	}
	c, scalar := Color{By: Scalar{Buffer: by}, Unit: 1}, by.Type.Scalar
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
	b := c.By.Buffer
	return c.Map == "" && b != nil && b.Format == nil && b.Type.Width == 1 && (b.Type.Scalar == elem.UInt || b.Type.Scalar == elem.Int)
}

func (r *LayerReader) mapped(n *tomldoc.Node, source *Buffer) Color {
	defer n.Done()
	c := Color{Log: n.Get("log").Bool(false), Range: r.Vector(n.Get("range"), 2, 2), NaN: r.scope().color(n.Get("nan"))}
	if c.NaN == nil {
		c.NaN = formula.Const(1, 0, 1, 1)
	}
	c.Map = r.readMap(n.Get("map"))
	if c.Range != nil && c.Range.Needs == 0 {
		low, high := r.Now(c.Range.Component(0)), r.Now(c.Range.Component(1))
		if low == high || c.Log && min(low, high) <= 0 {
			n.Get("range").Errorf("the range %v to %v cannot be mapped", low, high).Try("Its ends must differ, and with log = true both must be above 0.")
		}
	}
	switch by, component, quantity := n.Get("by"), n.Get("component"), n.Get("quantity"); {
	case by != nil:
		c.By = r.readScalar(n, r.companion(by, source))
	case component == nil && quantity == nil && r.scalar != nil:
		c.By = *r.scalar
	default:
		c.By = r.readScalar(n, source)
	}
	if c.By.Buffer != nil && c.Range == nil && !r.failed {
		c.Auto = r.Range(c.By, c.Log)
	}
	r.Layer.Color = &c
	return c
}

// readMap reads a colour map's name, or a list of colours to blend through.
func (r *LayerReader) readMap(n *tomldoc.Node) string {
	const list = `a list of your own colours, as in map = ["#000000", "#ff8000", "#ffffff"]`
	if !n.IsArray() {
		name := strings.ToLower(n.Text("viridis"))
		if _, ok := colormap.Table(name); !ok || strings.HasPrefix(name, "#") {
			n.Errorf("unknown colour map %q", name).Suggest(name, "maps", colormap.Names()).Fix += "\nOr give " + list + "."
			r.failed = true
		}
		return name
	}
	if len(n.Items) < 2 || len(n.Items) > 256 {
		n.Errorf("map has %s", fault.Count(len(n.Items), "colour")).Try("Give 2 to 256 in %s.", list)
		r.failed = true
	}
	colors := make([][3]uint8, len(n.Items))
	for i, item := range n.Items {
		f := r.l.fixed().color(item)
		if f == nil {
			r.failed = true
			continue
		}
		if r.Now(f.Component(3)) != 1 {
			item.Errorf("a colour map has no transparency").Try("Leave the alpha out, and use the layer's opacity or transfer.")
		}
		for k := range colors[i] {
			colors[i][k] = uint8(math.Round(255 * min(max(r.Now(f.Component(k)), 0), 1)))
		}
	}
	return colormap.Through(colors)
}
