//go:build linux

package runs

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"tandem/e2e/internal/harness"
)

// forEachVideo runs a test with dial.toml, for a video of each kind.
func forEachVideo(t *testing.T, test func(t *testing.T, f folder, video string)) {
	t.Parallel()
	for _, video := range []string{"v.mp4", "v.webm", "v.gif"} {
		t.Run(video, func(t *testing.T) { test(t, newFolder(t, "dial.toml"), video) })
	}
}

// expectRate wants each frame at its time, as nearly as a GIF's hundredths of a second allow.
func (f folder) expectRate(video string, fps float64) {
	f.t.Helper()
	times := f.tool("ffprobe", "-v", "error", "-show_entries", "frame=pts_time", "-of", "default=nw=1:nk=1", "file:"+video)
	for i, text := range strings.Fields(string(times)) {
		time, err := strconv.ParseFloat(text, 64)
		if want := float64(i) / fps; err != nil || !harness.Near(time, want, min(0.0051, 0.5/fps)) {
			f.t.Fatalf("frame %d of %s comes at %s s, want %.4f", i, video, text, want)
		}
	}
}

func TestResumedVideoKeepsEveryFrame(t *testing.T) {
	forEachVideo(t, func(_ *testing.T, f folder, video string) {
		command := "dial.toml --every 1 --checkpoint c -o " + video
		f.must(command + " --steps 100")
		f.must(command + " --steps 5 --resume c")
		f.expectFrames(video, span(0, 105, 1))
		f.must(command + " --steps 0 --resume c")
		f.must(command + " --steps 7 --resume c --checkpoint-every 2")
		f.expectFrames(video, span(0, 112, 1))
		f.expectRate(video, 30)
		f.expectFiles("c", video)
	})
}

func TestVideoIsCutAndJoinedExactlyAtAnyRate(t *testing.T) {
	t.Parallel()
	for video, rates := range map[string][]float64{"v.mp4": {0.01, 29.97, 1000}, "v.webm": {0.01, 470, 500}, "v.gif": {0.01, 47, 50}} {
		for _, fps := range rates {
			t.Run(fmt.Sprint(video, " at ", fps), func(t *testing.T) {
				f := newFolder(t, "dial.toml")
				command := fmt.Sprint("dial.toml --every 1 -o ", video, " --fps ", fps)
				f.must(command + " --steps 20 --checkpoint c%d --checkpoint-every 7")
				f.must(command + " --steps 9 --resume c14")
				f.expectFrames(video, span(0, 23, 1))
				f.expectRate(video, fps)
			})
		}
	}
}

func TestVideoWithAnyNameIsResumed(t *testing.T) {
	t.Parallel()
	for _, name := range []string{`it's a "film" \ #1?.mp4`, "a b/'; x' .webm", "-50%: é.gif", "a%%d.gif", "caf\xe9.webm"} {
		t.Run(strings.ToValidUTF8(name, "?"), func(t *testing.T) {
			f := newFolder(t, "dial.toml")
			f.must("dial.toml --steps 2 --every 1 --checkpoint c", "--output="+name)
			f.must("dial.toml --steps 2 --every 1 --resume c", "--output="+name)
			written := strings.ReplaceAll(name, "%%", "%")
			f.copy(written, "plain"+filepath.Ext(name)) // The reader need not cope with the name.
			f.expectFrames("plain"+filepath.Ext(name), span(0, 4, 1))
		})
	}
}

func TestVideoThatCouldNotBeResumedIsRefusedAtOnce(t *testing.T) {
	f := newFolder(t, "dial.toml")
	f.render("dial.toml --every 1 --checkpoint c"+forever, "--output=two\nlines.mp4").Expect(t, 2, `name has a line break`)
	f.expectFiles()
}

