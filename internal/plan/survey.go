package plan

import (
	"slices"

	"tandem/internal/elem"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// SurveyBins is the number of bins in a Survey.
const SurveyBins = 64

// Survey is the work of a histogram that a window shows. Like a Migration it is a plan apart, so it
// can be made for any buffer of a running scene, and costs nothing until it is wanted.
type Survey struct {
	// Plan has the passes as its Init. Its Buffers are those of the scene's plan, and then its own.
	Plan *Plan
	// Of is the buffer of the scene's plan that the passes read.
	Of *scene.Buffer
	// Counts has a ulong for each bin. Extremes is a summary, whose z and w are the outer edges.
	Counts, Extremes *scene.Buffer
}

// Survey plans the histogram of one of the plan's buffers, or of a field of its structs. Any thread may call it.
func (p *Plan) Survey(of scene.Scalar) Survey {
	apart := &planner{plan: newPlan(p.Scene, p.options), options: p.options, start: p.NewVars(), purpose: "the histogram"}
	apart.plan.Buffers = slices.Clone(p.Buffers)
	s := Survey{Plan: apart.plan, Of: of.Buffer}
	if of.Field != nil && !slices.Contains(p.Buffers, of.Buffer) {
		s.Of = of.Whole()
		of.Buffer = apart.newFieldCopy(of.Buffer, apart.purpose)
		s.Plan.Init = append(s.Plan.Init, apart.gather(of.Buffer, of.Pos))
	}
	s.Counts = apart.newPrivate("survey", elem.Type{Scalar: elem.ULong, Width: 1}, of.Pos, formula.Const(SurveyBins))
	s.Plan.Init = append(s.Plan.Init, apart.planHistogram(scene.Histogram{Of: of, Into: s.Counts}, of.Pos)...)
	s.Extremes = apart.findPrivate(rangeName(s.Counts))
	return s
}
