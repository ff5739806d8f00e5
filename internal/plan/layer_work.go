package plan

import (
	"tandem/internal/elem"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// Blind reports whether nothing will be drawn. The buffers and kernels that the layer asks for are
// then left out of the plan, except those that record the past for a checkpoint.
func (r *LayerReader) Blind() bool { return r.planner.options.Blind }

// Hopper reports whether the device is of the H100's generation, and takes groups of that many work-items.
func (r *LayerReader) Hopper(group int) bool {
	return r.planner.options.Hopper && group <= r.planner.options.GroupLimit()
}

// Shared returns a private buffer that starts as zeros. All layers that ask for one name get the same buffer.
func (r *LayerReader) Shared(name string, t elem.Type, size ...*formula.Formula) *scene.Buffer {
	return r.bufferIf(!r.Blind(), name, t, size...)
}

// bufferIf returns a private buffer, which is in the plan only if it is needed.
func (r *LayerReader) bufferIf(needed bool, name string, t elem.Type, size ...*formula.Formula) *scene.Buffer {
	if !needed {
		return &scene.Buffer{Name: name, Type: t, Size: size, Fill: make([]byte, t.Size())}
	}
	r.planner.purpose = r.purpose
	b := r.planner.private(name, t, r.Layer.Pos, size...)
	users := r.planner.plan.users
	users[b] = append(users[b], r.Layer)
	return b
}

// Scratch returns a private buffer that starts as zeros, for this layer alone.
func (r *LayerReader) Scratch(name string, t elem.Type, size ...*formula.Formula) *scene.Buffer {
	return r.Shared(r.label+" "+name, t, size...)
}

// records reports whether the past is kept: for this run's pictures, or for those of one that resumes it.
func (r *LayerReader) records() bool { return !r.Blind() || r.planner.options.Checkpoints }

// Lasting is like Scratch for a buffer that holds the past. ComputeInSteps fills it, and checkpoints keep it.
func (r *LayerReader) Lasting(name string, t elem.Type, size ...*formula.Formula) *scene.Buffer {
	b := r.bufferIf(r.records(), r.label+" "+name, t, size...)
	b.Lasting = true
	return b
}

// ConstantBuffer returns a private buffer with fixed contents. It is in the plan even if nothing
// is drawn, since the camera may be fitted to it.
func (r *LayerReader) ConstantBuffer(name string, t elem.Type, contents []byte) *scene.Buffer {
	b := r.planner.private(r.label+" "+name, t, r.Layer.Pos, formula.Const(float64(len(contents)/t.Size())))
	b.Values = contents
	return b
}

// WindowImage returns a window-sized image for the layer's kernels to draw in.
func (r *LayerReader) WindowImage(name, format string) *scene.Buffer {
	return r.Image(name, format, WindowSize()...)
}

// Image is like Scratch for an image.
func (r *LayerReader) Image(name, format string, size ...*formula.Formula) *scene.Buffer {
	f, _ := elem.ParseFormat(format) // The name comes from Tandem's own code.
	b := r.Scratch(name, f.Type, size...)
	b.Format = &f
	return b
}

// Compute plans kernels that run, in order, whenever a frame needs one of writes.
func (r *LayerReader) Compute(writes []*scene.Buffer, calls ...Call) {
	if r.Blind() {
		return
	}
	passes := make([]*Pass, len(calls))
	for i, c := range calls {
		passes[i] = r.planner.launch(c, r.Layer.Pos)
	}
	r.planner.derive(r.Layer.Pos, writes, passes...)
}

// ComputeInSteps plans one kernel that runs when the starting state is ready, and one that runs
// after every step. Of the layer's buffers, they may use only the Lasting ones.
func (r *LayerReader) ComputeInSteps(start, step Call) {
	if !r.records() {
		return
	}
	p := r.planner
	passes := p.launchesInSteps(r.Layer.Pos, start, step)
	p.plan.Prepare = append(p.plan.Prepare, passes[0])
	p.plan.Step = append(p.plan.Step, passes[1])
}

// Draws declares that OpenGL reads b, and returns the buffer to read. That is b itself, or a copy in
// floats if b holds 64-bit numbers, which OpenGL cannot read. For nil it returns nil.
func (r *LayerReader) Draws(b *scene.Buffer) *scene.Buffer {
	if b == nil {
		return nil
	}
	if b.Type.Scalar.Size() == 8 {
		b = r.copyAsFloats(b)
	}
	r.fetches(b, 1)
	return b
}

func (r *LayerReader) copyAsFloats(b *scene.Buffer) *scene.Buffer {
	floats := r.Scratch("floats of "+b.Name, elem.Type{Scalar: elem.Float, Width: b.Type.Width}, b.Size...)
	floats.Planes = b.Planes
	call := NewCall("narrow.cl").Define("FROM", b.Type).Define("TO", floats.Type).With("from", b).With("to", floats)
	r.Compute([]*scene.Buffer{floats}, call.ForKernel("narrow", EachElement(b)))
	return floats
}
