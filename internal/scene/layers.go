package scene

import (
	"fmt"
	"maps"
	"slices"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/formula"
	"tandem/internal/tomldoc"
)

// Layer is one thing drawn.
type Layer struct {
	Name, Type string
	Pos        fault.Pos
	Drawing    any       // what its LayerType made of it
	Draws      []*Buffer // what OpenGL reads
	Extent     Extent
}

// Extent is where a layer lies, for a camera that fits the data.
type Extent struct {
	Box   *formula.Formula // the lower and the upper corner, or nil
	Field *Buffer          // whose cells fill Box
	Axes  []*Buffer        // else a summary of each coordinate
	Flat  bool             // it lies in the plane z = 0
}

// LayerType reads the keys of one type of layer and plans its work. Its result may be anything
// where the reader has Failed.
type LayerType func(*LayerReader) any

// LayerReader is what a LayerType works with.
type LayerReader struct {
	Node *tomldoc.Node
	CPU  bool // the device is a CPU

	l      *loader
	layer  *Layer
	label  string
	failed bool
}

func (l *loader) readLayers(list *tomldoc.Node) {
	for i, n := range list.List() {
		key := n.Table().Need("type", `"points"`)
		name := key.Text("")
		layer := &Layer{Name: n.Get("name").Text(""), Type: name, Pos: n.Pos}
		if layer.Name != "" && l.layerNamed(layer.Name) != nil {
			n.Get("name").Errorf("two layers are named %q", layer.Name).Try("Rename one of them.")
		}
		l.scene.Layers = append(l.scene.Layers, layer)
		read := l.options.Layers[name]
		if read == nil {
			if _, isText := key.AsText(); isText {
				key.Errorf("unknown layer type %q", name).Suggest(name, "types", slices.Sorted(maps.Keys(l.options.Layers)))
			}
			continue
		}
		r := &LayerReader{Node: n, CPU: l.options.CPU, l: l, layer: layer, label: fmt.Sprintf("layer %d", i+1)}
		layer.Drawing = read(r)
		n.Done()
	}
}

func (l *loader) layerNamed(name string) *Layer {
	for _, layer := range l.scene.Layers {
		if layer.Name == name {
			return layer
		}
	}
	return nil
}

// Failed reports whether a buffer that the layer needs was missing or wrong.
func (r *LayerReader) Failed() bool { return r.failed }

// Want says which buffers suit a key.
type Want struct {
	Text   string // as in "a buffer of float2, float3 or float4"
	Widths []int
	Dims   int // 0 for any
	Images bool
	Whole  bool // of integers of at most 32 bits
}

// Positions suits the places of points.
func Positions() Want {
	return Want{Text: "a buffer of vectors of 2, 3 or 4, such as float4", Widths: []int{2, 3, 4}}
}

// Buffer is the buffer under a key that must be there.
func (r *LayerReader) Buffer(key string, want Want) *Buffer {
	return r.Suited(r.Node.Need(key, `"NAME"`), want)
}

// Suited is the buffer that n names, if it is as wanted; otherwise the reader has Failed.
func (r *LayerReader) Suited(n *tomldoc.Node, want Want) *Buffer {
	b := r.l.buffer(n)
	if b != nil && (!slices.Contains(want.Widths, b.Type.Width) || want.Dims != 0 && len(b.Size) != want.Dims ||
		b.Format != nil && !want.Images || want.Whole && (b.Type.Scalar.Real() || b.Type.Scalar.Size() > 4)) {
		n.Errorf("%s is %s, which does not suit %s of a %s layer", b.Name, r.l.describe(b), n.Key, r.layer.Type).Try("It takes %s.", want.Text)
		b = nil
	}
	r.failed = r.failed || b == nil
	return b
}

// Number is the scalar under key, which may change with every picture.
func (r *LayerReader) Number(key string, fallback float64) *formula.Formula {
	return r.l.perFrame().number(r.Node.Get(key), fallback)
}

// Count is the whole number in n, at least least, which is fixed before the run; or fallback.
func (r *LayerReader) Count(n *tomldoc.Node, fallback, least int) int {
	if n != nil {
		if values := r.l.ints(n, 1, least, n.Key); values != nil {
			return values[0]
		}
	}
	return fallback
}

// Pixels is Number for a length on the screen, which grows on a HiDPI one.
func (r *LayerReader) Pixels(key string, fallback float64) *formula.Formula {
	f := r.Number(key, fallback)
	if f.Needs&formula.View != 0 {
		return f // it follows the window's own pixels already
	}
	return &formula.Formula{Needs: f.Needs | formula.View, Pos: f.Pos, Parts: []formula.Part{
		func(v formula.Vars) float64 { return f.Value(v) * v[ScaleSlot] },
	}}
}

