package scene

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"tandem/internal/fault"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

// Layer is one thing drawn.
type Layer struct {
	Name, Type string
	Pos        fault.Pos
	Drawing    any  // what its LayerType made of it
	Hidden     bool // it is in no window
	Extent     Extent
	Pick       Pick
	Color      *Color // if it has a colour map

	Opaque bool    // it hides what is behind it, so in a 3D view it is drawn first
	Behind *Buffer // the depth of the opaque layers, if its kernels read that

	Draws  []*Buffer // what OpenGL reads
	Ranges []*Buffer // automatic ranges that the host reads
	Probes bool      // it shows the scene's probes
}

// LayerType reads the keys of one type of layer and plans its work. Its result may be anything
// where the reader has Failed.
type LayerType func(*LayerReader) any

// LayerReader is what a LayerType works with.
type LayerReader struct {
	Node  *tomldoc.Node
	Layer *Layer
	CPU   bool // the device is a CPU

	l      *loader
	label  string
	failed bool
	scalar *Scalar // what the layer shows of its source
	later  func(behind *Buffer)
}

func (l *loader) readLayers(list *tomldoc.Node) {
	var readers []*LayerReader
	for i, n := range list.List() {
		key := n.Table().Need("type", `"points"`)
		name := key.Text("")
		layer := &Layer{Name: n.Get("name").Text(""), Type: name, Pos: n.Pos, Hidden: !n.Get("visible").Bool(true)}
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
		r := &LayerReader{Node: n, Layer: layer, CPU: l.options.CPU, l: l, label: fmt.Sprintf("layer %d", i+1)}
		l.serving = r.title()
		layer.Drawing = read(r)
		n.Done()
		readers = append(readers, r)
	}
	hides := slices.ContainsFunc(l.scene.Layers, func(layer *Layer) bool { return layer.Opaque })
	for _, r := range readers {
		if l.serving = r.title(); r.later != nil {
			if hides {
				r.Layer.Behind = r.Draws(r.image("depth of the opaque layers", "r32f"))
				r.l.report(r.Layer.Behind.Encode(r.Layer.Behind.Fill, formula.Const(1), nil), r.Layer.Pos)
			}
			r.later(r.Layer.Behind)
		}
	}
}

// title is as in "layer 2, volume".
func (r *LayerReader) title() string { return r.label + ", " + cmp.Or(r.Layer.Name, r.Layer.Type) }

func (l *loader) layerNamed(name string) *Layer {
	for _, layer := range l.scene.Layers {
		if layer.Name == name {
			return layer
		}
	}
	return nil
}

// Earlier are the layers above this one in the file.
func (r *LayerReader) Earlier() []*Layer { return r.l.scene.Layers[:len(r.l.scene.Layers)-1] }

// Failed reports whether something that the layer needs was missing or wrong.
func (r *LayerReader) Failed() bool { return r.failed }

// Fail records an error that the layer cannot do without, at pos unless it has a place.
func (r *LayerReader) Fail(err error, pos fault.Pos) {
	r.l.report(err, pos)
	r.failed = true
}

// Want says which buffers suit a key.
type Want struct {
	Text   string // as in "a buffer of float2, float3 or float4"
	Widths []int
	Dims   []int // nil for any
	Images bool
	Whole  bool // of integers of at most 32 bits
}

// Positions suits the places of points.
func Positions() Want {
	return Want{Text: "a buffer of vectors of 2, 3 or 4, such as float4", Widths: []int{2, 3, 4}}
}

// Cells suits a field of that many dimensions.
func Cells(dims int) Want {
	return Want{Text: fmt.Sprintf("a %dD buffer or image with up to four components", dims), Widths: []int{1, 2, 3, 4}, Dims: []int{dims}, Images: true}
}

// Vectors suits a field of vectors.
func Vectors() Want {
	return Want{Text: "a 2D or 3D buffer or image of vectors, such as float2 or float4", Widths: []int{2, 3, 4}, Dims: []int{2, 3}, Images: true}
}

// Buffer is the buffer under a key that must be there.
func (r *LayerReader) Buffer(key string, want Want) *Buffer {
	return r.Suited(r.Node.Need(key, `"NAME"`), want)
}

