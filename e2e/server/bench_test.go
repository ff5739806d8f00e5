//go:build linux

package server

import (
	"testing"
	"time"
)

// BenchmarkFrames counts the frames that a viewer gets of a playing scene, with its panel. The client does not decode them.
func BenchmarkFrames(b *testing.B) {
	for _, scene := range []string{"gray-scott", "nbody", "wind-tunnel"} {
		b.Run(scene, func(b *testing.B) {
			c := start(b, sandbox(b), "serve", scene)
			c.do("POST /step", `{"steps": 600}`)
			c.do("POST /play", "")
			v := c.view("", 1280, 720)
			v.next()
			began, first := time.Now(), v.next().Step
			var bytes, moving int
			last := first
			for b.Loop() {
				f := v.receive()
				v.say(`{"type": "shown"}`)
				bytes += len(f.data)
				if f.Step != last { // A frame that only sharpens the last is not counted.
					moving++
				}
				last = f.Step
			}
			seconds := time.Since(began).Seconds()
			b.ReportMetric(float64(moving)/seconds, "frames/s")
			b.ReportMetric(float64(last-first)/seconds, "steps/s")
			b.ReportMetric(float64(bytes)/seconds/1e6, "MB/s")
		})
	}
}
