package run

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tandem/internal/scene"
)

func (c client) expectSaved(line string) {
	c.t.Helper()
	text, err := os.ReadFile(filepath.Join(c.dir, "mix.toml"))
	if err != nil || !strings.Contains(string(text), "\n"+line) {
		c.t.Fatalf("the scene lacks %q: %s, %v", line, text, err)
	}
}

func TestARefusedEditCostsNoOtherAndIsNeverSaved(t *testing.T) {
	c := newLab(t, *interop).open(t, Options{})
	defer c.close()
	good, bad := c.run.Send(set("rate", "7")), c.run.Send(set("poison", `"nonsense +"`))
	c.do(Save{})
	if goodErr, badErr := (<-good).Err, (<-bad).Err; goodErr != nil || badErr == nil {
		t.Errorf("the edits gave %v and %v", goodErr, badErr)
	}
	c.refused(Save{Edits: set("poison", `"nonsense"`).Edits}, "nonsense")
	c.expectSaved("rate = 7")
	c.expectSaved("poison = -1")
	c.do(Step{1})
	c.expect(startingState().after(3, 7))
}

func TestSaveIsCarriedOutThoughTheRunEnds(t *testing.T) {
	c := newLab(t, *interop).open(t, Options{})
	c.run.Send(set("rate", "7"))
	c.run.Send(set("fail", "99"))
	saved := c.run.Send(Save{})
	must(t, c.Attend(t.Context())) // The editor now waits for its first outcome to be taken.
	c.close()
	must(t, (<-saved).Err)
	c.expectSaved("rate = 7")
	c.expectSaved("fail = 99")
}

func TestSaveThatChangesNothing(t *testing.T) {
	c := newLab(t, *interop).open(t, Options{PausesOnMistakes: true})
	defer c.close()
	c.do(set("rate", "1"))
	c.do(Save{})
	if c.run.Status().Unsaved {
		t.Error("an edit that the file has already counts as unsaved")
	}
	c.do(set("poison", "10"))
	c.do(Save{})
	c.refused(Step{40}, "turned NaN")
	if reply := c.do(Save{}); reply.Step != 10 || !c.run.BlownUp() {
		t.Errorf("the run that had blown up is now at step %d", reply.Step)
	}
}

func TestFilesAreStillWatchedAfterAnotherSceneDidNotFit(t *testing.T) {
	c := newLab(t, *interop).open(t, Options{Interactive: true})
	defer c.close()
	huge := filepath.Join(t.TempDir(), "huge.toml")
	must(t, os.WriteFile(huge, []byte("[buffers]\nu = { type = 'float', size = [1000000, 1000000] }\n"), 0o644))
	if c.try(Open{scene.File{Path: huge}}).Err == nil {
		t.Fatal("four terabytes have fitted")
	}
	patience := time.After(10 * time.Minute)
	for c.run.session.Sim.Params()["rate"][0] != 2 {
		select {
		case <-c.run.sent:
		case <-patience:
			t.Fatal("the saved scene was not reloaded")
		case <-time.After(time.Second): // The editor goes back to the running scene's files in its own time.
			c.replace("mix.toml", "rate = ", "rate = 2 #")
		}
		must(t, c.Attend(t.Context()))
	}
}

func TestSaveAtTheEndIsForTheSceneThatHasRun(t *testing.T) {
	c := newLab(t, *interop).open(t, Options{})
	c.do(set("rate", "7"))
	c.run.Send(Open{scene.Builtin("life")})
	saved := c.run.Send(Save{})
	for call := c.run.nextCall(); call != nil; call = c.run.nextCall() { // Attend might apply the other scene.
		must(t, call.command.execute(t.Context(), c.Driver, call))
	}
	c.close()
	must(t, (<-saved).Err)
	c.expectSaved("rate = 7")
}

func TestSaveChecksEditsThatWereMadeWhileTheFilesHadAnError(t *testing.T) {
	c := newLab(t, *interop).open(t, Options{})
	defer c.close()
	c.replace("mix.cl", "FACTOR 3", "FACTOR three")
	c.refused(Reload{}, "mix.cl:")
	c.refused(set("poison", `"nonsense"`), "nonsense")
	c.refused(Save{}, "nonsense")
	c.expectSaved("poison = -1")
}

func TestOnlyADataFilesSceneSwitchesArrays(t *testing.T) {
	c := newLab(t, *interop).open(t, Options{})
	defer c.close()
	c.refused(ShowArray{Name: "u"}, "not written for a data file")
	c.do(Step{1})
	c.expect(startingState().plain(1))
}
