package render

import (
	"strings"

	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// From these counts on, points are drawn by a kernel unless the scene says otherwise.
const (
	splatOnGPU = 100_000
	splatOnCPU = 50_000
)

// pointMargin is by how many pixels a point's sprite may be wider than the point.
const pointMargin = 3

// points draws a sprite at each position, from the shared vertex buffer.
type points struct {
	position     plan.Places
	count        *formula.Formula
	size         plan.ParticleSize
	sizes        plan.Value // This is what OpenGL reads, if each point has its own size.
	opacity      *formula.Formula
	blend, shape string // These are macros, for the shader and the kernels alike.
	color        layerColor
	defines      string
}

// isOnWhite reports whether the background is always white, on which added light cannot be seen.
func isOnWhite(r *plan.LayerReader) bool {
	background := r.Background()
	for i := range background.Width() {
		if background.Needs != 0 || r.AtStart(background.Component(i)) < 1 {
			return false
		}
	}
	return true
}

func readPoints(r *plan.LayerReader) []drawing {
	position := r.Buffer("position", plan.Positions())
	p := &points{opacity: r.Number("opacity", 1)}
	p.count = readParticleCount(r, position)
	p.blend = strings.ToUpper(r.Node.Get("blend").Choice("add", "alpha", "opaque"))
	if r.Node.Get("blend") == nil && isOnWhite(r) {
		p.blend = blendAlpha
	}
	p.size = r.ParticleSize("size", 1, position)
	p.size.Scale = plan.InPixels(p.size.Scale)
	p.shape = strings.ToUpper(r.Node.Get("shape").Choice("disc", "soft"))
	color := r.Color(position, "#ffffff")
	method := r.Node.Get("method").Choice("auto", "raster", "splat")
	trails := readTrails(r, position, color, p.blend)
	if r.Failed() {
		return nil
	}
	r.LiesAt(position)
	r.PickParticles(position, plan.ParticleSize{Scale: formula.Const(0)})

	splatFrom := float64(splatOnGPU)
	if r.CPU {
		splatFrom = splatOnCPU
	}
	if method == "splat" || (method == "auto" && r.AtStart(position.Len()) >= splatFrom) {
		return append(trails, p.splat(r, position, color)...)
	}
	p.position = r.DrawsPositions(position)
	p.color = newLayerColor(r, color)
	if p.size.By.Buffer != nil {
		p.sizes = r.DrawsValue("sizes", p.size.Value())
		p.defines = valueDefines("sizes", p.sizes)
	} else {
		r.FetchesOnlyWhen(p.position.Buffer, p.size.Scale.Map(func(size float64) float64 { return max(0, size+pointMargin-portablePointSize) }))
	}
	p.defines += positionDefines(p.position)
	return append(trails, p)
}

// readParticleCount reads how many of the positions are drawn. They may be nil, after an error.
func readParticleCount(r *plan.LayerReader, position *scene.Buffer) *formula.Formula {
	if position == nil {
		return r.DrawnCount(formula.Const(0))
	}
	count := r.DrawnCount(r.CountLive(position))
	r.ShowsFirst(count)
	return count
}

func (p *points) traits() traits {
	return traits{opaque: p.blend == blendOpaque, piles: p.blend != blendOpaque, adds: p.blend == blendAdd, inOrder: p.color.Constant != nil}
}

func (p *points) draw(c *canvas) {
	// OpenGL's own points are the fastest, but the driver may cut them down.
	squares := p.sizes.Buffer != nil || p.size.Scale.Value(c.Vars)+pointMargin > c.maxPointSize
	c.useForLayer("points.glsl", p.blend, p.shape, defineIf("SQUARES", squares), p.defines, p.color.defines)
	gl.Disable(gl.DEPTH_CLAMP) // The shader clamps depths itself, and drops a point by giving it one out of range.
	p.color.bind(c)
	c.setValue("size", p.size.Scale)
	if p.sizes.Buffer != nil {
		c.bindValue("sizes", "sizes_units", p.sizes)
	}
	c.setValue("opacity", p.opacity)
	c.setFloats("pixel_scale", c.Vars[scene.ScaleSlot])
	position := p.position.Buffer
	if squares {
		c.bindBuffer("positions", position, position.Type)
		c.drawArrays(gl.TRIANGLES, 6*int(p.count.Value(c.Vars)))
		return
	}
	c.bindAttribute(0, position, min(position.Type.Width, 3), false)
	c.drawArrays(gl.POINTS, int(p.count.Value(c.Vars)))
	gl.DisableVertexAttribArray(0)
}
