package render

import (
	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// translucentSpheres draws the front of each sphere with OpenGL. The kernels of opaque spheres keep
// only the nearest in each sample.
type translucentSpheres struct {
	position       plan.Places
	count, opacity *formula.Formula
	radius         *radius
	color          layerColor
}

// readTranslucentSpheres reads the rest of a layer of spheres that has an opacity.
func readTranslucentSpheres(r *plan.LayerReader, position *scene.Buffer, count *formula.Formula, size plan.ParticleSize, color plan.Color) []drawing {
	s := &translucentSpheres{count: count, opacity: r.Number("opacity", 1)}
	for _, key := range []string{"occlusion", "antialias"} {
		if n := r.Node.Get(key); n != nil {
			n.Errorf("%s is for opaque spheres, and these have an opacity", key).Try("Keep one of the two.")
		}
	}
	trails := readTrails(r, position, color, blendAlpha)
	if r.Failed() {
		return nil
	}
	r.LiesAt(position)
	r.PickParticles(position, size)
	padExtent(r, size)
	s.position = r.DrawsPositions(position)
	s.radius = newRadius(r, size)
	s.color = newLayerColor(r, color)
	return append(trails, s)
}

func (s *translucentSpheres) traits() traits { return traits{} }

func (s *translucentSpheres) draw(c *canvas) {
	useTubes(c, "spheres.glsl", blendAlpha, s.radius, positionDefines(s.position), s.color.defines)
	s.color.bind(c)
	c.setValue("opacity", s.opacity)
	c.bindVertices(s.position, nil)
	c.drawArrays(gl.TRIANGLES, 6*int(s.count.Value(c.Vars)))
}
