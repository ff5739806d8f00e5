package scene

import (
	"fmt"
	"runtime"
	"strings"
	"testing"
)

// Each link names the one before it twice, so evaluating the last by substitution would never end.
func TestChainsOfDefinitionsAreEvaluatedOnce(t *testing.T) {
	const links = 200
	var text strings.Builder
	text.WriteString("params.p0 = 'step + 3'\nbuffers.b0 = { type = 'float', size = 5 }\nbuffers.w0 = { type = 'float', size = 'window' }\n")
	for i := links; i > 0; i-- {
		fmt.Fprintf(&text, "params.p%d = '(p%d + p%[2]d) / 2'\n", i, i-1)
		fmt.Fprintf(&text, "buffers.b%d = { type = 'float', size = '(len(b%d) + len(b%[2]d)) / 2' }\n", i, i-1)
		fmt.Fprintf(&text, "buffers.w%d = { type = 'float', size = '(size(w%d) + size(w%[2]d)) / 2' }\n", i, i-1)
	}
	fmt.Fprintf(&text, "probes.all = 'p%d + len(b%[1]d) + len(w%[1]d)'", links)
	s, err := parse(File{}, text.String(), Options{})
	if err != nil {
		t.Fatal(err)
	}
	vars := s.NewVars()
	vars[StepSlot], vars[WindowSlot], vars[WindowSlot+1] = 10, 20, 30
	s.Update(vars)
	if got := s.Probes[0].Expression.Value(vars); got != 13+5+600 {
		t.Errorf("got %v", got)
	}
}

// Allocated bytes stand for work here, since they are the same on a busy machine.
func TestLoadingAllocatesInProportionToTheParams(t *testing.T) {
	bytesPerParam := func(count int) float64 {
		var text strings.Builder
		text.WriteString("[params]\np0 = 0\n")
		for i := 1; i < count; i++ {
			fmt.Fprintf(&text, "p%d = 'p%d + 1'\n", i, i-1)
		}
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		s, err := parse(File{}, text.String(), Options{})
		runtime.ReadMemStats(&after)
		if err != nil {
			t.Fatal(err)
		}
		if got := s.Params[len(s.Params)-1].Value.Value(s.NewVars()); got != float64(count-1) {
			t.Errorf("the last of %d params is %v", count, got)
		}
		return float64(after.TotalAlloc-before.TotalAlloc) / float64(count)
	}
	if few, many := bytesPerParam(1000), bytesPerParam(20000); many > 2*few {
		t.Errorf("a param takes %.0f bytes among 1,000, and %.0f among 20,000", few, many)
	}
}
