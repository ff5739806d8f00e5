package plan

import (
	"math"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/scene"
	"tandem/internal/scene/colormap"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

// Color says how a layer's elements are coloured: all alike, each by its own RGBA, or through a colour map.
type Color struct {
	// Constant is the colour of all elements, as sRGB and alpha. If it is nil, By gives the colours.
	Constant *formula.Formula

	// By holds RGBA if Map is empty, and Unit is then the number that means full intensity.
	By   scene.Scalar
	Unit float64
	// NoAlpha says that the alpha of By is ignored, so that every element is opaque.
	NoAlpha bool

	// Map names the colour map that the values of By go through.
	Map string
	Log bool
	// Range holds the values at the map's two ends. If it is nil, the Units are automatic.
	Range *formula.Formula
	Units
	// NaN is the colour of a value that is not a number, or that has no logarithm if Log is set.
	NaN *formula.Formula
}

// A layer's default colour is one of these, or "#rrggbb".
const (
	Ink    = "ink"    // This is white, or nearly black on a light background.
	Mapped = "mapped" // The source goes through the default colour map.
	Own    = "own"    // The source is RGBA if it has three or four components, and is Mapped otherwise.
)

// Packed reports whether each element of By is RGBA in one 32-bit integer.
func (c Color) Packed() bool {
	b := c.By.Buffer
	if c.Map != "" || b == nil || b.Format != nil || b.Type.Width != 1 {
		return false
	}
	return b.Type.Scalar == elem.UInt || b.Type.Scalar == elem.Int
}

// Value returns what goes through the colour map.
func (c Color) Value() Value { return Value{Scalar: c.By, Units: c.Units} }

// Color reads the layer's key color, for the elements of source.
func (r *LayerReader) Color(source *scene.Buffer, fallback string) Color {
	n := r.Node.Get("color")
	switch {
	case n == nil:
		return r.defaultColor(source, fallback)
	case n.IsTable() && n.Get("rgb") != nil:
		return r.opaqueColor(n, source)
	case n.IsTable():
		return r.mappedColor(n, source)
	case r.IsBuffer(n):
		return r.checkAlpha(r.DirectColor(n, r.matchingBuffer(n, source)))
	}
	if err := r.planner.reader.CheckDeclared(n); err != nil {
		r.Fail(err, n.Pos)
		return r.mappedColor(nil, source)
	}
	return Color{Constant: r.SolidColor("color", fallback)}
}

func (r *LayerReader) defaultColor(source *scene.Buffer, fallback string) Color {
	switch {
	case fallback == Own && source != nil && source.Type.Width >= 3:
		return r.checkAlpha(r.DirectColor(nil, source))
	case fallback == Own || fallback == Mapped:
		return r.mappedColor(nil, source)
	}
	return Color{Constant: r.SolidColor("color", fallback)}
}

// SolidColor reads the one colour under key. A fallback that is not "#rrggbb" stands for Ink.
func (r *LayerReader) SolidColor(key, fallback string) *formula.Formula {
	if f := r.planner.reader.Color(r.Node.Get(key)); f != nil {
		return f
	}
	if !strings.HasPrefix(fallback, "#") {
		fallback = r.ink()
	}
	f, _ := formula.Color(fallback) // The text comes from Tandem's own code.
	return f
}

// ink returns a colour that stands out against the scene's background.
func (r *LayerReader) ink() string {
	if r.planner.plan.Light.IsLight(r.planner.start) {
		return "#1a1a1a"
	}
	return "#ffffff"
}

// DirectColor takes the elements of a buffer as colours. Integers use their full range, floats run
// from 0 to 1, and a single 32-bit integer is four bytes with red lowest.
// The node n is where the scene names the buffer.
func (r *LayerReader) DirectColor(n *tomldoc.Node, by *scene.Buffer) Color {
	if by == nil {
		return Color{}
	}
	c := Color{By: scene.Scalar{Buffer: by}, Unit: 1}
	switch {
	case c.Packed():
		c.Unit = 255
	case by.Type.Width < 3:
		n.Errorf("%s is %s, which is not RGBA", by.Name, r.describe(by)).Try(`To colour by its values, write color = { by = %q }.`, by.Name)
		r.failed = true
	case by.ReadsAsReal():
		c.Unit = 1
	case by.Type.Scalar.Size() == 2:
		c.Unit = 65535
	default:
		c.Unit = 255
	}
	return c
}

// mappedColor reads the table of a colour map. For nil it gives the default map.
func (r *LayerReader) mappedColor(n *tomldoc.Node, source *scene.Buffer) Color {
	defer n.Done()
	c := Color{
		Log:   n.Get("log").Bool(false),
		Range: r.Vector(n.Get("range"), 2, 2),
		NaN:   r.planner.reader.Color(n.Get("nan")),
		Map:   r.readMap(n.Get("map")),
	}
	if c.NaN == nil {
		c.NaN = formula.Const(1, 0, 1, 1)
	}
	if c.Range != nil && c.Range.Needs == 0 {
		low, high := r.AtStart(c.Range.Component(0)), r.AtStart(c.Range.Component(1))
		if low == high || (c.Log && min(low, high) <= 0) {
			n.Get("range").Errorf("the range %v to %v cannot be mapped", low, high).Try("Its ends must differ, and with log = true both must be above 0.")
		}
	}
	by, component, quantity := n.Get("by"), n.Get("component"), n.Get("quantity")
	switch {
	case by != nil:
		c.By = r.readScalar(n, r.matchingBuffer(by, source))
	case component == nil && quantity == nil && r.shown != nil:
		c.By = *r.shown
	default:
		c.By = r.readScalar(n, source)
	}
	switch {
	case c.By.Buffer == nil || r.failed:
	case c.Range == nil:
		c.Units = r.AutoRange(c.By, c.Log).Units
	default:
		c.Units = Between(c.By, c.Range, c.Log).Units
	}
	r.Layer.Color = &c
	return c
}

const ownMapExample = `a list of your own colours, as in map = ["#000000", "#ff8000", "#ffffff"]`

// readMap reads the name of a colour map, or a list of colours to blend through.
func (r *LayerReader) readMap(n *tomldoc.Node) string {
	if n.IsArray() {
		return r.readOwnMap(n)
	}
	name := strings.ToLower(n.Text("viridis"))
	if _, known := colormap.Table(name); !known || strings.HasPrefix(name, "#") {
		e := n.Errorf("unknown colour map %q", name).Suggest(name, "maps", colormap.Names())
		e.Fix += "\nOr give " + ownMapExample + "."
		r.failed = true
	}
	return name
}

func (r *LayerReader) readOwnMap(n *tomldoc.Node) string {
	if len(n.Items) < 2 || len(n.Items) > 256 {
		n.Errorf("map has %s", fault.Count(len(n.Items), "colour")).Try("Give 2 to 256 in %s.", ownMapExample)
		r.failed = true
	}
	colors := make([][3]uint8, len(n.Items))
	for i, item := range n.Items {
		f := r.planner.reader.FixedColor(item)
		if f == nil {
			r.failed = true
			continue
		}
		if r.AtStart(f.Component(3)) != 1 {
			item.Errorf("a colour map has no transparency").Try("Leave the alpha out, and use the layer's opacity or transfer.")
		}
		for channel := range colors[i] {
			level := min(max(r.AtStart(f.Component(channel)), 0), 1)
			colors[i][channel] = uint8(math.Round(255 * level))
		}
	}
	return colormap.Through(colors)
}
