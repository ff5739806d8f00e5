//go:build linux

package validation

import "testing"

// Just inside its limit a scheme stays finite, which the blow-up watch sees to. Just outside, the scene refuses.
func TestFieldsRefuseUnstableSteps(t *testing.T) {
	for _, c := range []struct {
		scene, reason   string
		inside, outside float64
		set             map[string]any
	}{
		{"gray-scott", "chequerboard", 1.15, 1.16, map[string]any{"n": 26, "drops": 0.5}},
		{"gray-scott-3d", "chequerboard", 0.78, 0.79, map[string]any{"n": 14}},
		{"maxwell", "Courant", 0.707, 0.708, map[string]any{"n": 23, "absorber": 6, "wavelength": 8}},
		{"maxwell-3d", "Courant", 0.577, 0.578, map[string]any{"n": 15, "absorber": 4, "wavelength": 8}},
	} {
		t.Run(c.scene, func(t *testing.T) {
			l := newLab(t)
			c.set["dt"], c.set["steps_per_frame"] = c.inside, 1000
			l.run(run{scene: c.scene, steps: sized(2000, 20000), set: c.set})
			c.set["dt"] = c.outside
			l.Run(append([]string{"render", c.scene}, pairs("--set", c.set)...)...).Expect(t, 2, "the scene requires", c.reason)
		})
	}
}
