package plan

import (
	"cmp"
	"fmt"
	"slices"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/files/data"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/phrase"
	"tandem/internal/scene/tomldoc"
)

// LayerReader is what a LayerType works with. The methods in this file read the layer's keys, and
// record errors with their lines. Those in layer_work.go plan its buffers and kernels.
type LayerReader struct {
	Node  *tomldoc.Node // This is the layer's table.
	Layer *Layer
	CPU   bool // The device is a CPU.

	planner *planner
	label   string // It reads as "layer 2".
	purpose string // It names the layer's buffers in an account of memory.
	failed  bool

	// shown is what Scalar read, which a colour map shows too unless it is told otherwise.
	shown    *scene.Scalar
	shownLen *formula.Formula // See ShowsFirst.
}

// title names the layer, as in "layer 2, volume".
func (r *LayerReader) title() string { return r.label + ", " + cmp.Or(r.Layer.Name, r.Layer.Type) }

func (r *LayerReader) describe(b *scene.Buffer) string { return r.planner.plan.Describe(b) }

// Earlier returns the layers that come before this one in the file.
func (r *LayerReader) Earlier() []*Layer {
	layers := r.planner.plan.Layers
	return layers[:slices.Index(layers, r.Layer)]
}

// SceneHas reports whether any of the scene's layers is of a type.
func (r *LayerReader) SceneHas(layerType string) bool {
	return slices.ContainsFunc(r.planner.plan.Scene.Layers, func(l *scene.Layer) bool { return l.Type == layerType })
}

// Light returns the scene's light.
func (r *LayerReader) Light() scene.Light { return r.planner.plan.Light }

// Failed reports whether something that the layer needs was missing or wrong.
func (r *LayerReader) Failed() bool { return r.failed }

// Fail records an error after which the layer cannot be planned. An error without a place gets pos.
func (r *LayerReader) Fail(err error, pos fault.Pos) {
	r.planner.reader.Report(err, pos)
	r.failed = true
}

// Want says which buffers suit a key.
type Want struct {
	Text   string // It describes them in an error, as in "a buffer of float2, float3 or float4".
	Widths []int  // These are the allowed numbers of components.
	Dims   []int  // These are the allowed numbers of axes. If it is nil, all are.
	Images bool   // An image will do too.
	Whole  bool   // It must hold integers of at most 32 bits.
}

// Accepts reports whether a buffer is as wanted.
func (w Want) Accepts(b *scene.Buffer) bool {
	switch {
	case !slices.Contains(w.Widths, b.Type.Width):
		return false
	case w.Dims != nil && !slices.Contains(w.Dims, len(b.Size)):
		return false
	case b.Format != nil && !w.Images:
		return false
	case w.Whole:
		return !b.Type.Scalar.Real() && b.Type.Scalar.Size() <= 4
	}
	return true
}

// Positions wants the positions of points.
func Positions() Want {
	return Want{Text: "a buffer of vectors of 2, 3 or 4, such as float4", Widths: []int{2, 3, 4}}
}

// Cells wants a field of that many dimensions.
func Cells(dims int) Want {
	return Want{Text: fmt.Sprintf("a %dD buffer or image with up to four components", dims), Widths: []int{1, 2, 3, 4}, Dims: []int{dims}, Images: true}
}

// Vectors wants a field of vectors.
func Vectors() Want {
	return Want{Text: "a 2D or 3D buffer or image of vectors, such as float2 or float4", Widths: []int{2, 3, 4}, Dims: []int{2, 3}, Images: true}
}

// Buffer is like BufferAt, for a key that the layer must have.
func (r *LayerReader) Buffer(key string, want Want) *scene.Buffer {
	return r.BufferAt(r.Node.Need(key, `"NAME"`), want)
}

