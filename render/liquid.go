package render

import (
	"math"

	"tandem/internal/plan"
	"tandem/internal/scene/formula"
)

// liquid is particles as one smooth body. Kernels spread them on a grid, and cast rays through that. Its picture
// depends on the layers that it is seen with, so each view plans it, and draws the two parts of liquid_view.go in its place.
type liquid struct {
	grid            []plan.Call // These build the grid.
	call            plan.Call   // This has the layer's own arguments for liquid.cl.
	rays, antialias *formula.Formula
}

func readLiquid(r *plan.LayerReader) []drawing {
	var particles liquidParticles
	position := r.Buffer("position", plan.Positions())
	particles.position = position
	particles.count = readParticleCount(r, position)
	r.Node.Need("radius", "0.01")
	particles.radius = r.ParticleSize("radius", 1, position)
	particles.color = r.Color(position, "#58b4dc")
	particles.smoothing = r.NumberWithin("smoothing", 1, 0.5, 8)
	thickness := readThickness(r)
	l := &liquid{call: plan.NewCall("liquid.cl"), rays: readResolution(r), antialias: r.Number("antialias", 1)}
	l.call.With("refraction", r.NumberWithin("refraction", 1.33, 1, 4))
	l.call.With("murk", r.NumberWithin("murk", 0.3, 0, 1))
	l.call.With("foam", r.NumberWithin("foam", 0, 0, 1))
	if r.Failed() {
		return nil
	}
	r.LiesAt(position)
	r.PickParticles(position, particles.radius)
	padExtent(r, particles.radius)

	if thickness != nil {
		l.call.With("thickness", plan.InWorld(thickness)).With("thickness_in_radii", 0.0)
	} else { // This is half the side of a cube of all the liquid. Only the kernels know the largest radius.
		l.call.With("thickness", 0.0).With("thickness_in_radii", position.Len().Map(math.Cbrt))
	}
	l.call.With("constant_color", formula.Const(1, 1, 1, 1))
	if constant := particles.color.Constant; constant != nil {
		l.call.With("constant_color", linearColor(constant))
	}
	l.grid = particles.planGrid(r, l.call)
	return []drawing{l}
}

// readThickness returns nil if the layer has no thickness.
func readThickness(r *plan.LayerReader) *formula.Formula {
	n := r.Node.Get("thickness")
	thickness := r.Vector(n, 1, 1)
	if thickness != nil && thickness.Needs == 0 && !(r.AtStart(thickness) > 0) {
		n.Errorf("thickness is %v", r.AtStart(thickness)).Try("Give a length above 0, through which white light takes the liquid's colour.")
	}
	return thickness
}

func (l *liquid) traits() traits { return traits{} }

func (l *liquid) draw(*canvas) { panic("no view has planned this layer") }

func isLiquid(p part) bool {
	_, ok := p.drawing.(*liquid)
	return ok
}
