package guard

import (
	"context"
	"time"
)

// tick is how often the supervisor reads the page. Limits are counted in ticks and not by the
// clock, so that a suspended job or a sleeping laptop does not count as a hang.
const tick = 50 * time.Millisecond

// grace is how long a worker has to end in order after being asked to.
const grace = 10 * time.Second

// watch waits for the worker's end. If it had to kill the worker, it says why.
func (c Child) watch(ctx context.Context, w *worker, shared *page) (hang *Crash) {
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	dog := watchdog{page: shared, kernel: c.Kernel, driver: c.Driver, whole: c.Whole}
	stop := ctx.Done()
	for {
		select {
		case <-w.ended:
			return hang
		case <-stop:
			stop = nil
			dog.whole, dog.elapsed = grace, 0
		case <-ticker.C:
			if c.Progress != nil {
				c.Progress(shared.stepsDone.Load(), shared.stepsTotal.Load())
			}
			// While the reader of the output is slow, a kernel's printf waits for it, and that is no hang.
			if hang == nil && !w.waitsForReader() {
				hang = dog.tick()
			}
			if hang != nil {
				_ = w.cmd.Process.Kill() // This fails only if the worker has ended already.
			}
		}
	}
}

// watchdog holds a worker to its time limits.
type watchdog struct {
	page                  *page
	kernel, driver, whole time.Duration

	elapsed   time.Duration           // This counts against the limit on the whole.
	crossings [maxSlots]int64         // Each slot had this count at the last tick.
	inCall    [maxSlots]time.Duration // Each slot has been in its present call for so long.
}

// tick lets one tick pass, and gives the hang if a limit has run out.
func (d *watchdog) tick() *Crash {
	if d.page.saving.Load() > 0 {
		d.elapsed = 0
	}
	d.elapsed += tick
	if d.whole > 0 && d.elapsed > d.whole {
		return &Crash{Limit: d.whole, Overall: true, Places: d.page.places()}
	}
	for i := range d.page.slots {
		crossings := d.page.slots[i].crossings.Load()
		if crossings%2 == 0 || crossings != d.crossings[i] {
			d.crossings[i], d.inCall[i] = crossings, 0
			continue
		}
		d.inCall[i] += tick
		limit := d.driver
		if d.page.place(i).RunsKernels() {
			limit = d.kernel
		}
		if limit > 0 && d.inCall[i] > limit {
			return &Crash{Limit: limit, Places: d.page.suspects(i)}
		}
	}
	return nil
}
