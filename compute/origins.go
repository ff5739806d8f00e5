package compute

import "tandem/internal/scene"

// Origin returns what was subtracted from b's values when they were loaded, or nil. A resumed run
// has it from its checkpoint, since the file may have changed, or have come with --load.
func (s *Simulation) Origin(b *scene.Buffer) ([]float64, error) {
	if origin, resumed := s.resumedOrigins[b.Name]; resumed {
		return origin, nil
	}
	return b.Origin()
}

// originsOf returns the origins of those buffers that came from a file, by name.
func (s *Simulation) originsOf(buffers []*scene.Buffer) (map[string][]float64, error) {
	origins := map[string][]float64{}
	for _, b := range buffers {
		origin, err := s.Origin(b)
		if err != nil {
			return nil, err
		}
		if _, resumed := s.resumedOrigins[b.Name]; resumed || b.File != nil || b.Load != nil {
			origins[b.Name] = origin
		}
	}
	return origins, nil
}
