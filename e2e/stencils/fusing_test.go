//go:build linux

package stencils

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"tandem/e2e/internal/standin"
)

func (f folder) edit(name, old, replacement string) {
	f.t.Helper()
	text := string(f.Read(name))
	if !strings.Contains(text, old) {
		f.t.Fatalf("%s lacks %s", name, old)
	}
	f.Write(name, strings.ReplaceAll(text, old, replacement))
}

// launches counts the plain kernels and the sweeps that a command queues.
func (f folder) launches(command string) [2]int {
	f.t.Helper()
	trace := f.shell("%s --trace", command).Stderr
	count := func(kernel string) int {
		return len(regexp.MustCompile(`clEnqueueNDRangeKernel.*kernel=`+kernel+`,`).FindAllString(trace, -1))
	}
	return [2]int{count("stencil_ring_1"), count("stencil_ring_1_inner")}
}

func TestFusedStepsShareALaunch(t *testing.T) {
	f := newFolder(t, "wave.toml")
	if got := f.launches("tandem render wave.toml --steps 200 --set fuse=4"); got[0]+4*got[1] != 200 || got[1] < 45 {
		t.Errorf("200 steps took %d single steps and %d sweeps of four", got[0], got[1])
	}
	f.edit("wave.toml", "[[step]]", "[[step]]\nrepeat = 9")
	for fuse, want := range map[int][2]int{0: {9, 0}, 4: {1, 2}} {
		if got := f.launches(fmt.Sprintf("tandem render wave.toml --steps 1 --save u=u%[1]d.npy --set fuse=%[1]d", fuse)); got != want {
			t.Errorf("with fuse = %d, nine repetitions took %v single steps and sweeps", fuse, got)
		}
	}
	f.expectSame("u0.npy", "u4.npy")
}

func TestProbesAndSeriesAreThoseOfSingleSteps(t *testing.T) {
	f := newFolder(t, "wave.toml")
	for _, extremes := range []string{"", `peak = "highest(rms)"`} {
		f.edit("wave.toml", "[probes]", "[probes]\n"+extremes)
		f.shell("for fuse in 0 4; do tandem render wave.toml --set fuse=$fuse --steps 45 --every 9 --probes $fuse.csv --save u=$fuse-%%d.npy; done")
		f.expectSame("0.csv", "4.csv")
		f.expectSame("0-5.npy", "4-5.npy")
	}
}

// The rim shrinks and then grows again, so what lies outside it must have been kept.
func TestACheckpointResumesAtAnyDepth(t *testing.T) {
	f := newFolder(t, "wave.toml")
	f.shell(`for depths in "0 0 0" "4 4 4" "4 0 4"; do
		set -- $depths
		tandem render wave.toml --set fuse=$1 --steps 10 --checkpoint c
		tandem render wave.toml --set fuse=$2 --steps 3 --set width=1 --resume c --checkpoint c
		tandem render wave.toml --set fuse=$3 --steps 11 --set width=5 --resume c --save u=u$1$2$3.npy --save memory=m$1$2$3.npy
		rm c
	done`)
	for _, name := range []string{"u444", "u404", "m444", "m404"} {
		f.expectSame(name[:1]+"000.npy", name+".npy")
	}
}

func TestEachFusedStepSeesItsOwnMouse(t *testing.T) {
	f := newFolder(t, "wave.toml")
	f.Write("wave.toml", string(f.Read("wave.toml"))+`
		[[tests]]
		steps = 9
		mouse = [[3, 3], [9, 4], { at = [9, 4], buttons = 0 }, [20, 30], [22, 30], [30, 8]]
		expect = { rms = -1 }`)
	measured := func(flags string) string {
		r := f.Shell("tandem test wave.toml " + flags + " | grep -o 'rms is.*'")
		r.Expect(t, 0)
		return r.Stdout
	}
	single := measured("--set fuse=0")
	if fused := measured("--set fuse=4"); fused != single {
		t.Errorf("fused, %s and singly, %s", fused, single)
	}
	f.edit("wave.toml", "[22, 30]", "[20, 30]")
	if measured("--set fuse=4") == single {
		t.Error("the mouse of the fifth step makes no difference")
	}
}

func TestTheWatchNamesTheStepThatBlewUp(t *testing.T) {
	f := newFolder(t, "wave.toml")
	single := f.Shell("tandem render wave.toml --steps 200 --set gain=1e4 --set fuse=0")
	single.Expect(t, 1, `u turned \w+ in step 10, in the pass ring`)
	if fused := f.Shell("tandem render wave.toml --steps 200 --set gain=1e4 --set fuse=4"); fused != single {
		t.Errorf("fused:\n%v\nsingly:\n%v", fused, single)
	}
}

func TestAValueThatDoesNotFitStopsAtItsOwnStep(t *testing.T) {
	f := newFolder(t, "wave.toml")
	f.edit("wave.toml", "step < 1000", "step < 6")
	f.Shell("tandem render wave.toml --steps 20 --set fuse=4 --checkpoint c").Expect(t, 2, "`float kick` of ring", "step 6")
	f.shell("tandem render wave.toml --resume c --save u=stopped.npy; tandem render wave.toml --steps 6 --save u=whole.npy")
	f.expectSame("stopped.npy", "whole.npy")
}

func TestATrialChoosesTilesOnAGPUAndKeepsItsTimings(t *testing.T) {
	f := newFolder(t, "wave.toml")
	standin.Use(t, f, standin.GPU)
	f.Display()
	f.shell("tandem render wave.toml --set n=730 --steps 20 --save u=single.npy")
	f.edit("wave.toml", `, fuse = "fuse"`, "")
	f.shell("tandem bench wave.toml --set n=730 --time 0.01s")
	cache := strings.TrimSpace(f.shell("echo $XDG_CACHE_HOME").Stdout)
	kept, _ := filepath.Glob(cache + "/tandem/stencils/*.json")
	if len(kept) != 1 {
		t.Fatalf("the cache has %v", kept)
	}
	var timings struct {
		Plain  float64
		Sweeps []struct{ Steps int }
	}
	f.JSON(kept[0], &timings)
	if timings.Plain <= 0 || len(timings.Sweeps) == 0 {
		t.Fatalf("no tile gave the bytes of single steps: %s", f.Read(kept[0]))
	}

	// With timings that favour the tiles, the next run takes them without a trial.
	f.edit(kept[0], `"Plain":`, `"Plain":1e9,"Measured":`)
	f.shell("tandem bench wave.toml --set n=730 --time 0.01s").Expect(t, 0, `\d+ steps fused`)
	f.shell("tandem render wave.toml --set n=730 --steps 20 --save u=chosen.npy")
	f.expectSame("single.npy", "chosen.npy")
}
