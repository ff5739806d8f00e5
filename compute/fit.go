package compute

import (
	"slices"

	"tandem/internal/files/checkpoint"
	"tandem/internal/scene"
)

// Misfits are the differences that keep a checkpoint's buffers from being loaded as they are.
type Misfits struct {
	// Foreign are the checkpoint's buffers that the scene lacks, or has in another form.
	Foreign []checkpoint.Buffer
	// Missing are the scene's buffers that carry state, and that the checkpoint lacks in their form.
	Missing []*scene.Buffer
}

// None reports whether the checkpoint fits.
func (m Misfits) None() bool { return m.Foreign == nil && m.Missing == nil }

// Compare holds the buffers of a checkpoint against the scene's. Trails need not fit.
func (s *Simulation) Compare(stored []checkpoint.Buffer) Misfits {
	var misfits Misfits
	fitting := map[string]bool{}
	for _, b := range s.plan.Buffers {
		switch {
		case b.Private || b.PerView():
		case slices.ContainsFunc(stored, s.Describe(b).Fits):
			fitting[b.Name] = true
		case s.Stateful(b):
			misfits.Missing = append(misfits.Missing, b)
		}
	}
	for _, there := range stored {
		if !there.Trails && !fitting[there.Name] {
			misfits.Foreign = append(misfits.Foreign, there)
		}
	}
	return misfits
}

// IsTable reports whether the scene gives b values or a file, which none of its passes change.
func (s *Simulation) IsTable(b *scene.Buffer) bool {
	given := b.Values != nil || b.File != nil
	return given && b.Load == nil && !writesTo(slices.Concat(s.init, s.prepare, s.step), b)
}

// Unlisted returns the buffers of a checkpoint that a [[migrate]] entry does not list as old ones.
// If the checkpoint lacks one of the old ones, the entry is not for it, and ok is false.
func (s *Simulation) Unlisted(entry *scene.Migration, stored []checkpoint.Buffer) (rest []checkpoint.Buffer, ok bool) {
	rest = slices.Clone(stored)
	for _, old := range entry.Old {
		there := s.Describe(old.Buffer)
		there.Name = old.Was
		i := slices.IndexFunc(rest, there.Fits)
		if i < 0 {
			return nil, false
		}
		rest = slices.Delete(rest, i, i+1)
	}
	return rest, true
}
