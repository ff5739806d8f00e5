package compute

import (
	"slices"

	"tandem/internal/gpu/cl"
	"tandem/internal/plan"
)

// Histogram says how a buffer's finite values are spread.
type Histogram struct {
	Low, High float64 // These are the least and the greatest. If there is no finite value, Low is the greater.
	Counts    []float64
}

// Survey is a compiled plan.Survey, with the memory that it works in.
type Survey struct {
	plan plan.Survey
	sim  *Simulation
}

// CompileSurvey gets a survey ready to run. Call it outside an acquire, and Release the result.
func (s *Simulation) CompileSurvey(planned plan.Survey) (*Survey, error) {
	sim, err := Compile(s.context, s.programs.cache, planned.Plan, nil, Options{Live: true})
	if err != nil {
		return nil, err
	}
	sim.allocator = plainAllocator{s.context}
	sim.stores = make([]*store, len(planned.Plan.Buffers))
	copy(sim.Vars, s.Vars) // The sizes may follow the view.
	for _, b := range planned.Plan.Buffers {
		used := slices.ContainsFunc(sim.init, func(p *pass) bool { return slices.Contains(p.uses, b) })
		if !used || b == planned.Of {
			continue
		}
		sim.stores[b.Index], err = sim.allocate(b)
		if err != nil {
			sim.Release()
			return nil, err
		}
	}
	return &Survey{planned, sim}, nil
}

// Release frees its kernels and its memory.
func (v *Survey) Release() { v.sim.Release() }

// Measure runs a survey of the simulation's plan. Only the bins and their edges come to the host.
func (s *Simulation) Measure(view *View, v *Survey) (h Histogram, err error) {
	of, sim := v.plan.Of, v.sim
	if err := s.Refresh(view, of); err != nil {
		return h, err
	}
	copy(sim.Vars, s.Vars)
	for i, st := range sim.stores {
		if st == nil || !st.blank {
			continue
		}
		if err := sim.initialise(sim.plan.Buffers[i], st); err != nil {
			return h, err
		}
	}
	sim.stores[of.Index] = s.store(of)
	err = sim.run(sim.init)
	sim.stores[of.Index] = nil
	if err != nil {
		return h, err
	}
	err = s.context.Map(sim.store(v.plan.Extremes).mem, cl.Read, func(contents []byte) error {
		h.Low, h.High = plan.Extremes(v.plan.Extremes, contents)
		return nil
	})
	if err != nil {
		return h, err
	}
	err = s.context.Map(sim.store(v.plan.Counts).mem, cl.Read, func(contents []byte) error {
		number := v.plan.Counts.Type.Scalar
		for count := range slices.Chunk(contents, number.Size()) {
			h.Counts = append(h.Counts, number.Get(count))
		}
		return nil
	})
	return h, err
}
