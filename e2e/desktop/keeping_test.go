//go:build linux

package desktop

import (
	"bytes"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"tandem/e2e/internal/harness"
)

// work changes the rate and inks a line, at step 5.
func (u *user) work() (paper harness.Array) {
	u.t.Helper()
	u.rewind()
	u.Enter("rate", "3")
	u.goTo(5)
	u.stroke(1, [2]float64{0.2, 0.47}, [2]float64{0.8, 0.47})
	paper = u.buffer("pad.toml", "paper")
	if sum(paper.Values) < 10 {
		u.t.Fatalf("%v cells are inked", sum(paper.Values))
	}
	return paper
}

func (u *user) expectWork(paper harness.Array) {
	u.t.Helper()
	u.AwaitValue("rate", "3")
	u.awaitStep(5)
	if got := u.buffer("pad.toml", "paper"); !bytes.Equal(got.Raw, paper.Raw) {
		u.t.Errorf("%v cells were inked, and %v are", sum(paper.Values), sum(got.Values))
	}
}

func TestNoEndingLosesTheWork(t *testing.T) {
	for name, end := range map[string]func(*user){
		"Esc":      func(u *user) { u.Key("Escape") },
		"close":    func(u *user) { u.Close() },
		"a signal": func(u *user) { u.p.Signal(syscall.SIGTERM) },
		"a kill":   func(u *user) { u.p.Signal(syscall.SIGKILL) },
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			original := u.Read("pad.toml")
			u.open("Pad", "run", "pad.toml")
			paper := u.work()
			end(u)
			u.p.Wait()
			u.await("the window to go", func() bool { return !u.Visible() })

			u.Run("run", "pad.toml", "--frames=3").Expect(t, 0) // Nobody is there to be asked.
			u.open("Pad", "run", "pad.toml")
			u.AwaitValue("rate", "1")
			u.Press("Restore")
			u.expectWork(paper)
			if !u.Has("Unsaved") || !bytes.Equal(u.Read("pad.toml"), original) {
				t.Error("the work should still be unsaved")
			}
			u.save()
			u.Press("Scenes")
			if u.Has("Restore Pad") {
				t.Error("the draft has outlasted the save")
			}
			u.quit()
		})
	}
}

func TestSwitchingScenesKeepsTheWorkInTheBrowser(t *testing.T) {
	u := newUser(t)
	u.open("Pad", "run", "pad.toml")
	paper := u.work()
	u.Press("Scenes", "Scene life")
	u.awaitTitle("Life")
	u.Press("Scenes", "Recent pad.toml")
	u.Press("Not now", "Scenes", "Restore Pad")
	u.expectWork(paper)

	u.Press("Scenes", "Recent pad.toml", "Discard", "Scenes")
	if u.Has("Restore Pad") {
		t.Error("the discarded work is still listed")
	}
	u.quit()
}

func TestUndoBringsBackWhatARestartTook(t *testing.T) {
	u := newUser(t)
	u.open("Pad", "run", "pad.toml")
	paper := u.work()
	u.Enter("start", "100")
	u.AwaitValue("inked probe", "0")
	u.Press("Undo")
	u.expectWork(paper)
	u.AwaitValue("counted probe", "15")
	u.Press("Redo")
	u.AwaitValue("counted probe", "100")
	u.Press("Undo", "Restart")
	u.AwaitValue("inked probe", "0")
	u.Key("ctrl+z")
	u.expectWork(paper)
	u.quit()
}

func TestUndoBringsBackWhatPlayingOnFromEarlierTook(t *testing.T) {
	u := newUser(t)
	u.open("Pad", "run", "pad.toml")
	paper := u.work()
	u.stroke(1, [2]float64{0.2, 0.27}, [2]float64{0.8, 0.27})
	u.Key("ctrl+z")
	u.goTo(2)
	u.Press("Play")
	u.awaitSaid("went on from step 2; Ctrl-Z", 1)
	u.Press("Play")
	u.AwaitValue("inked probe", "0")
	u.Press("Undo")
	u.expectWork(paper)
	u.quit()
}

func TestSavedPaintOutlastsARestartAndASaveOverIt(t *testing.T) {
	u := newUser(t)
	u.open("Pad", "run", "pad.toml")
	paper := u.work()
	u.save()
	u.quit()
	u.open("Pad", "run", "pad.toml")
	u.Enter("Step number", "2")
	u.AwaitValue("Warning", "the history begins at step 5\n  R starts again from step 0, without anything that was painted.")
	u.Press("Restart")
	u.awaitSaid("started again; Ctrl-Z", 1)
	u.save()
	u.Press("Undo")
	u.expectWork(paper)
	u.Control("Unsaved")
	u.quit()
	u.open("Pad", "run", "pad.toml")
	u.Press("Restore")
	u.expectWork(paper)
	u.quit()
}

