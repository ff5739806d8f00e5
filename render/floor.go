package render

import (
	"tandem/internal/files/picture"
	"tandem/internal/plan"
	"tandem/internal/scene"
)

// floor is the plane under the data that catches its shadows. It is at right angles to the camera's up.
type floor struct{ light scene.Light }

func planFloor(v *plan.ViewReader) part {
	v.View.FindsFloor = v.Light().Floor.Height == nil
	return part{&floor{v.Light()}, v.ForAll("the floor").Layer}
}

func (f *floor) traits() traits { return traits{opaque: true, floor: true} }

// height is that of the scene, or else that of the lowest corner of the fitted data.
func (f *floor) height(c *canvas) float64 {
	if stated := f.light.Floor.Height; stated != nil {
		return stated.Value(c.Vars)
	}
	return c.Vars[scene.LowestSlot]
}

// color is that of the scene. By default, a light or transparent background shows the shadows by itself,
// and a dark one gets a lighter floor of its own hue.
func (f *floor) color(c *canvas) color4 {
	if stated := f.light.Floor.Color; stated != nil {
		return rgba(stated, c.Vars)
	}
	background := rgba(f.light.Background, c.Vars)
	if f.light.IsLight(c.Vars) || background[3] < 1 {
		return color4{}
	}
	return color4{background[0] + 0.24, background[1] + 0.25, background[2] + 0.27, 1}
}

func (f *floor) draw(c *canvas) {
	pose, height := c.Pose, f.height(c)
	if pose.Eye.Dot(pose.Vertical) <= height { // From below, it would hide everything.
		return
	}
	middle := c.world.Point(pose.Target.Add(pose.Vertical.Mul(height - pose.Target.Dot(pose.Vertical))))
	color, exposure := f.color(c), max(f.light.Exposure.Value(c.Vars), 1e-3)
	for i := range 3 {
		color[i] = picture.ToLinear(color[i]) / exposure
	}
	c.useForLayer("floor.glsl")
	c.setFloats("middle", middle[:]...)
	c.setFloats("pool", c.world.Length(3.2*pose.Half))
	c.setFloats("pixel_scale", c.Vars[scene.ScaleSlot])
	c.setFloats("up", pose.Vertical[:]...)
	c.setFloats("color", color[:]...)
	c.setBool("transparent", f.light.Background.At(c.Vars, 3) == 0)
	c.drawFullScreen()
}
