//go:build linux

package windows

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"syscall"
	"testing"

	"tandem/e2e/internal/harness"
	"tandem/e2e/internal/standin"
)

func TestFourWindowsInRandomOrders(t *testing.T) {
	titles := []string{"Front", "Back", "Field", "Ramp"}
	for seed := range len(titles) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			d := newDesk(t)
			d.share(standin.LateReleaseCrashes)
			random := rand.New(rand.NewPCG(uint64(seed), 0))
			p := d.run("windows", d.scene("ramp"))
			var open []harness.Window
			for _, title := range titles {
				open = append(open, d.x.Window(title))
			}
			// The seeds between them close the first window first, second, third and last.
			first, others := open[0], open[1:]
			random.Shuffle(len(others), func(i, j int) { others[i], others[j] = others[j], others[i] })
			for open = slices.Insert(others, seed, first); len(open) > 0; open = open[1:] {
				for range 3 {
					open[random.IntN(len(open))].Resize(100+random.IntN(120), 60+random.IntN(60))
				}
				napping := open[random.IntN(len(open))]
				napping.Minimise()
				napping.Restore()
				for _, w := range open {
					d.awaitMotion(w)
				}
				if random.IntN(2) == 0 {
					open[0].Close()
				} else {
					open[0].Key("Escape")
					harness.Eventually(t, "Escape to close it", func() bool { return !open[0].Visible() })
				}
			}
			for _, r := range d.finish(p) {
				if r.Interop != "shared" || r.HostBytesPerFrame != 0 {
					t.Errorf("the report is %+v", r)
				}
			}
		})
	}
}

func TestSignalsTearDownInOrder(t *testing.T) {
	for name, send := range map[string]func(*harness.Process){
		"Ctrl-C":  (*harness.Process).Interrupt,
		"SIGTERM": func(p *harness.Process) { p.Signal(syscall.SIGTERM) },
	} {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t)
			d.share()
			p := d.run("windows", d.scene("ramp"))
			for _, title := range []string{"Front", "Back", "Field", "Ramp"} {
				d.awaitMotion(d.x.Window(title))
			}
			d.pause(d.x.Window("Ramp"))
			d.x.Window("Back").Minimise()
			send(p)
			if reports := d.finish(p); len(reports) != 2 || len(reports[0].Windows) != 3 {
				t.Errorf("the reports are %+v", reports)
			}
		})
	}
}

func TestWindowsGoWithAKilledSupervisor(t *testing.T) {
	d := newDesk(t)
	p := d.run("ramp")
	w := d.x.Window("Ramp")
	p.Signal(syscall.SIGKILL)
	harness.Eventually(t, "the window to go", func() bool { return !w.Visible() })
}

func TestOneFailingSceneEndsTheRunInOrder(t *testing.T) {
	d := newDesk(t)
	d.share()
	d.Write("bad.toml", "[[step]]\nkernel = 'absent'\nover = 1")
	d.run("windows", "bad.toml").Wait().Expect(t, 2, `^bad.toml:\d: unknown kernel "absent"`)
}

func TestNoDisplay(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	s.Run("run", s.Fixture("dots.toml")).Expect(t, 3, "there is no display", "tandem render")
}
