//go:build linux

package output

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"tandem/e2e/internal/harness"
)

// window opens walk.toml live.
func (b bench) window(flags string) (*harness.Process, harness.Window) {
	x := b.Display()
	p := b.Start(strings.Fields("run walk.toml " + flags)...)
	return p, x.Window("Walk")
}

func (b bench) await(p *harness.Process, text string) {
	b.t.Helper()
	harness.Eventually(b.t, text, func() bool { return strings.Contains(p.Stderr(), text) })
}

// pause gives the step.
func (b bench) pause(w harness.Window) (step int) {
	w.Key("space")
	harness.Eventually(b.t, "a pause", func() bool {
		_, err := fmt.Sscanf(w.Title(), "Walk (paused at step %d)", &step)
		return err == nil
	})
	return step
}

func TestKeysSaveTheStateThatAWindowShows(t *testing.T) {
	b := newBench(t)
	b.must("walk.toml --steps 1000 --set n=6 --checkpoint start")
	b.Write("walk-001.checkpoint", "mine")
	p, w := b.window("--resume start")
	step := b.pause(w)
	w.Key("k")
	b.await(p, fmt.Sprint("saved walk-002.checkpoint at step ", step))
	w.Key("s")
	b.await(p, "saved walk-001.png")
	w.Key("r")
	harness.Eventually(t, "a reset", func() bool { return strings.HasSuffix(w.Title(), "at step 0)") })
	w.Close()
	p.Wait().Expect(t, 0)

	b.must(fmt.Sprint("walk.toml --set n=6 --save x=want.npy -o want.png --steps ", step))
	b.must("walk.toml --resume walk-002.checkpoint --save x=got.npy")
	b.same("want.npy", "got.npy")
	if got, want := b.notes("walk-001.png"), b.notes("want.png"); fmt.Sprint(got) != fmt.Sprint(want) || step < 1000 || string(b.Read("walk-001.checkpoint")) != "mine" {
		t.Errorf("at step %d the screenshot has %q, and render %q; or an earlier file was replaced", step, got, want)
	}
}

func TestWindowKeepsCheckpointsAndARecordingThroughCtrlC(t *testing.T) {
	b := newBench(t)
	p, w := b.window("--checkpoint c --checkpoint-every 40")
	w.Key("v")
	b.await(p, "recording walk-001.mp4")
	b.await(p, "saved c at step 80")
	p.Interrupt()
	p.Wait().Expect(t, 0, fmt.Sprintf(`^saved c at step %d$`, b.header("c").Step), fmt.Sprintf(`^saved walk-001.mp4, %d frames?$`, b.probe("walk-001.mp4").Frames))
}

func TestRecordingHoldsEachFrameAndFollowsAResize(t *testing.T) {
	b := newBench(t)
	b.Config(settings + "video.window_format = 'gif'\nwindow.panel = false")
	p, w := b.window("")
	step := b.pause(w)
	w.Key("v")
	b.await(p, "recording walk-001.gif")
	for n := 1; n <= 3; n++ {
		w.Key("n")
		harness.Eventually(t, "a step", func() bool { return w.Title() == fmt.Sprintf("Walk (recording) (paused at step %d)", step+n) })
	}
	w.Resize(81, 21)
	b.await(p, "recording walk-002.gif")
	w.Key("v")
	b.await(p, "saved walk-002.gif")
	w.Close()
	p.Wait().Expect(t, 0, fmt.Sprintf(`^saved walk-001.gif, %d frames$`, b.probe("walk-001.gif").Frames))

	b.must(fmt.Sprint("walk.toml --checkpoint c --steps ", step))
	b.must("walk.toml --resume c --steps 3 --every 1 -o want.gif")       // A GIF's dither can shift a grey that is close to another.
	frames := slices.CompactFunc(b.frames("walk-001.gif"), harness.Same) // the window manager may ask for a frame again
	if len(frames) != 4 {
		t.Fatalf("%d pictures", len(frames))
	}
	for i, want := range b.frames("want.gif") {
		if !harness.Same(frames[i], want) {
			t.Errorf("frame %d is not the picture of step %d", i, step+i)
		}
	}
	if f := b.probe("walk-002.gif"); f.Width != 81 || f.Height != 21 {
		t.Errorf("the second file is %+v", f)
	}
}

func TestRecordingWithoutFFmpegKeepsTheRun(t *testing.T) {
	b := newBench(t)
	b.Config(settings + "video.ffmpeg = 'no-such-ffmpeg'")
	p, w := b.window("")
	w.Key("v")
	b.await(p, "a video needs ffmpeg")
	b.pause(w)
	w.Close()
	p.Wait().Expect(t, 0)
}
