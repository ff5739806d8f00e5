//go:build linux

package desktop

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// Nothing draws these buffers. Each value of ramp is its index, so each of the 64 bins has 2^14.
const hidden = `title = "Hidden"
program.code = """
typedef struct { float2 at; int kind; } Body;
kernel void count(global int *ramp) { ramp[get_global_id(0)] = get_global_id(0); }
kernel void place(global Body *bodies) { bodies[get_global_id(0)] = (Body){(float2)(3, 4) * get_global_id(0), 7}; }
kernel void say(int step) { if (step == 2) printf("hello from step %d\\n", step); }
"""
init = [{ kernel = "count", over = "len(ramp)" }, { kernel = "place", over = "bodies" }]
step = [{ kernel = "say", over = 1 }]
buffers.ramp = { type = "int", size = [1024, 1024] }
buffers.bodies = { type = "Body", size = 3 }
images.tile = { format = "rgba32f", size = [2, 2], fill = [1, 2, 3, 4] }
`

func TestTheTableAndTheHistogramFetchOnlyWhatIsShown(t *testing.T) {
	u := newUser(t)
	u.Write("hidden.toml", hidden)
	u.open("Hidden", "run", "hidden.toml", "--trace")
	u.Press("Play", "Data tab")
	u.AwaitValue("Histogram", fmt.Sprint("0 1.048575e+06 ", slices.Repeat([]float64{1 << 14}, 64)))
	u.Enter("Go to cell", "5, 700")
	u.AwaitValue("Row 6, 700", strconv.Itoa(700*1024+6))
	u.Pull(u.In("Table scrollbar", 0.5, 0.5), u.In("Table scrollbar", 0.5, 1.02))
	u.AwaitValue("Row 1023, 1023", "1048575")

	u.Press("Buffer", "bodies")
	u.AwaitValue("Row 2", "6 8 7")
	u.await("the lengths", func() bool { return strings.HasPrefix(u.Control("Histogram").Value, "0 10 ") })
	u.Press("Buffer", "tile", "Histogram of", "y")
	u.AwaitValue("Row 1, 1", "1 2 3 4")
	u.await("the second component", func() bool { return strings.HasPrefix(u.Control("Histogram").Value, "2 2 ") })

	u.goTo(5)
	u.Press("Log tab")
	u.await("the log to have the kernel's line and a warning", func() bool {
		log := u.Control("Log").Value
		return strings.Contains(log, "hello from step 2") && strings.Contains(log, "warning: the scene has no layers")
	})
	u.quit()
	sizes := regexp.MustCompile(`(?m)^.*clEnqueue(?:Map|Read)Buffer.*size=(\d+)`).FindAllStringSubmatch(u.p.Stderr(), -1)
	if len(sizes) < 20 {
		t.Fatalf("the trace has only %d reads", len(sizes))
	}
	for _, read := range sizes {
		if size, _ := strconv.Atoi(read[1]); size > 4096 {
			t.Errorf("this comes to the host: %s", read[0])
		}
	}
}

func TestWithNoDriverTheIconSaysWhatToInstall(t *testing.T) {
	u := newUser(t)
	u.Setenv("TANDEM_OPENCL_LIBRARY", u.Path("absent.so"))
	u.Run("run", "pad.toml").Expect(t, 3) // A script must still get its answer.
	u.p = u.Start()
	u.Window = u.x.Window("Tandem: It cannot start")
	if message := u.Control("Message").Value; !strings.Contains(strings.ToLower(message), "install") {
		t.Errorf("the window says %q", message)
	}
	u.Press("Quit")
	u.p.Wait().Expect(t, 3)
}

func TestTheScenesOwnWordsAreOnScreen(t *testing.T) {
	u := newUser(t)
	u.open("Pad", "run", "pad.toml")
	u.AwaitValue("Description", "Ink on paper")
	u.Type("?")
	u.AwaitValue("Right", "rub out")
	if u.Has("Right-drag") {
		t.Error("the list says that the right button pans")
	}
	u.Key("Escape")
	u.AwaitValue("Mouse", "Left: ink   ·   Right: rub out   ·   Alt-drag: move the camera")
	u.Key("v")
	u.Control("Recording")
	u.Key("v")
	u.Key("s")
	u.AwaitValue("Note", "saved pad-001.png")
	u.quit()
}

func TestAVideoShowsWhatWasPaintedAndLeavesTheRunAsItWas(t *testing.T) {
	if _, err := exec.LookPath("ffmpeg"); err != nil && os.Getenv("TANDEM_TEST_DISPLAY") != "" {
		t.Skip("this machine has no ffmpeg")
	}
	u := newUser(t)
	u.open("Pad", "run", "pad.toml")
	paper := u.work()
	export := func(last int) {
		u.Press("Export", "Format", "Video (MP4)")
		for field, value := range map[string]int{"Width": 200, "Height": 200, "From step": 0, "To step": last, "Every": 2} {
			u.Enter(field, strconv.Itoa(value))
		}
		u.Press("Export…")
	}
	export(10)
	u.saveIn("pad.mp4")
	u.expectWork(paper)
	// Each frame becomes one grey pixel of the inked row. The ink comes at step 5, before the fourth.
	frames, err := exec.Command("ffmpeg", "-v", "error", "-i", u.Path("pad.mp4"), "-vf", "crop=4:4:98:93,scale=1:1", "-pix_fmt", "gray", "-f", "rawvideo", "-").Output()
	if err != nil || len(frames) != 6 || slices.Max(frames[:3]) > 60 || slices.Min(frames[3:]) < 150 {
		t.Errorf("the frames are %v, and %v", frames, err)
	}

	before := u.Read("pad.mp4")
	export(100000000)
	u.Enter("File name", "pad.mp4")
	u.Press("Replace")
	u.await("progress", func() bool { return u.Has("Progress") })
	u.Key("Escape")
	u.awaitSaid("cancelled", 1)
	u.expectWork(paper)
	if _, err := os.Stat(u.Path("pad.mp4.parts")); err == nil || !slices.Equal(u.Read("pad.mp4"), before) {
		t.Error("the cancelled export has changed the folder")
	}

	u.Press("Export", "Format", "Figure (SVG)", "Export…")
	u.saveIn("pad.svg")
	if !strings.Contains(string(u.Read("pad.svg")), "<svg") {
		t.Error("the figure is no SVG")
	}
	u.quit()
}
