package render

import (
	"math"

	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// kernelImage is a layer that kernels draw: premultiplied linear colour, and depth if it is opaque.
type kernelImage struct {
	color, depth *scene.Buffer
	field        bool
	only         string           // INSIDE or EDGES, to draw just the pixels that it covers whole, or in part
	drawn        *formula.Formula // the pixels that kernels fill, from the corner; nil for all
}

// newKernelImage gives call the images to draw in.
func newKernelImage(r *plan.LayerReader, call plan.Call, opaque bool) *kernelImage {
	p := &kernelImage{color: r.Draws(r.WindowImage("picture", "rgba16f"))}
	if call.WithView().With("picture", p.color); opaque {
		p.depth = r.Draws(r.WindowImage("depth", "r32f"))
		call.With("depths", p.depth)
	}
	return p
}

// compute plans the kernels that draw the picture. A translucent one's are first given the
// depth of the opaque layers; they all share call's arguments.
func (p *kernelImage) compute(r *plan.LayerReader, calls ...plan.Call) []drawing {
	if p.depth != nil {
		r.Compute([]*scene.Buffer{p.color, p.depth}, calls...)
		return []drawing{p}
	}
	r.AfterOpaque(func(behind *scene.Buffer) {
		if behind != nil {
			calls[0].Define("BEHIND", 1).With("behind", behind)
		}
		r.Compute([]*scene.Buffer{p.color}, calls...)
	})
	return []drawing{p}
}

// readResolution is the view's size in rays, or nil where there is one for each pixel.
func readResolution(r *plan.LayerReader) *formula.Formula {
	if r.Node.Get("resolution") == nil {
		return nil
	}
	share := r.Number("resolution", 1)
	var sides []*formula.Formula
	for _, side := range plan.WindowSize() {
		sides = append(sides, plan.Computed(func(v formula.Vars) float64 {
			if rays := math.Ceil(side.Value(v) * share.Value(v)); rays < side.Value(v) {
				return max(rays, 1)
			}
			return side.Value(v)
		}, side, share))
	}
	return formula.Join(sides...)
}

// castRays is compute for kernels of call's file that run for each ray. They take the number of rays for the window's size.
func (p *kernelImage) castRays(r *plan.LayerReader, call plan.Call, rays *formula.Formula, kernels ...string) []drawing {
	calls := make([]plan.Call, len(kernels))
	for i, kernel := range kernels {
		if calls[i] = eachPixel(call, kernel); rays != nil {
			calls[i].With("window", rays)
			calls[i].Over = []*formula.Formula{rays.Component(0), rays.Component(1)}
		}
	}
	p.drawn = rays
	return p.compute(r, calls...)
}

// eachPixel is a kernel of call's file over the view, in tiles whose rays stay close together.
func eachPixel(call plan.Call, kernel string) plan.Call {
	return call.ForKernel(kernel, plan.WindowSize(), 16, 8)
}

// raycast plans a file that includes raycast.h.
func raycast(r *plan.LayerReader, call plan.Call, rays *formula.Formula, field bool) []drawing {
	p := newKernelImage(r, call.With("hits", r.Shared("ray hits", float4, plan.WindowSize()...)), true)
	p.field = field
	return p.castRays(r, call, rays, "cast", "smooth")
}

func (p *kernelImage) traits() traits {
	return traits{opaque: p.depth != nil, kernelDrawn: true, field: p.field}
}

func (p *kernelImage) draw(c *canvas) {
	c.useForLayer("picture.glsl", defineIf("DEPTH", p.depth != nil), defineIf("STRETCH", p.drawn != nil), p.only)
	if p.drawn != nil {
		c.setValue("drawn", p.drawn)
	}
	c.bindBuffer("colors", p.color, p.color.Type)
	if p.depth != nil {
		c.bindBuffer("depths", p.depth, p.depth.Type)
	}
	c.drawFullScreen()
}
