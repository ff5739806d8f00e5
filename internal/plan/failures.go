package plan

import (
	"slices"

	"tandem/internal/fault"
	"tandem/internal/scene/formula"
)

// Failure is something that may go wrong in a pass, and that only its kernel can tell. That of a stencil has
// no text, since package compute knows its fields.
type Failure struct {
	Pos          fault.Pos
	What, Remedy string
}

// flag returns the word of Plan.Flags that a kernel sets for a failure. Equal failures share one.
func (p *planner) flag(f Failure) int {
	if i := slices.Index(p.plan.Failures, f); i >= 0 {
		return i
	}
	return p.addFlag(f)
}

func (p *planner) addFlag(f Failure) int {
	plan := p.plan
	if plan.Flags == nil {
		count := Computed(func(formula.Vars) float64 { return float64(len(plan.Failures)) })
		plan.Flags = p.newPrivate("failures", uint1, f.Pos, count)
	}
	plan.Failures = append(plan.Failures, f)
	return len(plan.Failures) - 1
}
