package run

import (
	"cmp"
	"flag"
	"strings"
	"testing"
	"time"

	"tandem/internal/engine"
	"tandem/internal/scene"
)

var benchScenes = flag.String("scenes", "gray-scott,swirl", "built-in scenes for BenchmarkHistory, each as NAME or NAME:PARAM=VALUE")

// BenchmarkHistory draws a window's frames offscreen, with a stroke of the mouse in each. Two runs
// take turns, one with a history's snapshots and one without, so that the machine's drift hits both.
// It also gives the time that went to the snapshots themselves, which no noise hides.
func BenchmarkHistory(b *testing.B) {
	for name := range strings.SplitSeq(*benchScenes, ",") {
		b.Run(name, func(b *testing.B) {
			l := newLab(b, cmp.Or(*interop, "copy"))
			name, setting, _ := strings.Cut(name, ":")
			job := engine.Job{File: scene.Builtin(name), Live: true, Size: [2]int{1280, 720}}
			if param, value, found := strings.Cut(setting, "="); found {
				job.Set = []scene.Setting{{Name: param, Value: value}}
			}
			options := Options{Job: job, Watch: WatchByClock, Rewinds: true}
			with := l.openScene(b, options)
			defer with.close()
			l.machine.Config.Limits.History = 0
			without := l.openScene(b, options)
			defer without.close()
			var took [2]time.Duration
			for turn := -1; turn < 0 || b.Loop(); turn++ {
				for i, c := range []client{with, without} {
					if frames := timeFrames(b, c); turn >= 0 { // The first turn compiles.
						took[i] += frames
					}
				}
			}
			b.ReportMetric(100*(took[0].Seconds()/took[1].Seconds()-1), "%slower")
			b.ReportMetric(100*with.run.history.SnapshotTime().Seconds()/took[0].Seconds(), "%in-snapshots")
			b.ReportMetric(float64(with.run.history.Bytes())/(1<<20), "MiB")
		})
	}
}

func timeFrames(b *testing.B, c client) time.Duration {
	c.run.Send(Play{})
	start := time.Now()
	for frame := range 10 {
		c.run.Send(MoveMouse{At: [3]float64{float64(frame)}, By: [3]float64{1}})
		must(b, c.Attend(b.Context()))
		steps, err := c.StepsDue()
		must(b, err)
		must(b, c.Frame(b.Context(), steps))
		must(b, c.Window.Print())
		c.Window.Finish()
	}
	return time.Since(start)
}
