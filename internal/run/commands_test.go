package run

import (
	"context"
	"encoding/binary"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tandem/internal/files/checkpoint"
	"tandem/internal/scene"
)

func TestStepsStopWhereTheyAreToldTo(t *testing.T) {
	c := newLab(t, *interop).open(t, Options{})
	defer c.close()
	c.expect(startingState())
	c.do(Step{7})
	c.expect(startingState().plain(7))
	c.do(Play{Until: 3000})
	c.expect(startingState().plain(3000))
	c.do(Play{Until: 10})
	if status := c.run.Status(); status.Step != 3000 || !status.Paused {
		t.Errorf("a stop that lies behind gave %+v", status)
	}
	c.do(Reset{})
	c.expect(startingState())
}

func TestFramesFollowPlayPauseStepAndSpeed(t *testing.T) {
	c := newLab(t, *interop).open(t, Options{})
	defer c.close()
	frames := func(count int, commands ...Command) int {
		before := c.run.Status().Step
		for _, command := range commands {
			c.run.Send(command)
		}
		for range count {
			must(t, c.Attend(t.Context()))
			steps, err := c.StepsDue()
			must(t, err)
			must(t, c.Frame(t.Context(), steps))
		}
		return c.run.Status().Step - before
	}
	got := [...]int{frames(3), frames(3, Play{}), frames(8, SetSpeed{0.25}), frames(3, SetSpeed{4}), frames(3, Pause{}), frames(2, Nudge{3}), frames(5), frames(9, Play{Until: 30})}
	if want := [...]int{0, 3, 2, 12, 0, 2, 1, 10}; got != want {
		t.Errorf("the frames took %v steps, want %v", got, want)
	}
	c.expect(startingState().plain(30))
	c.refused(SetSpeed{math.NaN()}, "the speed is NaN")
}

func TestAnotherThreadCanPauseARun(t *testing.T) {
	c := newLab(t, *interop).open(t, Options{})
	defer c.close()
	go func() {
		for (<-c.run.Send(Sample{})).Step < 100 {
			continue
		}
		c.run.Send(Pause{})
	}()
	reply := c.do(Play{Until: never - 1})
	if reply.Step < 100 {
		t.Fatalf("it paused at step %d", reply.Step)
	}
	c.expect(startingState().plain(reply.Step))
}

func TestAnInterruptedRunCanGoOn(t *testing.T) {
	c := newLab(t, *interop).open(t, Options{})
	defer c.close()
	ctx, cancel := context.WithCancel(t.Context())
	go func() {
		for (<-c.run.Send(Sample{})).Step < 100 {
			continue
		}
		cancel()
	}()
	reply := c.Do(ctx, Step{1 << 40})
	if !errors.Is(reply.Err, context.Canceled) {
		t.Fatalf("got %+v", reply)
	}
	c.do(Step{2})
	c.expect(startingState().plain(reply.Step + 2))
}

func TestWrittenBuffersAreChecked(t *testing.T) {
	c := newLab(t, *interop).open(t, Options{})
	defer c.close()
	c.refused(Write{"v", nil}, `unknown buffer "v"`)
	c.refused(Read{Buffer: "v"}, `unknown buffer "v"`)
	c.refused(Write{"u", make([]byte, 15)}, "u takes 16 bytes, and 15 were given")
	c.refused(Write{"shown", make([]byte, 16)}, "would not last")
	c.do(Write{"u", bytesOf([4]uint32{9, 8, 7, 6})})
	if got := c.do(Read{Buffer: "shown"}).Contents; got[0] != 9 {
		t.Errorf("what is derived from it is %v", got)
	}
	c.do(Write{"level", binary.LittleEndian.AppendUint32(nil, math.Float32bits(float32(math.NaN())))})
	c.do(Step{40}) // NaN that was written is no blow-up.
}

func TestEditsApplyAreSavedOrAreDropped(t *testing.T) {
	c := newLab(t, *interop).open(t, Options{})
	defer c.close()
	c.do(set("rate", "5"))
	c.refused(set("rate", `"nonsense"`), "nonsense")
	c.do(Step{1})
	want := startingState().after(3, 5)
	c.expect(want)
	if status := c.run.Status(); !status.Unsaved || !status.Settled || status.Problem != "" {
		t.Errorf("the status is %+v", status)
	}
	c.do(Save{})
	text, err := os.ReadFile(filepath.Join(c.dir, "mix.toml"))
	if err != nil || !strings.Contains(string(text), "rate = 5\n") || c.run.Status().Unsaved {
		t.Errorf("the file has %s, %v", text, err)
	}

	c.replace("mix.cl", "FACTOR 3", "FACTOR three")
	c.refused(Reload{}, "mix.cl:")
	c.do(Step{1})
	want = want.after(3, 5)
	c.expect(want)
	c.replace("mix.cl", "FACTOR three", "FACTOR 7")
	c.do(Reload{})
	c.do(Step{1})
	c.expect(want.after(7, 5))
	if problem := c.run.Status().Problem; problem != "" {
		t.Errorf("the problem stays: %s", problem)
	}
}

