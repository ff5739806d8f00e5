package run

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"tandem/internal/engine"
	"tandem/internal/scene"
)

// Each step adds the rate to all four numbers, and each dab of the brush triples the one under the mouse.
const brushScene = `program.code = """
kernel void add(global uint *u, int rate) { u[get_global_id(0)] += rate; }
kernel void dab(global uint *u, float2 mouse) { u[(int)mouse.x] *= 3; }
"""
step = [{ kernel = "add", over = "u" }, { kernel = "dab", over = 1, when = "buttons" }]
[params]
rate = 1
start = 1
[buffers]
u = { type = "uint", size = 4, fill = "start" }
`

// sketch is that scene in plain Go: its params, and its state at each step so far.
type sketch struct {
	rate, start uint32
	states      [][4]uint32
	step        int
	painted     bool
}

func (s sketch) restarted() sketch {
	return sketch{rate: s.rate, start: s.start, states: [][4]uint32{{s.start, s.start, s.start, s.start}}}
}

// branched has no later steps, and shares no memory.
func (s sketch) branched() sketch {
	s.states = slices.Clone(s.states[:s.step+1])
	return s
}

// change is what undoing gives back. If it has no states, the present ones stay.
type change = sketch

func TestUndoAndRedoAgreeWithAPlainModel(t *testing.T) {
	l := newLab(t, *interop)
	path := filepath.Join(l.dir, "brush.toml")
	must(t, os.WriteFile(path, []byte(brushScene), 0o644))
	rapid.Check(t, func(t *rapid.T) {
		l.machine.Config.Limits.History = rapid.SampledFrom([]int64{0, 16, 40, 1 << 20}).Draw(t, "memory")
		c := l.openScene(t, Options{Job: engine.Job{File: scene.File{Path: path}, Blind: l.gl == nil}, Rewinds: true})
		defer c.close()
		now := sketch{rate: 1, start: 1}.restarted()
		var undo, redo []change
		record := func(keepsState bool) {
			before := now
			if !keepsState {
				before.states = nil
			}
			undo, redo = append(undo, before), nil
		}
		hasPast := func() bool { return len(now.states) > 1 || now.painted }
		travel := func(command Command, from, onto *[]change) {
			c.do(command)
			if len(*from) == 0 {
				return
			}
			to, before := (*from)[len(*from)-1], now
			*from = (*from)[:len(*from)-1]
			restarts := to.start != now.start
			if to.states == nil && (!restarts || !hasPast()) {
				before.states = nil
			}
			*onto = append(*onto, before)
			now.rate, now.start = to.rate, to.start
			switch {
			case to.states != nil:
				now = to
			case restarts:
				now = now.restarted()
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"step": func(t *rapid.T) {
				count := rapid.IntRange(1, 5).Draw(t, "steps")
				c.do(Step{count})
				now = now.branched()
				for range count {
					next := now.states[now.step]
					for i := range next {
						next[i] += now.rate
					}
					now.states = append(now.states, next)
					now.step++
				}
			},
			"paint": func(t *rapid.T) {
				from := rapid.IntRange(0, 2).Draw(t, "from")
				for _, command := range []Command{
					MoveMouse{At: [3]float64{float64(from)}}, PressMouse{Buttons: 1, Down: true},
					MoveMouse{At: [3]float64{3}, By: [3]float64{float64(3 - from)}, Dabs: 3 - from}, PressMouse{Buttons: 1},
				} {
					c.do(command)
				}
				record(true)
				now = now.branched()
				now.painted = true
				for i := from; i < 4; i++ {
					now.states[now.step][i] *= 3
				}
			},
			"rate": func(*rapid.T) {
				record(false)
				now.rate++
				c.do(set("rate", fmt.Sprint(now.rate)))
			},
			"start": func(*rapid.T) {
				record(hasPast())
				now.start++
				now = now.restarted()
				c.do(set("start", fmt.Sprint(now.start)))
			},
			"reset": func(*rapid.T) {
				if hasPast() {
					record(true)
				}
				now = now.restarted()
				c.do(Reset{})
			},
			"seek": func(t *rapid.T) {
				to := rapid.IntRange(0, len(now.states)-1).Draw(t, "to")
				c.do(Seek{to})
				must(t, c.run.arrive(t.Context()))
				now.step = to
			},
			"snapshot": func(*rapid.T) { c.run.history.Snapshot() },
			"undo":     func(*rapid.T) { travel(Undo{}, &undo, &redo) },
			"redo":     func(*rapid.T) { travel(Redo{}, &redo, &undo) },
			"": func(t *rapid.T) {
				reply := c.do(Read{Buffer: "u"})
				if want := bytesOf(now.states[now.step]); reply.Step != now.step || !slices.Equal(reply.Contents, want) {
					t.Fatalf("step %d has %v, want step %d with %v", reply.Step, reply.Contents, now.step, want)
				}
			},
		})
	})
}
