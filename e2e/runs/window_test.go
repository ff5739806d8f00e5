//go:build linux

package runs

import (
	"bufio"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"

	"tandem/e2e/internal/harness"
)

// window is a live run.
type window struct {
	harness.Window
	f       folder
	process *harness.Process
}

func (f folder) open(title, words string) window {
	display := f.Display()
	p := f.Start(strings.Fields("run " + words)...)
	return window{display.Window(title), f, p}
}

func (w window) awaitSaid(text string) {
	w.f.t.Helper()
	w.f.await(w.process, text, func() bool { return strings.Contains(w.process.Stderr(), text) })
}

// pause gives the step.
func (w window) pause() (step int) {
	w.f.t.Helper()
	w.Key("space")
	w.f.await(w.process, "a pause", func() bool {
		_, status, _ := strings.Cut(w.Title(), "(paused")
		_, err := fmt.Sscanf(status, " at step %d)", &step)
		return err == nil
	})
	return step
}

func (w window) awaitStep(step int) {
	w.f.t.Helper()
	suffix := fmt.Sprintf("(paused at step %d)", step)
	w.f.await(w.process, suffix, func() bool { return strings.HasSuffix(w.Title(), suffix) })
}

// stepTo takes one step, which must lead to the given one.
func (w window) stepTo(step int) {
	w.f.t.Helper()
	w.Key("n")
	w.awaitStep(step)
}

func (w window) close() harness.Result {
	w.f.t.Helper()
	w.Close()
	r := w.process.Wait()
	r.Expect(w.f.t, 0)
	return r
}

func TestRestartInAWindowSetsTheResumedCheckpointAside(t *testing.T) {
	t.Parallel()
	for name, restart := range map[string]func(folder, window){
		"the key R": func(_ folder, w window) { w.Key("r") },
		"new data":  func(f folder, _ window) { f.edit("start.csv", "3", "4") },
	} {
		t.Run(name, func(t *testing.T) {
			f := newFolder(t, "data.toml", "start.csv")
			f.must("data.toml --steps 50000 --every 10000 --probes p.csv --checkpoint c") // It has a last stop, which step 1 must not inherit.
			w := f.open("Count", "data.toml --size 64x64 --resume c --checkpoint c")
			w.pause()
			restart(f, w)
			w.awaitStep(0)
			w.stepTo(1)
			w.close().Expect(t, 0, `^c: the earlier file is kept as earlier-1-c$`)
			f.expectCount("data.toml", "earlier-1-c", 50000, 50000)
			f.expectCount("data.toml", "c", 1, 1)
		})
	}
}

func TestResumedWindowTakesAnEditAndIgnoresAnUnchangedFile(t *testing.T) {
	f := newFolder(t, "data.toml", "start.csv")
	f.must("data.toml --steps 50000 --set rate=2 --checkpoint c")
	w := f.open("Count", "data.toml --size 64x64 --resume c --checkpoint c")
	step := w.pause()
	f.copy("start.csv", "start.csv")
	f.edit("data.toml", "value = 1,", "value = 5,")
	w.awaitSaid("reloaded data.toml")
	w.stepTo(step + 1)
	w.close()
	f.expectCount("data.toml", "c", step+1, float64(2*step+5))
	f.expectFiles("c")
}

func TestResumedWindowTakesAnEditOfATable(t *testing.T) {
	f := newFolder(t, "defs.toml")
	f.must("defs.toml --steps 500 --checkpoint c")
	w := f.open("defs", "defs.toml --size 64x64 --resume c --checkpoint c")
	w.pause()
	f.edit("defs.toml", "values = [1]", "values = [7]")
	w.awaitStep(0)
	w.stepTo(1)
	w.close()
	f.expectCount("defs.toml", "c", 1, 7)
	if got := f.stepOf("earlier-1-c"); got != 500 {
		t.Errorf("the earlier checkpoint is of step %d", got)
	}
}

