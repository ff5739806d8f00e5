// Package render draws a scene's layers with OpenGL. It knows nothing of OpenCL: a layer that
// needs kernels adds them to the scene's plan when the scene is read.
//
// A Renderer belongs to the thread on which its GL context is current.
package render

import (
	"cmp"
	"image"
	"slices"

	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/camera"
	"tandem/internal/fault"
	"tandem/internal/formula"
	"tandem/internal/ogl"
	"tandem/internal/scene"
)

// LayerTypes are the layers that a scene may have.
func LayerTypes() map[string]scene.LayerType {
	return map[string]scene.LayerType{"points": readPoints, "lines": readLines, "image": readImage}
}

// drawing is a layer as read from the scene. It holds no GL object, so all views share it.
type drawing interface {
	traits() traits
	draw(c *canvas)
}

type traits struct {
	opaque bool // it hides what is behind it, and so is drawn first in a 3D view
	edges  bool // it has polygon edges, which multisampling smooths
	field  bool // its colours are data: exposure, tone mapping and bloom leave them alone
}

func traitsOf(layer *scene.Layer) traits { return layer.Drawing.(drawing).traits() }

// Frame is all that one picture depends on.
type Frame struct {
	Vars    formula.Vars
	Pose    camera.Pose
	Size    [2]int
	Objects []uint32 // by buffer: its GL buffer or texture
}

// Renderer draws one window's layers.
type Renderer struct {
	light       scene.Light
	layers      []*scene.Layer
	opaqueFirst []*scene.Layer
	samples     int

	canvas canvas
	film   film
	bloom  bloom
	shown  exposure // of the last Draw, for Present
}

// New makes a renderer that smooths edges with the given number of samples.
func New(s *scene.Scene, window *scene.Window, samples int) *Renderer {
	r := &Renderer{light: s.Light, layers: window.Layers, samples: min(samples, ogl.Limit(gl.MAX_COLOR_TEXTURE_SAMPLES))}
	for _, opaque := range []bool{true, false} {
		for _, layer := range r.layers {
			if traitsOf(layer).opaque == opaque {
				r.opaqueFirst = append(r.opaqueFirst, layer)
			}
		}
	}
	r.canvas.create()
	return r
}

// Release frees the renderer's GL objects.
func (r *Renderer) Release() {
	r.film.release()
	r.bloom.release()
	r.canvas.release()
}

// Bytes is the GL memory that a renderer of the window needs at a size.
func Bytes(s *scene.Scene, window *scene.Window, size [2]int, samples int) int64 {
	vars := s.NewVars()
	light := exposureOf(s.Light, vars)
	bytes := formatFor(window.Layers, light, camera.New(window).Pose(vars, 1).Flat, size, samples).bytes()
	if light.bloom > 0 {
		bytes += bloomBytes(size)
	}
	return bytes
}

// Draw draws the layers in linear light. After it, the frame's objects are no longer needed.
func (r *Renderer) Draw(frame *Frame) error {
	if limit := r.canvas.largestTexture; max(frame.Size[0], frame.Size[1]) > limit {
		return fault.Machinef("a picture of %dx%d is past OpenGL's limit here, %d a side", frame.Size[0], frame.Size[1], limit).Try("Choose a smaller size.")
	}
	c, flat := &r.canvas, frame.Pose.Flat
	r.shown = exposureOf(r.light, frame.Vars)
	if err := r.film.begin(formatFor(r.layers, r.shown, flat, frame.Size, r.samples)); err != nil {
		return err
	}
	c.begin(frame)
	layers := r.opaqueFirst
	if flat {
		layers = r.layers
	}
	for _, layer := range layers {
		t := traitsOf(layer)
		c.beginLayer(!flat, t.opaque, t.field && r.film.format.fields)
		if layer.Drawing.(drawing).draw(c); c.err != nil {
			return fault.Locate(c.err, layer.Pos)
		}
	}
	c.endLayers()
	r.film.end()
	if r.shown.bloom > 0 {
		r.bloom.spread(c, r.film.light(), frame.Size)
	}
	return cmp.Or(c.err, ogl.Check("drawing"))
}

// Present turns what Draw drew into the window's picture.
func (r *Renderer) Present() error {
	gl.BindFramebuffer(gl.FRAMEBUFFER, 0)
	return r.develop()
}

// Picture is what Present would show.
func (r *Renderer) Picture() (*image.NRGBA, error) {
	size := r.film.format.size
	out := newTarget(size, 1, false, gl.RGBA8)
	defer out.release()
	if err := r.develop(); err != nil {
		return nil, err
	}
	img := image.NewNRGBA(image.Rect(0, 0, size[0], size[1]))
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
