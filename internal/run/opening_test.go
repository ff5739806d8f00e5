package run

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"tandem/internal/engine"
	"tandem/internal/run/drafts"
	"tandem/internal/scene"
	"tandem/internal/scene/tomldoc"
)

func TestWorkOutlastsASwitchOfScenes(t *testing.T) {
	l := newLab(t, "")
	store, table := drafts.Store{Dir: filepath.Join(l.dir, "state")}, filepath.Join(l.dir, "track.csv")
	must(t, os.WriteFile(table, []byte("x,y\n0,0\n1,2\n2,1\n"), 0o644))
	c := l.open(t, Options{Interactive: true, Drafts: store})
	defer c.close()
	hasTable := func() bool {
		return slices.ContainsFunc(c.run.session.Plan.Scene.Buffers, func(b *scene.Buffer) bool { return b.File != nil })
	}

	c.do(AddData{Paths: []string{table}})
	c.do(NoteCameras{Edits: []tomldoc.Edit{{Path: []string{"camera", "projection"}, Value: `"orthographic"`}}})
	c.do(OpenPaths{Paths: []string{filepath.Join(l.dir, "mix.toml")}})
	if hasTable() || c.run.Status().Unsaved || len(store.List()) != 1 {
		t.Fatalf("the scene should be as its file has it, with one draft, and there are %v", store.List())
	}
	c.do(Restore{Draft: store.List()[0]})
	if !hasTable() || !c.run.session.Plan.Windows[0].Views[0].Camera.Orthographic || !c.run.Status().Unsaved {
		t.Errorf("the restored edits are %v", c.run.document.Job.Edits)
	}
}

func TestAValueThatIsPutBackIsNotUnsaved(t *testing.T) {
	l := newLab(t, "")
	path := filepath.Join(l.dir, "s.toml")
	must(t, os.WriteFile(path, []byte("params.a = 1e3\n"), 0o644))
	c := l.openScene(t, Options{Job: engine.Job{File: scene.File{Path: path}, Blind: true}})
	defer c.close()
	for _, value := range []string{"2.0", "1000.0"} {
		c.do(set("a", value))
		if unsaved := c.run.Status().Unsaved; unsaved != (value == "2.0") {
			t.Errorf("with a = %s, unsaved is %v", value, unsaved)
		}
	}
}