func TestVideoOfAnotherKindIsSetAsideOnResume(t *testing.T) {
	t.Parallel()
	for _, change := range []string{"--fps 10", "--size 128x18"} {
		t.Run(change, func(t *testing.T) {
			f := newFolder(t, "dial.toml")
			f.must("dial.toml --steps 3 --every 1 -o v.mp4 --checkpoint c")
			f.render("dial.toml --steps 2 --every 1 -o v.mp4 --resume c "+change).Expect(t, 0, `^v.mp4: the earlier file is kept as earlier-1-v.mp4$`)
			f.expectFrames("earlier-1-v.mp4", span(0, 3, 1))
			f.expectFrames("v.mp4", span(3, 5, 1))
		})
	}
}

// awaitEncoder waits until the run has an ffmpeg at work on a part of the video.
func (f folder) awaitEncoder(p *harness.Process, video string, first int) {
	f.t.Helper()
	_, kind, _ := strings.Cut(video, ".")
	f.awaitFile(p, fmt.Sprintf("%s.parts/%012d.%s", video, first, kind))
}

func TestSignalToEveryProcessKeepsTheVideo(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT} {
		t.Run(signal.String(), func(t *testing.T) {
			forEachVideo(t, func(t *testing.T, f folder, video string) {
				f.must("dial.toml --steps 1 --checkpoint /dev/null") // A signal would also end the driver's linker.
				p := f.start("dial.toml --every 1 --checkpoint c -o " + video + forever)
				f.awaitEncoder(p, video, 0)
				if !slices.ContainsFunc(family(p.Pid()), func(pid int) bool { return nameOf(pid) == "ffmpeg" }) {
					t.Fatal("the signal would reach no ffmpeg")
				}
				step := f.interruptedAt(f.stop(p, signal, toAll))
				f.expectFrames(video, span(0, step, 1))
				f.expectCount("dial.toml", "c", step, float64(step))
				f.expectFiles("c", video)
			})
		})
	}
}

func TestResumeJoinsTheFramesOfAKilledRun(t *testing.T) {
	forEachVideo(t, func(_ *testing.T, f folder, video string) {
		command := "dial.toml --every 1 --checkpoint c --checkpoint-every 10 -o " + video
		p := f.start(command + forever)
		f.awaitEncoder(p, video, 21)
		f.stop(p, syscall.SIGKILL, toAll)
		step := f.stepOf("c")
		f.must(command + " --resume c --steps 15")
		f.expectFrames(video, span(0, step+15, 1))
		f.expectFiles("c", video)
	})
}

func TestKillBeforeTheNextCheckpointLeavesNoPartsAfterAResume(t *testing.T) {
	forEachVideo(t, func(_ *testing.T, f folder, video string) {
		command := "dial.toml --every 1 --checkpoint c -o " + video
		f.must(command + " --steps 4")
		p := f.start(command + " --resume c" + forever)
		f.awaitEncoder(p, video, 5)
		f.stop(p, syscall.SIGKILL, toGroup)
		f.must(command + " --resume c --steps 3")
		f.expectFrames(video, span(0, 7, 1))
		f.expectFiles("c", video)
	})
}

// The killed run had not yet replaced the other video, and did not complete.
func TestResumeAfterAKillKeepsTheVideoOfAnotherRun(t *testing.T) {
	f := newFolder(t, "dial.toml")
	f.must("dial.toml --steps 9 --every 3 -o v.mp4")
	p := f.start("dial.toml --every 1 --checkpoint c%d --checkpoint-every 5 -o v.mp4" + forever)
	f.awaitFile(p, "c10")
	f.stop(p, syscall.SIGKILL, toGroup)
	end := 5 * (len(f.written("v.mp4.parts")) + 1)
	f.render(fmt.Sprint("dial.toml --every 1 --resume c5 -o v.mp4 --steps ", end-5)).Expect(t, 0, `kept as earlier-1-v.mp4$`)
	f.expectFrames("v.mp4", span(0, end, 1))
	f.expectFrames("earlier-1-v.mp4", span(0, 9, 3))
}
