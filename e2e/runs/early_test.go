//go:build linux

package runs

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"tandem/internal/files/checkpoint"
)

// The largest cell of grow.toml starts as 4 and doubles, so it passes the largest float in step 126.
func TestBlowUpKeepsWhatWasMadeAndTheEarlierFiles(t *testing.T) {
	f := newFolder(t, "grow.toml")
	f.Write("grow.toml", f.text("grow.toml")+"[probes]\ntop = { of = 'u', reduce = 'max' }\n")
	for _, name := range []string{"g.mp4", "p.csv", "end.npy"} {
		f.Write(name, "earlier")
	}
	f.render("grow.toml --size 16x16 --steps 200 --every 1 -o g.mp4 --probes p.csv --save u=end.npy --checkpoint c --checkpoint-every 50").
		Expect(t, 1, `u turned infinite in step 126`, `as earlier-1-g.mp4$`, `as earlier-1-p.csv$`)
	_, rows := f.table("p.csv")
	if frames := len(f.frames("g.mp4")); frames != 126 || len(rows) != 126 || f.stepOf("c") != 100 {
		t.Fatalf("%d frames, %d rows and a checkpoint of step %d", frames, len(rows), f.stepOf("c"))
	}
	for step, row := range rows {
		var top float64
		if _, err := fmt.Sscan(row[2], &top); err != nil || row[0] != fmt.Sprint(step) || top != math.Ldexp(4, step) {
			t.Errorf("row %d is %q", step, row)
		}
	}
	for _, name := range []string{"earlier-1-g.mp4", "earlier-1-p.csv", "end.npy"} {
		f.expectText(name, "earlier")
	}
	f.expectFiles("c", "g.mp4", "p.csv", "end.npy", "earlier-1-g.mp4", "earlier-1-p.csv")
}

func TestMendedRunGoesOnFromBeforeItsBlowUp(t *testing.T) {
	f := newFolder(t, "dial.toml")
	f.render("dial.toml --steps 20 --set poison=15 --checkpoint c --checkpoint-every 5"+growing).Expect(t, 1, `turned infinite in step 15`)
	f.expectFrames("v.mp4", span(0, 14, 2))
	f.must("dial.toml --steps 10 --set poison=-1 --resume c" + growing)
	f.expectFrames("v.mp4", span(0, 20, 2))
	f.expectRows("p.csv", span(0, 20, 2))
	f.expectFrames("earlier-1-v.mp4", span(0, 14, 2)) // The way to the blow-up is of other params, and stays.
	f.expectFiles(append(series("b%d.vti", 10), "b.pvd", "c", "p.csv", "v.mp4", "earlier-1-b.pvd", "earlier-1-v.mp4")...)
}

func TestCtrlCKeepsWhatCouldBeFollowedDuringTheRun(t *testing.T) {
	f := newFolder(t, "dial.toml")
	for _, name := range []string{"v.mp4", "p.csv", "b.pvd", "end.npy"} {
		f.Write(name, "earlier")
	}
	p := f.start("dial.toml --save level=end.npy" + growing + forever)
	f.await(p, "rows to follow", func() bool { return strings.Contains(f.text("p.csv"), "\n10,") })
	step := f.interruptedAt(f.stop(p, syscall.SIGINT, toGroup))

	// With no checkpoint to write, the run does not finish the stop that it was at.
	frames, rows, entries := f.stepsShown("v.mp4"), f.countedSteps("p.csv"), f.collection("b.pvd")
	all := span(0, step, 2)
	for _, got := range [][]int{frames, rows} {
		if !slices.Equal(got, all) && !slices.Equal(got, span(0, step-1, 2)) {
			t.Errorf("at step %d it has kept the steps %v", step, got)
		}
	}
	if len(entries) != len(frames) {
		t.Errorf("the index has %d entries for %d frames", len(entries), len(frames))
	}
	for _, name := range []string{"earlier-1-v.mp4", "earlier-1-p.csv", "earlier-1-b.pvd", "end.npy"} {
		f.expectText(name, "earlier")
	}
}

func TestKernelCrashKeepsTheFramesAndTheEarlierRows(t *testing.T) {
	f := newFolder(t, "dial.toml")
	f.Write("p.csv", "earlier")
	const command = "dial.toml --every 1 -o v.mp4 --probes p.csv --checkpoint c --checkpoint-every 10"
	f.render(command+" --steps 99 --set wild=25").Expect(t, 1,
		`the kernel show wrote past the end of \w+ in step 25:`, `The run then crashed`, `^v.mp4: the frames so far are in the folder .*v.mp4.parts$`, `^p.csv: the earlier file is kept as earlier-1-p.csv$`)
	f.expectText("earlier-1-p.csv", "earlier")
	f.expectRows("p.csv", span(0, 24, 1))
	f.expectFrames("v.mp4.parts/000000000011.mp4", span(11, 20, 1))
	if locks := slices.DeleteFunc(f.written("."), func(name string) bool { return !strings.HasPrefix(name, ".") }); len(locks) > 0 {
		t.Errorf("it has left %q", locks)
	}
	f.must(command + " --steps 10 --resume c --set wild=-1")
	f.expectFrames("v.mp4", span(0, 30, 1))
	f.expectRows("p.csv", span(0, 30, 1))
	f.expectFiles("c", "p.csv", "earlier-1-p.csv", "v.mp4")
}