// Suited is the buffer that n names, if it is as wanted; otherwise the reader has Failed.
func (r *LayerReader) Suited(n *tomldoc.Node, want Want) *Buffer {
	b := r.l.buffer(n)
	if b != nil && (!slices.Contains(want.Widths, b.Type.Width) || want.Dims != nil && !slices.Contains(want.Dims, len(b.Size)) ||
		b.Format != nil && !want.Images || want.Whole && (b.Type.Scalar.Real() || b.Type.Scalar.Size() > 4)) {
		n.Errorf("%s is %s, which does not suit %s in a layer of type %s", b.Name, r.l.describe(b), n.Key, r.Layer.Type).Try("It takes %s.", want.Text)
		b = nil
	}
	r.failed = r.failed || b == nil
	return b
}

// IsBuffer reports whether n is the name of a buffer or an image.
func (r *LayerReader) IsBuffer(n *tomldoc.Node) bool {
	name, _ := n.AsText()
	return r.l.fixed().isBuffer(name)
}

// scope is that of a layer's values, where `window` is the whole picture in the scene's pixels,
// however it is cut into tiles and however many device pixels make one.
func (r *LayerReader) scope() scope {
	s := r.l.perFrame()
	if r.l.find("window") == nil {
		s.counters = map[string]*formula.Formula{"window": formula.Slots(PictureSlot, 2, formula.View)}
	}
	return s
}

// Vector is the value in n, of least to most components, or nil. It may change with every picture.
func (r *LayerReader) Vector(n *tomldoc.Node, least, most int) *formula.Formula {
	return r.scope().vector(n, least, most)
}

// Number is the scalar under key.
func (r *LayerReader) Number(key string, fallback float64) *formula.Formula {
	return r.scope().number(r.Node.Get(key), fallback)
}

// Pixels is Number for a length on the screen, which grows on a HiDPI one.
func (r *LayerReader) Pixels(key string, fallback float64) *formula.Formula {
	return InPixels(r.Number(key, fallback))
}

// InPixels turns the scene's pixels into the device's.
func InPixels(f *formula.Formula) *formula.Formula {
	return Computed(func(v formula.Vars) float64 { return f.Value(v) * v[ScaleSlot] }, f, PixelScale())
}

// PixelScale is the number of device pixels in one of the scene's.
func PixelScale() *formula.Formula { return formula.Slots(ScaleSlot, 1, formula.View) }

// Computed is a scalar that Go computes from other formulas.
func Computed(part formula.Part, from ...*formula.Formula) *formula.Formula {
	return &formula.Formula{Parts: []formula.Part{part}, Needs: formula.Join(from...).Needs}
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

// Now evaluates f as it is before the run starts.
func (r *LayerReader) Now(f *formula.Formula) float64 { return f.Value(r.l.scene.start) }

// Expression compiles text that may use the probes too.
func (r *LayerReader) Expression(text string, pos fault.Pos) *formula.Formula {
	s := r.scope()
	s.allow |= formula.Probe
	f, err := formula.Compile(text, s)
	if err != nil {
		r.Fail(err, pos)
		return nil
	}
	r.Layer.Probes = r.Layer.Probes || f.Needs&formula.Probe != 0
	return f
}

// Named is the buffer or else the value that has a name in the scene; both are nil after an error.
func (r *LayerReader) Named(name string, pos fault.Pos) (*Buffer, *formula.Formula) {
	s := r.l.perFrame()
	if s.isBuffer(name) {
		b := r.l.find(name).buffer
		r.failed = r.failed || b == nil
		return b, nil
	}
	if !s.has(name) {
		r.Fail(fault.Inputf(pos, "the scene has nothing named %q", name).Suggest(name, "names here", s.known(bufferKind, paramKind)), pos)
		return nil, nil
	}
	f, err := s.Value(name)
	if err != nil {
		r.Fail(err, pos)
		return nil, nil
	}
	return nil, f
}

// File is the file that n names.
func (r *LayerReader) File(n *tomldoc.Node) File {
	file := r.l.scene.File.Beside(n.Text(""))
	r.l.scene.Files = append(r.l.scene.Files, file)
	return file
}
