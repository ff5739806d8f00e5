package render

import (
	"math"

	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// kernelImage is a layer that kernels draw into window-sized images, which OpenGL then composites.
type kernelImage struct {
	color *scene.Buffer // It is linear and premultiplied.
	depth *scene.Buffer // It is nil for a translucent layer.
	field bool          // See traits.

	// only is "INSIDE" to composite just the pixels that it covers fully, "EDGES" for those that it
	// covers in part, or empty for all.
	only string
	// filled is the size of the corner that the kernels fill, which is stretched over the view.
	// It is nil if they fill every pixel.
	filled *formula.Formula
}

// newKernelImage makes the image of a translucent layer, in a format, and gives it and the view to call.
func newKernelImage(r *plan.LayerReader, call plan.Call, format string) *kernelImage {
	k := &kernelImage{color: r.Draws(r.WindowImage("picture", format))}
	call.WithView().With("picture", k.color)
	return k
}

// newOpaqueImage is like newKernelImage for an opaque layer, which has an image of depths too.
func newOpaqueImage(r *plan.LayerReader, call plan.Call) *kernelImage {
	k := newKernelImage(r, call, "rgba16f")
	k.depth = r.Draws(r.WindowImage("depth", "r32f"))
	call.With("depths", k.depth)
	return k
}

// compute plans the kernels that draw the image. Those of a translucent layer also get the depth of
// the opaque layers.
func (k *kernelImage) compute(r *plan.LayerReader, calls ...plan.Call) []drawing {
	if k.depth != nil {
		r.Compute([]*scene.Buffer{k.color, k.depth}, calls...)
		return []drawing{k}
	}
	r.AfterOpaque(func(depth *scene.Buffer) {
		if depth != nil {
			for _, call := range calls {
				call.Define("BEHIND", 1).With("behind", depth)
			}
		}
		r.Compute([]*scene.Buffer{k.color}, calls...)
	})
	return []drawing{k}
}

// readResolution returns the number of rays along the view's width and height.
// It returns nil if the layer has no resolution, which means one ray for each pixel.
func readResolution(r *plan.LayerReader) *formula.Formula {
	if r.Node.Get("resolution") == nil {
		return nil
	}
	fraction := r.Number("resolution", 1)
	var sides []*formula.Formula
	for _, pixels := range plan.WindowSize() {
		rays := func(v formula.Vars) float64 {
			if fewer := math.Ceil(pixels.Value(v) * fraction.Value(v)); fewer < pixels.Value(v) {
				return max(fewer, 1)
			}
			return pixels.Value(v)
		}
		sides = append(sides, plan.Computed(rays, pixels, fraction))
	}
	return formula.Join(sides...)
}

// castRays is like compute, for kernels of call's file that run once for each ray.
// If rays is set, the kernels take it for the size of the window.
func (k *kernelImage) castRays(r *plan.LayerReader, call plan.Call, rays *formula.Formula, kernels ...string) []drawing {
	k.filled = rays
	over := plan.WindowSize()
	if rays != nil {
		call.With("window", rays)
		over = []*formula.Formula{rays.Component(0), rays.Component(1)}
	}
	var calls []plan.Call
	for _, kernel := range kernels {
		calls = append(calls, forPixels(call, kernel, over))
	}
	return k.compute(r, calls...)
}

// forPixels returns call for a kernel that runs over pixels, in groups whose rays stay close together.
func forPixels(call plan.Call, kernel string, size []*formula.Formula) plan.Call {
	return call.ForKernel(kernel, size, 16, 8)
}

// planRaycast plans an opaque layer whose file of kernels includes raycast.h.
func planRaycast(r *plan.LayerReader, call plan.Call, rays *formula.Formula, field bool) []drawing {
	call.With("hits", r.Shared("ray hits", float4, plan.WindowSize()...))
	k := newOpaqueImage(r, call)
	k.field = field
	return k.castRays(r, call, rays, "cast", "smooth")
}

func (k *kernelImage) traits() traits {
	return traits{opaque: k.depth != nil, kernelDrawn: true, field: k.field}
}

func (k *kernelImage) draw(c *canvas) {
	c.useForLayer("picture.glsl", defineIf("DEPTH", k.depth != nil), defineIf("STRETCH", k.filled != nil), k.only)
	if k.filled != nil {
		c.setValue("drawn", k.filled)
	}
	c.bindBuffer("colors", k.color, k.color.Type)
	if k.depth != nil {
		c.bindBuffer("depths", k.depth, k.depth.Type)
	}
	c.drawFullScreen()
}
