//go:build linux

package windows

import (
	"image"
	"image/color"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"tandem/e2e/internal/harness"
	"tandem/internal/ui"
)

func TestSliderTypingAndPresets(t *testing.T) {
	b := openBench(t)
	b.slide()
	b.w.Enter("level", "1 / 5") // Its blanks must not pause the run.
	b.awaitCell(7, 0, color.NRGBA{51, 0, 0, 255})
	b.w.Enter("level", "nonsense")
	b.awaitSaid(`unknown name "nonsense"`, 1)
	b.w.Enter("tint", "00ff00")
	b.awaitCell(7, 0, color.NRGBA{51, 255, 0, 255})

	b.w.Press("bright preset")
	b.awaitCell(7, 0, color.NRGBA{255, 255, 255, 255})
	b.w.Press("lit")
	b.awaitCell(7, 0, color.NRGBA{255, 255, 0, 255})
	b.w.Press("Layers tab", "Show image")
	b.awaitCell(7, 0, color.NRGBA{0, 0, 0, 255})
	if title := b.w.Title(); title != "Bench*" {
		t.Errorf("the title is %q", title)
	}
	if r := b.close(); r.Probes["red"] != 1 || r.Probes["inked"] != 0 {
		t.Errorf("the level should be 1, and no click on the panel reach a kernel: %v", r.Probes)
	}
}

func TestAHiddenParamHasNoRow(t *testing.T) {
	b := openBench(t)
	b.edit("bench.toml", "[params]", "[params]\nunseen = { value = 0.5, min = 0, max = 1, visible = false }")
	b.awaitSaid("reloaded", 1)
	b.slide()
	if b.w.Has("unseen") {
		t.Error("the hidden param has a field")
	}
	b.close()
}

func TestSaveKeepsCommentsAndTheView(t *testing.T) {
	b := openBench(t)
	before := string(b.Read("bench.toml"))
	b.slide()
	b.w.Press("Save")
	b.awaitSaid("saved bench.toml", 1)
	want := strings.Replace(before, "value = 0.25", "value = 0.751", 1)
	if got := string(b.Read("bench.toml")); got != want {
		t.Errorf("the file is now:\n%s", got)
	}

	b.holding("alt", func() { b.w.Drag(1, 400, 300, 400, 200) })
	b.awaitCell(7, 0, color.NRGBA{0, 0, 0, 255})
	b.w.Key("ctrl+s")
	b.awaitSaid("saved bench.toml", 2)
	b.close()
	b.open("bench.toml", "Bench")
	b.awaitCell(7, 1, color.NRGBA{0, 0, 0, 255})
	b.awaitCell(0, 2, color.NRGBA{191, 0, 0, 255})
	b.awaitCell(7, 2, color.NRGBA{191, 0, 0, 255})
	b.close()

	// The field filled the width beside the panel. In a picture it fills that of the 4:3 part, which a stated camera always shows.
	b.MustRun("render", "bench.toml", "-o", "saved.png")
	if box, _ := find(b.Picture("saved.png"), red); box != image.Rect(30, 0, 670, 400) || !strings.HasPrefix(string(b.Read("bench.toml")), want) {
		t.Errorf("the field should be a quarter of its height up, and is at %v, from:\n%s", box, b.Read("bench.toml"))
	}
}

func TestPaintingAndHovering(t *testing.T) {
	b := openBench(t)
	x, y := centre(2, 5)
	b.w.Hover(x, y)
	b.await("the value's box", func() bool { return b.w.Pixel(x+20, y+30).B > 0 })
	b.x.Xdotool("mousedown", "1")
	for cell := 2; cell < 5; cell++ {
		b.w.Hover(centre(cell, 5))
		b.awaitCell(cell, 5, color.NRGBA{64, 255, 0, 255})
	}
	b.x.Xdotool("mouseup", "1")
	if r := b.close(); r.Probes["inked"] != 3 {
		t.Errorf("%v cells are inked", r.Probes["inked"])
	}
}

func TestButtonsAndColourMaps(t *testing.T) {
	b := newBench(t).open("grow.toml", "Grow")
	b.w.Press("Restart", "Play")
	b.await("a pause", func() bool { return strings.Contains(b.w.Title(), "paused") })
	b.w.Press("Restart")
	b.awaitStep(b.w, 0)
	b.w.Press("Step", "Step", "Step back")
	b.awaitStep(b.w, 1)

	b.w.Press("Layers tab")
	b.w.Enter("Range start", "0")
	b.w.Press("Colour map", "viridis")
	b.awaitCell(4, 4, color.NRGBA{0x44, 0x01, 0x54, 255}) // where viridis starts
	b.close()
}

