package run

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"pgregory.net/rapid"
)

// timeline is a run, and beside it all the states that it should have had.
type timeline struct {
	client
	states []state // There is one for each step so far.
	now    int

	factor  int
	rate    func(step int) int
	mouseX  int
	pressed bool // The button is down.
	stroke  bool // It was down in the last step too.
	spare   bool // The scene has one more buffer.
}

// branch drops the states that a run which has gone back is about to leave.
func (tl *timeline) branch() { tl.states = tl.states[:tl.now+1] }

// frame moves the mouse by so much in each of its steps.
func (tl *timeline) frame(t *rapid.T, steps, move int) {
	tl.branch()
	start := tl.mouseX
	tl.mouseX += steps * move
	tl.do(MoveMouse{At: [3]float64{float64(tl.mouseX)}, By: [3]float64{float64(steps * move)}})
	must(t, tl.Frame(t.Context(), steps))
	for i := 1; i <= steps; i++ {
		added := tl.rate(tl.now)
		if tl.pressed && tl.stroke {
			added += start + i*move
		} else if tl.pressed {
			added += tl.mouseX
		}
		tl.states = append(tl.states, tl.states[tl.now].after(tl.factor, added))
		tl.now++
	}
	tl.stroke = tl.pressed
}

// reload follows an edit that changes how the steps are taken, which starts a new branch.
func (tl *timeline) reload(name, old, with string) {
	tl.replace(name, old, with)
	tl.do(Reload{})
	tl.branch()
}

func (tl *timeline) actions() map[string]func(*rapid.T) {
	const spare = "\nspare = { type = 'int', size = 3 }\n[[step]]"
	return map[string]func(*rapid.T){
		"frame": func(t *rapid.T) {
			tl.frame(t, rapid.IntRange(1, 6).Draw(t, "steps"), rapid.IntRange(-3, 3).Draw(t, "move"))
		},
		"button": func(t *rapid.T) {
			tl.pressed = !tl.pressed
			tl.do(PressMouse{Buttons: 1, Down: tl.pressed})
			tl.frame(t, 1, 0)
		},
		"param": func(t *rapid.T) {
			value := rapid.IntRange(0, 9).Draw(t, "rate")
			tl.do(set("rate", fmt.Sprint(value)))
			tl.rate = func(int) int { return value }
			tl.frame(t, 1, 0)
		},
		"expression": func(t *rapid.T) {
			slope := rapid.IntRange(1, 9).Draw(t, "slope")
			tl.do(set("rate", fmt.Sprintf(`"%d * step"`, slope)))
			tl.rate = func(step int) int { return slope * step }
			tl.frame(t, 1, 0)
		},
		"kernel": func(*rapid.T) {
			old := tl.factor
			tl.factor = 8 - old // Two versions are enough, and the driver has to compile no more.
			tl.reload("mix.cl", fmt.Sprint("FACTOR ", old), fmt.Sprint("FACTOR ", tl.factor))
		},
		"buffer": func(*rapid.T) {
			tl.spare = !tl.spare
			if tl.spare {
				tl.reload("mix.toml", "\n[[step]]", spare)
			} else {
				tl.reload("mix.toml", spare, "\n[[step]]")
			}
		},
		"write": func(t *rapid.T) {
			tl.branch()
			tl.states[tl.now].u = [4]uint32(rapid.SliceOfN(rapid.Uint32(), 4, 4).Draw(t, "u"))
			tl.do(Write{"u", bytesOf(tl.states[tl.now].u)})
		},
		"snapshot":   func(*rapid.T) { tl.run.history.Snapshot() },
		"checkpoint": func(*rapid.T) { tl.do(Checkpoint{filepath.Join(tl.dir, "c")}) },
		"go to": func(t *rapid.T) {
			first, last := tl.run.Span()
			if first != 0 || last != len(tl.states)-1 {
				t.Fatalf("the history spans %d to %d, of %d steps", first, last, len(tl.states)-1)
			}
			tl.now = rapid.IntRange(0, last).Draw(t, "step")
			tl.stroke = false
			tl.do(GoTo{tl.now})
		},
		"": func(*rapid.T) { tl.expect(tl.states[tl.now]) },
	}
}

func TestAnyEarlierStepComesBackExactly(t *testing.T) {
	l := newLab(t, *interop)
	rapid.Check(t, func(t *rapid.T) {
		// There is room for no snapshot, for two, and for as many as a window keeps.
		l.machine.Config.Limits.History = rapid.SampledFrom([]int64{0, 80, 1 << 20}).Draw(t, "budget")
		options := Options{Rewinds: true}
		tl := &timeline{client: l.open(t, options), states: []state{startingState()}, factor: 3, rate: func(int) int { return 1 }}
		defer tl.close()
		t.Repeat(tl.actions())
		if held := tl.run.history.Bytes(); held > l.machine.Config.Limits.History {
			t.Fatalf("the snapshots take %d bytes", held)
		}
		for step := len(tl.states) - 1; step >= 0; step -= 3 {
			tl.do(GoTo{step})
			tl.expect(tl.states[step])
		}
	})
}

func TestAResumedRunGoesBackAsFarAsItsCheckpoint(t *testing.T) {
	l := newLab(t, *interop)
	path := filepath.Join(l.dir, "c")
	c := l.open(t, Options{})
	c.do(Step{10})
	c.do(Checkpoint{path})
	c.close()
	c = l.open(t, Options{Resume: path, Rewinds: true})
	defer c.close()
	c.do(Step{10})
	must(t, os.Remove(path))
	c.refused(GoTo{9}, "from 10 to 20")
	c.refused(GoTo{21}, "from 10 to 20")
	c.do(GoTo{10})
	c.expect(startingState().plain(10))
}

func TestOldVersionsAreLetGo(t *testing.T) {
	c := newLab(t, *interop).open(t, Options{Rewinds: true})
	defer c.close()
	want := []state{startingState()}
	for slope := 1; slope <= 40; slope++ {
		c.do(set("rate", fmt.Sprintf(`"%d * step"`, slope)))
		c.do(Step{1})
		want = append(want, want[slope-1].after(3, slope*(slope-1)))
		c.run.history.Snapshot()
	}
	first, last := c.run.Span()
	if first != 8 || last != 40 {
		t.Fatalf("with 32 earlier versions, the history spans %d to %d", first, last)
	}
	c.do(GoTo{first})
	c.expect(want[first])
}

func TestSnapshotsMakeWayForTheScene(t *testing.T) {
	c := newLab(t, *interop).open(t, Options{Rewinds: true})
	defer c.close()
	for range 5 {
		c.do(Step{2})
		c.run.history.Snapshot()
	}
	if held := c.run.history.Bytes(); held != 5*36 {
		t.Fatalf("five snapshots take %d bytes", held)
	}
	c.run.session.OnSpare(35)
	if held := c.run.history.Bytes(); held != 0 {
		t.Errorf("on a full device the snapshots take %d bytes", held)
	}
	c.do(GoTo{3})
	c.expect(startingState().plain(3))
}
