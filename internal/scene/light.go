package scene

import (
	"tandem/internal/scene/formula"
	"tandem/internal/scene/tomldoc"
)

// Light says how the layers' light becomes a picture.
type Light struct {
	Background      *formula.Formula // This is sRGB and alpha.
	Exposure, Bloom *formula.Formula
	Filmic          bool

	Reads []formula.Read // Its values need these from the device.
}

// IsLight reports whether the background is so bright that text on it must be dark.
func (l Light) IsLight(vars formula.Vars) bool {
	background := Vec3(l.Background, vars)
	return 0.3*background[0]+0.6*background[1]+0.1*background[2] > 0.55
}

func (l *loader) readLight(root *tomldoc.Node) {
	s := l.perFrame()
	n := root.Get("light").Table()
	defer n.Done()
	light := Light{
		Background: s.color(root.Get("background")),
		Exposure:   s.number(n.Get("exposure"), 1),
		Bloom:      s.number(n.Get("bloom"), 0),
		Filmic:     n.Get("tonemap").Choice("none", "filmic") == "filmic",
	}
	if light.Background == nil {
		light.Background = formula.Const(0, 0, 0, 1)
	}
	light.Reads = formula.Following(light.Background, light.Exposure, light.Bloom).Reads
	l.scene.Light = light
}
