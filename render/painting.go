package render

import (
	"tandem/internal/scene"
)

// painting is a layer that kernels draw: premultiplied linear colour, and depth if it is opaque.
type painting struct {
	color, depth *scene.Buffer
	field        bool
	only         string // INSIDE or EDGES, to draw just the pixels that it covers whole, or in part
}

// newPainting gives call the images to draw in.
func newPainting(r *scene.LayerReader, call scene.Call, opaque bool) *painting {
	p := &painting{color: r.Draws(r.Picture("picture", "rgba16f"))}
	if call.Viewed().With("picture", p.color); opaque {
		p.depth = r.Draws(r.Picture("depth", "r32f"))
		call.With("depths", p.depth)
	}
	return p
}

// compute plans the kernels that draw the picture. A translucent one's are first given the
// depth of the opaque layers; they all share call's arguments.
func (p *painting) compute(r *scene.LayerReader, calls ...scene.Call) []drawing {
	if p.depth != nil {
		r.Compute([]*scene.Buffer{p.color, p.depth}, calls...)
		return []drawing{p}
	}
	r.Translucent(func(behind *scene.Buffer) {
		if behind != nil {
			calls[0].Define("BEHIND", 1).With("behind", behind)
		}
		r.Compute([]*scene.Buffer{p.color}, calls...)
	})
	return []drawing{p}
}

// eachPixel is a kernel of call's file over the view, in tiles whose rays stay close together.
func eachPixel(call scene.Call, kernel string) scene.Call {
	return call.Of(kernel, scene.WindowSize(), 16, 8)
}

// raycast plans a file that includes raycast.h.
func raycast(r *scene.LayerReader, call scene.Call, field bool) []drawing {
	p := newPainting(r, call.With("hits", r.Shared("ray hits", float4, scene.WindowSize()...)), true)
	p.field = field
	return p.compute(r, eachPixel(call, "cast"), eachPixel(call, "smooth"))
}

func (p *painting) traits() traits {
	return traits{opaque: p.depth != nil, pixels: true, field: p.field}
}

func (p *painting) draw(c *canvas) {
	c.layer("picture.glsl", flag("DEPTH", p.depth != nil), p.only)
	c.source("colors", p.color, p.color.Type)
	if p.depth != nil {
		c.source("depths", p.depth, p.depth.Type)
	}
	c.fullScreen()
}
