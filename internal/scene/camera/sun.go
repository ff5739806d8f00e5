package camera

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// Sun is the light of one picture.
type Sun struct {
	// Towards is the direction to it, in the camera's space.
	Towards mgl64.Vec3
	// Maps are its views of the scene. The first is fine and covers the picture at the target. The second
	// is coarse, and covers five times as far.
	Maps [scene.ShadowMaps]ShadowMap
}

// ShadowMap is a square view from the light.
type ShadowMap struct {
	Pose Pose
	Side int
	// Scale is the number of its texels in a pixel of the picture, at the target.
	Scale float64
}

// ShadowSide returns the side of a shadow map for a picture of so many device pixels. A texel of the
// first is about as large as a pixel. The side is even.
func ShadowSide(index int, width, height float64) int {
	side := 64 * int(math.Ceil(0.9*math.Hypot(width, height)/64))
	return min(max(side, 256), 4096) >> index
}

// Sun places the light for a pose of the whole picture. The variables start are those of the run's start.
func (c *Camera) Sun(light scene.Light, p Pose, picture [2]int, vars, start formula.Vars) Sun {
	var towards mgl64.Vec3
	switch {
	case light.Direction != nil:
		towards = scene.Vec3(light.Direction, vars)
	case light.Shadows != nil && c.stated.Reads != nil: // At the start, the camera's values had not been read.
		towards = c.overShoulder(vars)
	case light.Shadows != nil: // Shadows that turned with the camera would swim.
		towards = c.overShoulder(start)
	}
	right, up, back := p.Axes()
	sun := Sun{Towards: mgl64.Vec3{-0.42, 0.62, -0.663}}
	if length := towards.Len(); length > 0 && !math.IsInf(length, 0) {
		towards = towards.Normalize()
		sun.Towards = mgl64.Vec3{towards.Dot(right), towards.Dot(up), -towards.Dot(back)}
	} else {
		towards = right.Mul(sun.Towards.X()).Add(up.Mul(sun.Towards.Y())).Sub(back.Mul(sun.Towards.Z())).Normalize()
	}
	width, height := float64(picture[0]), float64(picture[1])
	pixel := 2 * p.Half / p.scale[1] / height
	// The size changes in steps, so that the texels stay where they are through most of a zoom.
	half := math.Exp2(math.Ceil(4*math.Log2(0.55*pixel*math.Hypot(width, height))) / 4)
	for i, reach := range [scene.ShadowMaps]float64{half, 5 * half} {
		side := ShadowSide(i, width, height)
		sun.Maps[i] = ShadowMap{viewFrom(towards, p.Target, reach, 40*half, side), side, pixel * float64(side) / (2 * reach)}
	}
	return sun
}

// overShoulder returns a direction above the camera's first pose, and to its left.
func (c *Camera) overShoulder(start formula.Vars) mgl64.Vec3 {
	first := c.StartPose(start, mgl64.Vec2{1, 1})
	right, _, _ := first.Axes()
	return first.Vertical.Mul(0.75).Sub(right.Mul(0.55)).Add(right.Cross(first.Vertical).Mul(0.37))
}

// viewFrom returns a square orthographic view of target from a direction. It moves by whole texels,
// so that no shadow's edge crawls when the camera does.
func viewFrom(direction, target mgl64.Vec3, half, distance float64, side int) Pose {
	p := Pose{Eye: direction, Up: mgl64.Vec3{0, 1, 0}, Half: half, Orthographic: true, aspect: 1, scale: mgl64.Vec2{1, 1}, tight: true}
	if math.Abs(direction.Y()) > 0.999 {
		p.Up = mgl64.Vec3{0, 0, 1}
	}
	right, up, _ := p.Axes()
	for _, axis := range [2]mgl64.Vec3{right, up} {
		target = target.Sub(axis.Mul(math.Remainder(target.Dot(axis), 2*half/float64(side))))
	}
	p.Target = target
	p.Eye = target.Add(direction.Mul(distance))
	return p
}

// LightingSlots returns the variables from scene.DeepSlot on.
func LightingSlots(p Pose, sun Sun, w plan.World) (slots [scene.ShadowSlot - scene.DeepSlot + scene.ShadowMaps*scene.ShadowSlots]float64) {
	if !p.Flat {
		slots[0] = 1
	}
	copy(slots[scene.SunSlot-scene.DeepSlot:], sun.Towards[:])
	copy(slots[scene.UpSlot-scene.DeepSlot:], p.Vertical[:])
	slots[scene.LowestSlot-scene.DeepSlot] = p.Lowest()
	for i, m := range sun.Maps {
		own := slots[scene.ShadowSlot-scene.DeepSlot+i*scene.ShadowSlots:]
		matrix, lens := m.Pose.In(w).Matrix(), m.Pose.In(w).Lens()
		copy(own, matrix[:])
		copy(own[16:], lens[:])
		own[32] = m.Scale
	}
	return slots
}
