//go:build linux

package windows

import (
	"strings"
	"testing"

	"tandem/e2e/internal/harness"
)

// doubling takes steps of 1, 2, 4 and so on, seven to a frame, and shortens the last to land on end.
const doubling = `title = "Doubling"
dt = "min(value(a), end - time)"
steps_per_frame = 7
params.end = 1000
buffers.a = { type = "float", size = [1, 1], fill = 1 }
step = { fill = { buffer = "a", value = "2 * value(a)" } }
layers = [{ type = "image", source = "a", color = { range = [0, 4096] } }, { type = "text", text = "{time} {value(a)}" }]
`

func TestAWindowStopsAtTheScenesUntilAndGoesOnAfterAnEdit(t *testing.T) {
	d := newDesk(t)
	d.share()
	d.Config("window.panel = false")
	scene := "until = 'time >= end'\n" + doubling
	d.Write("doubling.toml", scene)
	p := d.Start("run", "doubling.toml", "--size", "200x100", "--report", "report.json")
	w := d.x.Window("Doubling")
	d.awaitStep(w, 10)
	d.MustRun("render", "doubling.toml", "--steps", "99", "--size", "200x100", "--interop=copy", "-o", "want.png")
	d.awaitPicture(w, d.Picture("want.png"))
	d.Write("doubling.toml", strings.Replace(scene, "end = 1000", "end = 2030", 1))
	d.awaitStep(w, 12) // The two further steps end at 2024 and at 2030.
	w.Key("r")
	d.awaitStep(w, 11) // From the start, no step is shortened to land on 1000.
	w.Close()
	d.finish(p)
}

func TestAWindowPausesOnATimeStepOfZero(t *testing.T) {
	d := newDesk(t)
	d.Write("doubling.toml", doubling)
	p := d.Start("run", "doubling.toml", "--report", "report.json")
	w := d.x.Window("Doubling")
	d.awaitStep(w, 10)
	harness.Eventually(t, "the message", func() bool { return strings.Contains(p.Stderr(), "doubling.toml:2: dt is 0 after step 10") })
	d.Write("doubling.toml", strings.Replace(doubling, "end = 1000", "end = 2000", 1))
	d.awaitStep(w, 11)
	w.Close()
	d.finish(p)
}
