//go:build linux

package output

import (
	"fmt"
	"maps"
	"os"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"tandem/e2e/internal/harness"
	"tandem/e2e/internal/standin"
	"tandem/internal/engine"
	"tandem/internal/files/checkpoint"
)

func (b bench) header(name string) checkpoint.Header {
	b.t.Helper()
	f, err := checkpoint.Open(b.Path(name))
	if err != nil {
		b.t.Fatal(err)
	}
	defer f.Close()
	return f.Header
}

func (b bench) report(name string) engine.Report {
	var file struct{ Scenes []engine.Report }
	b.JSON(name, &file)
	return file.Scenes[0]
}

func TestResumeKeepsParamsClockImagesAndHistory(t *testing.T) {
	b := newBench(t)
	const set = " --set n=5 --set seed=9007199254740993 --set dt=0.1+time/50"
	outputs := " --checkpoint %[1]s.checkpoint --report %[1]s.json --save stamp=%[1]s.npy"
	b.must("walk.toml --steps 30" + set + fmt.Sprintf(outputs, "whole"))
	b.must("walk.toml --steps 6 --checkpoint part" + set)
	b.must("walk.toml --steps 24 --resume part" + fmt.Sprintf(outputs, "parts"))
	b.same("whole.checkpoint", "parts.checkpoint")
	b.same("whole.npy", "parts.npy")
	whole, parts := b.report("whole.json"), b.report("parts.json")
	if !maps.Equal(whole.Probes, parts.Probes) || parts.Steps != 30 || float32(parts.Probes["start"]) != 0.1 {
		t.Errorf("unbroken: %v\nresumed: %v, at step %d", whole.Probes, parts.Probes, parts.Steps)
	}
}

func TestPeakBetweenSamplesOutlastsAResume(t *testing.T) {
	b := newBench(t)
	b.Write("peak.toml", `steps_per_frame = 4
		buffers.u = { type = "int", size = 1 }
		step = [{ fill = { buffer = "u", value = "step == 5 ? 100 : step + 1" } }]
		probes = { now = { of = "u", at = [0] }, high = "highest(now)" }`)
	b.must("peak.toml --steps 6 --checkpoint c --probes p.csv")
	b.must("peak.toml --steps 3 --resume c --probes p.csv")
	if got, want := string(b.Read("p.csv")), "step,time,now,high\n0,0,0,0\n4,4,4,4\n6,6,100,100\n8,8,8,100\n9,9,9,100\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestSetWinsOverTheCheckpointAndExpressionsFollow(t *testing.T) {
	b := newBench(t)
	b.edit("walk.toml", "[probes]", "[probes]\nused = 'rate'")
	b.must("walk.toml --steps 1 --set r=3.5 --checkpoint c")
	b.edit("walk.cl", "1e-3f", "2e-3f")
	b.render("walk.toml --resume c --set r=2 --report r.json").Expect(t, 0, `^c: the kernels or the steps have changed`)
	if got := b.report("r.json").Probes["used"]; got != 2.1 {
		t.Errorf("rate is %v", got)
	}
}

// Otherwise an upgrade that changes a header would make a stored checkpoint one of another scene.
func TestACheckpointsCodeLeavesOutTheBuiltInHeaders(t *testing.T) {
	b := newBench(t)
	b.must("walk.toml --checkpoint without")
	b.Write("walk.cl", "#include \"tandem/grid.h\"\n"+string(b.Read("walk.cl")))
	b.must("walk.toml --checkpoint with")
	if with, without := b.header("with").Code, b.header("without").Code; with != without {
		t.Errorf("the code is %s with a header, and %s without", with, without)
	}
}

func TestBadCheckpointsAreRefusedByName(t *testing.T) {
	b := newBench(t)
	b.must("walk.toml --steps 3 --checkpoint good")
	good := string(b.Read("good"))
	b.Write("short", good[:len(good)-30])
	b.Write("flipped", good[:len(good)-6]+"\x55"+good[len(good)-5:])
	b.Write("kept.npy", "earlier")
	scene := string(b.Read("walk.toml"))
	b.Write("other.toml", strings.Replace(scene, `"Walk"`, `"Run"`, 1))
	b.Write("twin.toml", strings.Replace(scene, "step == 2", "step == 3", 1))
	b.Write("more.toml", strings.Replace(scene, "[buffers]", "[buffers]\nnew = { type = 'int', size = 1 }", 1))
	for words, want := range map[string]string{
		"walk.toml --resume short":          `^short: the checkpoint is cut short: it ends in the buffer`,
		"walk.toml --resume flipped":        `^flipped: the checkpoint is damaged: the buffer stamp fails`,
		"walk.toml --resume walk.cl":        `^walk.cl: this is not a checkpoint`,
		"walk.toml --resume none":           `^none: cannot read the checkpoint: no such file`,
		"other.toml --resume good":          `^good: .*another scene: "Walk" in walk.toml, not "Run" in other.toml`,
		"twin.toml --resume good":           `^good: .*another scene`,
		"more.toml --resume good":           `^good: .*does not fit the scene: it has no buffer new`,
		"walk.toml --resume good --set n=5": `^good: .*x is a float buffer of 4 x 1 there, and a float buffer of 5 x 1 here`,
		"walk.toml --checkpoint walk.cl":    `^walk.cl: this output would replace one of the scene's own files`,
		"walk.toml --checkpoint-every 5":    `Add --checkpoint FILE`,
		"walk.toml --checkpoint-every 0s":   `this is not a period`,
	} {
		b.render(words+" --save x=kept.npy").Expect(t, 2, want)
	}
	if got := string(b.Read("kept.npy")); got != "earlier" {
		t.Errorf("a refused run wrote %q", got)
	}
}

