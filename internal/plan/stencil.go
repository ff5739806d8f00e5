package plan

import (
	"slices"

	"tandem/internal/fault"
	"tandem/internal/scene"
)

// Stencil applies a function to each cell of a grid. Its kernels are written by package compute/stencil,
// since they follow the function's parameters.
type Stencil struct {
	*scene.Stencil
	Pos fault.Pos

	// Flag is the word of Plan.Flags that gets the number of a field, from 1, if the function reads beyond its radius.
	Flag int
	// Chain is nil for a stencil that is never fused with another, nor with itself.
	Chain *Chain
}

func (*Stencil) isAction() {}

// Chain is stencils of one grid that run in turn, and so may be fused into one sweep over memory.
// Each field that they write has a partner.
type Chain struct {
	Members []*Stencil
	Fuse    int // This is what its members state, or else scene.Automatic.
	// Loops says that the first member may run right after the last. Otherwise a sweep has one step at most.
	Loops bool
}

// leastFusedCells is the size below which a grid's steps take too little time to be worth a trial.
const leastFusedCells = 1 << 19

// Partner is the private buffer that receives b's new contents while the old ones are still being
// read, and is then swapped with b. It is nil for a buffer that is always written in place.
func (p *Plan) Partner(b *scene.Buffer) *scene.Buffer {
	for _, partner := range p.Buffers {
		if partner.PartnerOf == b {
			return partner
		}
	}
	return nil
}

func (p *planner) planStencil(declared *scene.Stencil, pos fault.Pos) *Stencil {
	for _, b := range declared.Writes {
		if declared.Around(b).Reaches() {
			p.addPartner(b)
		}
	}
	s := &Stencil{Stencil: declared, Pos: pos, Flag: p.addFlag(Failure{Pos: pos})}
	p.plan.Stencils = append(p.plan.Stencils, s)
	return s
}

func (p *planner) addPartner(b *scene.Buffer) {
	if p.plan.Partner(b) == nil {
		p.newPrivate("the copy of "+b.Name, b.Type, b.Pos, b.Size...).PartnerOf = b
	}
}

// planChains finds the stencils that may be fused. It comes when all other memory has been planned,
// since fusing must never be the reason why a scene does not fit.
func (p *planner) planChains() {
	p.findChains(p.plan.Step, true)
	for _, s := range p.plan.Stencils {
		if s.Fuse > 0 && s.Chain == nil {
			p.reader.Report(fault.Inputf(s.Pos, "the steps of %s cannot be fused, since they never follow one another", s.Call.Kernel).
				Try("In [[step]], give it repeat, or leave it no when, and no other pass beside it without one. Otherwise leave out fuse."), s.Pos)
		}
	}
}

// findChains looks through one list of passes. If it loops, its first pass runs right after its last.
func (p *planner) findChains(passes []*Pass, loops bool) {
	// A pass with a condition interrupts a chain only in the steps in which it runs.
	steady := slices.DeleteFunc(slices.Clone(passes), func(pass *Pass) bool { return pass.When != nil })
	for _, pass := range passes {
		isAlone := loops && (len(passes) == 1 || len(steady) == 1 && steady[0] == pass)
		switch action := pass.Action.(type) {
		case Group:
			p.findChains(action, isAlone || pass.Repeat != nil)
		case *Stencil:
			if pass.Repeat != nil || isAlone {
				p.addChain([]*Stencil{action}, true)
			}
		}
	}
	for rest := steady; len(rest) > 0; {
		members := p.leadingStencils(rest)
		if len(members) > 1 {
			p.addChain(members, loops && len(members) == len(steady))
		}
		rest = rest[max(1, len(members)):]
	}
}

// leadingStencils gives the first passes, for as long as they are stencils of one grid that run once.
func (p *planner) leadingStencils(passes []*Pass) (stencils []*Stencil) {
	for _, pass := range passes {
		s, isStencil := pass.Action.(*Stencil)
		if !isStencil || pass.Repeat != nil || stencils != nil && !p.plan.SameGrid(s.Grid(), stencils[0].Grid()) {
			break
		}
		stencils = append(stencils, s)
	}
	return stencils
}

// statedFuse gives what the members say of fuse, and records an error if the chain cannot keep to that.
func (p *planner) statedFuse(members []*Stencil, loops bool) int {
	fuse := scene.Automatic
	for _, m := range members {
		switch {
		case m.Fuse == scene.Automatic:
			continue
		case fuse != scene.Automatic && m.Fuse != fuse:
			p.reader.Report(fault.Inputf(m.Pos, "fuse is %d here, and %d in a stencil that this one is fused with", m.Fuse, fuse).Try("State it once."), m.Pos)
		case m.Fuse > 1 && !loops:
			p.reader.Report(fault.Inputf(m.Pos, "%d steps of %s cannot be fused, since another pass runs between them", m.Fuse, m.Call.Kernel).
				Try("Make that pass a stencil, or give it a when. With fuse = 1, the stencils of one step are fused."), m.Pos)
		}
		fuse = m.Fuse
	}
	return fuse
}

func (p *planner) addChain(members []*Stencil, loops bool) {
	chain := &Chain{Members: members, Fuse: p.statedFuse(members, loops), Loops: loops}
	var lacking []*scene.Buffer
	for _, m := range members {
		for _, b := range m.Writes {
			if p.plan.Partner(b) == nil && !slices.Contains(lacking, b) {
				lacking = append(lacking, b)
			}
		}
	}
	if chain.Fuse == 0 || chain.Fuse == scene.Automatic && !p.mayGainByFusing(members[0].Grid(), lacking) {
		return
	}
	p.purpose = "fused steps"
	for _, b := range lacking {
		p.addPartner(b)
	}
	for _, m := range members {
		m.Chain = chain
	}
}

// mayGainByFusing reports whether a grid is large enough, and the device has room for the partners that are lacking.
func (p *planner) mayGainByFusing(grid *scene.Buffer, lacking []*scene.Buffer) bool {
	if p.options.FusingRoom == 0 || p.plan.TypicalLen(grid) < leastFusedCells {
		return false
	}
	var bytes float64
	for _, b := range slices.Concat(p.plan.Buffers, lacking) {
		bytes += p.plan.TypicalLen(b) * float64(b.Type.Size())
	}
	return lacking == nil || bytes <= float64(p.options.FusingRoom)
}