func TestSaveKeepsPaintAloneAndFlagsStartAfresh(t *testing.T) {
	u := newUser(t)
	original := u.Read("pad.toml")
	u.open("Pad", "run", "pad.toml")
	u.stroke(1, [2]float64{0.2, 0.47}, [2]float64{0.8, 0.47})
	u.awaitTitle("Pad*")
	u.save()
	u.quit()
	inked := func(flags ...string) float64 {
		var report struct {
			Scenes []struct{ Probes map[string]float64 }
		}
		u.MustRun(append([]string{"run", "pad.toml", "--frames=2", "--report=report.json"}, flags...)...)
		u.JSON("report.json", &report)
		return report.Scenes[0].Probes["inked"]
	}
	if cells := inked(); cells < 10 || !bytes.Equal(u.Read("pad.toml"), original) {
		t.Errorf("%v cells are inked, in:\n%s", cells, u.Read("pad.toml"))
	}
	if cells := inked("--set=rate=2"); cells != 0 {
		t.Errorf("with a flag, %v cells are inked", cells)
	}
	u.edit("pad.toml", "value = 1,", "value = 2,")
	if cells := inked(); cells < 10 {
		t.Errorf("after an edit that keeps the state, %v cells are inked", cells)
	}
	for _, edit := range [][2]string{{"start = 0", "start = 1"}, {"[20, 20]", "[20, 21]"}} {
		u.edit("pad.toml", edit[0], edit[1])
		if cells := inked(); cells != 0 {
			t.Errorf("with %s, %v cells are inked", edit[1], cells)
		}
		u.edit("pad.toml", edit[1], edit[0])
	}
}

func TestADroppedFileIsSavedAsALastingScene(t *testing.T) {
	u := newUser(t)
	u.WriteArray("data/f.npy", "2, 2", 1, 2, 3, 4)
	u.open("Pad", "run", "pad.toml")
	u.Drop(u.Path("data/f.npy"))
	u.awaitTitle("f.npy")
	u.Press("Layers tab", "Colour map", "magma")
	u.Key("ctrl+s")
	u.AwaitValue("Folder", u.Path("data"))
	u.Press("Parent folder")
	u.Enter("File name", "pad") // It gets its extension, and is then found to exist.
	u.AwaitValue("Dialog", "Replace the file?")
	u.Press("Cancel", "Save", "Parent folder")
	u.saveIn("f.toml")
	u.quit()
	if text := string(u.Read("f.toml")); !strings.Contains(text, `file = "data/f.npy"`) || !strings.Contains(text, `map = "magma"`) {
		t.Errorf("the scene is:\n%s", text)
	}
	u.MustRun("check", "f.toml")
}

func TestSaveAsInAnotherFolderFindsTheKernels(t *testing.T) {
	u := newUser(t)
	u.Write("copies/keep", "")
	u.open("Pad", "run", "pad.toml")
	paper := u.work()
	u.Key("ctrl+shift+s")
	u.saveIn("copies/second.toml")
	u.Press("Undo", "Undo")
	u.AwaitValue("rate", "1")
	u.Press("Redo", "Redo")
	u.awaitTitle("Pad (paused at step 5)")
	u.quit()
	u.open("Pad", "run", "copies/second.toml")
	u.expectWork(paper)
	u.quit()
}

func TestDroppedCheckpointsResume(t *testing.T) {
	u := newUser(t)
	u.MustRun("render", "pad.toml", "--steps=1000000", "--until=step==12", "--set=rate=5", "--checkpoint=pad.ckpt")
	u.Write("other.toml", "title = 'Other'")
	u.open("Other", "run", "other.toml")
	u.Drop(u.Path("pad.ckpt"))
	u.awaitSaid("at step 12", 1)
	u.Press("Play")
	u.goTo(12)
	u.AwaitValue("counted probe", "60")
	u.quit()
}

func TestTwoDroppedFilesAreBothShown(t *testing.T) {
	u := newUser(t)
	u.Write("a.csv", "x,y\n1000000,5\n1000001,6\n1000002,5\n")
	u.Write("b.csv", "x,y\n1000003,7\n1000004,8\n1000005,7\n")
	u.open("Pad", "run", "pad.toml")
	u.Drop(u.Path("a.csv"), u.Path("b.csv"))
	u.awaitTitle("a.csv*")
	u.Press("Save")
	u.saveIn("ab.toml")
	u.quit()
	if s := u.scene("ab.toml"); !slices.Equal(s.types(), []string{"points", "axes", "points"}) || strings.Count(string(u.Read("ab.toml")), "origin = [1000001") != 2 {
		t.Errorf("both should be drawn, from one origin:\n%s", u.Read("ab.toml"))
	}
}

func TestAViewedFileThatIsWrittenAgainGetsItsNewRange(t *testing.T) {
	u := newUser(t)
	u.WriteArray("f.npy", "2, 2", 1, 2, 3, 4)
	u.open("f.npy", "view", "f.npy")
	u.Press("Layers tab", "Colour map", "magma")
	u.AwaitValue("Range end", "4")
	u.WriteArray("f.npy", "2, 2", 1000, 2000, 3000, 4000)
	u.AwaitValue("Range end", "4000")
	u.AwaitValue("Colour map", "magma")
	u.quit()
}

func TestNewMakesAFolderAndOpensIt(t *testing.T) {
	u := newUser(t)
	u.open("Pad", "run", "pad.toml")
	u.Press("Scenes", "New")
	u.Enter("File name", "pond")
	u.awaitTitle("pond")
	u.quit()
	if _, err := os.Stat(u.Path("pond/pond.cl")); err != nil {
		t.Error(err)
	}
}
