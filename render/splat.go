package render

import (
	"strings"

	"tandem/internal/elem"
	"tandem/internal/formula"
	"tandem/internal/scene"
)

// planSplat has kernels draw the points, straight from the simulation's buffers.
func planSplat(r *scene.LayerReader, p *points, color scene.Color) *picture {
	window := scene.BuiltinValue("window")
	pixels := []*formula.Formula{window.Component(0), window.Component(1)}
	out := &picture{color: r.Draws(r.Picture("picture", "rgba16f"))}
	all := scene.Call{
		File:    "splat.cl",
		Defines: map[string]any{strings.ToUpper(p.blend): 1, strings.ToUpper(p.shape): 1},
		Args: map[string]any{
			"count": p.position.Len(), "size": p.size, "opacity": p.opacity,
			"camera": scene.BuiltinValue("camera"), "window": window, "picture": out.color,
			// Every layer leaves these zero, so all share them.
			"sums":    r.Scratch("splat sums", elem.Type{Scalar: elem.UInt, Width: 2}, pixels...),
			"carries": r.Scratch("splat carries", elem.Type{Scalar: elem.UInt, Width: 4}, pixels...),
		},
	}
	addBuffer(&all, "POSITION", "position", p.position)
	addColor(r, color, &all)
	eachPoint := func(kernel string) scene.Call { return all.Of(kernel, []*formula.Formula{p.position.Len()}, 256) }
	resolve := all.Of("resolve", pixels, 32, 4)
	if p.blend != "opaque" {
		r.Compute([]*scene.Buffer{out.color}, eachPoint("splat"), resolve)
		return out
	}
	out.depth = r.Draws(r.Picture("depth", "r32f"))
	all.Args["depths"] = out.depth
	r.Compute([]*scene.Buffer{out.color, out.depth}, eachPoint("nearest"), eachPoint("claim"), resolve)
	return out
}

// picture is a layer that kernels have drawn: premultiplied linear colour, and depth if opaque.
type picture struct {
	color, depth *scene.Buffer
}

func (p *picture) traits() traits { return traits{opaque: p.depth != nil} }

func (p *picture) draw(c *canvas) {
	c.layer("picture.glsl", flag("DEPTH", p.depth != nil))
	c.source("colors", p.color, p.color.Type)
	if p.depth != nil {
		c.source("depths", p.depth, p.depth.Type)
	}
	c.fullScreen()
}