func TestGivenNaNIsStillNoBlowUp(t *testing.T) {
	b := newBench(t)
	b.Write("gaps.toml", `buffers = { u = { type = "float", size = 2 }, v = { type = "float", size = 2 } }
		step = [{ copy = ["u", "v"] }, { swap = ["u", "v"] }]`)
	b.tool(python, "-c", "import numpy; numpy.save('gaps.npy', numpy.array([1, numpy.nan], 'f4'))")
	b.must("gaps.toml --steps 2 --load u=gaps.npy --checkpoint c")
	b.must("gaps.toml --steps 2 --resume c --save u=end.npy")
	b.tool(python, "-c", "import numpy; numpy.testing.assert_equal(numpy.load('end.npy'), [1, numpy.nan])")
}

// Each is larger than the pieces in which memory crosses to the host, and ends in a part of one.
func TestLargeBuffersAndImagesCrossInPieces(t *testing.T) {
	b := newBench(t)
	b.Write("large.toml", `buffers.line = { type = "uint", size = 4200001 }
		images = { flat = { format = "r32ui", size = [2049, 2051] }, deep = { format = "r32ui", size = [161, 163, 165] } }`)
	b.tool(python, "-c", `import numpy as n
for name, shape in dict(line=(4200001,), flat=(2051, 2049), deep=(165, 163, 161)).items():
    n.save(name, n.arange(n.prod(shape), dtype='u4').reshape(shape))`)
	b.must("large.toml --load line=line.npy --load flat=flat.npy --load deep=deep.npy --checkpoint c")
	b.must("large.toml --resume c --save line=back/line.npy --save flat=back/flat.npy --save deep=back/deep.npy")
	for _, name := range []string{"line.npy", "flat.npy", "deep.npy"} {
		b.same(name, "back/"+name)
	}
}

func TestSharedMemoryResumesToTheSamePicture(t *testing.T) {
	b := newBench(t)
	b.must("walk.toml --steps 20 -o whole.png")
	standin.Use(t, b)
	b.must("walk.toml --steps 9 --interop shared -o half.png --checkpoint c")
	b.must("walk.toml --steps 11 --interop shared -o halves.png --resume c")
	if want := b.Picture("whole.png"); !harness.Same(want, b.Picture("halves.png")) || harness.Same(want, b.Picture("half.png")) {
		t.Error("the resumed picture should be the unbroken run's, and the first half's another")
	}
}

func TestCheckpointLoadsOnAnotherDevice(t *testing.T) {
	b := newBench(t)
	b.must("walk.toml --steps 9 --checkpoint c --save x=before.npy")
	b.Setenv("POCL_DEVICES", "basic")
	b.render("walk.toml --resume c --save x=after.npy").Expect(t, 0, `^c: it was written on .+, so the steps here may round differently`)
	b.same("before.npy", "after.npy")
}

func TestBlowUpKeepsTheLastSoundCheckpointAndIsFoundFromIt(t *testing.T) {
	b := newBench(t)
	const found = `^walk.toml:\d+: next turned NaN in step 27, in the pass wander`
	r := b.render("walk.toml --steps 99 --set poison=27 --checkpoint c%03d --checkpoint-every 10 --trace")
	r.Expect(t, 1, found)
	if starts := strings.Count(r.Stderr, "kernel=scatter, work_dim"); starts != 1 || !b.exists("c010") || !b.exists("c020") || b.exists("c030") {
		t.Errorf("[[init]] ran %d times; or the checkpoints are not those of steps 10 and 20", starts)
	}
	r = b.render("walk.toml --steps 99 --resume c020 --trace")
	r.Expect(t, 1, found)
	if strings.Contains(r.Stderr, "kernel=scatter, work_dim") {
		t.Error("[[init]] ran")
	}
}

