package bench

import (
	"context"
	"math"
	"runtime"
	"time"

	"tandem/internal/engine"
	"tandem/internal/fault"
	"tandem/internal/files/output"
	"tandem/internal/run"
	"tandem/internal/scene"
)

// trial is a row that is open at one size.
type trial struct {
	row    *Row
	size   int
	run    *run.Run
	driver *run.Driver
	window *engine.Window
	pace   time.Duration // One frame or step takes about this long.
	start  time.Duration // Getting to step 0 takes this long. It is measured only below the full size.
}

// open runs the row a little, which also has the driver finish compiling.
func (b *bench) open(ctx context.Context, row *Row, size int) (*trial, error) {
	setup, err := run.Prepare(ctx, b.machine, run.Options{Job: row.jobAt(size), Files: &output.Owner{}, Watch: run.WatchNever})
	if err != nil {
		return nil, err
	}
	r, err := setup.Open(ctx, b.gl)
	if err != nil {
		return nil, err
	}
	driver, err := r.NewDriver(r.Session().WindowSpecs()[0])
	if err != nil {
		r.Close()
		return nil, err
	}
	t := &trial{row: row, size: size, run: r, driver: driver, window: driver.Window}
	if err := t.warmUp(ctx); err != nil {
		t.close()
		return nil, err
	}
	return t, nil
}

func (t *trial) warmUp(ctx context.Context) (err error) {
	if t.size < t.row.Size { // The first start was slowed by compiling.
		begun := time.Now()
		if err := t.driver.Do(ctx, run.Reset{}).Err; err != nil {
			return err
		}
		t.start = time.Since(begun)
	}
	for range 3 {
		t.pace, err = t.measurePace(ctx)
		if err != nil {
			return err
		}
	}
	return nil
}

// measurePace is the mean of as many frames or steps as the clock needs to move: Windows' goes in ticks of up to 16 ms.
func (t *trial) measurePace(ctx context.Context) (mean time.Duration, err error) {
	start := time.Now()
	for runs := time.Duration(1); ; runs++ {
		_, err := t.sample(ctx, 1)
		if took := time.Since(start); took > 0 || err != nil {
			return max(took/runs, time.Microsecond), err
		}
	}
}

// affords reports whether, at a larger size, span would hold a few samples, and the start and the warm-up not be much longer.
func (t *trial) affords(size int, span time.Duration) bool {
	longest := max(t.start.Seconds()/2, t.pace.Seconds()*max(4, t.row.Warm.at(size, 0)/5))
	return longest*math.Pow(float64(size)/float64(t.size), t.row.Power) <= span.Seconds()
}

func (t *trial) close() {
	t.window.Close()
	t.run.Close()
}

// sample is the time of a frame, or the mean of so many steps, until the device has finished.
// A scene that comes to its until starts again, and the steps that were cut short are not counted.
func (t *trial) sample(ctx context.Context, steps int) (time.Duration, error) {
	session := t.run.Session()
	for {
		before := session.Steps()
		took, err := t.time(ctx, steps)
		end := t.run.Ended()
		if err != nil || end == nil {
			return took, err
		}
		if before == 0 {
			return 0, fault.Inputf(end.Pos, "the scene ends at step %d, which is too soon to time it", session.Steps()).Try("Let it run longer, with --set.")
		}
		if err := t.driver.Do(ctx, run.Reset{}).Err; err != nil {
			return 0, err
		}
	}
}

func (t *trial) time(ctx context.Context, steps int) (time.Duration, error) {
	start := time.Now()
	if !t.row.Draws {
		err := t.driver.Advance(ctx, steps, nil)
		return time.Since(start) / time.Duration(steps), err
	}
	steps, err := t.run.Session().StepsPerFrame()
	if err != nil {
		return 0, err
	}
	if err := t.driver.Frame(ctx, steps); err != nil {
		return 0, err
	}
	err = t.window.Print()
	t.window.Finish()
	took := time.Since(start)
	t.window.Count(took)
	return took, err
}

// samples warms up and then measures for about the given time. It also gives the growth of Go's heap.
func (t *trial) samples(ctx context.Context, span time.Duration) (times []time.Duration, growth int64, err error) {
	const fewest, most, batch = 3, 20_000, 20 * time.Millisecond
	steps := int(min(batch, span/10)/t.pace)&^1 + 2 // It is even, since some scenes alternate between two kinds of step.
	if t.pace > batch {
		steps = 1
	}
	if err := t.driver.Advance(ctx, int(t.row.Warm.at(t.size, 0)), nil); err != nil {
		return nil, 0, err
	}
	if err := t.awaitTuning(ctx); err != nil {
		return nil, 0, err
	}
	if fused := t.run.Session().Sim.FusedSteps(); steps%fused != 0 { // A long run takes whole sweeps.
		steps += fused - steps%fused
	}
	for start := time.Now(); time.Since(start)+t.pace < span/10; { // This raises the clocks and fills the caches.
		if _, err := t.sample(ctx, steps); err != nil {
			return nil, 0, err
		}
	}
	times = make([]time.Duration, 0, most)
	before := liveHeap()
	for start := time.Now(); len(times) < most && (len(times) < fewest || time.Since(start) < span); {
		took, err := t.sample(ctx, steps)
		if err != nil {
			return nil, 0, err
		}
		times = append(times, took)
	}
	return times, liveHeap() - before, nil
}

// awaitTuning takes steps until the scene's stencils have the kernels that they will keep, and have used them.
func (t *trial) awaitTuning(ctx context.Context) error {
	sim := t.run.Session().Sim
	if !sim.MayFuse() {
		return nil
	}
	for tuning := true; tuning; tuning = sim.Tuning() && t.run.Ended() == nil {
		if err := t.driver.Advance(ctx, scene.MostFused, nil); err != nil {
			return err
		}
	}
	return t.driver.Advance(ctx, scene.MostFused, nil)
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // The first one leaves what pools held.
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// profile is the mean time of each part of a sample. It waits after each, so they add up to more than a sample.
func (t *trial) profile(ctx context.Context, span time.Duration) ([]Part, error) {
	runs := int(max(1, min(20, span/4/t.pace)))
	var whole time.Duration
	timings, err := t.window.Profile(func() error {
		for range runs {
			took, err := t.sample(ctx, 1)
			if err != nil {
				return err
			}
			whole += took
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	var parts []Part
	for _, timing := range timings {
		parts = append(parts, Part{timing.Name, milliseconds(timing.Took) / float64(runs)})
		whole -= timing.Took
	}
	if !t.row.Draws {
		return parts, nil
	}
	return t.instruments(ctx, append(parts, Part{"light and tone", milliseconds(whole) / float64(runs)}))
}

// instruments adds what a window does now and then, between frames.
func (t *trial) instruments(ctx context.Context, parts []Part) ([]Part, error) {
	var probes, watch time.Duration
	for range 2 { // The first time compiles.
		if err := t.driver.Advance(ctx, 1, nil); err != nil {
			return nil, err
		}
		start := time.Now()
		if err := t.window.Sample(); err != nil {
			return nil, err
		}
		probes = time.Since(start)
		if err := t.run.Check(ctx); err != nil {
			return nil, err
		}
		watch = time.Since(start) - probes
	}
	return append(parts, Part{"(probes, once)", milliseconds(probes)}, Part{"(watch, once)", milliseconds(watch)}), nil
}
