package render

import (
	"fmt"
	"strings"

	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/elem"
	"tandem/internal/formula"
	"tandem/internal/scene"
)

// lines joins positions by segments: in pairs, in strips, or as indices say.
type lines struct {
	position, indices *scene.Buffer
	strip             int // positions in each strip; 0 for one strip of them all
	width, opacity    *formula.Formula
	blend             string
	paint             paint
	defines           string
}

func readLines(r *scene.LayerReader) any {
	l := &lines{
		position: r.Buffer("position", scene.Positions()),
		width:    r.Pixels("width", 1),
		opacity:  r.Number("opacity", 1),
		blend:    r.Node.Get("blend").Choice("opaque", "alpha", "add"),
		strip:    2,
	}
	color := r.Color(l.position, "#ffffff")
	strip, indices := r.Node.Get("strip"), r.Node.Get("indices")
	if strip != nil {
		if on, isBool := strip.Value.(bool); !isBool {
			l.strip = r.Count(strip, 2, 2)
		} else if on {
			l.strip = 0
		}
	}
	if indices != nil {
		l.indices = r.Suited(indices, scene.Want{Text: "a buffer of integers, two for each segment, such as uint2", Widths: []int{1, 2}, Whole: true})
		if l.strip != 2 {
			indices.Errorf("this layer has both strip and indices").Try("Keep one of the two.")
		}
	}
	if r.Failed() {
		return nil
	}
	r.Spans(l.position)
	l.position, l.indices, l.paint = r.Draws(l.position), r.Draws(l.indices), newPaint(r, color)
	l.defines = fmt.Sprintf("%s\nPOSITIONS %s", strings.ToUpper(l.blend), samplerOf(l.position, l.position.Type))
	if l.indices != nil {
		l.defines += "\nINDICES " + samplerOf(l.indices, l.indices.Type)
	}
	return l
}

func (l *lines) traits() traits { return traits{opaque: l.blend == "opaque", edges: true} }

func (l *lines) draw(c *canvas) {
	c.layer("lines.glsl", l.defines, l.paint.defines)
	l.paint.bind(c)
	c.value("width", l.width)
	c.value("opacity", l.opacity)
	c.source("positions", l.position, l.position.Type)
	count := c.count(l.position)
	c.int("count", count)
	strip := l.strip
	if strip == 0 {
		strip = max(count, 2)
	}
	c.int("strip", strip)
	segments := count/strip*(strip-1) + max(count%strip-1, 0)
	if l.indices != nil {
		c.source("indices", l.indices, elem.Type{Scalar: l.indices.Type.Scalar, Width: 1})
		segments = c.count(l.indices) * l.indices.Type.Width / 2
	}
	c.arrays(gl.TRIANGLES, 6*segments)
}
