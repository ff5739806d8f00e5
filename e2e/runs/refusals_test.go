//go:build linux

package runs

import (
	"os"
	"strings"
	"syscall"
	"testing"
)

func TestNoOutputReplacesAnInput(t *testing.T) {
	f := newFolder(t, "count.toml", "stars.toml", "stars.csv", "outline.toml", "outline.png")
	f.must("count.toml --steps 3 --checkpoint c --save u=u1.csv")
	f.check(os.Symlink("c", f.Path("link")))
	for command, input := range map[string]string{
		"render count.toml --resume c --probes c":                                "c",
		"render count.toml --resume c --probes link":                             "c",
		"render count.toml --resume c --report c":                                "c",
		"render stars.toml --save pos=stars.csv":                                 "stars.csv",
		"render outline.toml -o outline.png":                                     "outline.png",
		"render outline.toml --checkpoint outline.png":                           "outline.png",
		"render count.toml --load u=u1.csv --steps 2 --every 1 --save u=u%d.csv": "u1.csv",
		"test outline.toml --update":                                             "outline.png",
	} {
		before := f.text(input)
		if err := f.Run(strings.Fields(command)...).Check(2, `this output would replace`); err != nil {
			t.Errorf("%s: %v", command, err)
		}
		f.expectText(input, before)
	}
}

func TestBufferMayReplaceTheArrayThatItCameFrom(t *testing.T) {
	f := newFolder(t, "count.toml")
	f.must("count.toml --steps 3 --save u=u.npy")
	f.must("count.toml --steps 4 --load u=u.npy --save u=u.npy")
	if got := f.Array("u.npy").Values[63]; got != 7 {
		t.Errorf("the count is %v after 3 and 4 steps", got)
	}
}

func TestTwoOutputsCannotShareAPath(t *testing.T) {
	f := newFolder(t, "count.toml")
	for _, outputs := range []string{
		"--save u=a%d.csv --probes a3.csv",
		"--save u=a%d.csv --save u=a1%d.csv",
		"--probes c --checkpoint ./c",
		"--save u=a%d.vti --probes a.pvd",
		"--checkpoint c%d --probes c20",
	} {
		if err := f.render("count.toml --steps 20 --every 1 "+outputs).Check(2, `two outputs have this path`); err != nil {
			t.Errorf("%s: %v", outputs, err)
		}
	}
	f.expectFiles()
	f.must("count.toml --steps 2 --every 1 --save u=a%d.csv --probes a3.csv") // This series ends before it gets there.
}

func TestSecondRunCannotWriteTheFilesOfTheFirst(t *testing.T) {
	f := newFolder(t, "count.toml")
	first := f.start("count.toml --every 1000 --probes p.csv --checkpoint c" + forever)
	f.awaitFile(first, "p.csv")
	const refusal = `: another run of Tandem is writing this file`
	f.render("count.toml --set rate=2 --steps 5 --probes p.csv --checkpoint c").Expect(t, 2, `^p.csv`+refusal, `^c`+refusal)
	f.render("count.toml --set rate=2 --steps 5 --probes "+f.Path("p.csv")).Expect(t, 2, refusal)
	step := f.interruptedAt(f.stop(first, syscall.SIGTERM, toParent))
	f.expectRows("p.csv", span(0, step, 1000))
	if got := f.stepOf("c"); got != step {
		t.Errorf("the checkpoint is of step %d, want %d", got, step)
	}
	f.expectFiles("c", "p.csv")
}

func TestPercentSignInAFoldersNameIsNoMark(t *testing.T) {
	f := newFolder(t, "count.toml")
	f.must("count.toml --steps 1 --every 1 --save u=50%done/u%d.npy")
	f.expectFiles("50%done/u0.npy", "50%done/u1.npy")
}

func TestOnlyACheckpointReplacesACheckpoint(t *testing.T) {
	f := newFolder(t, "count.toml")
	f.must("count.toml --steps 5 --checkpoint c")
	for _, flag := range []string{"--probes", "--report"} {
		f.render("count.toml "+flag+" c").Expect(t, 2, `^c: this output would replace a checkpoint$`)
	}
	f.expectCount("count.toml", "c", 5, 5)
}

func TestSeriesCannotReplaceTheArrayThatItStartsFrom(t *testing.T) {
	f := newFolder(t, "count.toml")
	const series = "count.toml --steps 4 --every 1 --save u=u%d.npy"
	f.must(series)
	f.render(series+" --load u=u3.npy").Expect(t, 2, `^u3.npy: this output would replace`)
}