// Now evaluates f as it is before the run starts.
func (r *LayerReader) Now(f *formula.Formula) float64 { return f.Value(r.l.scene.start) }

// Scratch is a zeroed buffer for the layer's kernels. Layers that ask for the same name share it.
func (r *LayerReader) Scratch(name string, t elem.Type, size ...*formula.Formula) *Buffer {
	if r.l.options.Blind {
		return &Buffer{Name: name, Type: t, Size: size}
	}
	b := r.l.private(name, t, r.layer.Pos, size...)
	b.Layers = append(b.Layers, r.layer)
	return b
}

// Table is a buffer of fixed contents for the layer's kernels, shared by name like Scratch.
func (r *LayerReader) Table(name string, t elem.Type, contents []byte) *Buffer {
	b := r.Scratch(name, t, formula.Const(float64(len(contents)/t.Size())))
	b.Values = contents
	return b
}

// Picture is a window-sized image for the layer's kernels to draw in.
func (r *LayerReader) Picture(name, format string) *Buffer {
	f, _ := elem.ParseFormat(format)
	window := BuiltinValue("window")
	b := r.Scratch(r.label+" "+name, f.Type, window.Component(0), window.Component(1))
	b.Format = &f
	return b
}

// Compute plans kernels that run in order whenever a picture needs one of writes.
func (r *LayerReader) Compute(writes []*Buffer, calls ...Call) {
	if r.l.options.Blind {
		return
	}
	passes := make([]*Pass, len(calls))
	for i, c := range calls {
		passes[i] = r.l.call(c, r.layer.Pos)
	}
	r.l.derive(r.layer.Pos, writes, passes...)
}

// Draws says that OpenGL reads b, and gives the buffer to read: b itself or, since GL reads no
// 64-bit numbers, a copy in floats.
func (r *LayerReader) Draws(b *Buffer) *Buffer {
	if b == nil {
		return nil
	}
	if b.Type.Scalar.Size() == 8 {
		narrow := r.Scratch(r.label+" floats of "+b.Name, elem.Type{Scalar: elem.Float, Width: b.Type.Width}, b.Size...)
		narrow.Planes = b.Planes
		r.Compute([]*Buffer{narrow}, Call{
			File: "narrow.cl", Kernel: "narrow", Defines: map[string]any{"FROM": b.Type, "TO": narrow.Type},
			Over: []*formula.Formula{b.Len()}, Args: map[string]any{"from": b, "to": narrow},
		})
		b = narrow
	}
	if !r.l.options.Blind && !slices.Contains(r.layer.Draws, b) {
		r.layer.Draws = append(r.layer.Draws, b)
	}
	return b
}

// Spans says that the layer lies where these positions are.
func (r *LayerReader) Spans(positions *Buffer) {
	r.layer.Extent.Flat = positions.Type.Width == 2
	for axis := range min(positions.Type.Width, 3) {
		r.layer.Extent.Axes = append(r.layer.Extent.Axes, r.l.summarise(summary{
			name: fmt.Sprintf("%s extent %c", r.label, "xyz"[axis]), pos: r.layer.Pos,
			of: positions, component: Component(axis), counts: countFinite, in: elem.Float,
		}))
	}
}

// Bounds reads where a field lies, as its lower and upper corner. By default a cell is one unit.
func (r *LayerReader) Bounds(field *Buffer) *formula.Formula {
	n, zero := r.Node.Get("bounds"), formula.Const(0)
	if field == nil {
		return nil
	}
	corners := []*formula.Formula{formula.Const(0, 0), formula.Join(field.Size...)}
	if field.PerView() {
		corners = []*formula.Formula{formula.Const(-1, -1), formula.Const(1, 1)}
	}
	if n != nil && len(n.List()) != 2 {
		n.Errorf("bounds takes two corners").Try("As in: bounds = [[0, 0], [2, 1]]")
	}
	for i := range corners {
		if len(n.List()) == 2 {
			if f := r.l.perFrame().vector(n.Items[i], len(field.Size), 3); f != nil {
				corners[i] = f
			}
		}
		if corners[i].Width() == 2 {
			corners[i] = formula.Join(corners[i], zero)
		}
	}
	box := formula.Join(corners...)
	r.layer.Extent = Extent{Box: box, Field: field, Flat: len(field.Size) == 2 && r.Now(box.Component(2)) == 0}
	return box
}
