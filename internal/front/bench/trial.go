package bench

import (
	"cmp"
	"context"
	"math"
	"runtime"
	"time"

	"tandem/internal/engine"
)

// trial is a row that is open at one size.
type trial struct {
	row     *Row
	size    int
	session *engine.Session
	view    *engine.View
	pace    time.Duration // roughly, of one frame or step
	start   time.Duration // of getting to step 0; measured only below the full size
}

// open runs the row a little, which also has the driver finish compiling.
func (b *bench) open(ctx context.Context, row *Row, size int) (t *trial, err error) {
	t = &trial{row: row, size: size}
	if t.session, err = b.machine.Open(ctx, row.jobAt(size), b.gl); err != nil {
		return nil, err
	}
	if t.view, err = t.session.NewView(t.session.Viewports()[0]); err != nil {
		t.session.Close()
		return nil, err
	}
	if size < row.Size {
		begun := time.Now()
		err = t.session.Reset() // the first start was slowed by compiling
		t.start = time.Since(begun)
	}
	for i := 0; i < 3 && err == nil; i++ {
		t.pace, err = t.measurePace(ctx)
	}
	if err != nil {
		t.close()
		return nil, err
	}
	return t, nil
}

// measurePace is the mean of as many frames or steps as the clock needs to move: Windows' goes in ticks of up to 16 ms.
func (t *trial) measurePace(ctx context.Context) (mean time.Duration, err error) {
	start, runs := time.Now(), time.Duration(0)
	for ; err == nil && (runs == 0 || time.Since(start) == 0); runs++ {
		_, err = t.sample(ctx, 1)
	}
	return max(time.Since(start)/runs, time.Microsecond), err
}

// affords reports whether, at a larger size, span would hold a few samples, and the start and the warm-up not be much longer.
func (t *trial) affords(size int, span time.Duration) bool {
	longest := max(t.start.Seconds()/2, t.pace.Seconds()*max(4, t.row.Warm.at(size, 0)/5))
	return longest*math.Pow(float64(size)/float64(t.size), t.row.Power) <= span.Seconds()
}

func (t *trial) close() {
	t.view.Close()
	t.session.Close()
}

// sample is the time of a frame, or the mean of so many steps, until the device has finished.
func (t *trial) sample(ctx context.Context, steps int) (time.Duration, error) {
	start := time.Now()
	if !t.row.Draws {
		err := t.session.Advance(ctx, steps)
		return time.Since(start) / time.Duration(steps), err
	}
	steps, err := t.session.StepsPerFrame()
	if err == nil {
		err = t.view.Draw(ctx, steps)
	}
	if err == nil {
		err = t.view.Print()
	}
	t.view.Finish()
	took := time.Since(start)
	t.view.Count(took)
	return took, err
}

// samples warms up and then measures for about the given time. It also gives the growth of Go's heap.
func (t *trial) samples(ctx context.Context, span time.Duration) (times []time.Duration, growth int64, err error) {
	const fewest, most, batch = 3, 20_000, 20 * time.Millisecond
	steps := int(min(batch, span/10)/t.pace)&^1 + 2 // even, since some scenes alternate between two kinds
	if t.pace > batch {
		steps = 1
	}
	err = t.session.Advance(ctx, int(t.row.Warm.at(t.size, 0)))
	for start := time.Now(); err == nil && time.Since(start)+t.pace < span/10; { // for clocks and caches
		_, err = t.sample(ctx, steps)
	}
	times = make([]time.Duration, 0, most)
	before := liveHeap()
	for start := time.Now(); err == nil && len(times) < most && (len(times) < fewest || time.Since(start) < span); {
		var took time.Duration
		took, err = t.sample(ctx, steps)
		times = append(times, took)
	}
	return times, liveHeap() - before, err
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // the first leaves what pools held
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

// profile is the mean time of each part of a sample. It waits after each, so they add up to more than a sample.
func (t *trial) profile(ctx context.Context, span time.Duration) ([]Part, error) {
	runs := int(max(1, min(20, span/4/t.pace)))
	var whole time.Duration
	timings, err := t.view.Profile(func() (err error) {
		for i := 0; i < runs && err == nil; i++ {
			var took time.Duration
			took, err = t.sample(ctx, 1)
			whole += took
		}
		return err
	})
	var parts []Part
	for _, timing := range timings {
		parts, whole = append(parts, Part{timing.Name, milliseconds(timing.Took) / float64(runs)}), whole-timing.Took
	}
	if t.row.Draws {
		parts = append(parts, Part{"light and tone", milliseconds(whole) / float64(runs)})
		if err == nil {
			parts, err = t.instruments(ctx, parts)
		}
	}
	return parts, err
}

// instruments adds what a window does now and then, between frames.
func (t *trial) instruments(ctx context.Context, parts []Part) ([]Part, error) {
	var probes, watch time.Duration
	for range 2 { // the first time compiles
		err := t.session.Advance(ctx, 1)
		start := time.Now()
		err = cmp.Or(err, t.view.Sample())
		probes = time.Since(start)
		if err = cmp.Or(err, t.session.Check(ctx)); err != nil {
			return nil, err
		}
		watch = time.Since(start) - probes
	}
	return append(parts, Part{"(probes, once)", milliseconds(probes)}, Part{"(watch, once)", milliseconds(watch)}), nil
}
