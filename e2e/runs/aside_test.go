//go:build linux

package runs

import (
	"fmt"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
)

func TestOnlyALaterStateOfTheSameRunReplacesACheckpoint(t *testing.T) {
	for name, c := range map[string]struct {
		scene, flags string
		step         int
		count        float64
	}{
		"an earlier step":    {"count.toml", "-o x.png --size 8x8", 0, 0},
		"another scene":      {"other.toml", "--steps 1", 1, 1},
		"other params":       {"count.toml", "--steps 6000 --set rate=2", 6000, 12000},
		"another start":      {"count.toml", "--steps 6000 --load u=start.npy", 6000, 6003},
		"a branch from afar": {"count.toml", "--steps 6000 --resume fork --set rate=2", 6010, 12010},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFolder(t, "count.toml", "other.toml")
			f.WriteArray("start.npy", "8, 8", slices.Repeat([]float64{3}, 64)...)
			f.must("count.toml --steps 10 --checkpoint fork")
			f.must("count.toml --steps 5000 --checkpoint c")
			f.render(c.scene+" --checkpoint c "+c.flags).Expect(t, 0, `^c: the earlier file is kept as earlier-1-c$`)
			f.expectCount("count.toml", "earlier-1-c", 5000, 5000)
			f.expectCount(c.scene, "c", c.step, c.count)
		})
	}
}

func TestLaterStateOfTheSameRunSetsNothingAside(t *testing.T) {
	f := newFolder(t, "count.toml")
	f.must("count.toml --steps 50 --checkpoint c")
	f.must("count.toml --steps 50 --checkpoint c")
	f.must("count.toml --steps 60 --checkpoint c")
	f.must("count.toml --steps 10 --checkpoint c --resume c --set rate=2 --checkpoint-every 3")
	f.expectCount("count.toml", "c", 70, 80)
	f.expectFiles("c")
}

func TestEachFileThatIsSetAsideGetsItsOwnName(t *testing.T) {
	f := newFolder(t, "count.toml")
	f.Write("c", "not a checkpoint")
	f.must("count.toml --steps 9 --checkpoint c")
	f.render("count.toml --steps 4 --checkpoint c").Expect(t, 0, `kept as earlier-2-c$`)
	f.expectText("earlier-1-c", "not a checkpoint")
	f.expectCount("count.toml", "earlier-2-c", 9, 9)
}

// growing are the outputs that a run adds to as it goes.
const growing = " --every 2 -o v.mp4 --probes p.csv --save bits=b%d.vti"

func TestCompleteRunReplacesTheOutputsOfAnEarlierOne(t *testing.T) {
	f := newFolder(t, "dial.toml")
	f.must("dial.toml --steps 8" + growing)
	f.must("dial.toml --steps 4" + growing)
	f.expectFrames("v.mp4", span(0, 4, 2))
	f.expectRows("p.csv", span(0, 4, 2))
	f.expectFiles(append(series("b%d.vti", 4), "b.pvd", "p.csv", "v.mp4")...)
}

func TestOutputsAreSetAsideWithTheirCheckpoint(t *testing.T) {
	f := newFolder(t, "dial.toml")
	f.must("dial.toml --steps 8 --checkpoint c" + growing)
	index := f.text("b.pvd")
	f.render("dial.toml --steps 4 --checkpoint c"+growing).Expect(t, 0, `as earlier-1-c$`, `as earlier-1-v.mp4$`, `as earlier-1-p.csv$`, `as earlier-1-b.pvd$`)
	f.expectFrames("earlier-1-v.mp4", span(0, 8, 2))
	f.expectRows("earlier-1-p.csv", span(0, 8, 2))
	f.expectText("earlier-1-b.pvd", index)
	f.expectFrames("v.mp4", span(0, 4, 2))
}

