package render

import (
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/camera"
	"tandem/internal/scene/formula"
)

// addPlane gives call, and the layer's pick, the plane on which a field is seen. It lies at the distance
// `at` from the origin along a unit normal. If at is nil, it goes through the middle of the bounds.
func addPlane(r *plan.LayerReader, call plan.Call, source *scene.Buffer, bounds, normal, at *formula.Formula) {
	if at == nil {
		at = plan.Computed(func(v formula.Vars) float64 { return camera.BoxOf(bounds, v).Middle().Dot(scene.Vec3(normal, v)) }, normal, bounds)
	}
	r.Layer.Pick = plan.Pick{Of: source, Normal: normal, At: at}
	inView := plan.InView(func(w plan.World, v formula.Vars) float64 {
		return w.Plane(scene.Vec3(normal, v), at.Value(v))
	}, at, normal)
	call.WithField(source, bounds).With("normal", normal).With("at", inView)
}
