//go:build linux

package windows

import (
	"fmt"
	"strings"
	"testing"

	"tandem/e2e/internal/harness"
)

const blownUp = `grow.toml:25: u turned infinite in step %d, in the pass grow: first at u[5, 2] = +Inf`

func TestBlowUpFailsRenderAndTest(t *testing.T) {
	d := newDesk(t)
	d.Write("grow.toml", string(d.Read(d.scene("bench/grow"))))
	for _, command := range []string{"render grow.toml --steps=5000 --set=from=37", "test grow.toml"} {
		if r := d.Run(strings.Fields(command)...); r.Code != 1 || !strings.Contains(r.Stdout+r.Stderr, fmt.Sprintf(blownUp, 38)) {
			t.Errorf("%s: %+v", command, r)
		}
	}
	d.Write("grow.toml", strings.Replace(string(d.Read("grow.toml")), "size = [8, 4]", "size = [8, 4], watch = false", 1))
	d.MustRun("test", "grow.toml")
}

func TestMeantNaNIsLeftAloneInSwapPartnersToo(t *testing.T) {
	d := newDesk(t)
	const passes = "prepare = [{ copy = ['u', 'next'] }]\nstep = [{ swap = ['u', 'next'] }]\nbuffers.next = { type = 'float', size = 2 }\n"
	for _, u := range []string{"fill = nan }", "watch = false }\ninit = [{ fill = { buffer = 'u', value = nan } }]"} {
		d.Write("meant.toml", passes+"buffers.u = { type = 'float', size = 2, "+u)
		d.MustRun("render", "meant.toml", "--steps=3")
	}
}

// Neither cause is in the scene's file, so only a replay with the logged input can find the pass.
func TestBlowUpPausesAWindowAtItsStep(t *testing.T) {
	b := newBench(t)
	b.edit("grow.toml", "[probes]", "[probes]\nnow = 'step'\nbegan = 'first(now)'")
	b.open("grow.toml", "Grow")
	blowUp := func(cause func()) {
		step := b.pause(b.w)
		cause()
		b.awaitSaid(fmt.Sprintf(blownUp, step+1), 1)
		b.awaitStep(b.w, step+1)
		b.awaitAlarm(true)
	}
	blowUp(func() {
		b.w.Enter("from", "0")
		b.w.Key("space")
	})
	b.w.Key("r")
	b.awaitSaid(fmt.Sprintf(blownUp, 1), 1)
	b.w.Press("Restore from")
	b.awaitAlarm(false)
	b.await("the run to go on", func() bool { return b.w.Title() == "Grow" })
	blowUp(func() { b.w.Click(1, 500, 200) }) // A paused scene without a brush takes a step for a click.
	if r := b.close(); r.Probes["began"] != 0 || !(r.Probes["now"] > 0) {
		t.Errorf("the replay should keep the first sample, of step 0: %v", r.Probes)
	}
}

func TestPrintfReachesTheTerminal(t *testing.T) {
	d := newDesk(t)
	d.Write("say.toml", `program.code = 'kernel void say(int step) { printf("at step %d\n", step); }'`+"\nstep = [{ kernel = 'say', over = 1 }]")
	d.Run("render", "say.toml", "--steps=2").Expect(t, 0, "^at step 0\nat step 1$")
	p := d.Start("run", "say.toml")
	harness.Eventually(t, "a line", func() bool { return strings.Contains(p.Stdout(), "at step 3\n") })
}