func TestResumingTwiceFromOneCheckpoint(t *testing.T) {
	f := newFolder(t, "dial.toml")
	f.must("dial.toml --steps 6 --checkpoint c" + growing)
	f.must("dial.toml --steps 6 --resume c" + growing)
	files := append(series("b%d.vti", 6), "b.pvd", "p.csv", "v.mp4", "c")

	// The second run goes as far as the first, and so has nothing to keep of it.
	f.must("dial.toml --steps 6 --resume c" + growing)
	f.expectFrames("v.mp4", span(0, 12, 2))
	f.expectRows("p.csv", span(0, 12, 2))
	f.expectFiles(files...)

	f.render("dial.toml --steps 2 --resume c"+growing).Expect(t, 0, `as earlier-1-v.mp4$`, `as earlier-1-p.csv$`, `as earlier-1-b.pvd$`)
	f.expectFrames("v.mp4", span(0, 8, 2))
	f.expectRows("p.csv", span(0, 8, 2))
	f.expectFrames("earlier-1-v.mp4", span(0, 12, 2))
	f.expectRows("earlier-1-p.csv", span(0, 12, 2))
	if now, before := f.collection("b.pvd"), f.collection("earlier-1-b.pvd"); len(before) != 7 || !slices.Equal(now, before[:5]) {
		t.Errorf("the index lists %v, and the earlier one %v", now, before)
	}
	f.expectFiles(append(files, "earlier-1-v.mp4", "earlier-1-p.csv", "earlier-1-b.pvd")...)
}

func TestResumingAgainWithAnotherEveryLosesNothingOfTheFirstTry(t *testing.T) {
	f := newFolder(t, "dial.toml")
	const outputs = " -o v.mp4 --probes p.csv --save level=n%d.npy"
	f.must("dial.toml --steps 4 --every 2 --checkpoint c" + outputs)
	f.must("dial.toml --steps 4 --every 2 --resume c" + outputs)
	f.render("dial.toml --steps 6 --every 5 --resume c"+outputs).Expect(t, 0, `^n3.npy: the earlier file is kept as earlier-1-n3.npy$`)
	for name, step := range map[string]float64{"n2.npy": 4, "n3.npy": 5, "n4.npy": 10, "earlier-1-n3.npy": 6, "earlier-1-n4.npy": 8} {
		if got := f.Array(name).Values[0]; got != step {
			t.Errorf("%s is of step %v, want %v", name, got, step)
		}
	}
	f.expectFrames("v.mp4", []int{0, 2, 4, 5, 10})
	f.expectFrames("earlier-1-v.mp4", span(0, 8, 2))
	f.expectRows("p.csv", []int{0, 2, 4, 5, 10})
	f.expectRows("earlier-1-p.csv", span(0, 8, 2))
}

func TestResumeSetsAsideWhatItCannotContinue(t *testing.T) {
	f := newFolder(t, "dial.toml")
	f.must("dial.toml --steps 4 --every 2 --checkpoint c")
	for _, name := range []string{"v.mp4", "p.csv", "b.pvd"} {
		f.Write(name, "somebody's "+name)
	}
	f.must("dial.toml --steps 4 --resume c" + growing)
	for _, name := range []string{"v.mp4", "p.csv", "b.pvd"} {
		f.expectText("earlier-1-"+name, "somebody's "+name)
	}
	f.expectFrames("v.mp4", span(4, 8, 2))
	f.expectRows("p.csv", span(4, 8, 2))
}

// expectListed wants an index whose files equal these.
func (f folder) expectListed(index string, want ...string) {
	f.t.Helper()
	entries := f.collection(index)
	if len(entries) != len(want) {
		f.t.Fatalf("%s lists %v", index, entries)
	}
	for i, e := range entries {
		f.expectSame(e.File, want[i])
	}
}

