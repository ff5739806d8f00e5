package history

import (
	"math"
	"slices"
	"time"

	"tandem/compute"
)

const (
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
	if gap := h.now.spent - last; gap >= h.options.Gap && gap >= gapsPerCost*h.expectedCost() {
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
func (h *History) Snapshot() { h.takeSnapshot() }

// takeSnapshot gives the new origin, or nil.
func (h *History) takeSnapshot() (taken *origin) {
	size, most := h.session.Sim.StateBytes(), h.options.Snapshots
	budget := h.budget(h.session.Spare())
	room := budget
	if h.pinned != nil {
		room -= h.pinned.snapshot.Bytes()
		most--
	}
	if size > room || most <= 0 {
		return nil
	}
	began := time.Now()
	var spare *compute.Snapshot
	for len(h.snapshots) >= h.options.Snapshots || h.Bytes()+size > budget {
		if spare != nil {
			spare.Release()
		}
		spare = h.evict(h.leastUseful())
	}
	snapshot, err := h.session.Snapshot(spare)
	if err != nil {
		h.options.Budget = h.Bytes() // Other programs have the memory that seemed free.
	} else {
		taken = &origin{snapshot: snapshot}
		h.addOrigin(taken)
		h.snapshots = append(h.snapshots, taken)
	}
	h.forgetUnreachable()
	h.snapshotCost = time.Since(began)
	h.snapshotTime += h.snapshotCost
	return taken
}

// SnapshotTime is how long all snapshots so far have taken.
func (h *History) SnapshotTime() time.Duration { return h.snapshotTime }

// Bytes is how much of the device's memory the snapshots take.
func (h *History) Bytes() (bytes int64) {
	for _, o := range h.snapshots {
		bytes += o.snapshot.Bytes()
	}
	return bytes
}

func (h *History) budget(spare int64) int64 { return min(h.options.Budget, spare/spareShare) }

// fit gives way to a scene that is about to leave only so many bytes of the device free.
func (h *History) fit(spare int64) {
	for h.Bytes() > max(0, h.budget(spare)) {
		h.evict(h.leastUseful()).Release()
	}
}

// leastUseful is the oldest snapshot of another timeline, or else the one whose loss leaves the smallest
// gap for its distance from the present. So nearby steps stay quick to reach, and distant ones get slower.
// The first origin goes late, since nothing else leads to its steps.
func (h *History) leastUseful() *origin {
	least, leastLoss := h.pinned, math.Inf(1)
	for _, o := range h.snapshots {
		loss := math.MaxFloat64
		switch i := slices.Index(h.origins, o); {
		case o == h.pinned:
			continue
		case i < 0:
			return o
		case i > 0:
			before, after, now := h.origins[i-1].step, h.end, h.session.Steps()
			if i+1 < len(h.origins) {
				after = h.origins[i+1].step
			}
			loss = float64(after-before) / float64(max(now-before, after-now)+1)
		}
		if loss < leastLoss {
			least, leastLoss = o, loss
		}
	}
	return least
}

// evict takes an origin's snapshot away. The caller releases it, or uses it again.
func (h *History) evict(o *origin) *compute.Snapshot {
	isIt := func(other *origin) bool { return other == o }
	h.snapshots = slices.DeleteFunc(h.snapshots, isIt)
	h.origins = slices.DeleteFunc(h.origins, isIt)
	if h.pinned == o {
		h.pinned = nil
	}
	snapshot := o.snapshot
	o.snapshot = nil
	o.evicted = true
	return snapshot
}

// releaseUnusedSnapshots frees those that neither the timeline nor a bookmark lists.
func (h *History) releaseUnusedSnapshots() {
	for _, o := range slices.Clone(h.snapshots) {
		lists := func(b *Bookmark) bool { return slices.Contains(b.origins, o) }
		if !slices.Contains(h.origins, o) && !slices.ContainsFunc(h.bookmarks, lists) {
			h.evict(o).Release()
		}
	}
}
