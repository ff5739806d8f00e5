package compute

import "tandem/internal/scene"

// rim follows a field that is kept only near the faces. A sweep writes nothing else of its partner,
// so the rest of the two must be alike before they are swapped.
type rim struct {
	buffer *scene.Buffer
	alike  bool
	seen   rimState // The chain's last launch left them so.
}

// rimState changes with anything that could make a buffer and its partner differ outside the rim.
type rimState struct {
	stores [2]*store
	writes [2]uint64
	width  float64
}

func (s *Simulation) rimState(b *scene.Buffer) rimState {
	own, partner := s.store(b), s.store(s.plan.Partner(b))
	return rimState{stores: [2]*store{own, partner}, writes: [2]uint64{own.writes, partner.writes}, width: b.Rim.Value(s.Vars)}
}

// openRims comes before the chain's launches. For a sweep, it copies to its partner each field that
// anything else has touched.
func (c *chain) openRims(forSweep bool) error {
	for i := range c.rims {
		r := &c.rims[i]
		now := c.sim.rimState(r.buffer)
		r.alike = r.alike && now == r.seen
		if r.alike || !forSweep {
			continue
		}
		if err := c.sim.context.Copy(now.stores[0].mem, now.stores[1].mem); err != nil {
			return err
		}
		r.alike = true
	}
	return nil
}

// closeRims comes after those launches, which write nothing outside a rim.
func (c *chain) closeRims() {
	for i := range c.rims {
		c.rims[i].seen = c.sim.rimState(c.rims[i].buffer)
	}
}
