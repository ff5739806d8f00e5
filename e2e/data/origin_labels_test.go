//go:build linux

package data

import (
	"fmt"
	"testing"

	"tandem/e2e/internal/harness"
)

// A float holds these coordinates as they are, so recentring them must not show.
func TestAxesAndColourBarsShowTheFilesValues(t *testing.T) {
	s := sandbox(t)
	s.Write("map.csv", "Easting,Northing,t\n4096,8192,1024\n4224,8256,1088\n")
	const scene = `
		layers = [{ type = "points", position = "pos", opacity = 0, color = { by = "t" } }, %s { type = "axes" }, { type = "colorbar" }]
		[buffers]
		pos = { type = "float2", file = "map.csv", read = { origin = %s } }
		t = { type = "float", file = "map.csv", columns = ["t"], read = { origin = %s } }
		near = { type = "float2", values = [[0, 0], [128, 64]] }`
	const nearLayer = `{ type = "points", position = "near", opacity = 0 },`
	s.Write("plain.toml", fmt.Sprintf(scene, "", "0", "0"))
	s.Write("recentred.toml", fmt.Sprintf(scene, "", "[4096, 8192]", "1024"))
	s.Write("mixed.toml", fmt.Sprintf(scene, nearLayer, "[4096, 8192]", "1024"))
	for _, name := range []string{"plain", "recentred", "mixed"} {
		s.MustRun("render", name+".toml", "--size", "480x300", "-o", name+".png")
	}
	if !harness.Same(s.Picture("plain.png"), s.Picture("recentred.png")) {
		t.Error("recentring changes the labels")
	}
	if harness.Same(s.Picture("plain.png"), s.Picture("mixed.png")) {
		t.Error("the axes show one layer's origin, though another has none")
	}
}
