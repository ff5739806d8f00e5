package scene

import (
	"strings"

	"tandem/internal/fault"
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

// Light says how layers are lit, and how the light that they add up becomes the picture.
type Light struct {
	Pos             fault.Pos
	Background      *formula.Formula // This is sRGB and alpha.
	Exposure, Bloom *formula.Formula
	Filmic          bool

	Direction *formula.Formula // It points towards the light, in the world. It is nil unless the scene states it.
	// These are strengths from 0 to 1. Each is nil unless the scene states it.
	Shadows, Occlusion *formula.Formula
	Softness           *formula.Formula // This is the light's angular radius, in degrees.
	Floor              *Floor

	Reads []formula.Read // Its values need these from the device.
}

// Floor is a plane under the data that catches shadows. A part that is nil is chosen by the renderer.
type Floor struct{ Height, Color *formula.Formula }

// IsLight reports whether the background is so bright that text on it must be dark.
func (l Light) IsLight(vars formula.Vars) bool {
	background := Vec3(l.Background, vars)
	return 0.3*background[0]+0.6*background[1]+0.1*background[2] > 0.55
}

func (l *loader) readLight(root *tomldoc.Node) {
	const strength = "Give true, false, or a strength from 0 to 1."
	s := l.perFrame()
	var reads []formula.Read
	s.reads = &reads
	n := root.Get("light").Table()
	defer n.Done()
	light := Light{
		Pos:        fault.Pos{File: l.scene.File.String()},
		Background: s.color(root.Get("background")),
		Exposure:   s.number(n.Get("exposure"), 1),
		Bloom:      s.number(n.Get("bloom"), 0),
		Filmic:     n.Get("tonemap").Choice("none", "filmic") == "filmic",
		Direction:  s.direction(n.Get("direction")),
		Shadows:    s.within(n.Get("shadows"), 0, 1, strength),
		Occlusion:  s.within(n.Get("occlusion"), 0, 1, strength),
		Softness:   s.within(n.Get("softness"), 0, 10, "Give the light's angular radius, from 0 to 10 degrees."),
		Floor:      s.floor(n.Get("floor")),
	}
	if n != nil {
		light.Pos = n.Pos
	}
	if light.Background == nil {
		light.Background = formula.Const(0, 0, 0, 1)
	}
	if light.Softness == nil {
		light.Softness = formula.Const(2)
	}
	if light.Floor != nil && light.Shadows == nil { // A floor is there to catch them.
		light.Shadows = formula.Const(1)
	}
	light.Reads = reads
	l.scene.Light = light
}

// direction reads a vector of three, which must not be zero.
func (s scope) direction(n *tomldoc.Node) *formula.Formula {
	f := s.vector(n, 3, 3)
	if f != nil && f.Needs == 0 && Vec3(f, s.scene.start) == [3]float64{} {
		n.Errorf("direction is zero").Try("Give a vector towards the light, as in: direction = [-1, 2, 1]")
	}
	return f
}

// floor reads true, false, a height, or a table.
func (s scope) floor(n *tomldoc.Node) *Floor {
	text, _ := n.AsText()
	switch {
	case n == nil || n.Value == any(false):
		return nil
	case n.Value == any(true):
		return &Floor{}
	case strings.HasPrefix(text, "#"):
		n.Errorf("floor is a colour, and takes a height").Try("Write: floor = { color = %q }", text)
		return nil
	case !n.IsTable():
		return &Floor{Height: s.scalar(n)}
	}
	defer n.Done()
	return &Floor{Height: s.scalar(n.Get("height")), Color: s.color(n.Get("color"))}
}
