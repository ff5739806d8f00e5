package run

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tandem/internal/engine"
	"tandem/internal/run/drafts"
	"tandem/internal/run/editor"
	"tandem/internal/scene"
	"tandem/internal/scene/tomldoc"
)

// The sample is never written again. It has each kind of edit.
func TestADraftOfFormat1IsRestored(t *testing.T) {
	l := newLab(t, "")
	store := drafts.Store{Dir: filepath.Join(l.dir, "state")}
	must(t, os.CopyFS(store.Dir, os.DirFS("testdata/draft1")))
	c := l.openScene(t, Options{Job: engine.Job{Blind: true}, Drafts: store, Restore: &store.List()[0]})
	defer c.close()
	p := c.run.session.Plan
	params := c.run.session.Sim.Params()
	if len(p.Layers) != 2 || p.Layers[0].Name != "note" || params["density"][0] != 0.125 || params["n"][0] != 16 || !c.run.Status().Unsaved {
		t.Errorf("it has the layers %v and the params %v", p.Layers, params)
	}
	if others := store.List(); len(others) != 0 {
		t.Errorf("the draft is offered while a run has it: %v", others)
	}
}

func TestOnlyWorkOnTheSameSceneTakesADraftsPlace(t *testing.T) {
	store := drafts.Store{Dir: t.TempDir()}
	for i := range 25 {
		d := drafts.Draft{Title: tomldoc.Index(i), Scene: "often.toml"}
		if i == 0 {
			d.Scene = "once.toml"
		}
		d.Changed = d.Changed.AddDate(i, 0, 0)
		held, err := store.Begin(d)
		must(t, err)
		must(t, held.Write(d, nil))
		held.Release()
	}
	if all := store.List(); len(all) != 11 || all[0].Title != "24" || all[9].Title != "15" || all[10].Title != "0" {
		t.Errorf("the drafts are %v", all)
	}
}

func TestLayersBuiltByMouseOutlastAnEditInTheFile(t *testing.T) {
	const text = "params = { a = 1, b = 2 }\n[[layers]]\ntype = 'text'\ntext = 'old'\n"
	path := filepath.Join(t.TempDir(), "s.toml")
	for _, c := range []struct{ from, to, want string }{
		{"a = 1", "a = 5", "a = 5, b = 3 }\n[[layers]]\ntype = \"axes\"\nsize = 9\n\n[[layers]]\ntype = 'text'"},
		{"'old'", "'new'", "size = 9\n\n[[layers]]\ntype = 'text'\ntext = 'new'"},
		{"'text'\ntext = 'old'", "'axes'", "b = 3 }\n[[layers]]\ntype = 'axes'\n"},
	} {
		must(t, os.WriteFile(path, []byte(text), 0o644))
		d := editor.ReadDocument(engine.Job{File: scene.File{Path: path}})
		for _, edit := range []tomldoc.Edit{
			{Path: []string{"params", "b"}, Value: "3"},
			{Op: tomldoc.Add, Path: []string{"layers"}, Value: "{ type = 'axes' }"},
			{Op: tomldoc.Raise, Path: []string{"layers", "1"}},
			{Path: []string{"layers", "0", "size"}, Value: "9"},
		} {
			d.Edit(edit)
		}
		must(t, os.WriteFile(path, []byte(strings.Replace(text, c.from, c.to, 1)), 0o644))
		if got, err := d.Reread().Edited(); err != nil || !strings.Contains(got, c.want) {
			t.Errorf("with %s, the scene is %q and %v", c.to, got, err)
		}
	}
}

// Users move and delete their checkpoints, a schedule replaces them, and a later Save replaces a scene's state.
func TestUnsavedPaintNeedsNoCheckpointOfTheUsers(t *testing.T) {
	for _, story := range []string{
		"paint checkpoint close", "paint checkpoint", "checkpoint paint",
		"checkpoint resume paint checkpoint", "checkpoint resume paint", "checkpoint save paint", "checkpoint save reopen paint",
	} {
		t.Run(story, func(t *testing.T) {
			l := newLab(t, "")
			path, checkpoint := filepath.Join(l.dir, "brush.toml"), filepath.Join(l.dir, "mine.checkpoint")
			must(t, os.WriteFile(path, []byte(brushScene), 0o644))
			store := drafts.Store{Dir: filepath.Join(l.dir, "state")}
			open := func(options Options) client {
				options.Job = engine.Job{File: scene.File{Path: path}, Blind: true}
				options.Interactive, options.Rewinds, options.Drafts = true, true, store
				c := l.openScene(t, options)
				c.do(Pause{})
				return c
			}
			c := open(Options{})
			c.do(Step{2})
			for action := range strings.FieldsSeq(story) {
				switch action {
				case "paint":
					c.do(PressMouse{Buttons: 1, Down: true})
					c.do(PressMouse{Buttons: 1})
				case "checkpoint":
					c.do(Checkpoint{checkpoint})
				case "resume":
					c.close()
					c = open(Options{Resume: checkpoint})
				case "save":
					c.do(Save{})
				case "reopen":
					c.close()
					c = open(Options{})
				case "close":
					must(t, c.run.keepWork(t.Context()))
				}
			}
			c.close() // Without keepWork, this leaves what a run that is killed does.
			must(t, os.Remove(checkpoint))
			must(t, os.RemoveAll(statePath(scene.File{Path: path})))

			c = open(Options{Restore: &store.List()[0]})
			defer c.close()
			if reply := c.do(Read{Buffer: "u"}); reply.Step != 2 || !slices.Equal(reply.Contents, bytesOf([4]uint32{9, 3, 3, 3})) {
				t.Errorf("step %d has %v, want step 2 with the first number tripled", reply.Step, reply.Contents)
			}
		})
	}
}
