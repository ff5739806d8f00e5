//go:build linux

package steering

import (
	"bytes"
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"
)

// timeAfter is the time of decay.toml after so many steps: the sum of 0.1 / 0.9^k.
func timeAfter(steps float64) float64 { return 0.9 * (math.Pow(0.9, -steps) - 1) }

func TestUntilStopsAtTheFirstStepThatHolds(t *testing.T) {
	// 0.9^7 is the first power below a half, and timeAfter(8) the first time above 1.
	for condition, want := range map[string]int{"level<0.5": 7, "value(a)<0.5": 7, "lowest(level)<first(level)/2": 7, "time>1": 8, "step==300": 300, "level>0": 1, "time>=0": 0} {
		t.Run(condition, func(t *testing.T) {
			b := newBox(t)
			b.expect(0, "render decay.toml --report report.json --until "+condition)
			if got := b.steps(); got != want {
				t.Errorf("it took %d steps, want %d", got, want)
			}
		})
	}
}

// Ten steps of 0.1 add up to less than 1, and three to more than 0.3.
func TestRoundingOfTheTimeDoesNotMoveTheEnd(t *testing.T) {
	for condition, want := range map[string]int{"time>=1": 10, "1<=time": 10, "time==1": 10, "time/0.5>=2": 10, "time>1": 11, "time>0.3": 4, "time>=1.000001": 11} {
		t.Run(condition, func(t *testing.T) {
			b := newBox(t)
			b.variant("dt = 0.1")
			b.expect(0, "render scene.toml --steps 20 --report report.json --until "+condition)
			if got := b.steps(); got != want {
				t.Errorf("it took %d steps, want %d", got, want)
			}
		})
	}
}

func TestAnUntilUnderATableIsRefused(t *testing.T) {
	b := newBox(t)
	for _, table := range []string{"params", "probes"} {
		b.Write("scene.toml", "["+table+"]\nuntil = 'time >= 1'")
		b.expect(2, "check scene.toml", `scene.toml:2: this until is a \w+, and so would not end the run\n  Move it`)
	}
	b.Write("scene.toml", "params.until = 5")
	b.expect(0, "check scene.toml")
}

func TestUntilThatNeverHoldsFailsAndKeepsTheOutputs(t *testing.T) {
	b := newBox(t)
	b.expect(0, "render decay.toml --steps 7 --until level<0.5")
	b.expect(1, "render decay.toml --steps 6 --until level<0.5 --save a=a.npy", `level<0.5 did not hold by step 6`)
	b.allNear("a", b.Array("a.npy").Values, []float64{math.Pow(0.9, 6)}, 1e-6)
	b.expect(2, "render decay.toml --until levle<0.5", `(?s)--until 'levle<0.5': unknown name.*level`)
	b.expect(2, "render decay.toml --until 5", `never changes`)
	b.expect(2, "render decay.toml --until level", `not a condition`)
}

func TestASceneEndsAtItsOwnUntil(t *testing.T) {
	b := newBox(t)
	b.variant(`dt = "min(0.1 / value(a), 1 - time)"` + "\n" + `until = "time >= 1"`)
	b.expect(0, "render scene.toml --steps 99 --every 99 --probes p.csv --checkpoint end.checkpoint")
	b.allNear("the times", b.column("p.csv", "time"), []float64{0, 1}, 0)
	b.expect(0, "render scene.toml --steps 99 --resume end.checkpoint --report report.json")
	if got := b.steps(); got != 8 {
		t.Errorf("a finished run is resumed to step %d, want 8", got)
	}
	b.expect(1, "render scene.toml --until time>2", `did not hold by step 8, where the scene ends`)
}

func TestATestStopsAtItsUntil(t *testing.T) {
	b := newBox(t)
	b.variant(`tests = [
		{ name = "own probe", until = "lost > 0.5", probes = { lost = "1 - level", steps = "step" }, expect = { steps = 7 } },
		{ name = "too few", until = "level < 0.5", steps = 3, expect = { level = [0, 1] } }]`)
	b.expect(1, "test scene.toml", `ok +scene.toml: own probe`, `FAIL +scene.toml: too few`, `scene.toml:3: level < 0.5 did not hold by step 3`)
}

func TestABadTimeStepStopsTheRun(t *testing.T) {
	for dt, message := range map[string]string{
		"min(0.1 / value(a), 1 - time)":  `(?s)scene.toml:1: dt is 0 after step 8, at time 1, where value\(a\) is 0.4.*until`,
		"step < 2 ? 0.1 : -value(a)":     `dt is -0.8\d+ after step 2`,
		"step < 2 ? 0.1 : value(a)/1e30": `(?s)after step 2.*too small`,
		"0.1 * sqrt(value(a) - 0.95)":    `dt is NaN after step \d`,
		"0.1 / (value(a) - 1)":           `(?s)dt is \+Inf after step 0.*\[\[prepare\]\]`,
		"0.1 * sqrt(2 - step)":           `dt is NaN after step 3`,
	} {
		t.Run(dt, func(t *testing.T) {
			b := newBox(t)
			b.variant(fmt.Sprintf("dt = %q", dt))
			b.expect(1, "render scene.toml --until time>5", message)
		})
	}
}

