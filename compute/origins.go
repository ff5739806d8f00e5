package compute

import (
	"slices"

	"tandem/internal/elem"
	"tandem/internal/files/checkpoint"
	"tandem/internal/files/data"
	"tandem/internal/scene"
)

// Origin returns what was subtracted from b's values when they were loaded. A resumed run
// has it from its checkpoint, since the file may have changed, or have come with --load.
func (s *Simulation) Origin(b *scene.Buffer) (data.Origin, error) {
	if origin, resumed := s.resumedOrigins[b.Name]; resumed {
		return origin, nil
	}
	return b.Origin()
}

// recordOrigins gives a header the origins of those buffers that came from a file.
func (s *Simulation) recordOrigins(h *checkpoint.Header, buffers []*scene.Buffer) error {
	h.Origins, h.Fine = map[string][]checkpoint.Sample{}, nil
	for _, b := range buffers {
		origin, err := s.Origin(b)
		if err != nil {
			return err
		}
		if _, resumed := s.resumedOrigins[b.Name]; resumed || b.File != nil || b.Load != nil {
			var at []checkpoint.Sample
			for _, n := range origin.At {
				at = append(at, checkpoint.Sample(n))
			}
			h.Origins[b.Name] = at
		}
		if origin.Fine {
			h.Fine = append(h.Fine, b.Name)
		}
	}
	return nil
}

// originsIn returns what recordOrigins has put in a header.
func originsIn(h *checkpoint.Header) map[string]data.Origin {
	origins := map[string]data.Origin{}
	for name, at := range h.Origins {
		origin := data.Origin{Fine: slices.Contains(h.Fine, name)}
		for _, n := range at {
			origin.At = append(origin.At, elem.Number(n))
		}
		origins[name] = origin
	}
	return origins
}
