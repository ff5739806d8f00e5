//go:build linux

package validation

import (
	"fmt"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"tandem/e2e/internal/harness"
)

// depthInBox is how far a point lies inside a box about the origin. It is negative outside.
func depthInBox(p, halfSides mgl64.Vec3) float64 {
	return min(halfSides[0]-math.Abs(p[0]), halfSides[1]-math.Abs(p[1]), halfSides[2]-math.Abs(p[2]))
}

// Each file becomes a box of 0.2 × 0.3 × 0.4 m on the floor. The water must come close to its top and its front, and never enter it.
func TestDamBreakFlowsRoundALoadedBox(t *testing.T) {
	const across, spacing = 10, 0.05
	middle, halfSides := mgl64.Vec3{1.2, 0.15, 0.35}, mgl64.Vec3{0.1, 0.15, 0.2}
	for name, c := range map[string]struct {
		sides [3]float64
		up    int
		yaw   float64
	}{
		"millimetres with z up": {[3]float64{200, 400, 300}, 2, 0},
		"tiny with y up":        {[3]float64{2e-6, 3e-6, 4e-6}, 1, 0},
		"turned with x up":      {[3]float64{3, 2, 4}, 0, 30},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLab(t)
			l.WriteSTL("box.stl", harness.BoxFaces(c.sides))
			set := map[string]any{
				"across": across, "depth": 0.8, "rock_radius": 0.2, "obstacle_x": middle.X(), "obstacle_z": middle.Z(), "up": c.up, "yaw": c.yaw,
			}
			args := []string{"render", "dam-break", "--load", "obstacle=box.stl", "--steps", "2400", "--every", "20", "--save", "pos=pos%d.npy"}
			l.MustRun(append(args, pairs("--set", set)...)...)

			toBox := mgl64.Rotate3DY(-mgl64.DegToRad(c.yaw))
			overTop, beforeFront := math.Inf(1), math.Inf(1)
			for frame := range 121 {
				pos := l.Array(fmt.Sprintf("pos%d.npy", frame)).Values
				for i := range len(pos) / 4 {
					p := toBox.Mul3x1(xyz(pos, i).Sub(middle))
					if depth := depthInBox(p, halfSides); !(depth < 0) {
						t.Fatalf("in frame %d, particle %d is %v m inside the box, at %v from its middle", frame, i, depth, p)
					}
					if depthInBox(mgl64.Vec3{p.X(), 0, p.Z()}, halfSides) > spacing {
						overTop = min(overTop, p.Y()-halfSides.Y())
					}
					if p.X() < 0 && depthInBox(mgl64.Vec3{0, p.Y(), p.Z()}, halfSides) > spacing {
						beforeFront = min(beforeFront, -p.X()-halfSides.X())
					}
				}
			}
			if overTop > spacing || beforeFront > spacing/2 {
				t.Errorf("the water stays %v m over the box and %v m before it", overTop, beforeFront)
			}
		})
	}
}

// The sheet has no thickness, and is wider and higher than any water that reaches it.
func TestDamBreakIsHeldBackByASheet(t *testing.T) {
	l := newLab(t)
	l.WriteSTL("sheet.stl", [][4][3]float64{{{0, 0, 0}, {0, 2, 0}, {0, 2, 5}, {0, 0, 5}}})
	got := l.run(run{
		scene: "dam-break", steps: 600, load: map[string]string{"obstacle": "sheet.stl"},
		set: map[string]any{"across": 8, "depth": 0.5, "rock_radius": 0.8, "obstacle_x": 1.5, "steps_per_frame": 5},
	})
	var farthest float64
	for _, front := range got.probes["front"] {
		farthest = max(farthest, front)
	}
	if farthest < 1.45 || farthest > 1.5 {
		t.Errorf("the water reaches x = %v, and the sheet stands at 1.5", farthest)
	}
}

// A pillar takes a sixth of the floor, so the same water stands a fifth higher. Any that clung to the pillar would stand out above that.
func TestDamBreakRisesByWhatTheObstacleDisplaces(t *testing.T) {
	const spacing, emptyDepth = 0.0625, 1.0 / 6
	l := newLab(t)
	l.WriteSTL("pillar.stl", harness.BoxFaces([3]float64{1, 0.375, 2.5}))
	settle := func(radius float64) outcome {
		return l.run(run{
			scene: "dam-break", steps: 6000, load: map[string]string{"obstacle": "pillar.stl"}, save: []string{"pos"},
			set: map[string]any{"across": 8, "depth": 0.75, "viscosity": 0.5, "period": 30, "rock_radius": radius, "steps_per_frame": 1000},
		})
	}
	empty, full := settle(0), settle(0.5)
	// The probe is the height of the water's middle.
	rise := 2 * (full.last("level") - empty.last("level"))
	t.Logf("the level rises by %v m, from %v", rise, 2*empty.last("level"))
	if want := emptyDepth / 5; !harness.Near(rise, want, 0.1*want) {
		t.Errorf("the level rises by %v m, want %v", rise, want)
	}
	pos := full.saved["pos"]
	for i := range len(pos) / 4 {
		if p := xyz(pos, i); p.Y() > 1.2*emptyDepth+spacing {
			t.Fatalf("particle %d stays above the water, at %v", i, p)
		}
	}
}

// The obstacle was a ball of 0.2 m when this checkpoint was written.
func TestDamBreakKeepsTheBallOfAnOlderCheckpoint(t *testing.T) {
	const spacing, radius = 0.125, 0.2
	centre := mgl64.Vec3{2.5, 0.08, 0.25}
	l := newLab(t)
	stored := l.Fixture("../../promises/testdata/checkpoints/dam-break.checkpoint")
	l.Run("render", "dam-break", "--resume", stored, "--steps", "600", "--every", "20", "--save", "pos=pos%d.npy").Expect(t, 0, "migrated")
	nearest := math.Inf(1)
	for frame := 1; frame <= 30; frame++ {
		pos := l.Array(fmt.Sprintf("pos%d.npy", frame)).Values
		for i := range len(pos) / 4 {
			nearest = min(nearest, xyz(pos, i).Sub(centre).Len()-radius)
		}
	}
	if nearest < 0 || nearest > spacing/2 {
		t.Errorf("the water comes within %v m of the ball", nearest)
	}
}

func TestDamBreakRefusesAnObstacleInItsColumn(t *testing.T) {
	newLab(t).Run("check", "dam-break", "--set", "across=4", "--set", "obstacle_x=0.6").Expect(t, 2, `Raise obstacle_x to 0\.75`)
}

// The scene's first test has no obstacle. Here the water touches one from the start.
func TestOclgrindDamBreakAtItsObstacle(t *testing.T) {
	newLab(t).clean("dam-break", map[string]any{"across": 4, "depth": 0.5, "obstacle_x": 0.75})
}
