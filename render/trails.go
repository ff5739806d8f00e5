package render

import (
	"bytes"
	"math"

	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// trails draws where particles have been. They are recorded in the steps, not in the frames, so
// they are the same at any frame rate and stay in place when the camera moves.
type trails struct {
	ring                     *scene.Buffer
	particles, places, every int
	width, opacity, longest  *formula.Formula
	blend                    string
	color                    layerColor
}

// readTrails reads a particle layer's `trails`: a number of steps, or a table.
func readTrails(r *plan.LayerReader, position *scene.Buffer, color plan.Color, blend string) []drawing {
	const mostPlaces, mostParticles = 64, 50_000
	n := r.Node.Get("trails")
	if n == nil {
		return nil
	}
	layer, steps := r.Node, n
	if r.Node = n; n.IsTable() {
		steps = n.Need("steps", "40")
	}
	length := r.Count(steps, 1, 1)
	t := &trails{
		every: r.Count(n.Get("every"), (length+mostPlaces-1)/mostPlaces, 1), particles: r.Count(n.Get("count"), mostParticles, 1),
		width: r.Pixels("width", 1), opacity: r.Number("opacity", 0.6), longest: r.Number("longest", math.MaxFloat32), blend: "ALPHA",
	}
	n.Done()
	if r.Node = layer; r.Failed() {
		return nil
	}
	if position.PerView() {
		n.Errorf("%s is window-sized, so it has no history to draw", position.Name).Try("Give it a fixed size.")
		return nil
	}
	if blend == "add" {
		t.blend = "ADD"
	}
	t.places, t.particles = (length+t.every-1)/t.every+1, min(t.particles, int(r.AtStart(position.Len())))
	t.ring, t.color = r.Draws(r.Scratch("trails", float4, formula.Const(float64(t.particles)*float64(t.places)))), newLayerColor(r, color)
	t.ring.Lasting = true
	t.ring.Fill = bytes.Repeat([]byte{0xFF}, float4.Size()) // NaN: trails that a reload adds have no past
	call := plan.NewCall("trails.cl").Reads("position", position).With("ring", t.ring).
		With("places", t.places).With("every", t.every).With("done", scene.BuiltinValue("step"))
	each := []*formula.Formula{formula.Const(float64(t.particles))}
	r.ComputeInSteps(call.ForKernel("begin", each), call.ForKernel("follow", each))
	return []drawing{t}
}

func (t *trails) traits() traits { return traits{} }

func (t *trails) draw(c *canvas) {
	c.useForLayer("trails.glsl", t.blend, t.color.defines)
	t.color.bind(c)
	c.bindBuffer("ring", t.ring, float4)
	c.setValue("width", t.width)
	c.setValue("opacity", t.opacity)
	c.setValue("longest", t.longest)
	c.setInt("places", t.places)
	c.setInt("newest", (int(c.Vars[scene.StepSlot])+t.every-1)/t.every%t.places)
	c.drawArrays(gl.TRIANGLES, 6*t.particles*(t.places-1))
}
