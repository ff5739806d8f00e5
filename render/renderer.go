// Package render draws a scene's layers with OpenGL. It knows nothing of OpenCL: a layer that
// needs kernels adds them to the scene's plan when the scene is read.
//
// A Renderer belongs to the thread on which its GL context is current.
package render

import (
	"cmp"
	"image"
	"slices"
	"time"

	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/fault"
	"tandem/internal/gpu/ogl"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/camera"
	"tandem/internal/scene/formula"
	"tandem/internal/ui"
)

// Frame is all that one picture depends on. Sizes are in the device's pixels.
type Frame struct {
	Vars formula.Vars
	Pose camera.Pose
	Size [2]int

	// A frame may be one tile of a larger picture. A tile takes its bloom from the last frame
	// that was not one.
	Picture, Corner [2]int

	Objects []uint32     // by buffer: its GL buffer or texture
	Ranges  [][2]float64 // by buffer: an automatic range that a layer has the host read
}

// Renderer draws one window's layers.
type Renderer struct {
	// Timer, if set, is told how long each layer takes. Measuring waits for each.
	Timer func(*plan.Layer, time.Duration)

	light   scene.Light
	orders  map[bool]drawOrder // by whether the view is flat
	samples int

	canvas    canvas
	hdr       hdrBuffer
	bloom     bloom
	offscreen target
	exposure  exposure // of the last frame
}

// New makes a renderer that smooths edges with the given number of samples.
func New(s *plan.Plan, window *plan.Window, samples int) (*Renderer, error) {
	r := &Renderer{samples: min(samples, ogl.Limit(gl.MAX_COLOR_TEXTURE_SAMPLES))}
	r.canvas.create()
	if err := r.Replan(s, window); err != nil {
		r.Release()
		return nil, err
	}
	return r, nil
}

// Replan has the renderer draw another version of the scene from the next frame on.
func (r *Renderer) Replan(s *plan.Plan, window *plan.Window) error {
	if err := r.Compile(window.Layers); err != nil {
		return err
	}
	parts := partsOf(window.Layers)
	r.canvas.scene, r.light, r.orders = s, s.Light, map[bool]drawOrder{true: newDrawOrder(parts, true), false: newDrawOrder(parts, false)}
	for key, p := range r.canvas.programs {
		if key.file == "" && !slices.ContainsFunc(parts, func(p part) bool { s, ok := p.drawing.(*userShader); return ok && s.key() == key }) {
			gl.DeleteProgram(p.id)
			delete(r.canvas.programs, key)
		}
	}
	return nil
}

// Compile builds the user's own shaders among layers, so that an error does not wait for a picture.
func (r *Renderer) Compile(layers []*plan.Layer) error {
	var errs fault.List
	for _, p := range partsOf(layers) {
		if s, ok := p.drawing.(*userShader); ok && r.canvas.programs[s.key()] == nil {
			errs.Add(s.compile(&r.canvas))
		}
	}
	return errs.Err()
}

// Release frees the renderer's GL objects.
func (r *Renderer) Release() {
	r.hdr.release()
	r.bloom.release()
	r.offscreen.release()
	r.canvas.release()
}

// Bytes is the GL memory that a renderer of the window needs at a size.
func Bytes(s *plan.Plan, window *plan.Window, size [2]int, samples int) int64 {
	vars := s.NewVars()
	light, flat := exposureOf(s.Light, vars), camera.New(window).Pose(vars, [2]float64{1, 1}).Flat
	bytes := formatFor(newDrawOrder(partsOf(window.Layers), flat), light, flat, size, samples).bytes()
	if light.bloom > 0 {
		bytes += bloomBytes(size)
	}
	return bytes
}

// Begin draws the opaque layers. If depths is not nil, it leaves their depth in that image.
func (r *Renderer) Begin(frame *Frame, depths *scene.Buffer) error {
	if limit := r.canvas.maxTextureSide; max(frame.Size[0], frame.Size[1]) > limit {
		return fault.Machinef("a window of %dx%d is past OpenGL's limit here, %d a side", frame.Size[0], frame.Size[1], limit).Try("Choose a smaller size.")
	}
	c, o := &r.canvas, r.orders[frame.Pose.Flat]
	r.exposure = exposureOf(r.light, frame.Vars)
	format, borrowed := formatFor(o, r.exposure, frame.Pose.Flat, frame.Size, r.samples), uint32(0)
	if image := o.soleImage(); image != nil && !format.fields { // spares a clear and a copy of every pixel
		borrowed = frame.Objects[image.Index]
	}
	if err := r.hdr.begin(format, borrowed); err != nil {
		return err
	}
	if c.begin(frame); borrowed != 0 {
		return nil
	}
	if r.drawAll(o.opaque); depths != nil && c.err == nil {
		r.hdr.copyDepth(c, frame.Objects[depths.Index])
	}
	return c.err
}

