package compute

import (
	"cmp"
	"math"
	"slices"

	"tandem/internal/scene"
)

// measure times each sweep on the present state, which it leaves as it is. Then it runs the stages that
// wait with the plain kernels. A sweep is kept only if it gave the very same bytes, whatever the compiler has made of it.
func (c *chain) measure() (*timings, error) {
	if err := c.openRims(true); err != nil {
		return nil, err
	}
	defer c.closeRims()
	watch, err := c.sim.newStopwatch()
	if err != nil {
		return nil, err
	}
	for _, w := range c.sweeps {
		// The cost is infinite if the device refuses the sweep. If the device itself has failed, the next call says so.
		w.cost, _ = watch.least(func() error { return c.sweepIntoPartners(w, 0) })
	}
	measured := &timings{Plain: math.MaxFloat64}
	useful := usefulSweeps(c.sweeps)
	sums, err := c.checksumsOf(useful)
	if err != nil {
		return nil, err
	}
	before, err := c.sim.checksum(c.changed)
	if err != nil {
		return nil, err
	}
	for first := 0; first < c.waiting; first += len(c.members) {
		stages := min(len(c.members), c.waiting-first)
		took, err := watch.time(func() error { return c.launchPlain(first, stages) })
		if err != nil || stages < len(c.members) {
			return measured, err
		}
		measured.Plain = min(measured.Plain, took)
		steps := first/len(c.members) + 1
		i := slices.IndexFunc(useful, func(w *sweep) bool { return w.Steps == steps })
		if i < 0 {
			continue
		}
		sum, err := c.sim.checksum(c.changed)
		if err != nil {
			return nil, err
		}
		if sum == sums[i] {
			measured.Sweeps = append(measured.Sweeps, timedTile{useful[i].Tile, useful[i].cost})
			measured.conclusive = measured.conclusive || sum != before
		}
	}
	return measured, nil
}

// checksumsOf sums up what each sweep makes of the present state.
func (c *chain) checksumsOf(sweeps []*sweep) (sums []uint32, err error) {
	var partners []*scene.Buffer
	for _, b := range c.changed {
		partners = append(partners, c.sim.plan.Partner(b))
	}
	for _, w := range sweeps {
		if err := c.sweepIntoPartners(w, 0); err != nil {
			return nil, err
		}
		sum, err := c.sim.checksum(partners)
		if err != nil {
			return nil, err
		}
		sums = append(sums, sum)
	}
	return sums, nil
}

// usefulSweeps leaves out each sweep that is slower, step for step, than one of no more steps.
// So no two of the rest have the same depth.
func usefulSweeps(all []*sweep) (useful []*sweep) {
	all = slices.Clone(all)
	slices.SortFunc(all, func(a, b *sweep) int { return cmp.Or(a.Steps-b.Steps, cmp.Compare(a.cost, b.cost)) })
	least := math.Inf(1)
	for _, w := range all {
		if each := w.cost / float64(w.Steps); each < least {
			useful, least = append(useful, w), each
		}
	}
	return useful
}
