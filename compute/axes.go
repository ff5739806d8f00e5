package compute

import (
	"regexp"
	"slices"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/scene"
	"tandem/internal/scene/ctext"
)

var asksForID = regexp.MustCompile(`\bget_(?:global|local|group)_(?:linear_)?id\b(?:\s*\(\s*([012])\s*\))?`)

// axesRead counts the axes up to the last one whose id the code reads. The literal count covers
// calls with a constant axis. If the code computes an axis, all three are possible.
func axesRead(code string) (literal, possible int) {
	for _, match := range asksForID.FindAllStringSubmatch(code, -1) {
		if match[1] == "" {
			possible = 3
		} else {
			literal = max(literal, int(match[1][0]-'0')+1)
		}
	}
	return literal, max(literal, possible)
}

// Warnings lists the passes whose range has a different number of axes than their kernel reads.
// OpenCL runs those silently, on one row of the data. They are not errors, since the source is
// only read as text.
func (s *Simulation) Warnings() error {
	var warnings fault.List
	for _, l := range s.launches {
		if l.Source == nil && l.kernel != nil {
			warnings.Add(l.axesWarning())
		}
	}
	return warnings.Err()
}

func (l *launch) axesWarning() error {
	code := ctext.WithoutComments(l.program.text)
	bodies := ctext.VoidFunctions(code)
	span, found := bodies[l.kernel.Name]
	if !found {
		return nil
	}
	body := code[span[0]:span[1]]
	// The kernel may reach all of the code but the other kernels that it does not call.
	reachable := []byte(code + l.program.options)
	for name, other := range bodies {
		if other != span && slices.Contains(l.program.Kernels, name) && !strings.Contains(body, name+"(") {
			clear(reachable[other[0]:other[1]])
		}
	}
	literal, _ := axesRead(body)
	_, possible := axesRead(string(reachable))
	axes := len(l.Over)
	for axes > 1 && l.Over[axes-1].Needs == 0 && l.Over[axes-1].Value(l.sim.Vars) == 1 {
		axes--
	}
	switch {
	case possible > 0 && possible < axes:
		return fault.Inputf(l.pos, "warning: over has %d axes, and %s never reads get_global_id(%d), so it does the same work many times", axes, l.Kernel, axes-1).
			Try(`Read the id of each axis or, for one index into a whole buffer u, write over = "len(u)".`)
	case literal > len(l.Over) && slices.ContainsFunc(l.uses, func(b *scene.Buffer) bool { return len(b.Size) >= literal }):
		return fault.Inputf(l.pos, "warning: %s reads get_global_id(%d), which is always 0, since over has no such axis", l.Kernel, literal-1).
			Try("Give over a buffer's name, or a list of %d sizes.", literal)
	}
	return nil
}