func TestDropAndChooseScenes(t *testing.T) {
	b := openBench(t)
	b.w.Drop(b.Write("a b é.toml", "not a scene"))
	b.awaitSaid("a b é.toml:1: ", 1)
	b.awaitCell(7, 0, quarterRed)
	b.w.Drop(b.Path("grow.toml"))
	b.await("the dropped scene", func() bool { return b.w.Title() == "Grow" })

	b.w.Press("Scenes", "Scene life")
	b.awaitSaid("opened builtin:", 1)
	b.close()
}

func TestDroppedDataIsShownAsByView(t *testing.T) {
	b := newBench(t)
	b.Write("temp/keep", "")
	b.Setenv("TMPDIR", b.Path("temp"))
	b.open("bench.toml", "Bench")
	b.w.Drop(b.Write("cut.npy", "no array"))
	b.awaitSaid("cut.npy: ", 1)
	b.awaitCell(7, 0, quarterRed)

	b.MustRun("view", b.Write("a field.csv", "1,2,3,4\n5,6,7,8\n9,8,7,6\n"), "--size=700x480", "-o", "view.png")
	b.w.Drop(b.Path("a field.csv"))
	b.awaitSaid("a field.csv: a field of 4 x 3", 1)
	b.w.Key("Tab")
	b.awaitPicture(b.w, b.Picture("view.png"))

	b.Write("folder/folder.toml", "title = 'In a folder'")
	b.w.Drop(b.Path("folder"))
	b.await("the folder's scene", func() bool { return b.w.Title() == "In a folder" })
	b.close()
	if left, _ := filepath.Glob(b.Path("temp/tandem-view-*")); left != nil {
		t.Errorf("it left %v", left)
	}
}

// The scene's fourth step never ends. No frame can follow it, so whatever the panel shows from then
// on was drawn while the device was busy.
func TestPanelAnswersDuringSlowSteps(t *testing.T) {
	d := newDesk(t)
	d.Config("interop = 'copy'\nwindow.panel = true")
	b := &bench{desk: d, p: d.run("stall", "--trace")}
	b.w = d.x.Window("Stall")
	const launch = "kernel=stall, work_dim"
	b.awaitSaid(launch, 4)
	b.await("the panel", b.hasPanel)

	// Press would wait for the window to have done all that it was asked for.
	controls := b.w.Controls()
	tab := controls[slices.IndexFunc(controls, func(c ui.Control) bool { return c.Name == "Camera tab" })].Rect
	b.w.Click(1, int(tab.X+tab.W/2), int(tab.Y+tab.H/2))
	b.await("the camera's controls", func() bool { return b.w.Has("Add keyframe") })
	if launches := strings.Count(b.p.Stderr(), launch); launches != 4 {
		t.Errorf("the fourth step should never end, but there were %d launches", launches)
	}
}

func TestKeyList(t *testing.T) {
	b := openBench(t)
	b.w.Type("?")
	b.await("the list", func() bool { return b.w.Pixel(centre(4, 4)) != quarterRed })
	b.w.Key("Escape")
	b.awaitCell(4, 4, quarterRed)
	b.close()
}

func TestPausedWindowLeavesTheDeviceAlone(t *testing.T) {
	b := newBench(t).open("bench.toml", "Bench", "--trace")
	b.pause(b.w)
	b.await("a second without a call", func() bool {
		before := len(b.p.Stderr())
		harness.Sleep(time.Second)
		return len(b.p.Stderr()) == before
	})
	b.close()
}

// BenchmarkPaused reports the CPU time of a paused window's processes, in ms a second.
func BenchmarkPaused(bm *testing.B) {
	s := harness.New(bm)
	d := desk{s, bm, s.Display()}
	p := s.Start("run", "nbody")
	d.pause(d.x.Window("Galaxies"))
	time.Sleep(2 * time.Second)
	used := func() (ms float64) {
		entries, _ := os.ReadDir("/proc")
		for _, entry := range entries {
			stat, _ := os.ReadFile("/proc/" + entry.Name() + "/stat")
			if fields := strings.Fields(string(stat)); len(fields) > 14 && fields[4] == strconv.Itoa(p.Pid()) {
				user, _ := strconv.ParseFloat(fields[13], 64)
				system, _ := strconv.ParseFloat(fields[14], 64)
				ms += 10 * (user + system)
			}
		}
		return ms
	}
	before := used()
	for bm.Loop() {
		time.Sleep(time.Second)
	}
	bm.ReportMetric(math.Round((used()-before)/float64(bm.N)), "cpu-ms/s")
}
