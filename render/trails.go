package render

import (
	"bytes"
	"math"

	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/elem"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

// trails draws where particles have been. They are recorded in the steps, not in the frames, so
// they are the same at any frame rate and stay in place when the camera moves.
type trails struct {
	// ring holds the last positions of each particle. The newest overwrites the oldest.
	ring      plan.Places
	particles int
	shown     *formula.Formula // The layer draws this many of its particles.
	places    int              // The ring has this many positions for each particle.
	every     int              // This is the number of steps from one position to the next.

	stroke  stroke
	longest *formula.Formula
	color   layerColor
}

// readTrails reads a particle layer's key trails: a number of steps, or a table. The trails have the
// particles' colour, and add their light if the particles do, unless they are opaque tubes.
func readTrails(r *plan.LayerReader, position *scene.Buffer, color plan.Color, particleBlend string) []drawing {
	n := r.Node.Get("trails")
	if n == nil {
		return nil
	}
	t := readTrailKeys(r, n)
	if r.Failed() {
		return nil
	}
	if position.PerView() {
		n.Errorf("%s is window-sized, so it has no history to draw", position.Name).Try("Give it a fixed size.")
		return nil
	}
	if r.IsCompacted(position) {
		n.Errorf("a trail follows an index, and compact moves the particles of %s to other indices", position.Name).
			Try("Leave the trails out. Or do without compact: let each particle keep its index, and hide the dead with a position of NaN.")
		return nil
	}
	if position.LiveCount() != nil {
		n.Errorf("a trail follows an index, and the frames of %s differ in length, so an index may stand for another particle in each", position.Name).
			Try("Leave the trails out.")
		return nil
	}
	if particleBlend == blendAdd && !t.stroke.opaque() {
		t.stroke.blend = blendAdd
	}
	t.particles = min(t.particles, int(r.AtStart(position.Len())))
	t.shown = r.Shown(position)
	slot := elem.Type{Scalar: plan.ExactType(scene.Scalar{Buffer: position}), Width: 4}
	ring := r.Lasting("trails", slot, formula.Const(float64(t.particles)*float64(t.places)))
	// The ring starts without positions, since trails that a reload adds have no past.
	ring.Fill = bytes.Repeat([]byte{0xFF}, slot.Size())
	t.ring = r.DrawsTrails(ring)
	r.LeavesTrails(ring)
	t.color = newLayerColor(r, color)

	call := plan.NewCall("trails.cl").ReadsExactly("position", scene.Scalar{Buffer: position}).With("ring", ring).
		With("places", t.places).With("every", t.every).With("done", scene.BuiltinValue("step"))
	eachParticle := plan.Items(float64(t.particles))
	r.ComputeInSteps(call.ForKernel("begin", eachParticle), call.ForKernel("follow", eachParticle))
	return []drawing{t}
}

func readTrailKeys(r *plan.LayerReader, n *tomldoc.Node) *trails {
	const defaultPlaces, defaultParticles = 64, 50_000
	// While this runs, the reader takes its keys from n instead of the layer's table.
	layerTable := r.Node
	r.Node = n
	defer func() { r.Node = layerTable }()

	stepsKey := n
	if n.IsTable() {
		stepsKey = n.Need("steps", "40")
	}
	steps := r.Count(stepsKey, 1, 1)
	t := &trails{}
	t.every = r.Count(n.Get("every"), divideUp(steps, defaultPlaces), 1)
	t.places = divideUp(steps, t.every) + 1
	t.particles = r.Count(n.Get("count"), defaultParticles, 1)
	t.stroke = stroke{width: r.Pixels("width", 1), opacity: r.Number("opacity", 0.6), blend: blendAlpha}
	t.stroke.radius = readTubeRadius(r)
	if t.stroke.radius != nil && n.Get("opacity") == nil {
		t.stroke.blend = blendOpaque
	}
	t.longest = plan.InWorld(r.Number("longest", math.Inf(1)))
	n.Done()
	return t
}

func divideUp(n, by int) int { return (n + by - 1) / by }

func (t *trails) traits() traits { return t.stroke.traits(t.color) }

func (t *trails) draw(c *canvas) {
	t.stroke.use(c, "trails.glsl", defineIf("POSITIONS_IN_UNITS", t.ring.InUnits), t.color.defines)
	t.color.bind(c)
	c.bindBuffer("ring", t.ring.Buffer, float4)
	c.setValue("longest", t.longest)
	c.setInt("places", t.places)
	c.setInt("newest", divideUp(int(c.Vars[scene.StepSlot]), t.every)%t.places)
	c.drawArrays(gl.TRIANGLES, 6*min(t.particles, int(t.shown.Value(c.Vars)))*(t.places-1))
}
