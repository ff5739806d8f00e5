//go:build linux

// Package variants draws with the branches of shaders/ that no other test takes, so that glslcheck sees them too.
package variants

import (
	"fmt"
	"math"
	"testing"

	"tandem/e2e/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// toLinear and toSRGB hold above the straight part of the sRGB curve, where all of this test's colours lie.
func toLinear(c float64) float64 { return math.Pow((c+0.055)/1.055, 2.4) }
func toSRGB(c float64) float64   { return 1.055*math.Pow(c, 1/2.4) - 0.055 }

func TestAUsersShaderBlendsInLinearLight(t *testing.T) {
	s := harness.New(t)
	s.Write("grey.glsl", "out vec4 color; void main() { color = vec4(0.8, 0.8, 0.8, 0.25); }")
	front, back := toLinear(0.8), toLinear(0.6)
	for blend, light := range map[string]float64{
		"alpha":  0.25*front + 0.75*back,
		"add":    0.25*front + back,
		"opaque": front,
	} {
		s.Write("scene.toml", fmt.Sprintf("background = '#999999'\nlayers = [{ type = 'shader', fragment = 'grey.glsl', blend = '%s' }]", blend))
		s.MustRun("render", "scene.toml", "--size=4x4", "-o", blend+".png")
		got, want := s.Picture(blend+".png").NRGBAAt(1, 1).G, 255*toSRGB(light)
		if !harness.Near(float64(got), want, 1) {
			t.Errorf("%s gives %d, want %.1f", blend, got, want)
		}
	}
}
