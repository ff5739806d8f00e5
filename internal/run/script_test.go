package run

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"path/filepath"
	"testing"

	"tandem/internal/engine"
	"tandem/internal/run/drafts"
	"tandem/internal/run/history"
	"tandem/internal/scene"
)

func (c client) writeFile(folder, buffer string, contents []byte) {
	c.t.Helper()
	file, err := history.NewArrayFile(folder, func(w io.Writer) error {
		_, err := w.Write(contents)
		return err
	})
	must(c.t, err)
	c.do(WriteFile{buffer, file})
}

func TestArrayFilesKeepToTheBudget(t *testing.T) {
	const size, budget = 8 << 20, 64 << 20
	l, arrays := newLab(t, ""), t.TempDir()
	l.machine.Config.Limits.History = budget
	path := filepath.Join(l.dir, "large.toml")
	must(t, os.WriteFile(path, []byte("buffers.u = { type = 'uchar', size = '2^23' }\n"), 0o644))
	c := l.openScene(t, Options{Job: engine.Job{File: scene.File{Path: path}, Blind: true}, Rewinds: true})
	defer c.close()
	// Each write and each reset can be undone, and so would keep its arrays.
	for i := range 24 {
		contents := bytes.Repeat([]byte{byte(i)}, size)
		c.writeFile(arrays, "u", contents)
		c.do(Step{1})
		if files, _ := os.ReadDir(arrays); len(files)*size > budget {
			t.Fatalf("after %d writes there are %d files", i+1, len(files))
		}
		if !bytes.Equal(c.do(Read{Buffer: "u"}).Contents, contents) {
			t.Fatalf("write %d is lost", i)
		}
		if i < 12 {
			c.do(Reset{})
		}
	}
}

func TestOnlyWorkByHandIsKeptOfAScriptedRun(t *testing.T) {
	l, arrays := newLab(t, *interop), t.TempDir()
	store := drafts.Store{Dir: t.TempDir()}
	options := Options{Interactive: true, Scripted: true, Rewinds: true, Drafts: store}
	written := startingState()
	written.u = [4]uint32{9, 8, 7, 6}
	for _, byHand := range []bool{false, true} {
		c := l.open(t, options)
		if !c.run.Status().Paused {
			t.Error("it plays")
		}
		if byHand {
			c.do(ByHand{})
		}
		c.writeFile(arrays, "u", bytesOf(written.u))
		c.do(Advance{Count: 3})
		_, err := c.Finish(t.Context(), nil)
		must(t, err)
		c.close()
		if kept := store.List(); len(kept) > 0 != byHand {
			t.Fatalf("by hand is %v, and there are %d drafts", byHand, len(kept))
		}
	}
	// The array's file has ended with the server, so the draft must not need it.
	must(t, os.RemoveAll(arrays))
	options.Restore = &store.List()[0]
	c := l.open(t, options)
	defer c.close()
	c.do(Play{Until: 3})
	c.expect(written.plain(3))
}

func TestAGoalHoldsOnlyForTheStepsThatAskForIt(t *testing.T) {
	c := newLab(t, "").open(t, Options{Interactive: true, Scripted: true, Rewinds: true})
	defer c.close()
	c.do(SetGoal{"step >= 3"})
	if reply := c.do(Advance{Count: 9, ToGoal: true}); reply.Step != 3 || reply.Ended != "step >= 3" || reply.Interrupted {
		t.Errorf("got %+v", reply)
	}
	c.do(Advance{Count: 2})
	c.refused(SetParams{map[string]string{"rate": "5", "fail": "[1, 2]"}}, "fail takes 1 number")
	c.do(SetGoal{})
	if c.run.Status().CanUndo {
		t.Error("a goal, or a refused param, has become an edit")
	}
	c.do(SetParams{map[string]string{"rate": "5"}})
	c.do(Advance{Count: 1})
	c.expect(startingState().plain(5).after(3, 5))
	c.refused(CanDraw{}, "no OpenGL")
}

func TestCommandsWaitForAVideo(t *testing.T) {
	l := newLab(t, cmp.Or(*interop, "copy"))
	l.machine.Config.Video.FFmpeg = "ffmpeg"
	c := l.open(t, Options{Interactive: true, Scripted: true, Rewinds: true})
	defer c.close()
	c.do(Advance{Count: 20})
	export, err := c.Export(t.Context(), c.Window, ExportSpec{Path: filepath.Join(c.dir, "mix.gif"), Size: [2]int{32, 32}, Scale: 1, To: 10, Every: 5, FPS: 10})
	must(t, err)
	stepped := c.run.Send(Advance{Count: 2})
	for done := false; !done; {
		must(t, c.Attend(t.Context()))
		done, _, err = export.Advance(t.Context())
		must(t, err)
	}
	must(t, export.Close(t.Context()))
	c.do(Step{})
	if reply := <-stepped; reply.Step != 22 {
		t.Errorf("got %+v", reply)
	}
	c.expect(startingState().plain(22))
}
