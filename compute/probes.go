package compute

import (
	"tandem/internal/files/checkpoint"
	"tandem/internal/scene"
)

// Sampled reports whether the probes have been sampled since Start.
func (s *Simulation) Sampled() bool { return s.sampled }

// Sample takes a sample of every probe. It waits for the device.
func (s *Simulation) Sample(view *View) error {
	s.use(view)
	for _, p := range s.scene.Probes {
		if s.scene.Summary(p) == nil {
			s.scene.Record(p, s.Vars, nil, !s.sampled && !s.recalled[p])
			continue
		}
		err := s.Read(view, s.scene.Summary(p), func(summary []byte) error {
			s.scene.Record(p, s.Vars, summary, !s.sampled && !s.recalled[p])
			return nil
		})
		if err != nil {
			return err
		}
	}
	s.sampled = true
	return nil
}

// History is the first, lowest and highest sample of the probes that have had any, and whose
// earlier samples the scene uses.
func (s *Simulation) History() map[string][3]checkpoint.Number {
	history := map[string][3]checkpoint.Number{}
	for _, p := range s.scene.Probes {
		if v := p.Earlier(s.Vars); p.History && (s.sampled || s.recalled[p]) {
			if !p.Extremes { // so that the file does not depend on samples that nothing needs
				v = []float64{v[0], v[0], v[0]}
			}
			history[p.Name] = [3]checkpoint.Number{checkpoint.Number(v[0]), checkpoint.Number(v[1]), checkpoint.Number(v[2])}
		}
	}
	return history
}

// Recall has the next samples go on from a History.
func (s *Simulation) Recall(history map[string][3]checkpoint.Number) {
	s.recalled = map[*scene.Probe]bool{}
	for _, p := range s.scene.Probes {
		if values, known := history[p.Name]; known {
			s.recalled[p] = true
			for i, v := range values {
				p.Earlier(s.Vars)[i] = float64(v)
			}
		}
	}
}
