package run

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"tandem/internal/engine"
	"tandem/internal/scene"
	"tandem/internal/scene/tomldoc"
)

// openChild starts a run of child.toml, which extends a fresh copy of mix.toml. The caller calls close.
func (l *lab) openChild(t *testing.T, options Options) client {
	l.open(t, Options{}).close()
	path := filepath.Join(l.dir, "child.toml")
	must(t, os.WriteFile(path, []byte("extends = \"mix.toml\"\n"), 0o644))
	options.Job = engine.Job{File: scene.File{Path: path}, Blind: l.gl == nil}
	options.Probes = true
	return l.openScene(t, options)
}

func TestSaveWritesOnlyTheChild(t *testing.T) {
	c := newLab(t, *interop).openChild(t, Options{})
	defer c.close()
	c.do(set("rate", "7"))
	c.do(Edit{Edits: []tomldoc.Edit{{Path: []string{"layers", "0", "visible"}, Value: "false"}}})
	c.do(Save{Edits: []tomldoc.Edit{{Path: []string{"camera", "fov"}, Value: "20"}}})
	c.do(Step{1})
	c.expect(startingState().after(3, 7))
	const want = "extends = \"mix.toml\"\n\n[params]\nrate = 7\n\n[[layers]]\nname = \"image\"\nvisible = false\n\n[camera]\nfov = 20\n"
	child, _ := os.ReadFile(filepath.Join(c.dir, "child.toml"))
	parent, _ := os.ReadFile(filepath.Join(c.dir, "mix.toml"))
	original, _ := os.ReadFile("testdata/mix.toml")
	if string(child) != want || string(parent) != string(original) || !c.run.session.Plan.Layers[0].Hidden {
		t.Errorf("the child is\n%s\nand the parent\n%s", child, parent)
	}
}

// As in a scene's own file, a value that is saved is later than the slider's.
func TestASavedParentReloadsTheChild(t *testing.T) {
	c := newLab(t, *interop).openChild(t, Options{Interactive: true})
	defer c.close()
	c.do(set("rate", "7"))
	c.do(set("fail", "99"))
	c.replace("mix.toml", "rate = 1", "rate = 2")
	patience := time.After(10 * time.Minute)
	for c.run.session.Sim.Params()["rate"][0] != 2 {
		select {
		case <-c.run.sent:
		case <-patience:
			t.Fatal("the saved parent was not reloaded")
		case <-time.After(100 * time.Millisecond):
		}
		must(t, c.Attend(t.Context()))
	}
	if fail := c.run.session.Sim.Params()["fail"][0]; fail != 99 {
		t.Errorf("the edit of another param has become %v", fail)
	}
	c.replace("mix.toml", "[params]", "[params")
	c.refused(Reload{}, "mix.toml:7: not valid TOML")
}
