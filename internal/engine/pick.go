package engine

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/camera"
)

// sight is a line of sight. Distances along it are multiples of its direction.
type sight struct {
	at                mgl64.Vec2
	origin, direction mgl64.Vec3
	// surface is where it meets the nearest opaque layer. It is infinite if there is none, and in a flat view.
	surface float64
	// slack is the width of two pixels there, within which two points count as the same.
	slack float64
}

func (s sight) point(along float64) mgl64.Vec3 { return s.origin.Add(s.direction.Mul(along)) }

func (s sight) along(point mgl64.Vec3) float64 {
	return point.Sub(s.origin).Dot(s.direction) / s.direction.LenSqr()
}

func (s sight) isBlocked() bool { return !math.IsInf(s.surface, 1) }

// sightAt looks through a place in the view's last frame. It calls OpenGL.
func (v *View) sightAt(at mgl64.Vec2) sight {
	pose := v.frame.Pose
	s := sight{at: at, surface: math.Inf(1)}
	s.origin, s.direction = pose.Ray(at)
	if depth := v.renderer.DepthAt(at); !pose.Flat && depth < 1 {
		s.surface = pose.Along(depth)
		beside, direction := pose.Ray(at.Add(mgl64.Vec2{0, 4 / float64(v.Rect.Dy())}))
		s.slack = beside.Add(direction.Mul(s.surface)).Sub(s.point(s.surface)).Len()
	}
	return s
}

// pick finds what is seen: a particle that nothing hides, or else the cell of a plane or of a surface.
func (v *View) pick(s sight) (Hit, error) {
	hit := Hit{View: v, Point: v.frame.Pose.Point(s.at)}
	nearest := math.Inf(1)
	for _, layer := range slices.Backward(v.Plan.Layers) {
		if layer.Pick.Found == nil {
			continue
		}
		index, centre, seen, err := v.particleAt(layer, s)
		if err != nil {
			return hit, err
		}
		if along := s.along(centre); seen && (hit.Layer == nil || along < nearest && !v.frame.Pose.Flat) {
			hit.Layer, hit.Index, hit.Point = layer, index, centre
			nearest = along
		}
	}
	if hit.Layer != nil {
		return hit, nil
	}
	if s.isBlocked() {
		hit.Point = s.point(s.surface)
	}
	for _, layer := range slices.Backward(v.Plan.Layers) {
		if layer.Pick.Of == nil || layer.Pick.Found != nil {
			continue
		}
		along := v.distanceTo(layer, s)
		// A plane that lies at the surface is that surface, so it wins over a layer that only may be.
		isNearer := along < nearest || layer.Pick.Normal != nil && hit.Layer != nil && hit.Layer.Pick.Normal == nil && !math.IsInf(along, 1)
		if index, inside := v.cellAt(layer, s, along); inside && isNearer && (layer.Pick.Normal != nil || hit.Layer == nil) {
			hit.Layer, hit.Index = layer, index
			nearest = along
		}
	}
	if hit.Layer != nil && !hit.Layer.Pick.Of.PerView() {
		hit.Point = s.point(nearest)
	}
	return hit, nil
}

// particleAt finds the layer's particle under the cursor, and reports whether there is one that is not hidden.
func (v *View) particleAt(layer *plan.Layer, s sight) (index int, centre mgl64.Vec3, seen bool, err error) {
	sim, p := v.session.Sim, layer.Pick
	err = sim.Read(v.state, p.Found, func(contents []byte) error {
		index, seen = plan.Picked(contents)
		return nil
	})
	if err != nil || !seen {
		return 0, centre, false, err
	}
	position, err := sim.Element(v.state, p.Of, index)
	if err != nil {
		return 0, centre, false, err
	}
	for axis := range min(3, len(position)) {
		centre[axis] = position[axis].Float()
	}
	if !s.isBlocked() {
		return index, centre, true, nil
	}
	radius, err := v.radiusOf(p.Radius, index)
	if radius == 0 { // A point has no depth of its own.
		return index, centre, (s.along(centre)-s.surface)*s.direction.Len() <= s.slack, err
	}
	return index, centre, s.point(s.surface).Sub(centre).Len() <= radius+s.slack, err
}

func (v *View) radiusOf(size plan.ParticleSize, index int) (float64, error) {
	radius := size.Scale.Value(v.frame.Vars)
	if size.By.Buffer == nil {
		return radius, nil
	}
	values, err := v.session.Sim.Element(v.state, size.By.Buffer, index)
	if err != nil {
		return 0, err
	}
	if size.By.Component != scene.Length {
		return radius * values[size.By.Component].Float(), nil
	}
	length := 0.0
	for _, n := range values[:min(3, len(values))] {
		length = math.Hypot(length, n.Float())
	}
	return radius * length, nil
}

// distanceTo is where the line of sight may meet a field's layer. It is infinite if that is hidden.
func (v *View) distanceTo(layer *plan.Layer, s sight) float64 {
	p, vars := layer.Pick, v.frame.Vars
	switch {
	case p.Of.PerView(): // It fills the view, behind all else.
		return math.MaxFloat64
	case p.Normal == nil:
		return s.surface
	}
	normal := mgl64.Vec3(scene.Vec3(p.Normal, vars)).Normalize()
	height := func(point mgl64.Vec3) float64 { return p.At.Value(vars) - normal.Dot(point) }
	along := height(s.origin) / normal.Dot(s.direction)
	if !(along > 0) || along > s.surface && math.Abs(height(s.point(s.surface))) > s.slack {
		return math.Inf(1)
	}
	return along
}

// cellAt is the index of the layer's cell that lies so far along the line of sight.
func (v *View) cellAt(layer *plan.Layer, s sight, along float64) (index int, inside bool) {
	field, vars := layer.Pick.Of, v.frame.Vars
	point, box, stride := s.point(along), camera.BoxOf(layer.Extent.Box, vars), 1
	for axis, size := range field.Size {
		length := box.High[axis] - box.Low[axis]
		share, slack := (point[axis]-box.Low[axis])/length, 0.0
		if field.PerView() {
			share = (s.at[axis] + 1) / 2
		} else if layer.Pick.Normal == nil { // A solid's surface may lie on the box.
			slack = s.slack / length
		}
		if !(share >= -slack && share <= 1+slack) {
			return 0, false
		}
		n := int(size.Value(vars))
		index += stride * max(0, min(int(share*float64(n)), n-1))
		stride *= n
	}
	return index, true
}
