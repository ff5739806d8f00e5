package render

import (
	"math"

	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/camera"
	"tandem/internal/scene/formula"
)

// readSlice plans a plane through a 3D field, at a distance `at` from the origin along its normal.
func readSlice(r *plan.LayerReader) []drawing {
	source := r.Buffer("source", plan.Cells(3))
	bounds := r.Bounds(source)
	color, at := r.Color(source, plan.Own), r.Vector(r.Node.Get("at"), 1, 1)
	nearest := r.Node.Get("filter").Choice("smooth", "nearest") == "nearest"
	normal, key := formula.Const(0, 0, 1), r.Node.Get("normal")
	if !key.IsArray() {
		axis := key.Choice("z", "x", "y")
		normal = map[string]*formula.Formula{"x": formula.Const(1, 0, 0), "y": formula.Const(0, 1, 0), "z": normal}[axis]
	} else if f := r.Vector(key, 3, 3); f != nil {
		normal = f
	}
	if normal.Needs == 0 && r.AtStart(normal.Component(0)) == 0 && r.AtStart(normal.Component(1)) == 0 && r.AtStart(normal.Component(2)) == 0 {
		key.Errorf("normal has no direction").Try(`As in: normal = [1, 1, 0], or normal = "x"`)
	}
	if r.Failed() {
		return nil
	}
	if at == nil {
		at = plan.Computed(func(v formula.Vars) float64 {
			n := scene.Vec3(normal, v)
			return camera.BoxOf(bounds, v).Middle().Dot(n) / math.Max(math.Sqrt(n[0]*n[0]+n[1]*n[1]+n[2]*n[2]), 1e-30)
		}, normal, bounds)
	}
	r.Layer.Pick = plan.Pick{Of: source, Normal: normal, At: at}
	call := plan.NewCall("slice.cl").WithField(source, bounds).With("normal", normal).With("at", at).With("blocky", nearest)
	addColor(r, color, call)
	return raycast(r, call, nil, true)
}