func TestBranchKeepsAllOutputsOfTheRunThatItLeaves(t *testing.T) {
	const outputs = " --every 10 --size 16x16 --probes p.csv --save u=u%d.vti -o "
	for name, c := range map[string]struct{ first, second, picture string }{
		"by its params":     {"", "--set rate=2", "v.mp4"},
		"by its checkpoint": {"--set rate=2", "--checkpoint c%d --checkpoint-every 20", "v.gif"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFolder(t, "count.toml")
			f.edit("count.toml", `source = "u"`, `source = "u"`+"\ncolor = { map = 'grey', range = [0, 60] }")
			f.must("count.toml --steps 20 --checkpoint c%d" + outputs + c.picture)
			f.must("count.toml --steps 20 --resume c20 --checkpoint c%d " + c.first + outputs + c.picture)
			for _, name := range append(series("u%d.vti", 4), "p.csv", c.picture) {
				f.copy(name, "first/"+name)
			}
			f.render("count.toml --steps 20 --resume c20 "+c.second+outputs+c.picture).
				Expect(t, 0, `^u3.vti: the earlier file is kept as earlier-1-u3.vti$`, `^u%d.vti: 1 more earlier file kept likewise$`)
			f.expectSame("earlier-1-p.csv", "first/p.csv")
			f.expectSame("earlier-1-"+c.picture, "first/"+c.picture)
			f.expectListed("earlier-1-u.pvd", series("first/u%d.vti", 4)...)
			if f.text("u4.vti") == f.text("first/u4.vti") {
				t.Error("the branch has not written its own files")
			}
		})
	}
}

func TestRunThatStopsEarlyKeepsTheSeriesOfAnEarlierOne(t *testing.T) {
	f := newFolder(t, "dial.toml")
	const outputs = " -o s/p%d.png --save bits=s/b%d.vti"
	f.must("dial.toml --steps 10 --every 2" + outputs)
	before := f.written("s")
	for _, name := range before {
		f.copy("s/"+name, "first/"+name)
	}
	f.render("dial.toml --steps 10 --every 1 --set poison=4"+outputs).Expect(t, 1, `turned infinite`, `as s/earlier-1-p0.png$`, `as s/earlier-1-b.pvd$`)
	for i, e := range f.collection("s/earlier-1-b.pvd") {
		f.expectSame("s/"+e.File, fmt.Sprintf("first/b%d.vti", i))
	}
	for _, name := range series("p%d.png", 3) {
		f.expectSame("s/earlier-1-"+name, "first/"+name)
	}
}

func TestResumeKeepsATableThatIsOfAnotherRun(t *testing.T) {
	f := newFolder(t, "count.toml")
	f.must("count.toml --steps 8 --every 2 --probes p.csv")
	f.must("count.toml --steps 4 --set rate=5 --checkpoint c")
	f.render("count.toml --steps 4 --every 2 --probes p.csv --resume c").Expect(t, 0, `^p.csv: mean is 20 at step 4, where the file has 4\.`)
	f.expectRows("earlier-1-p.csv", span(0, 8, 2))
}

func TestBranchInSeveralPartsLeavesTheFirstSeriesWhole(t *testing.T) {
	f := newFolder(t, "count.toml")
	const command = "count.toml --every 10 --save u=u%d.vti "
	f.must(command + "--steps 100 --checkpoint a%d --checkpoint-every 20")
	for _, name := range series("u%d.vti", 10) {
		f.copy(name, "first/"+name)
	}
	f.must(command + "--steps 30 --resume a20 --set rate=2 --checkpoint b")
	f.must(command + "--steps 50 --resume b --checkpoint b")
	f.expectListed("earlier-1-u.pvd", series("first/u%d.vti", 10)...)
}

func TestKillsBeforeTheNextCheckpointLeaveNoCopiesOfASeries(t *testing.T) {
	f := newFolder(t, "count.toml")
	const command = "count.toml --every 1 --save u=u%d.npy --checkpoint c "
	f.must(command + "--steps 2")
	f.must("count.toml --every 1 --save u=u%d.npy --resume c --steps 10")
	p := f.start(command + "--resume c" + forever)
	f.awaitFile(p, "u20.npy")
	f.stop(p, syscall.SIGKILL, toGroup)
	if copies, _ := filepath.Glob(f.Path("earlier-*")); copies != nil {
		t.Errorf("it has left %q", copies)
	}
}
