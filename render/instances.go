package render

import (
	"math"
	"slices"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// instances are the particles at which a mesh is drawn, each turned and scaled in its own way.
type instances struct {
	position, rotation, direction *scene.Buffer // At most one of the last two is set.
	scale                         plan.AxisScale
	count                         *formula.Formula

	extent *scene.Buffer // This is the summary of the vertices' distances from the mesh's origin.
	poses  *scene.Buffer // It has three elements for each particle, which instance.glsl reads.
}

// readInstances reads a mesh layer's key instances, or returns nil if there is none. From then on,
// the elements that the layer shows are the particles. The vertices may be nil, after an error.
func readInstances(r *plan.LayerReader, vertices *scene.Buffer) *instances {
	n := r.Node.Get("instances")
	if n == nil {
		return nil
	}
	in := &instances{}
	if !n.IsTable() {
		r.Fail(fault.Inputf(n.Pos, "instances takes a table").Try(`As in: instances = { position = "pos", direction = "vel", scale = 0.1 }`), n.Pos)
		return in
	}
	if vertices != nil {
		in.extent = r.Summary(scene.Scalar{Buffer: vertices, Component: scene.Length})
	}
	// While this runs, the reader takes its keys from n instead of the layer's table.
	layerTable := r.Node
	r.Node = n
	defer func() { r.Node = layerTable }()

	in.position = r.Buffer("position", plan.Positions())
	in.count = readParticleCount(r, in.position)
	in.rotation = r.BufferForEach(n.Get("rotation"), plan.Want{Text: "a buffer of quaternions as x, y, z and w, such as float4", Widths: []int{4}}, in.position)
	in.direction = r.BufferForEach(n.Get("direction"), plan.Positions(), in.position)
	if n.Get("rotation") != nil && n.Get("direction") != nil {
		n.Get("direction").Errorf("these instances have both a rotation and a direction").Try("Keep one of the two.")
	}
	in.scale = r.AxisScale("scale", in.position)
	n.Done()
	return in
}

// plan plans the particles' poses, and returns the mesh's vertices in the units that those expect.
func (in *instances) plan(r *plan.LayerReader, vertices *scene.Buffer) plan.Places {
	shrunk := r.Scratch("shrunk vertices", float4, vertices.Len())
	in.poses = r.Scratch("poses", float4, in.position.Len().Map(func(n float64) float64 { return 3 * n }))
	radii := r.Scratch("radii", elem.Type{Scalar: in.realType(vertices), Width: 1}, in.position.Len())

	call := plan.NewCall("instances.cl").ReadsExactly("vertex", scene.Scalar{Buffer: vertices}).ReadsPositions("position", in.position).
		Define("EXTENT", in.extent.Type).With("extent", in.extent).With("count", in.count).
		With("shrunk", shrunk).With("poses", in.poses).With("radii", radii)
	in.addTurn(call)
	in.addScale(call)
	r.Compute([]*scene.Buffer{shrunk}, call.ForKernel("shrink", shrunk.Size))
	r.Compute([]*scene.Buffer{in.poses}, call.ForKernel("pose", []*formula.Formula{in.count}, 128))
	r.Compute([]*scene.Buffer{radii}, call.ForKernel("measure", radii.Size))

	r.LiesAt(in.position)
	if vertices.Type.Width > 2 || in.rotation != nil || (in.direction != nil && in.direction.Type.Width > 2) {
		r.Layer.Extent.Deep = true // The meshes need a depth test, even if the particles lie in a plane.
	}
	if !r.Blind() {
		reach := plan.ParticleSize{Scale: formula.Const(1), By: scene.Scalar{Buffer: radii}}
		padExtent(r, reach)
		r.PickParticles(in.position, reach)
	}
	r.Draws(in.poses)
	return plan.Places{Buffer: r.Draws(shrunk), InUnits: true}
}

// realType returns the type in which instances.cl computes, which is double if it reads any doubles.
func (in *instances) realType(vertices *scene.Buffer) elem.Scalar {
	read := []*scene.Buffer{vertices, in.position, in.rotation, in.direction, in.scale.By.Buffer}
	if slices.ContainsFunc(read, func(b *scene.Buffer) bool { return b != nil && b.Type.Scalar == elem.Double }) {
		return elem.Double
	}
	return elem.Float
}

func (in *instances) addTurn(call plan.Call) {
	if in.rotation != nil {
		call.ReadsExactly("rotation", scene.Scalar{Buffer: in.rotation})
	}
	if in.direction != nil {
		call.ReadsExactly("direction", scene.Scalar{Buffer: in.direction})
	}
}

// addScale passes the scene's factor as a vector near 1 and a power of two, since a float may not hold it.
func (in *instances) addScale(call plan.Call) {
	factor := in.scale.Factor
	exponent := func(v formula.Vars) int {
		_, e := math.Frexp(max(math.Abs(factor.At(v, 0)), math.Abs(factor.At(v, 1)), math.Abs(factor.At(v, 2))))
		return e
	}
	var axes [3]*formula.Formula
	for axis := range axes {
		axes[axis] = plan.Computed(func(v formula.Vars) float64 { return math.Ldexp(factor.At(v, axis), -exponent(v)) }, factor)
	}
	call.With("factor", formula.Join(axes[:]...))
	call.With("exponent", plan.Computed(func(v formula.Vars) float64 { return float64(exponent(v)) }, factor))

	by := in.scale.By
	if by.Buffer == nil {
		return
	}
	call.ReadsExactly("scales", by)
	switch {
	case in.scale.EachAxis && by.Type.Width == 2:
		call.Define("SCALE_AXES", "xyy")
	case in.scale.EachAxis:
		call.Define("SCALE_AXES", "xyz")
	}
}