// A job that is always killed at its time limit would otherwise leave a copy of its table each time.
func TestRowsAfterACheckpointAreDroppedOnceTheyAreWrittenAgain(t *testing.T) {
	f := newFolder(t, "count.toml")
	f.must("count.toml --steps 15 --every 5 --probes p.csv --checkpoint c%d --checkpoint-every 10")
	p := f.start("count.toml --every 5 --probes p.csv --resume c10 --checkpoint c --checkpoint-every 1000" + forever)
	f.awaitFile(p, "c")
	f.stop(p, syscall.SIGKILL, toGroup)
	if f.exists("earlier-1-p.csv") {
		t.Error("the earlier table is still there")
	}
}

// A limit on the size of files stands in for a disk that fills up. It leaves room for the supervisor's own.
func TestFullDiskLeavesNoGapInTheRows(t *testing.T) {
	f := newFolder(t, "count.toml")
	probes := ""
	for n := range 100 {
		probes += fmt.Sprintf("p%d = 'sin(step + %[1]d)'\n", n)
	}
	f.Write("count.toml", f.text("count.toml")+probes)
	const command = "count.toml --probes p.csv --checkpoint c --checkpoint-every 1000"
	f.Shell("ulimit -f 4096; tandem render "+command+forever).Expect(t, 1, `^p.csv: cannot write the file: file too large`)
	step, rows := f.stepOf("c"), len(f.countedSteps("p.csv"))
	if step == 0 || step >= rows || rows > step+1001 {
		t.Fatalf("the checkpoint is of step %d, and there are %d rows", step, rows)
	}
	f.must(command + " --resume c --steps 1000")
	f.expectRows("p.csv", span(0, step+1000, 1))
	f.expectFiles("c", "p.csv")
}

func TestCheckpointIsNeverAheadOfAFileThatCannotBeWritten(t *testing.T) {
	t.Parallel()
	for flag, blocked := range map[string]string{"-o p%d.png": "p10.png", "--save level=n%d.npy": "n10.npy"} {
		t.Run(blocked, func(t *testing.T) {
			f := newFolder(t, "dial.toml")
			f.check(os.Mkdir(f.Path(blocked), 0o755))
			f.render("dial.toml --steps 20 --every 1 --probes p.csv --checkpoint c --checkpoint-every 5 "+flag).Expect(t, 1, `^`+blocked+`: cannot write the file`)
			f.expectCount("dial.toml", "c", 5, 5)
		})
	}
}

// moveToStep rewrites a checkpoint as if its run had taken that many steps.
func (f folder) moveToStep(name string, step int) {
	f.t.Helper()
	file, err := checkpoint.Open(f.Path(name))
	f.check(err)
	defer file.Close()
	file.Step = step
	var moved bytes.Buffer
	f.check(checkpoint.Write(&moved, &file.Header, func(buffer int, w io.Writer) error {
		return file.Contents(buffer, func(r io.Reader) error {
			_, err := io.Copy(w, r)
			return err
		})
	}))
	f.Write(name, moved.String())
}

// The second pass overflows, when the first has already counted the step that is never finished.
func TestOverflowingStepLeavesTheCheckpointOfTheLastWholeStep(t *testing.T) {
	f := newFolder(t)
	f.Write("late.toml", `program.code = '''
		kernel void add(global int *count) { *count += 1; }
		kernel void note(global long *last, int step) { *last = step; }'''
		buffers = { count = { type = "int", size = 1 }, last = { type = "long", size = 1 } }
		step = [{ kernel = "add", over = 1 }, { kernel = "note", over = 1 }]
		[probes]
		counted = { of = "count", at = [0] }
		noted = { of = "last", at = [0] }
		most = "highest(counted)"`)
	f.must("late.toml --checkpoint c")
	f.moveToStep("c", 1<<31-5)
	f.render("late.toml --steps 10 --resume c --checkpoint c").Expect(t, 2, `2147483648`, `^saved c at step 2147483648$`)

	f.edit("late.toml", "int step", "long step")
	f.render("late.toml --steps 1 --resume c --probes /dev/stdout").Expect(t, 0, `^2147483648,[^,]+,5,2147483647,5\n2147483649,[^,]+,6,2147483648,6$`)
	f.expectFiles("c", "late.toml")
}
