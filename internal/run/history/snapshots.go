package history

import (
	"math"
	"time"

	"tandem/compute"
)

const (
	// leastGap is how long the steps between two snapshots take at least.
	leastGap = 400 * time.Millisecond
	// gapsPerCost keeps the snapshots' share of the time under half a percent.
	gapsPerCost = 200
	// spareShare leaves most of the device's free memory to other programs, and to a larger window.
	spareShare = 4
)

// SnapshotIfDue takes a snapshot if the steps since the last origin have taken long enough. The
// caller has found the state sound. Call it outside an acquire.
func (h *History) SnapshotIfDue() {
	if h.options.Budget == 0 || h.options.Snapshots == 0 || h.edited || h.session.Steps() < h.end {
		return
	}
	var last time.Duration
	if o := h.originBefore(h.end); o != nil {
		last = o.spent
	}
	if gap := h.now.spent - last; gap >= leastGap && gap >= gapsPerCost*h.expectedCost() {
		h.Snapshot()
	}
}

// expectedCost guesses from the state's size until a snapshot has been timed.
func (h *History) expectedCost() time.Duration {
	if h.snapshotCost > 0 {
		return h.snapshotCost
	}
	bytesPerSecond := 50e9
	if h.session.Device().Type == "CPU" {
		bytesPerSecond = 1e9 // Fresh pages of the host's memory are slow.
	}
	return time.Duration(float64(h.session.Sim.StateBytes()) / bytesPerSecond * float64(time.Second))
}

// Snapshot copies the present state, if there is room for it. A run goes on without.
func (h *History) Snapshot() {
	size := h.session.Sim.StateBytes()
	budget := h.budget(h.session.Spare())
	if size > budget || h.options.Snapshots == 0 {
		return
	}
	began := time.Now()
	var spare *compute.Snapshot
	for count, bytes := h.held(); count >= h.options.Snapshots || bytes+size > budget; count, bytes = h.held() {
		if spare != nil {
			spare.Release()
		}
		spare = h.takeLeastUseful()
	}
	snapshot, err := h.session.Snapshot(spare)
	if err != nil {
		// Other programs have the memory that seemed free.
		_, h.options.Budget = h.held()
	} else {
		h.addOrigin(&origin{snapshot: snapshot})
	}
	h.forgetUnreachable()
	h.snapshotCost = time.Since(began)
	h.snapshotTime += h.snapshotCost
}

// SnapshotTime is how long all snapshots so far have taken.
func (h *History) SnapshotTime() time.Duration { return h.snapshotTime }

// Bytes is how much of the device's memory the snapshots take.
func (h *History) Bytes() int64 {
	_, bytes := h.held()
	return bytes
}

func (h *History) held() (count int, bytes int64) {
	for _, o := range h.origins {
		if o.snapshot != nil {
			count++
			bytes += o.snapshot.Bytes()
		}
	}
	return count, bytes
}

func (h *History) budget(spare int64) int64 { return min(h.options.Budget, spare/spareShare) }

// fit gives way to a scene that is about to leave only so many bytes of the device free.
func (h *History) fit(spare int64) {
	for h.Bytes() > max(0, h.budget(spare)) {
		h.takeLeastUseful().Release()
	}
}

// takeLeastUseful removes the snapshot whose loss leaves the smallest gap for its age. So recent
// steps stay quick to reach, and early ones get slower. The first origin goes last, since nothing
// else leads to its steps.
func (h *History) takeLeastUseful() *compute.Snapshot {
	var least *origin
	leastLoss := math.Inf(1)
	for i, o := range h.origins {
		if o.snapshot == nil {
			continue
		}
		loss := math.MaxFloat64
		if i > 0 {
			before, after := h.origins[i-1].step, h.end
			if i+1 < len(h.origins) {
				after = h.origins[i+1].step
			}
			loss = float64(after-before) / float64(h.end-before+1)
		}
		if loss < leastLoss {
			least, leastLoss = o, loss
		}
	}
	snapshot := least.snapshot
	least.snapshot = nil
	h.dropOrigins(func(o *origin) bool { return o == least })
	return snapshot
}
