package render

import (
	"strings"

	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/elem"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// stroke is how strokes are drawn.
type stroke struct {
	width, opacity *formula.Formula
	blend          string // as a define
}

func readStroke(r *plan.LayerReader, width float64) stroke {
	return stroke{r.Pixels("width", width), r.Number("opacity", 1), readBlend(r)}
}

// readBlend is opaque unless the layer says otherwise, or has an opacity.
func readBlend(r *plan.LayerReader) string {
	if blend := r.Node.Get("blend"); blend != nil || r.Node.Get("opacity") == nil {
		return strings.ToUpper(blend.Choice("opaque", "alpha", "add"))
	}
	return "ALPHA"
}

func (p *stroke) traits() traits { return traits{opaque: p.blend == "OPAQUE"} }

func (p *stroke) use(c *canvas, file string, defines, colors string) {
	c.useForLayer(file, p.blend, defineIf("SOLID", p.blend == "OPAQUE" && !c.Pose.Flat), defines, colors)
	c.setValue("width", p.width)
	c.setValue("opacity", p.opacity)
}

// lines joins positions by segments: in pairs, in strips, or as indices say.
type lines struct {
	stroke
	position, indices *scene.Buffer
	strip             int // positions in each strip; 0 for one strip of them all
	color             layerColor
	defines           string
}

func readLines(r *plan.LayerReader) []drawing {
	l := &lines{position: r.Buffer("position", plan.Positions()), stroke: readStroke(r, 1), strip: 2}
	color := r.Color(l.position, plan.Ink)
	strip, indices := r.Node.Get("strip"), r.Node.Get("indices")
	if strip != nil {
		if on, isBool := strip.Value.(bool); !isBool {
			l.strip = r.Count(strip, 2, 2)
		} else if on {
			l.strip = 0
		}
	}
	if indices != nil {
		l.indices = r.BufferAt(indices, plan.Want{Text: "a buffer of integers, two for each segment, such as uint2", Widths: []int{1, 2}, Whole: true})
		if l.strip != 2 {
			indices.Errorf("this layer has both strip and indices").Try("Keep one of the two.")
		}
	}
	if r.Failed() {
		return nil
	}
	r.LiesAt(l.position)
	return l.planDrawing(r, color)
}

func (l *lines) planDrawing(r *plan.LayerReader, color plan.Color) []drawing {
	l.position, l.indices, l.color = r.Draws(l.position), r.Draws(l.indices), newLayerColor(r, color)
	l.defines = vertexDefines(l.position, l.indices)
	return []drawing{l}
}

// vertexDefines gives the defines of a shader that reads its own vertices; indices may be nil.
func vertexDefines(position, indices *scene.Buffer) string {
	defines := "POSITIONS " + samplerOf(position, position.Type)
	if indices != nil {
		defines += "\nINDICES " + samplerOf(indices, indices.Type)
	}
	return defines
}

// pull binds what vertexDefines defines.
func (c *canvas) bindVertices(position, indices *scene.Buffer) {
	c.bindBuffer("positions", position, position.Type)
	if c.setInt("count", c.count(position)); indices != nil {
		c.bindBuffer("indices", indices, elem.Type{Scalar: indices.Type.Scalar, Width: 1})
	}
}

func (l *lines) draw(c *canvas) {
	l.use(c, "lines.glsl", l.defines, l.color.defines)
	l.color.bind(c)
	c.bindVertices(l.position, l.indices)
	count, strip := c.count(l.position), l.strip
	if strip == 0 {
		strip = max(count, 2)
	}
	c.setInt("strip", strip)
	segments := count/strip*(strip-1) + max(count%strip-1, 0)
	if l.indices != nil {
		segments = c.count(l.indices) * l.indices.Type.Width / 2
	}
	c.drawArrays(gl.TRIANGLES, 6*segments)
}