func TestAnEditOfTheFileWinsOverASetting(t *testing.T) {
	options := Options{}
	options.Job.Set = []scene.Setting{{Name: "rate", Value: "4"}}
	c := newLab(t, *interop).open(t, options)
	defer c.close()
	c.replace("mix.toml", "poison = -1", "poison = -2")
	c.do(Reload{})
	c.do(Step{1})
	c.replace("mix.toml", "rate = 1", "rate = 2")
	c.do(Reload{})
	c.do(Step{1})
	c.expect(startingState().after(3, 4).after(3, 2))
}

func TestCheckpointsComeAtTheirStepsInsideAFrame(t *testing.T) {
	l := newLab(t, *interop)
	pattern := filepath.Join(l.dir, "c%d")
	c := l.open(t, Options{Checkpoint: checkpoint.Schedule{Path: pattern, Steps: 4}})
	must(t, c.Attend(t.Context()))
	must(t, c.Frame(t.Context(), 10))
	c.close()
	c = l.open(t, Options{Resume: filepath.Join(l.dir, "c8")})
	defer c.close()
	c.expect(startingState().plain(8))
	if path := c.do(Checkpoint{}).Path; path != filepath.Join(l.dir, "mix-001.checkpoint") {
		t.Errorf("with no schedule it wrote %s", path)
	}
}

func TestAMistakeHaltsARunAtAWholeStep(t *testing.T) {
	c := newLab(t, *interop).open(t, Options{PausesOnMistakes: true})
	defer c.close()
	c.do(set("fail", "6"))
	c.refused(Play{Until: 20}, "repeat is -1")
	if status := c.run.Status(); status.Step != 5 || !status.Paused || status.Problem == "" {
		t.Fatalf("the status is %+v", status)
	}
	c.do(set("fail", "-1"))
	if c.run.Status().Paused {
		t.Error("it should play again once mended")
	}
	c.do(Play{Until: 20})
	c.expect(startingState().plain(20)) // The passes of step 6 that had run do not count twice.
}

func TestBlowUpIsFoundBeforeALaterEdit(t *testing.T) {
	c := newLab(t, *interop).open(t, Options{PausesOnMistakes: true, Watch: WatchNever})
	defer c.close()
	c.do(Step{3})
	must(t, c.run.Check(t.Context()))
	c.do(set("poison", "6"))
	c.do(Step{5})
	c.replace("mix.cl", "NAN", "0")
	c.do(Reload{})
	c.do(Step{5})
	err := c.run.Check(t.Context())
	if err == nil || !strings.Contains(err.Error(), "level turned NaN in step 6, in the pass spoil") {
		t.Fatalf("got %v", err)
	}
	c.expect(startingState().plain(6))
	c.refused(Checkpoint{}, "no checkpoint was written")
	c.do(GoTo{5})
	c.do(Step{30})
	must(t, c.run.Check(t.Context())) // The mended kernel is the one that goes on.
	c.expect(startingState().plain(35))
}

func TestEveryCommandGetsAReply(t *testing.T) {
	c := newLab(t, *interop).open(t, Options{})
	replaced := c.run.Send(Step{1})
	c.do(Play{})
	if len(replaced) != 1 {
		t.Error("the steps that Play has replaced got no reply")
	}
	queued := c.run.Send(Sample{})
	c.close()
	for _, replies := range []<-chan Reply{queued, c.run.Send(Pause{})} {
		if len(replies) != 1 || (<-replies).Err == nil {
			t.Error("a command that came too late was not refused")
		}
	}
}

func TestCheckpointFromBeforeAnEditLeavesTheHistoryAlone(t *testing.T) {
	c := newLab(t, *interop).open(t, Options{Rewinds: true})
	defer c.close()
	c.replace("mix.cl", "int rate,", "global uint *count, int rate,")
	c.replace("mix.cl", "+ rate +", "+ count[i]++ +")
	c.replace("mix.toml", "[buffers]\n", "[buffers]\ncount = { type = 'uint', size = 4 }\n")
	c.do(Reload{})
	c.do(Step{10})
	c.replace("mix.cl", "global uint *count, ", "")
	c.replace("mix.cl", "count[i]++", "rate")
	c.replace("mix.toml", "count = { type = 'uint', size = 4 }\n", "")
	c.do(Reload{})
	c.do(Step{2})
	c.do(GoTo{5})
	c.do(Checkpoint{})
	c.do(GoTo{8})
	want := startingState()
	for step := range 8 {
		want = want.after(3, step)
	}
	c.expect(want)
}

func TestProbeThatIsNewToAResumedRunKeepsItsFirstValueOnGoingBack(t *testing.T) {
	l := newLab(t, *interop)
	c := l.open(t, Options{})
	c.do(Step{2})
	options := c.run.options
	options.Resume = c.do(Checkpoint{}).Path
	options.Rewinds = true
	c.close()
	c.replace("mix.toml", "[probes]\n", "[probes]\nsecond = { of = 'u', at = [1, 0] }\nsince = 'first(second)'\n")
	c = l.openScene(t, options)
	defer c.close()
	c.do(Step{3})
	c.do(GoTo{4})
	if got, want := c.do(Sample{}).Probes["since"], startingState().plain(2).u[1]; got != float64(want) {
		t.Errorf("it began at %v, want %v", got, want)
	}
}
