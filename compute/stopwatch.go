package compute

import (
	"math"
	"time"

	"tandem/internal/gpu/cl"
)

// stopwatch times short pieces of work on an idle device, for the thread that takes the steps.
type stopwatch struct {
	context *cl.Context
	// latency is the seconds that it takes to start the device and hear from it. It is left out of each time,
	// since steps that follow one another do not pay it, and on a small grid it is as long as a step.
	latency float64
}

// newStopwatch waits until the device is idle.
func (s *Simulation) newStopwatch() (stopwatch, error) {
	w := stopwatch{context: s.context}
	if err := s.Wait(); err != nil {
		return w, err
	}
	word, err := s.context.NewMem("stopwatch", cl.Layout{Bytes: 4})
	if err != nil {
		return w, err
	}
	defer s.context.Free(word)
	w.latency, err = w.least(func() error { return s.context.Fill(word, []byte{0}) })
	return w, err
}

// time gives the seconds that some work takes, which are never 0.
func (w stopwatch) time(queue func() error) (float64, error) {
	began := time.Now()
	if err := queue(); err != nil {
		return 0, err
	}
	err := w.context.Finish()
	return max(time.Since(began).Seconds()-w.latency, 1e-6), err
}

// least gives the shortest of a few times, or infinity with an error.
func (w stopwatch) least(queue func() error) (float64, error) {
	least := math.Inf(1)
	for range 3 {
		took, err := w.time(queue)
		if err != nil {
			return math.Inf(1), err
		}
		least = min(least, took)
	}
	return least, nil
}
