package compute

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"tandem/compute/stencil"
	"tandem/internal/gpu/cl"
	"tandem/internal/scene"
)

// trial finds the sweeps that suit a chain on one device. Every sweep gives the same bytes, so the run
// goes on with the plain kernels while another goroutine builds them, and then changes over.
//
// The versions of a scene that have the same chain share one trial, through the Cache. Its fields belong
// to the thread that takes the steps, unless they say otherwise.
type trial struct {
	key   string
	users int // The cache's lock guards this.

	tiles        []stencil.Tile
	firstUse     time.Time // It is zero until several stages have waited at once.
	shortBatches int       // So many batches were too short for the deepest tile.
	timings      *timings  // It is nil until they have been measured, or read from an earlier run.

	// built is nil until the building begins, and is closed at its end. Until then, programs belongs to the
	// builder. It keeps them in the cache, and has nil for a tile that did not compile.
	built     chan struct{}
	programs  []*program
	abandoned atomic.Bool
}

// trialDelay spares a short run the builds, and an edit that is soon followed by another.
const trialDelay = 500 * time.Millisecond

// joinTrial finds the chain's trial, or makes one.
func (c *chain) joinTrial(tiles []stencil.Tile) error {
	if len(tiles) == 0 {
		return nil
	}
	wrapper, _, err := stencil.Tiled(c.functions(), tiles[0])
	if err != nil {
		return err
	}
	device := c.sim.context.Device
	_, code := c.members[0].home.wrapped(wrapper)
	key := sha256.Sum256(fmt.Append(nil, device.Name, device.Driver, c.members[0].Grid().Axes(c.sim.Vars), tiles, code))
	c.trial = c.sim.programs.cache.join(&trial{key: fmt.Sprintf("%x", key[:16]), tiles: tiles})
	c.trying = true
	return nil
}

// join returns the trial with the same key if there is one, and otherwise the new one. The caller must leave it.
func (c *Cache) join(fresh *trial) *trial {
	c.mu.Lock()
	defer c.mu.Unlock()
	i := slices.IndexFunc(c.trials, func(t *trial) bool { return t.key == fresh.key })
	if i < 0 {
		i = len(c.trials)
		c.trials = append(c.trials, fresh)
	}
	c.trials[i].users++
	return c.trials[i]
}

// leave ends a trial that has lost its last user. It does not wait for a build, which cannot be stopped.
func (c *Cache) leave(t *trial) {
	c.mu.Lock()
	defer c.mu.Unlock()
	t.users--
	if t.users > 0 {
		return
	}
	c.trials = slices.DeleteFunc(c.trials, func(other *trial) bool { return other == t })
	if t.built == nil {
		return
	}
	t.abandoned.Store(true)
	c.background.Go(func() {
		<-t.built
		for _, p := range t.programs {
			if p != nil {
				c.giveBack(p)
			}
		}
	})
}

// MayFuse reports whether any of the scene's steps might be fused.
func (s *Simulation) MayFuse() bool { return s.chains != nil }

// Tuning reports whether a trial is under way, which more batches like the last one will bring to an end.
func (s *Simulation) Tuning() bool {
	return slices.ContainsFunc(s.chains, func(c *chain) bool { return c.trying && !c.idle })
}

// attendTrial comes before the stages that wait are launched, and takes the trial as far as it can go
// without waiting. It reports whether it has launched them itself.
func (c *chain) attendTrial() (launched bool, err error) {
	t := c.trial
	if c.waiting < max(2, len(c.members)) {
		return false, nil
	}
	c.idle = false
	if t.firstUse.IsZero() {
		t.firstUse = time.Now()
		t.timings = readTimings(c.sim.options.TrialFolder, t.key)
	}
	if t.built == nil && (t.timings != nil || time.Since(t.firstUse) >= trialDelay) {
		if err := c.beginBuilding(); err != nil {
			return false, err
		}
	}
	select {
	case <-t.built:
	default:
		return false, nil
	}
	if t.timings != nil {
		c.trying, c.sweeps = false, c.builtSweeps(t, scene.MostFused)
		c.adopt(t.timings)
		return false, nil
	}
	// A sweep can be checked only against as many single steps as it takes. So the trial waits for a batch
	// that is long enough for all, and settles for less and less where none comes.
	steps := c.waiting / len(c.members)
	deepest := slices.MaxFunc(t.tiles, func(a, b stencil.Tile) int { return a.Steps - b.Steps }).Steps
	const batchesPerStep = 4
	if awaited := deepest - t.shortBatches/batchesPerStep; steps < awaited {
		t.shortBatches++
		return false, nil
	}
	c.trying, c.sweeps = false, c.builtSweeps(t, steps)
	t.timings, err = c.measure()
	if err != nil {
		c.sweeps = nil
		return true, err
	}
	if steps >= deepest && t.timings.conclusive { // Otherwise a later run may learn more from a trial of its own.
		t.timings.write(c.sim.options.TrialFolder, t.key)
	}
	c.adopt(t.timings)
	return true, nil
}

func (c *chain) beginBuilding() error {
	t, first := c.trial, c.members[0]
	if t.timings != nil {
		t.tiles = slices.DeleteFunc(t.tiles, func(tile stencil.Tile) bool { return t.timings.of(tile) == 0 })
	}
	var sources []*scene.Source
	var keys []string
	for _, tile := range t.tiles {
		wrapper, _, err := stencil.Tiled(c.functions(), tile)
		if err != nil {
			return err
		}
		source, key := first.home.wrapped(wrapper)
		sources, keys = append(sources, source), append(keys, key)
	}
	t.built, t.programs = make(chan struct{}), make([]*program, len(sources))
	cache, context := c.sim.programs.cache, c.sim.context.Fork(nil)
	cache.background.Go(func() { t.build(cache, context, sources, keys) })
	return nil
}

func (t *trial) build(cache *Cache, context *cl.Context, sources []*scene.Source, keys []string) {
	defer close(t.built)
	for i, source := range sources {
		if !t.abandoned.Load() {
			t.programs[i], _ = cache.borrow(context, source, keys[i], false) // A tile that the device refuses is left out.
		}
	}
}

// builtSweeps leaves out the tiles whose kernel turns out to need more than the device has.
func (c *chain) builtSweeps(t *trial, mostSteps int) (sweeps []*sweep) {
	for i, tile := range t.tiles {
		if t.programs[i] == nil || tile.Steps > mostSteps || t.timings != nil && t.timings.of(tile) == 0 {
			continue
		}
		if w, err := c.newSweep(tile); err == nil {
			sweeps = append(sweeps, w)
		}
	}
	return sweeps
}

func (c *chain) adopt(measured *timings) {
	c.plainCost = measured.Plain
	for _, w := range c.sweeps {
		w.cost = measured.of(w.Tile)
	}
	c.sweeps = slices.DeleteFunc(c.sweeps, func(w *sweep) bool { return w.cost == 0 })
}
