package render

import (
	"strings"

	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/elem"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// From these counts on, points are drawn by a kernel unless the scene says otherwise.
const (
	splatOnGPU = 100_000
	splatOnCPU = 50_000
)

// points draws a sprite at each position, from the shared vertex buffer.
type points struct {
	position *scene.Buffer
	size     plan.ParticleSize
	opacity  *formula.Formula
	blend    string
	color    layerColor
	defines  string
}

func readPoints(r *plan.LayerReader) []drawing {
	p := &points{position: r.Buffer("position", plan.Positions()), opacity: r.Number("opacity", 1), blend: r.Node.Get("blend").Choice("add", "alpha", "opaque")}
	p.size = r.ParticleSize("size", 1, p.position)
	p.size.Scale = plan.InPixels(p.size.Scale)
	p.defines = strings.ToUpper(p.blend + "\n" + r.Node.Get("shape").Choice("disc", "soft") + "\n")
	color := r.Color(p.position, "#ffffff")
	method := r.Node.Get("method").Choice("auto", "raster", "splat")
	drawings := readTrails(r, p.position, color, p.blend)
	if r.Failed() {
		return nil
	}
	r.LiesAt(p.position)
	r.PickParticles(p.position, plan.ParticleSize{Scale: formula.Const(0)})
	count := r.AtStart(p.position.Len())
	if method == "splat" || method == "auto" && (count >= splatOnGPU || r.CPU && count >= splatOnCPU) {
		return append(drawings, p.splat(r, color)...)
	}
	p.position, p.color = r.Draws(p.position), newLayerColor(r, color)
	if p.size.By.Buffer = r.Draws(p.size.By.Buffer); p.size.By.Buffer != nil {
		p.defines += samplerDefines("sizes", p.size.By)
	}
	return append(drawings, p)
}

// splat has kernels draw the points, straight from the simulation's buffers.
func (p *points) splat(r *plan.LayerReader, color plan.Color) []drawing {
	call := plan.NewCall("splat.cl").Reads("position", p.position).With("count", p.position.Len()).
		With("opacity", p.opacity).With("pixel_scale", plan.PixelScale())
	for _, name := range strings.Fields(p.defines) {
		call.Define(name, 1)
	}
	call.WithSize(p.size)
	addColor(r, color, call)
	// Every layer leaves its scratch space zero, so all share it.
	call.With("sums", r.Shared("splat sums", uint2, plan.WindowSize()...))
	out := newKernelImage(r, call, p.blend == "opaque")
	each, resolve := []*formula.Formula{p.position.Len()}, call.ForKernel("resolve", plan.WindowSize(), 32, 4)
	if p.blend == "opaque" {
		return out.compute(r, call.ForRound(false).ForKernel("cover", each, 256), call.ForRound(true).ForKernel("cover", each, 256), resolve)
	}
	call.With("carries", r.Shared("splat carries", elem.Type{Scalar: elem.UInt, Width: 4}, plan.WindowSize()...))
	return out.compute(r, call.ForKernel("splat", each, 256), resolve)
}

func (p *points) traits() traits { return traits{opaque: p.blend == "opaque"} }

func (p *points) draw(c *canvas) {
	c.useForLayer("points.glsl", p.defines, p.color.defines)
	p.color.bind(c)
	if c.setValue("size", p.size.Scale); p.size.By.Buffer != nil {
		c.bindBuffer("sizes", p.size.By.Buffer, p.size.By.Type)
	}
	c.setValue("opacity", p.opacity)
	c.setFloats("pixel_scale", c.Vars[scene.ScaleSlot])
	c.bindAttribute(0, p.position, min(p.position.Type.Width, 3), false)
	c.drawArrays(gl.POINTS, c.count(p.position))
	gl.DisableVertexAttribArray(0)
}