// The kernel would crash in step 3 too, so only a replay from a checkpoint gets as far as step 900.
func TestCrashIsFoundFromTheCheckpoint(t *testing.T) {
	b := newBench(t)
	b.edit("walk.cl", "step + 1 == wild", "step + 1 == wild || wild > 0 && step == 2")
	b.edit("walk.toml", "[[derive]]", "[[step]]\nkernel = 'scatter'\nover = 'next'\nrepeat = 3\n[[derive]]")
	b.must("walk.toml --steps 4 --checkpoint c")
	b.render("walk.toml --steps 999 --resume c --set wild=900").Expect(t, 1, `running it again`, `the kernel wander wrote past the end of next in step 900: .*\n +The run then crashed`)
	b.render("walk.toml --steps 999 --resume c --set wild=900 --checkpoint c --checkpoint-every 400").Expect(t, 1, `the kernel wander wrote past the end of next in step 900: .*\n +The run then crashed`)
	if step := b.header("c").Step; step != 800 {
		t.Errorf("the checkpoint is of step %d", step)
	}
}

func TestCtrlCWritesACheckpointThatGoesOnExactly(t *testing.T) {
	b := newBench(t)
	p := b.start("walk.toml --steps 2000000000 --every 50 --checkpoint c --checkpoint-every 20ms --probes parts.csv -o film.mp4 --save x=end.npy")
	harness.Eventually(t, "a checkpoint by the clock", func() bool { return b.exists("c") })
	p.Interrupt()
	r := p.Wait()
	r.Expect(t, 1, `^interrupted at step \d+\n  To go on: --resume c --steps \d+$`)
	step, _ := strconv.Atoi(regexp.MustCompile(`at step (\d+)`).FindStringSubmatch(r.Stderr)[1])
	if frames := b.probe("film.mp4").Frames; b.header("c").Step != step || b.exists("end.npy") || frames < (step+49)/50 || frames > step/50+1 {
		t.Errorf("at step %d: a checkpoint of step %d, %d frames, or a save of the end", step, b.header("c").Step, frames)
	}
	end := step - step%50 + 100
	b.must(fmt.Sprint("walk.toml --every 50 --resume c --checkpoint c --probes parts.csv --steps ", end-step))
	b.must(fmt.Sprint("walk.toml --every 50 --checkpoint whole --probes whole.csv --steps ", end))
	b.same("whole", "c")
	if step%50 != 0 { // the resumed run's first row is one more
		b.Write("parts.csv", regexp.MustCompile(fmt.Sprintf(`\n%d,.*`, step)).ReplaceAllString(string(b.Read("parts.csv")), ""))
	}
	b.same("whole.csv", "parts.csv")
}

func TestKillLeavesAWholeCheckpoint(t *testing.T) {
	b := newBench(t)
	p := b.start("walk.toml --steps 2000000000 --set n=9 --checkpoint out/c --checkpoint-every 1")
	harness.Eventually(t, "some checkpoints", func() bool { return b.exists("out/c") && b.header("out/c").Step > 3 })
	if err := syscall.Kill(-p.Pid(), syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	p.Wait()
	b.must("walk.toml --steps 1 --resume out/c")
}

func TestFormat1StillResumes(t *testing.T) {
	b := newBench(t)
	b.bring("format1.toml")
	sample, err := os.ReadFile("../../internal/files/checkpoint/testdata/format1.checkpoint")
	if err != nil {
		t.Fatal(err)
	}
	b.Write("c", string(sample))
	b.must("format1.toml --resume c --steps 2 --probes p.csv --save pos=pos.csv")
	if got, want := string(b.Read("p.csv"))+string(b.Read("pos.csv")), "step,time,now,high\n3,0.75,8,10\n4,1,7,10\n5,1.25,6,10\n"+"pos_x,pos_y,pos_z\n4,5,6\n1,2,3\n"; got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestScratchIsNeitherKeptNorWatched(t *testing.T) {
	b := newBench(t)
	b.Write("scratch.toml", `buffers = { u = { type = "float", size = 1 }, work = { type = "float", size = 1, scratch = true } }
		program.code = "kernel void spoil(global float *work) { *work = NAN; }"
		step = [{ fill = { buffer = "work", value = "step" } }, { copy = ["work", "u"] }, { kernel = "spoil", over = 1 }]
		probes.last = { of = "u", at = [0] }`)
	b.must("scratch.toml --steps 3 --checkpoint c")
	b.must("scratch.toml --steps 3 --resume c --report r.json")
	if kept, last := b.header("c").Buffers, b.report("r.json").Probes["last"]; len(kept) != 1 || kept[0].Name != "u" || last != 5 {
		t.Errorf("it kept %v, and ended with %v", kept, last)
	}
}
