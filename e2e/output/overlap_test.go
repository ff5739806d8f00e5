//go:build linux

package output

import (
	"os"
	"syscall"
	"testing"

	"tandem/e2e/internal/harness"
)

// ffmpegAfter has Tandem run ffmpeg through a script that does something first.
func (b bench) ffmpegAfter(commands string) {
	if err := os.Chmod(b.Write("wrapper", "#!/bin/sh\n"+commands+"\nexec ffmpeg \"$@\"\n"), 0o755); err != nil {
		b.t.Fatal(err)
	}
	b.Config(settings + "video.ffmpeg = './wrapper'")
}

// A frame is more than a pipe holds, and there are more frames than the queue does.
func TestSimulationRunsAheadOfFFmpegAndThenWaits(t *testing.T) {
	b := newBench(t)
	b.ffmpegAfter(`case "$*" in *file:*) until [ -e go ] || [ ! -e wrapper ]; do sleep 0.05; done; esac`)
	p := b.start("walk.toml --steps 29 --every 1 --size 256x128 -o a.mp4 --save x=%d.npy")
	harness.Eventually(t, "ten steps", func() bool { return b.exists("10.npy") })
	if b.exists("29.npy") {
		t.Error("the frames pile up without limit")
	}
	b.Write("go", "")
	p.Wait().Expect(t, 0)
	if frames := b.probe("a.mp4").Frames; frames != 30 {
		t.Errorf("%d frames", frames)
	}
}

// The first picture cannot be written until the test reads it.
func TestSimulationRunsAheadOfAPNG(t *testing.T) {
	b := newBench(t)
	b.Setenv("GOMAXPROCS", "2")
	if err := syscall.Mkfifo(b.Path("0.png"), 0o644); err != nil {
		t.Fatal(err)
	}
	p := b.start("walk.toml --steps 5 --every 1 -o %d.png")
	harness.Eventually(t, "the second picture", func() bool { return b.exists("1.png") })
	b.Picture("0.png")
	p.Wait().Expect(t, 0)
}
