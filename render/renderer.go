// Package render draws a scene's layers with OpenGL. It knows nothing of OpenCL: a layer that
// needs kernels adds them to the plan, through the plan.LayerReader that gives it its keys.
//
// A Renderer belongs to the thread on which its GL context is current.
package render

import (
	"image"
	"time"

	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/curve"
	"tandem/internal/fault"
	"tandem/internal/files/data"
	"tandem/internal/gpu/ogl"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/camera"
	"tandem/internal/scene/formula"
)

// Frame is all that one picture depends on. Sizes are in the device's pixels.
type Frame struct {
	Vars formula.Vars
	Pose camera.Pose
	Sun  camera.Sun
	Size [2]int

	// A frame may be one tile of a larger picture. Picture is the size of the whole, and Corner is
	// where the tile lies in it. A tile takes its bloom from GatherBloom.
	Picture, Corner [2]int
	// Supersample is the number of pixels, each way, that will be averaged into one.
	Supersample int

	// Objects holds the GL buffer or texture of each buffer that is drawn, by the buffer's index.
	Objects []uint32
	// Ranges holds the ends of each automatic range in the layers' Ranges, by the buffer's index.
	// They are NaN where no value has counted towards it.
	Ranges [][2]float64
	// Origins holds what was subtracted from each buffer's file, by the buffer's index.
	Origins []data.Origin
	// Series holds the points of the layers' Series.
	Series map[*plan.Series][]curve.Point
	// LogAxes is where plots note what their logarithmic axes have shown, by the line that makes each so.
	LogAxes map[fault.Pos]LogAxis
}

// Renderer draws one view's layers.
type Renderer struct {
	// Timer, if set, is told how long each layer takes. The renderer then waits for each layer to finish.
	Timer func(*plan.Layer, time.Duration)

	light   scene.Light
	samples int

	canvas     canvas
	hdr        hdrBuffer
	surveyor   surveyor
	compositor compositor
	bloom      bloom
	offscreen  target
	posted     target // It holds the picture of a post layer, if the view has one.

	// These are those of the last frame. Its sole image, if it has one, is all that there is to show.
	exposure exposure
	sole     *scene.Buffer
}

// New makes a renderer that smooths edges with the given number of samples. It has no layers until Replan.
func New(s *plan.Plan, samples int) *Renderer {
	r := &Renderer{light: s.Light, samples: min(samples, ogl.Limit(gl.MAX_COLOR_TEXTURE_SAMPLES), ogl.Limit(gl.MAX_DEPTH_TEXTURE_SAMPLES))}
	r.canvas.create()
	r.canvas.scene = s
	return r
}

// Replan has the renderer draw a view of a version of the scene from the next frame on.
func (r *Renderer) Replan(s *plan.Plan, view *plan.View) error {
	if err := r.Compile(view.Layers); err != nil {
		return err
	}
	r.canvas.view = viewPlanOf(view)
	parts := r.canvas.view.parts
	r.canvas.scene = s
	r.canvas.layers = view.Layers
	r.canvas.surfaces = surfacesAmong(parts)
	r.light = s.Light
	r.deleteUnusedShaders(parts)
	return nil
}

// deleteUnusedShaders deletes the programs of the user's shaders that none of parts uses.
// Each edit of a shader would otherwise leave one behind.
func (r *Renderer) deleteUnusedShaders(parts []part) {
	used := map[programKey]bool{}
	for _, p := range parts {
		if shader, ok := p.drawing.(*userShader); ok {
			used[shader.key(variant{})] = true
		}
	}
	for key, p := range r.canvas.programs {
		plainKey := key
		plainKey.variant = variant{}
		if isUsers := key.file == ""; isUsers && !used[plainKey] {
			gl.DeleteProgram(p.id)
			delete(r.canvas.programs, key)
		}
	}
}

// Compile builds the user's own shaders among layers, so that an error does not wait for a picture.
func (r *Renderer) Compile(layers []*plan.Layer) error {
	var errs fault.List
	for _, p := range partsOf(layers) {
		if s, ok := p.drawing.(*userShader); ok {
			errs.Add(s.compile(&r.canvas, variant{}))
		}
	}
	return errs.Err()
}

// Release frees the renderer's GL objects.
func (r *Renderer) Release() {
	r.hdr.release()
	r.surveyor.release()
	r.compositor.release()
	r.bloom.release()
	r.offscreen.release()
	r.posted.release()
	r.canvas.release()
}

// Bytes returns the GL memory that a renderer of the view needs for a tile of a picture.
func Bytes(s *plan.Plan, view *plan.View, size, picture [2]int, samples int) int64 {
	vars := s.NewVars()
	light := exposureOf(s.Light, vars)
	flat := camera.New(view).Pose(vars, [2]float64{1, 1}).Flat
	planned := viewPlanOf(view)
	format := formatFor(planned.orders[flat], light, flat, size, samples)
	bytes := format.bytes() + surveyorBytes(planned.lighting, size, picture) + capBytes(planned, format, picture) + backdropBytes(planned.parts, format)
	if planned.ordering != nil {
		bytes += compositorBytes(format)
	}
	if light.bloom > 0 {
		bytes += bloomBytes(size)
	}
	return bytes
}

