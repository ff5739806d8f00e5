package history

import (
	"context"
	"time"
)

// leastStride is how long the steps between two snapshots take at least, on the way to a step.
const leastStride = 10 * time.Millisecond

// Approach is GoTo in parts. It goes on from the present state if that lies on the way and is sound, and
// it stops short once its patience has run out. So a window can draw, and take a new goal, during a long replay.
//
// It leaves snapshots ever closer to the goal, from which the steps just before that are quick to reach.
func (h *History) Approach(ctx context.Context, step int, sound bool, patience time.Duration) error {
	deadline := time.Now().Add(patience)
	return h.replay(h.originBefore(step), func(from *origin) error {
		now := h.session.Steps()
		if sound && from.step <= now && now <= step && from.played <= h.now.played && h.now.version == h.live {
			h.session.Sim.SetParams(h.now.params)
		} else if err := h.restore(from); err != nil {
			return err
		}
		var sinceSnapshot time.Duration
		for stride := 1; ; stride *= 2 {
			half := (step - h.session.Steps() + 1) / 2
			stride = min(stride, half)
			began := time.Now()
			if err := h.playTo(ctx, h.session.Steps()+stride, nil); err != nil {
				return err
			}
			took := time.Since(began)
			if took > patience/4 {
				stride = max(1, stride/2)
			}
			// Stopping in an earlier version of the scene would lose the buffers that only it has.
			if h.session.Steps() == step || time.Now().After(deadline) && h.now.version == h.live {
				return nil
			}
			sinceSnapshot += took
			if stride == half && sinceSnapshot > max(leastStride, 10*h.expectedCost()) {
				h.Snapshot()
				sinceSnapshot = 0
			}
		}
	})
}
