//go:build linux

package desktop

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"tandem/e2e/internal/harness"
)

// BenchmarkFrameWithControls is frame-16m in a window, with each tab open. One window runs for a second with its controls and
// then for a second without, in turn. The time is the wall clock's, so it has all that the window does between two frames.
func BenchmarkFrameWithControls(b *testing.B) {
	for _, tab := range []string{"Scene", "Layers", "Camera", "Data", "Log"} {
		b.Run(tab, func(b *testing.B) {
			u := &user{Sandbox: harness.New(b), t: b}
			u.Config("window.vsync = false")
			u.x = u.Display()
			u.open("Swirl", "run", "swirl", "--size=1920x1080")
			if tab == "Scene" {
				u.Press("Performance")
			} else {
				u.Press(tab + " tab")
			}
			u.StopListing()
			u.Hover(1100, 540) // The values under the cursor are read too.
			time.Sleep(2 * time.Second)
			step := u.pause()
			var shown, hidden []float64
			for b.Loop() {
				for _, times := range []*[]float64{&shown, &hidden} {
					start, from := time.Now(), step
					u.x.Xdotool("key", "space", "sleep", "1", "key", "space")
					took := time.Since(start)
					step = u.pausedAt()
					*times = append(*times, took.Seconds()*1000/float64(step-from))
					u.Key("Tab")
				}
			}
			u.quit()
			b.ReportMetric(sum(shown)/float64(b.N), "ms/shown")
			b.ReportMetric(sum(hidden)/float64(b.N), "ms/hidden")
			b.ReportMetric(100*(sum(shown)/sum(hidden)-1), "%-slower")
			b.ReportMetric(0, "ns/op")
			b.Logf("shown %.2f, hidden %.2f", shown, hidden)
		})
	}
}

// pause gives the step.
func (u *user) pause() int {
	u.t.Helper()
	u.Key("space")
	return u.pausedAt()
}

func (u *user) pausedAt() (step int) {
	u.t.Helper()
	u.await("a pause", func() bool {
		_, status, _ := strings.Cut(u.Title(), " (")
		_, err := fmt.Sscanf(status, "paused at step %d)", &step)
		return err == nil
	})
	return step
}

// BenchmarkGoingBack is the time from a key or a typed step to the title that says so, in a run of maxwell
// that has played for ten seconds. It includes the time that xdotool takes.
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
