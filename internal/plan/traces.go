package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"tandem/internal/fault"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// Trace asks for two expressions to be recorded as the run goes, for a plot over time. What has been
// recorded is part of the state.
type Trace struct {
	// Key tells what is recorded, so that a reload or a checkpoint carries on only the same thing.
	Key   string
	Name  string // This is the text of Y.
	Pos   fault.Pos
	X, Y  *formula.Formula
	Uses  []*scene.Probe // These are the probes that the two name.
	Every int            // It has a sample in every so many steps.
}

// mostTraces is how many full ones fit in the header of a checkpoint, with room to spare.
const mostTraces = 40

// NamesProbe reports whether an expression names one of the scene's probes.
func (r *LayerReader) NamesProbe(text string) bool { return r.probesIn(text) != nil }

func (r *LayerReader) probesIn(text string) (named []*scene.Probe) {
	names := formula.Names(text)
	for _, p := range r.planner.plan.Probes {
		if slices.Contains(names, p.Name) {
			named = append(named, p)
		}
	}
	return named
}

// Record plans a trace of two scalar expressions. Layers that ask for the same one share it. It returns nil after an error.
func (r *LayerReader) Record(x, y string, every int, pos fault.Pos) *Series {
	showsProbes := r.Layer.Probes
	t := &Trace{Name: y, Pos: pos, X: r.Expression(x, pos), Y: r.Expression(y, pos), Every: every}
	r.Layer.Probes = showsProbes // A frame needs no sample of its own for this.
	if t.X == nil || t.Y == nil {
		return nil
	}
	if t.X.Width() != 1 || t.Y.Width() != 1 {
		r.Fail(fault.Inputf(pos, "a series over time takes one number for x and one for y, and %q against %q is a vector", y, x).Try("Pick a component, as with .x."), pos)
		return nil
	}
	if needs := t.X.Needs | t.Y.Needs; needs&(formula.Device|formula.View) != 0 {
		r.Fail(fault.Inputf(pos, "%q against %q is recorded as the run goes, so it can use a buffer or the window only through a probe", y, x).
			Try("Make that expression a probe, and name the probe here."), pos)
		return nil
	}
	t.Uses = append(r.probesIn(x), r.probesIn(y)...)
	digest := xxhash.New()
	fmt.Fprintln(digest, strings.Join(strings.Fields(x), ""), strings.Join(strings.Fields(y), ""))
	for _, p := range t.Uses {
		fmt.Fprintln(digest, p.Definition)
	}
	t.Key = fmt.Sprintf("%016x every %d", digest.Sum64(), every)

	p := r.planner.plan
	if r.records() && !slices.ContainsFunc(p.Traces, func(other *Trace) bool { return other.Key == t.Key }) {
		p.Traces = append(p.Traces, t)
	}
	if len(p.Traces) > mostTraces {
		r.Fail(fault.Inputf(pos, "the scene plots more than %d series over time", mostTraces).Try("Plot fewer. To keep all probes, write them to a file with --probes."), pos)
	}
	s := &Series{Trace: t}
	r.Layer.Series = append(r.Layer.Series, s)
	return s
}