// End draws the translucent layers. After it, only the frame's window-sized objects are still needed, until Keep.
func (r *Renderer) End() error {
	c := &r.canvas
	if r.hdr.borrowed == 0 {
		r.drawTranslucent(r.orders[c.Pose.Flat].translucent)
	}
	if r.exposure.bloom > 0 && c.Size == c.Picture {
		r.bloom.spread(c, r.hdr.light(), c.Size)
	}
	return cmp.Or(c.err, ogl.Check("drawing"))
}

// Keep lets the last frame be shown after its objects are gone.
func (r *Renderer) Keep() { r.hdr.keep() }

func (r *Renderer) drawTranslucent(parts []part) {
	// Pictures need neither depth nor samples, so the last ones go on the resolved film.
	geometry := len(parts)
	for geometry > 0 && parts[geometry-1].traits().kernelDrawn {
		geometry--
	}
	r.hdr.drawn.bind()
	r.drawAll(parts[:geometry])
	r.hdr.resolve()
	r.drawAll(parts[geometry:])
}

func (r *Renderer) drawAll(parts []part) {
	c := &r.canvas
	for i := 0; i < len(parts) && c.err == nil; i++ {
		t, start := parts[i].traits(), time.Now()
		c.beginLayer(!c.Pose.Flat, t.opaque, t.field && r.hdr.format.fields)
		if parts[i].draw(c); c.err != nil {
			c.err = fault.Locate(c.err, parts[i].layer.Pos)
		}
		if r.Timer != nil {
			gl.Finish()
			r.Timer(parts[i].layer, time.Since(start))
		}
	}
	c.endLayers()
}

// Present turns the last frame into the window's picture, and lets over paint on that. It leaves
// out a strip at the left, of so many of the scene's pixels, which over must cover. With same, it
// may show what over painted last time, and not call it.
func (r *Renderer) Present(strip float64, same bool, over func(ui.Painter)) error {
	gl.BindFramebuffer(gl.FRAMEBUFFER, 0)
	p, last := panelPainter{&r.canvas}, &r.canvas.overlay.panel
	width, height := p.Size()
	scissor(p.pixels(ui.Rect{X: strip, W: width - strip, H: height}))
	err := r.toneMap()
	switch scissor(image.Rectangle{}); {
	case err != nil:
		return err
	case !same || last.size != p.canvas.Size:
		p.record(last)
		over(p)
		p.Clip(ui.Rect{})
	case last.used > 0:
		p.play(last.draws[:last.used]...)
	}
	return cmp.Or(p.err, ogl.Check("drawing the panel"))
}

// Print is Present into a picture of the renderer's own, which it leaves bound.
func (r *Renderer) Print() error {
	if size := r.hdr.format.size; r.offscreen.size != size {
		r.offscreen.release()
		r.offscreen = newTarget(size, 1, false, gl.RGBA8)
	}
	r.offscreen.bind()
	return r.toneMap()
}

// Picture is what Present would show.
func (r *Renderer) Picture() (*image.RGBA, error) {
	defer r.offscreen.release()
	if err := r.Print(); err != nil {
		return nil, err
	}
	size := r.offscreen.size
	img := image.NewRGBA(image.Rect(0, 0, size[0], size[1]))
	gl.ReadPixels(0, 0, int32(size[0]), int32(size[1]), gl.RGBA, gl.UNSIGNED_BYTE, gl.Ptr(img.Pix))
	for y := range size[1] / 2 { // GL's first row is the bottom one
		top, bottom := img.Pix[y*img.Stride:][:img.Stride], img.Pix[(size[1]-1-y)*img.Stride:][:img.Stride]
		row := slices.Clone(top)
		copy(top, bottom)
		copy(bottom, row)
	}
	return img, ogl.Check("reading the picture")
}

// Finish waits until everything has been drawn.
func (r *Renderer) Finish() { gl.Finish() }