// Begin starts a frame, and draws the images that the view hands over to kernels.
func (r *Renderer) Begin(frame *Frame) error {
	if limit := r.canvas.maxTextureSide; max(frame.Size[0], frame.Size[1]) > limit {
		return fault.Machinef("a window of %dx%d is past OpenGL's limit here, %d a side", frame.Size[0], frame.Size[1], limit).Try("Choose a smaller size.")
	}
	c, order := &r.canvas, r.canvas.view.orders[frame.Pose.Flat]
	r.exposure = exposureOf(r.light, frame.Vars)
	format := formatFor(order, r.exposure, frame.Pose.Flat, frame.Size, r.samples)
	// Tone-mapping a sole image from where it lies saves a clear and a copy of every pixel.
	r.sole = nil
	if image := order.soleImage(); image != nil && !format.fields && c.view.behind == nil && !c.view.lighting.darkens(frame.Vars) {
		r.sole = image
	}
	if err := r.hdr.prepare(format); err != nil {
		return err
	}
	c.begin(frame)
	if l := c.view.lighting; l != nil {
		r.drawShadowMaps(l)
	}
	if o := c.view.ordering; o != nil {
		r.drawProfiles(o, order.absorbing)
	}
	if r.sole == nil {
		r.drawDepths(order)
	}
	return c.err
}

// drawDepths draws the opaque layers, or surveys them if they must wait for their shade. It gives their depth to the kernels that need it.
func (r *Renderer) drawDepths(order drawOrder) {
	c := &r.canvas
	r.hdr.clear()
	depths, samples := &r.hdr.drawn, r.hdr.format.samples
	if l := c.view.lighting; l.darkens(c.Vars) {
		depths, samples = &r.surveyor.picture, 1
		r.survey(depths, l.survey, l.surveyed)
	} else {
		r.drawAll(order.opaque, plain)
	}
	switch behind := c.view.behind; {
	case behind == nil || c.err != nil:
	case c.Pose.Flat:
		r.hdr.fill(c.Objects[behind.Index], 1)
	default:
		r.hdr.copyDepth(c, depths, samples, c.Objects[behind.Index])
	}
}

// End draws the rest. After it, the renderer still needs the frame's window-sized
// objects to show the frame, unless Keep is called. It needs no others.
func (r *Renderer) End() error {
	c := &r.canvas
	if r.sole != nil {
		r.hdr.borrowed = c.Objects[r.sole.Index]
	} else {
		r.drawColors(r.canvas.view.orders[c.Pose.Flat])
	}
	if r.exposure.bloom > 0 && c.Size == c.Picture {
		r.bloom.spread(c, r.hdr.light(), c.Size)
	}
	return c.finish("drawing")
}

// Keep lets the last frame be shown after its objects are gone.
func (r *Renderer) Keep() { r.hdr.copyBorrowed() }

func (r *Renderer) drawColors(order drawOrder) {
	c := &r.canvas
	r.hdr.drawn.bind()
	last := plain
	if c.view.lighting.darkens(c.Vars) {
		r.drawAll(order.opaque, darkening)
		last = darkening // A flat view has its opaque layers among the rest.
	}
	r.drawAll(order.under, plain)
	if order.absorbing != nil {
		r.drawOrdered(order.absorbing)
		r.drawAll(order.glowing, dimming)
	}
	// Kernel images need neither depth nor samples, so those at the end are drawn after the resolve.
	beforeResolve := len(order.over)
	for beforeResolve > 0 && order.over[beforeResolve-1].traits().kernelDrawn {
		beforeResolve--
	}
	r.drawAll(order.over[:beforeResolve], last)
	r.hdr.resolve()
	r.drawAll(order.over[beforeResolve:], last)
}

func (r *Renderer) drawAll(parts []part, purpose pass) {
	c := &r.canvas
	c.beginPass(purpose)
	defer c.endPass()
	for _, p := range parts {
		if c.err != nil {
			return
		}
		start := time.Now()
		t := p.traits()
		if t.refracts {
			c.fail(c.backdrop.take(&r.hdr))
		}
		c.beginLayer(p.layer, t.opaque, t.field && r.hdr.format.fields)
		p.draw(c)
		if c.err != nil {
			c.err = fault.Locate(c.err, p.layer.Pos)
		}
		if r.Timer != nil {
			gl.Finish()
			r.Timer(p.layer, time.Since(start))
		}
	}
}

// Print finishes the last frame in a framebuffer of the renderer's own, and leaves that bound.
func (r *Renderer) Print() error {
	if size := r.hdr.format.size; r.offscreen.size != size {
		r.offscreen.release()
		r.offscreen = newTarget(size, 1, false, gl.RGBA8)
	}
	r.offscreen.bind()
	return r.toneMap()
}

// Picture returns the last frame, as a Screen would show it.
func (r *Renderer) Picture() (*image.RGBA, error) {
	defer r.offscreen.release()
	if err := r.Print(); err != nil {
		return nil, err
	}
	return r.offscreen.takePicture()
}

// Finish waits until everything has been drawn.
func (r *Renderer) Finish() { gl.Finish() }
