//go:build linux

package runs

import (
	"math"
	"testing"
)

// The probe of peak.toml is 100 after step 6 alone, and is sampled every 4 steps.
func TestHighestAndLowestSeeEveryStep(t *testing.T) {
	f := newFolder(t, "peak.toml")
	f.Run("test", "peak.toml").Expect(t, 1, `peak is 100\b`)

	f.edit("peak.toml", "[[tests]]", "sunk = '-now'\ndip = 'lowest(sunk)'\n[[tests]]")
	f.render("peak.toml --steps 20 --probes /dev/stdout").Expect(t, 0, `^20,[^,]+,1,100,-1,-100$`)
	f.Display()
	for _, command := range [][]string{{"render", "--steps=20"}, {"run", "--frames=5"}} {
		f.MustRun(append(command, "peak.toml", "--report=r.json")...)
		var report struct {
			Scenes [1]struct{ Probes map[string]float64 }
		}
		f.JSON("r.json", &report)
		if got := report.Scenes[0].Probes; got["peak"] != 100 || got["dip"] != -100 {
			t.Errorf("%s ends with %v", command[0], got)
		}
	}
}

// The cells of gap.toml start as 1 and grow tenfold, so they pass the largest float in step 39.
func TestGivenNaNStillLeavesInfinityWatched(t *testing.T) {
	f := newFolder(t, "gap.toml", "gap.csv")
	f.render("gap.toml --steps 100 --save u=u.csv").Expect(t, 1, `u turned infinite in step 39`)
	f.expectFiles()

	f.must("gap.toml --steps 3 --save u=u.npy --checkpoint c")
	if u := f.Array("u.npy").Values; u[0] != 1000 || !math.IsNaN(u[1]) {
		t.Errorf("u is %v", u)
	}
	f.render("gap.toml --steps 100 --resume c").Expect(t, 1, `u turned infinite in step 39`)
}
