package scene

import (
	"fmt"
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
