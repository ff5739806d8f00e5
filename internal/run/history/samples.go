package history

import (
	"slices"
	"sort"
)

// Sample is the probes' values at a step, after that step's inputs.
type Sample struct {
	Step   int
	Time   float64
	Names  []string // Samples share this slice for as long as the scene has the same probes.
	Values []float64
}

// mostSamples is how many of the latest are kept at least.
const mostSamples = 1_000_000

// AddSample adds one of the present step, which is the last of the timeline.
func (h *History) AddSample(s Sample) {
	h.cutSamples(s.Step)
	if n := len(h.samples); n > 0 && slices.Equal(h.samples[n-1].Names, s.Names) {
		s.Names = h.samples[n-1].Names
	}
	h.samples = append(h.samples[max(0, len(h.samples)+1-mostSamples):], s)
}

// Samples are those before the present step. Nobody may change them, and any thread may read them.
func (h *History) Samples() []Sample { return h.samplesBefore(h.session.Steps()) }

func (h *History) samplesBefore(step int) []Sample {
	n := sort.Search(len(h.samples), func(i int) bool { return h.samples[i].Step >= step })
	return h.samples[:n:n]
}

// cutSamples drops those from a step on.
func (h *History) cutSamples(step int) {
	if kept := h.samplesBefore(step); len(kept) < len(h.samples) {
		h.samples = kept
	}
}
