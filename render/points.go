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
	position     *scene.Buffer
	size         plan.ParticleSize
	opacity      *formula.Formula
	blend, shape string // These are macros, for the shader and the kernels alike.
	color        layerColor
	sizeDefines  string
}

func readPoints(r *plan.LayerReader) []drawing {
	p := &points{position: r.Buffer("position", plan.Positions()), opacity: r.Number("opacity", 1)}
	p.blend = strings.ToUpper(r.Node.Get("blend").Choice("add", "alpha", "opaque"))
	p.size = r.ParticleSize("size", 1, p.position)
	p.size.Scale = plan.InPixels(p.size.Scale)
	p.shape = strings.ToUpper(r.Node.Get("shape").Choice("disc", "soft"))
	color := r.Color(p.position, "#ffffff")
	method := r.Node.Get("method").Choice("auto", "raster", "splat")
	trails := readTrails(r, p.position, color, p.blend)
	if r.Failed() {
		return nil
	}
	r.LiesAt(p.position)
	r.PickParticles(p.position, plan.ParticleSize{Scale: formula.Const(0)})

	splatFrom := float64(splatOnGPU)
	if r.CPU {
		splatFrom = splatOnCPU
	}
	if method == "splat" || (method == "auto" && r.AtStart(p.position.Len()) >= splatFrom) {
		return append(trails, p.splat(r, color)...)
	}
	p.position = r.Draws(p.position)
	p.color = newLayerColor(r, color)
	if p.size.By.Buffer != nil {
		p.size.By.Buffer = r.Draws(p.size.By.Buffer)
		p.sizeDefines = samplerDefines("sizes", p.size.By)
	}
	return append(trails, p)
}

// splat plans kernels that draw the points straight from the simulation's buffers.
func (p *points) splat(r *plan.LayerReader, color plan.Color) []drawing {
	call := plan.NewCall("splat.cl").Define(p.blend, 1).Define(p.shape, 1).Reads("position", p.position).WithSize(p.size).
		With("count", p.position.Len()).With("opacity", p.opacity).With("pixel_scale", plan.PixelScale())
	addColor(r, color, call)
	// Every layer leaves the sums and carries at zero, so all layers share them.
	call.With("sums", r.Shared("splat sums", uint2, plan.WindowSize()...))
	image := newKernelImage(r, call, p.blend == blendOpaque)
	eachPoint := plan.EachElement(p.position)
	resolve := call.ForKernel("resolve", plan.WindowSize(), 32, 4)
	if p.blend == blendOpaque {
		return image.compute(r,
			call.ForRound(false).ForKernel("cover", eachPoint, 256),
			call.ForRound(true).ForKernel("cover", eachPoint, 256),
			resolve)
	}
	call.With("carries", r.Shared("splat carries", elem.Type{Scalar: elem.UInt, Width: 4}, plan.WindowSize()...))
	return image.compute(r, call.ForKernel("splat", eachPoint, 256), resolve)
}

func (p *points) traits() traits { return traits{opaque: p.blend == blendOpaque} }

func (p *points) draw(c *canvas) {
	c.useForLayer("points.glsl", p.blend, p.shape, p.sizeDefines, p.color.defines)
	p.color.bind(c)
	c.setValue("size", p.size.Scale)
	if p.size.By.Buffer != nil {
		c.bindBuffer("sizes", p.size.By.Buffer, p.size.By.Type)
	}
	c.setValue("opacity", p.opacity)
	c.setFloats("pixel_scale", c.Vars[scene.ScaleSlot])
	c.bindAttribute(0, p.position, min(p.position.Type.Width, 3), false)
	c.drawArrays(gl.POINTS, c.count(p.position))
	gl.DisableVertexAttribArray(0)
}
