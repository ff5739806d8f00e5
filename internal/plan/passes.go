package plan

import (
	"fmt"
	"slices"

	"tandem/internal/fault"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// Pass is an action, with when and how often it runs.
type Pass struct {
	Pos    fault.Pos
	Action Action

	// When is nil for a pass that always runs, and Repeat for one that runs once.
	When, Repeat *formula.Formula
	// Until, if set, ends the repeats after one at which it holds.
	Until *formula.Formula
	// Counter is the slot that counts the repeats, or 0 if there is none.
	Counter int
	// Writes are the only buffers whose change matters. If it is nil, all that the action may change do.
	Writes []*scene.Buffer
	// Overwrites says that a derive pass replaces all of its outputs, so they need not be cleared first.
	Overwrites bool
}

// Action is one of the six things that package compute can run: a *Launch, *Stencil, Swap, Copy, Fill or Group.
type Action interface{ isAction() }

// Launch runs a kernel.
type Launch struct {
	scene.Launch

	// Source is the program of one of Tandem's own kernels. It is nil for a kernel of the scene.
	Source *scene.Source
}

// Swap makes two buffers trade places.
type Swap scene.Swap

// Copy copies the first buffer to the second.
type Copy scene.Copy

// Fill sets every element of a buffer.
type Fill scene.Fill

// Group is passes that run, or repeat, together.
type Group []*Pass

func (*Launch) isAction() {}
func (Swap) isAction()    {}
func (Copy) isAction()    {}
func (Fill) isAction()    {}
func (Group) isAction()   {}

// Named finds what to bind to the kernel's argument of that name.
// Tandem's own kernels get only what they are given, and never see the scene's names.
func (k *Launch) Named(name string, pos fault.Pos) (scene.Arg, error) {
	given := slices.ContainsFunc(k.Args, func(a scene.Arg) bool { return a.Name == name })
	if k.Source != nil && !given {
		return scene.Arg{}, fault.Failedf("the built-in kernel %s lacks its argument %s", k.Kernel, name)
	}
	return k.Launch.Named(name, pos)
}

func (p *planner) planPasses(declared []*scene.Pass) []*Pass {
	var passes []*Pass
	for _, d := range declared {
		p.purpose = fmt.Sprintf("the %s on %s", d.Kind, d.Pos.From(fault.Pos{File: p.plan.File.String()}))
		action := p.afterGathering(d.Fields, p.planAction(d.Action, d.Pos), d.Pos)
		passes = append(passes, &Pass{Pos: d.Pos, Action: action, When: d.When, Repeat: d.Repeat, Until: d.Until, Counter: d.Counter, Writes: d.Writes, Overwrites: d.Overwrites})
	}
	return passes
}

// planAction has a case for each kind of pass. A kind that Tandem's own kernels carry out is
// planned in the file of its name.
func (p *planner) planAction(declared scene.Action, pos fault.Pos) Action {
	switch a := declared.(type) {
	case *scene.Launch:
		return &Launch{Launch: *a}
	case scene.Swap:
		return Swap(a)
	case scene.Copy:
		return Copy(a)
	case scene.Fill:
		return Fill(a)
	case scene.Group:
		return Group(p.planPasses(a))
	case *scene.Stencil:
		return p.planStencil(a, pos)
	case scene.Sort:
		return p.planSort(a, pos)
	case scene.Scan:
		return p.planOwnScan(a, pos)
	case scene.Reduce:
		return p.planReduce(a, pos)
	case scene.FFT:
		return p.planFFT(a, pos)
	case scene.Histogram:
		return p.planHistogram(a, pos)
	case scene.Compact:
		return p.planCompact(a, pos)
	case scene.Grid:
		return p.planGrid(a, pos)
	}
	panic(fmt.Sprintf("planAction has no case for %T", declared))
}

// derive adds private passes that run, together, whenever one of writes is needed.
func (p *planner) derive(pos fault.Pos, writes []*scene.Buffer, passes ...*Pass) {
	p.plan.Derive = append(p.plan.Derive, &Pass{Pos: pos, Action: Group(passes), Writes: writes})
}
