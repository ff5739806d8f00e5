package camera

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// Stated is what a scene would have to state to get a camera's present picture.
type Stated struct {
	Eye, Target, Up mgl64.Vec3
	FOV             float64 // It is in degrees.
	Shift           mgl64.Vec2
	Orthographic    bool

	// Half is half the height that is seen at the target, by which a writer knows how many digits matter.
	Half float64
}

// Stated describes the present pose, for a picture of that size. The scene's turntable is still to be applied to it.
func (c *Camera) Stated(vars formula.Vars, picture mgl64.Vec2) Stated {
	p := c.Pose(vars, picture)
	var plain Pose // This is the viewport that a stated camera gets, which leaves no room for axes.
	plain.setViewport(picture, c.Covered)
	back := mgl64.QuatRotate(-c.turn(vars), p.Up).Rotate(p.Eye.Sub(p.Target))
	half := p.Half * plain.scale[1] / p.scale[1]
	shift := p.offset.Sub(plain.offset).Mul(0.5 / plain.scale[1])
	return Stated{
		Eye: p.Target.Add(back), Target: p.Target, Up: p.Up, Orthographic: p.Orthographic, Half: half,
		FOV:   2 * mgl64.RadToDeg(math.Atan(half/widening(picture, plain.aspect)/back.Len())),
		Shift: mgl64.Vec2{shift[0] * picture[0] / picture[1], shift[1]},
	}
}

// Adjustment is what the user has done on top of the scene's camera, with what the scene itself states so.
func (c *Camera) Adjustment() scene.Adjustment { return c.user }