// BufferAt returns the buffer that n names, if it is as wanted. Otherwise it returns nil, and the
// reader has Failed.
func (r *LayerReader) BufferAt(n *tomldoc.Node, want Want) *scene.Buffer {
	b := r.planner.reader.Buffer(n)
	if b == nil {
		r.failed = true
		return nil
	}
	if !want.Accepts(b) {
		n.Errorf("%s is %s, which does not suit %s in a layer of type %s", b.Name, r.describe(b), n.Key, r.Layer.Type).Try("It takes %s.", want.Text)
		r.failed = true
		return nil
	}
	return r.planner.shown(b, n.Pos)
}

// IsBuffer reports whether n is the name of a buffer or an image.
func (r *LayerReader) IsBuffer(n *tomldoc.Node) bool { return r.planner.reader.IsBuffer(n) }

// Vector reads a value of least to most components, which may change with every frame.
// It returns nil if n is absent or wrong.
func (r *LayerReader) Vector(n *tomldoc.Node, least, most int) *formula.Formula {
	return r.planner.reader.Vector(n, least, most)
}

// Number reads the scalar under key, which may change with every frame.
func (r *LayerReader) Number(key string, fallback float64) *formula.Formula {
	return r.planner.reader.Number(r.Node.Get(key), fallback)
}

// NumberWithin is like Number, with limits. A fixed number beyond them is an error, and one that changes stops at them.
func (r *LayerReader) NumberWithin(key string, fallback, least, most float64) *formula.Formula {
	remedy := fmt.Sprintf("Give a number from %v to %v, as in: %s = %v", least, most, key, fallback)
	return cmp.Or(r.planner.reader.Within(r.Node.Get(key), least, most, remedy), formula.Const(fallback))
}

// Pixels is like Number for a length on the screen, which grows on a HiDPI screen.
func (r *LayerReader) Pixels(key string, fallback float64) *formula.Formula {
	return InPixels(r.Number(key, fallback))
}

// Count reads a whole number that is fixed before the run. It must not be below least.
func (r *LayerReader) Count(n *tomldoc.Node, fallback, least int) int {
	return r.planner.reader.Count(n, fallback, least)
}

// AtStart evaluates a scalar as it is before the run starts.
func (r *LayerReader) AtStart(f *formula.Formula) float64 { return f.Value(r.planner.reader.Start()) }

// Expression compiles text, which may use the probes too. It returns nil after an error.
func (r *LayerReader) Expression(text string, pos fault.Pos) *formula.Formula {
	f, err := r.planner.reader.Expression(text, pos)
	if err != nil {
		r.Fail(err, pos)
		return nil
	}
	if f.Needs&formula.Probe != 0 {
		r.Layer.Probes = true
	}
	return f
}

// Phrase reads text that may show values in braces.
func (r *LayerReader) Phrase(n *tomldoc.Node) phrase.Phrase {
	if n == nil {
		return nil
	}
	p, err := phrase.Parse(n.Text(""), func(expression string) (*formula.Formula, error) { return r.Expression(expression, n.Pos), nil })
	if err != nil {
		r.Fail(err, n.Pos)
	}
	return p
}

// Notes returns the scene's notes of the kinds that n lists. Each frame then has their inputs.
func (r *LayerReader) Notes(n *tomldoc.Node) []*scene.Note {
	notes := r.planner.reader.Notes(n)
	if slices.ContainsFunc(notes, func(note *scene.Note) bool { return note.Probes != nil }) {
		r.Layer.Probes = true
	}
	return notes
}

// Named returns either the buffer or the value that has a name in the scene. Both are nil after an error.
func (r *LayerReader) Named(name string, pos fault.Pos) (*scene.Buffer, *formula.Formula) {
	b, f, err := r.planner.reader.Named(name, pos)
	if err != nil {
		r.Fail(err, pos)
		return nil, nil
	}
	return b, f
}

// File returns the file that n names, and counts it among the scene's files.
func (r *LayerReader) File(n *tomldoc.Node) scene.File { return r.planner.reader.File(n) }

// Mesh reads the mesh file that n names, and subtracts the layer's origin from its vertices.
func (r *LayerReader) Mesh(n *tomldoc.Node) (mesh *data.Mesh, origin []elem.Number, err error) {
	return r.planner.reader.Mesh(n, r.Node.Get("origin"))
}
