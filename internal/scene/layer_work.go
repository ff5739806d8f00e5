package scene

import (
	"slices"

	"tandem/internal/elem"
	"tandem/internal/scene/formula"
)

// Blind reports whether nothing is drawn, so that what the layer plans will not be there.
func (r *LayerReader) Blind() bool { return r.l.options.Blind }

// Shared is a zeroed buffer for layers' kernels. All that ask for one name get the same.
func (r *LayerReader) Shared(name string, t elem.Type, size ...*formula.Formula) *Buffer {
	if r.l.options.Blind {
		return &Buffer{Name: name, Type: t, Size: size, Fill: make([]byte, t.Size())}
	}
	b := r.l.private(name, t, r.Layer.Pos, size...)
	b.Layers = append(b.Layers, r.Layer)
	return b
}

// Scratch is a zeroed buffer of the layer's own.
func (r *LayerReader) Scratch(name string, t elem.Type, size ...*formula.Formula) *Buffer {
	return r.Shared(r.label+" "+name, t, size...)
}

// Table is Scratch with fixed contents. It is there even where nothing is drawn, since the
// camera may be fitted to it.
func (r *LayerReader) Table(name string, t elem.Type, contents []byte) *Buffer {
	b := r.l.private(r.label+" "+name, t, r.Layer.Pos, formula.Const(float64(len(contents)/t.Size())))
	b.Values = contents
	return b
}

// Picture is a window-sized image for the layer's kernels to draw in.
func (r *LayerReader) Picture(name, format string) *Buffer { return r.image(r.label+" "+name, format) }

func (r *LayerReader) image(name, format string) *Buffer {
	f, _ := elem.ParseFormat(format)
	b := r.Shared(name, f.Type, WindowSize()...)
	b.Format = &f
	return b
}

// WindowSize is the view's width and height in device pixels.
func WindowSize() []*formula.Formula {
	window := BuiltinValue("window")
	return []*formula.Formula{window.Component(0), window.Component(1)}
}

// Compute plans kernels that run in order whenever a picture needs one of writes.
func (r *LayerReader) Compute(writes []*Buffer, calls ...Call) {
	if r.l.options.Blind {
		return
	}
	passes := make([]*Pass, len(calls))
	for i, c := range calls {
		passes[i] = r.l.call(c, r.Layer.Pos)
	}
	r.l.derive(r.Layer.Pos, writes, passes...)
}

// Translucent puts off plan until all layers have been read. It gets the image that will hold
// the depth of the opaque ones, or nil if there are none.
func (r *LayerReader) Translucent(plan func(behind *Buffer)) { r.later = plan }

// Record plans a kernel that runs when the starting state is ready, and one after every step.
func (r *LayerReader) Record(start, step Call) {
	if s := r.l.scene; !r.l.options.Blind {
		s.Prepare, s.Step = append(s.Prepare, r.l.call(start, r.Layer.Pos)), append(s.Step, r.l.call(step, r.Layer.Pos))
	}
}

// Draws says that OpenGL reads b, and gives the buffer to read: b itself or, since GL reads no
// 64-bit numbers, a copy in floats.
func (r *LayerReader) Draws(b *Buffer) *Buffer {
	if b == nil {
		return nil
	}
	if b.Type.Scalar.Size() == 8 {
		narrow := r.Scratch("floats of "+b.Name, elem.Type{Scalar: elem.Float, Width: b.Type.Width}, b.Size...)
		narrow.Planes = b.Planes
		r.Compute([]*Buffer{narrow}, Call{
			File: "narrow.cl", Kernel: "narrow", Defines: map[string]any{"FROM": b.Type, "TO": narrow.Type},
			Over: []*formula.Formula{b.Len()}, Args: map[string]any{"from": b, "to": narrow},
		})
		b = narrow
	}
	if !r.l.options.Blind && !slices.Contains(r.Layer.Draws, b) {
		r.Layer.Draws = append(r.Layer.Draws, b)
	}
	return b
}