func TestResumedWindowStillWritesItsCheckpointAfterItOpensAnew(t *testing.T) {
	f := newFolder(t, "count.toml")
	f.must("count.toml --steps 500 --checkpoint c")
	w := f.open("Count", "count.toml --size 64x64 --resume c --checkpoint c")
	left := w.pause()
	f.Write("count.toml", f.text("count.toml")+"\n[[windows]]\ntitle = 'Left'\n[[windows]]\ntitle = 'Right'\n")
	w.Window = f.Display().Window("Right")
	step := w.pause()
	w.process.Signal(syscall.SIGTERM)
	w.process.Wait().Expect(t, 0, `^saved c at step`)
	f.expectCount("count.toml", "c", step, float64(step))
	f.expectCount("count.toml", "earlier-1-c", left, float64(left))
}

func TestAnotherSceneInTheWindowFollowsTheCheckpoint(t *testing.T) {
	f := newFolder(t, "count.toml", "other.toml")
	w := f.open("Count", "count.toml --size 64x64 --checkpoint c")
	step := w.pause()
	w.stepTo(step + 1)
	w.Drop(f.Path("other.toml"))
	f.await(w.process, "the other scene", func() bool { return w.Title() == "Other" })
	w.close()
	f.expectCount("count.toml", "c", step+1, float64(step+1))
	f.expectFiles("c")
}

// expectRecording wants a video of dial.toml that shows these steps. A window may draw a step twice.
func (f folder) expectRecording(video string, steps ...int) {
	f.t.Helper()
	for i := range steps {
		steps[i] %= 1 << 16
	}
	if got := slices.Compact(f.stepsShown(video)); !slices.Equal(got, steps) {
		f.t.Errorf("%s shows the steps %v, want %v", video, got, steps)
	}
}

func TestTwoWindowsOfOneNameRecordToTwoFiles(t *testing.T) {
	first := newFolder(t, "dial.toml")
	second := folderFor(t, "dial.toml") // It has a display of its own, and records into the first folder.
	second.Config(settings + fmt.Sprintf("folders.screenshots = %q", first.Path(".")))
	windows := []window{first.open("Dial", "dial.toml"), second.open("Dial", "dial.toml")}
	var starts []int
	for i, w := range windows {
		starts = append(starts, w.pause())
		w.Key("v")
		w.awaitSaid(fmt.Sprintf("dial-00%d.mp4", i+1))
	}
	for i, w := range windows {
		w.stepTo(starts[i] + 1)
		w.close()
		first.expectRecording(fmt.Sprintf("dial-00%d.mp4", i+1), starts[i], starts[i]+1)
	}
	first.expectFiles("dial-001.mp4", "dial-002.mp4")
}

// mortalDisplay gives the folder an X server of its own, with no window manager.
func (f folder) mortalDisplay() (name string, end func()) {
	f.t.Helper()
	server := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "640x480x24", "-nolisten", "tcp", "-noreset")
	out, err := server.StdoutPipe()
	f.check(err)
	f.check(server.Start())
	end = func() {
		_ = server.Process.Signal(syscall.SIGTERM) // Both calls fail if the server has been ended before.
		_ = server.Wait()
	}
	f.t.Cleanup(end)
	number, err := bufio.NewReader(out).ReadString('\n')
	f.check(err)
	name = ":" + strings.TrimSpace(number)
	f.Setenv("DISPLAY", name)
	return name, end
}

func TestLostDisplayKeepsTheRecording(t *testing.T) {
	f := newFolder(t, "dial.toml")
	name, end := f.mortalDisplay()
	p := f.Start("run", "dial.toml", "--checkpoint=c", "--checkpoint-every=10")
	f.awaitFile(p, "c")
	f.Shell(`xdotool search --sync --onlyvisible --name '^Dial' windowfocus --sync && xdotool key v`).Expect(t, 0)
	f.awaitEncoder(p, "dial-001.mp4", 0)
	recording := f.stepOf("c")
	f.await(p, "more steps", func() bool { return f.stepOf("c") > recording+10 })
	end()
	p.Wait().Expect(t, 1, `^the connection to the display `+name+` was lost$`, `^saved dial-001.mp4, \d+ frames$`)

	step := f.stepOf("c")
	f.expectCount("dial.toml", "c", step, float64(step))
	shown := f.stepsShown("dial-001.mp4")
	f.expectRecording("dial-001.mp4", span(shown[0], step, 1)...)
	f.expectFiles("c", "dial-001.mp4")
}
