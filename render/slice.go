package render

import (
	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

// readSlice plans a plane through a 3D field. It lies at the distance `at` from the origin, along its normal.
func readSlice(r *plan.LayerReader) []drawing {
	source := r.Buffer("source", plan.Cells(3))
	bounds := r.Bounds(source)
	color := r.Color(source, plan.Own)
	at := r.Vector(r.Node.Get("at"), 1, 1)
	nearest := r.Node.Get("filter").Choice("smooth", "nearest") == "nearest"
	normal := readNormal(r, r.Node.Get("normal"))
	if r.Failed() {
		return nil
	}
	call := plan.NewCall("slice.cl").With("blocky", nearest)
	addPlane(r, call, source, bounds, unitVector(normal), at)
	addColor(r, color, call)
	return planRaycast(r, call, nil, true)
}

// unitVector returns the direction of a vector of three.
func unitVector(f *formula.Formula) *formula.Formula {
	var components []*formula.Formula
	for axis := range 3 {
		components = append(components, plan.Computed(func(v formula.Vars) float64 { return mgl64.Vec3(scene.Vec3(f, v)).Normalize()[axis] }, f))
	}
	return formula.Join(components...)
}

// readNormal reads the name of an axis, or a vector. The default is z.
func readNormal(r *plan.LayerReader, n *tomldoc.Node) *formula.Formula {
	axes := map[string]*formula.Formula{
		"x": formula.Const(1, 0, 0), "y": formula.Const(0, 1, 0), "z": formula.Const(0, 0, 1),
		"-x": formula.Const(-1, 0, 0), "-y": formula.Const(0, -1, 0), "-z": formula.Const(0, 0, -1),
	}
	if !n.IsArray() {
		return axes[n.Choice("z", "x", "y", "-x", "-y", "-z")]
	}
	normal := r.Vector(n, 3, 3)
	if normal == nil {
		return axes["z"]
	}
	isZero := func(axis int) bool { return r.AtStart(normal.Component(axis)) == 0 }
	if normal.Needs == 0 && isZero(0) && isZero(1) && isZero(2) {
		n.Errorf("normal has no direction").Try(`As in: normal = [1, 1, 0], or normal = "x"`)
	}
	return normal
}
