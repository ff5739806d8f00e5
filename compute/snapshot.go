package compute

import (
	"slices"

	"tandem/internal/gpu/cl"
	"tandem/internal/scene"
)

// Snapshot is a copy, on the host, of the state at one step.
type Snapshot struct {
	clock    [2]float64
	contents map[string][]byte
}

// Snapshot copies the state, unless that is more than limit bytes.
func (s *Simulation) Snapshot(limit int64) (*Snapshot, error) {
	state := slices.DeleteFunc(slices.Clone(s.scene.Buffers), func(b *scene.Buffer) bool { return !s.Stateful(b) })
	for _, b := range state {
		if limit -= s.store(b).shape.Bytes; limit < 0 {
			return nil, nil
		}
	}
	shot := &Snapshot{[2]float64(s.Vars[scene.StepSlot:]), map[string][]byte{}}
	for _, b := range state {
		err := s.context.Map(s.store(b).mem, cl.Read, func(contents []byte) error {
			shot.contents[b.Name] = slices.Clone(contents)
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return shot, nil
}

// Restore goes back to a snapshot.
func (s *Simulation) Restore(shot *Snapshot) error {
	copy(s.Vars[scene.StepSlot:], shot.clock[:])
	s.changed()
	for _, b := range s.scene.Buffers {
		if contents := shot.contents[b.Name]; contents != nil && !b.Private && !b.PerView() {
			if err := s.write(s.store(b), contents); err != nil {
				return err
			}
		}
	}
	return nil
}

// Params are the values of the params that do not change by themselves, by name.
func (s *Simulation) Params() map[string][]float64 {
	values := map[string][]float64{}
	for _, p := range s.scene.Params {
		if p.Value.Needs == 0 {
			values[p.Name] = slices.Clone(p.Slots(s.Vars))
		}
	}
	return values
}

// SetParams gives params the values that they had in another version of the scene.
func (s *Simulation) SetParams(values map[string][]float64) {
	for _, p := range s.scene.Params {
		copy(p.Slots(s.Vars), values[p.Name])
	}
	s.params++
	s.changed()
}