func TestAStalledRunKeepsItsCheckpoint(t *testing.T) {
	b := newBox(t)
	b.variant(`dt = "min(0.1 / value(a), end - time)"` + "\nparams.end = 1")
	b.expect(1, "render scene.toml --steps 99 --checkpoint run.checkpoint", `saved run.checkpoint at step 8`)
	b.expect(0, "render scene.toml --resume run.checkpoint --set end=2 --until time>=end")
}

func TestABlowUpIsNamedBeforeTheTimeStepThatItSpoils(t *testing.T) {
	b := newBox(t)
	b.Write("scene.toml", `dt = "1 / value(a)"
		program.sources = ["steer.cl"]
		buffers.a = { type = "float", size = 1, fill = 1e10 }
		step = { kernel = "scale", over = 1, args.factor = 1e30 }`)
	b.expect(1, "render scene.toml --steps 99", `a turned infinite in step 1, in the pass scale`)
}

func TestTimeMayRunBackwardsOnPurpose(t *testing.T) {
	b := newBox(t)
	b.variant(`dt = "step < 2 ? 0.25 : -0.25"`)
	b.expect(0, "render scene.toml --steps 4 --probes p.csv")
	b.allNear("the times", b.column("p.csv", "time"), []float64{0, 0.25, 0.5, 0.25, 0}, 0)
}

func TestEveryTimeStopsAtTheFirstStepPastEachMultiple(t *testing.T) {
	b := newBox(t)
	b.expect(0, "render decay.toml --until time>=2 --every-time 0.5 --probes p.csv --save a=a%d.vti")
	steps := []float64{0, 5, 8, 10, 12}
	var times []float64
	for _, step := range steps {
		times = append(times, timeAfter(step))
	}
	b.allNear("the steps", b.column("p.csv", "step"), steps, 0)
	b.allNear("the times", b.column("p.csv", "time"), times, 1e-5)
	var listed []float64
	for _, match := range regexp.MustCompile(`timestep="([^"]+)"`).FindAllSubmatch(b.Read("a.pvd"), -1) {
		time, _ := strconv.ParseFloat(string(match[1]), 64)
		listed = append(listed, time)
	}
	b.allNear("the times of the .pvd file", listed, times, 1e-5)
}

func TestEveryTimeAllowsForRounding(t *testing.T) {
	b := newBox(t)
	b.variant("dt = 0.1")
	b.expect(0, "render scene.toml --steps 30 --every-time 1 --probes p.csv")
	b.allNear("the steps", b.column("p.csv", "step"), []float64{0, 10, 20, 30}, 0)
	b.expect(0, "render scene.toml --steps 3 --every-time 0.01 --probes q.csv", `step 1 is longer`)
	b.allNear("the steps", b.column("q.csv", "step"), []float64{0, 1, 2, 3}, 0)
	b.expect(2, "render scene.toml --steps 3 --every-time 0", `above 0`)
	b.expect(2, "render scene.toml --steps 3 --every-time 1 --every 2", `Keep one of the two`)
	b.expect(2, "render scene.toml --steps 3 --every-time 1 --set dt=0", `does not go forwards`)
}

func TestAnAdaptiveRunResumesToTheSameFiles(t *testing.T) {
	for _, breakAt := range []int{0, 5, 6} { // The second is a stop.
		t.Run(strconv.Itoa(breakAt), func(t *testing.T) {
			b := newBox(t)
			render := func(folder, flags string) {
				b.expect(0, fmt.Sprintf("render decay.toml --every-time 0.5 --save a=%s/a%%d.vti -o %[1]s/a%%d.png --size 8x8 %s", folder, flags))
			}
			render("whole", "--until time>=2")
			render("parts", fmt.Sprint("--checkpoint run.checkpoint --steps ", breakAt))
			render("parts", "--resume run.checkpoint --until time>=2")
			whole, _ := filepath.Glob(b.Path("whole/*"))
			parts, _ := filepath.Glob(b.Path("parts/*"))
			if len(whole) != 11 || len(parts) != len(whole) {
				t.Fatalf("the files are %v and %v, want 11 of each", whole, parts)
			}
			for _, path := range whole {
				if name := filepath.Base(path); !bytes.Equal(b.Read("whole/"+name), b.Read("parts/"+name)) {
					t.Errorf("%s differs after the resume", name)
				}
			}
		})
	}
}
