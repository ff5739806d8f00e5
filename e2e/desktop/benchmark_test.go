//go:build linux

package desktop

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"tandem/e2e/internal/harness"
	"tandem/internal/engine"
)

// BenchmarkFrameWithControls is frame-16m in a window, with the controls hidden and with each tab open.
// Its time is the wall clock's, so it has all that the window does between two frames, and the swap.
func BenchmarkFrameWithControls(b *testing.B) {
	for _, tab := range []string{"hidden", "Scene", "Layers", "Camera", "Data", "Log"} {
		b.Run(tab, func(b *testing.B) {
			u := &user{Sandbox: harness.New(b), t: b}
			u.Config("window.vsync = false")
			u.x = u.Display()
			u.open("Swirl", "run", "swirl", "--size=1920x1080", "--report=report.json")
			switch tab {
			case "hidden":
				u.Key("Tab")
			case "Scene":
				u.Press("Performance")
			default:
				u.Press(tab + " tab")
			}
			u.Hover(1100, 540) // The values under the cursor are read too.
			time.Sleep(2 * time.Second)
			from := u.pause()
			u.Key("space")
			start := time.Now()
			for b.Loop() {
				time.Sleep(time.Second)
			}
			took := time.Since(start)
			frames := u.pause() - from
			u.quit()
			var report struct{ Scenes []engine.Report }
			u.JSON("report.json", &report)
			b.ReportMetric(took.Seconds()*1000/float64(frames), "wall-ms/frame")
			b.ReportMetric(report.Scenes[0].Windows[0].FrameMS.Median, "frame-ms")
			b.ReportMetric(0, "ns/op")
		})
	}
}

// pause gives the step.
func (u *user) pause() (step int) {
	u.t.Helper()
	u.Key("space")
	u.await("a pause", func() bool {
		_, status, _ := strings.Cut(u.Title(), " (")
		_, err := fmt.Sscanf(status, "paused at step %d)", &step)
		return err == nil
	})
	return step
}

// BenchmarkGoingBack is the time from a key or a typed step to the title that says so, in a run of maxwell
// that has played for ten seconds. It includes some 30 ms of xdotool.
func BenchmarkGoingBack(b *testing.B) {
	u := &user{Sandbox: harness.New(b), t: b}
	u.x = u.Display()
	u.open("Maxwell", "run", "maxwell")
	time.Sleep(10 * time.Second)
	last := u.pause()
	var jumps, steps time.Duration
	timed := func(total *time.Duration, key string, step int) {
		start := time.Now()
		u.x.Xdotool("key", key)
		for !strings.HasSuffix(u.Title(), fmt.Sprintf(" %d)", step)) {
			time.Sleep(time.Millisecond)
		}
		*total += time.Since(start)
	}
	for i := 1; b.Loop(); i++ {
		step := 1 + last*(i*37%100)/100
		u.Press("Step number")
		u.Type(fmt.Sprint(step))
		timed(&jumps, "Return", step)
		timed(&steps, "Left", step-1)
	}
	u.quit()
	b.ReportMetric(jumps.Seconds()*1000/float64(b.N), "ms/jump")
	b.ReportMetric(steps.Seconds()*1000/float64(b.N), "ms/Left")
	b.ReportMetric(float64(last), "steps")
	b.ReportMetric(0, "ns/op")
}
