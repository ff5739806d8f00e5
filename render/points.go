package render

import (
	"strings"

	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/formula"
	"tandem/internal/ogl"
	"tandem/internal/scene"
)

// From these counts on, a kernel draws points faster than OpenGL does.
const (
	splatOnGPU = 100_000
	splatOnCPU = 50_000
)

// points draws a sprite at each position, from the shared vertex buffer.
type points struct {
	position      *scene.Buffer
	size, opacity *formula.Formula
	blend, shape  string
	paint         paint
	defines       string
}

func readPoints(r *scene.LayerReader) any {
	p := &points{
		position: r.Buffer("position", scene.Positions()),
		size:     r.Pixels("size", 1),
		opacity:  r.Number("opacity", 1),
		blend:    r.Node.Get("blend").Choice("add", "alpha", "opaque"),
		shape:    r.Node.Get("shape").Choice("disc", "soft"),
	}
	color := r.Color(p.position, "#ffffff")
	method := r.Node.Get("method").Choice("auto", "raster", "splat")
	if r.Failed() {
		return nil
	}
	r.Spans(p.position)
	p.defines = strings.ToUpper(p.blend + "\n" + p.shape)
	count := r.Now(p.position.Len())
	if method == "splat" || method == "auto" && (count >= splatOnGPU || r.CPU && count >= splatOnCPU) {
		return planSplat(r, p, color)
	}
	p.position, p.paint = r.Draws(p.position), newPaint(r, color)
	return p
}

func (p *points) traits() traits { return traits{opaque: p.blend == "opaque"} }

func (p *points) draw(c *canvas) {
	c.layer("points.glsl", p.defines, p.paint.defines)
	p.paint.bind(c)
	c.value("size", p.size)
	c.value("opacity", p.opacity)
	t := p.position.Type
	gl.BindBuffer(gl.ARRAY_BUFFER, c.Objects[p.position.Index])
	gl.VertexAttribPointerWithOffset(0, int32(min(t.Width, 3)), ogl.FormatOf(t, false).Scalar, false, int32(t.Size()), 0)
	gl.EnableVertexAttribArray(0)
	c.arrays(gl.POINTS, c.count(p.position))
	gl.DisableVertexAttribArray(0)
}
