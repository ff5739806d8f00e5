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

	// Flag is the word of Plan.Flags that is set if the function reads beyond its radius.
	Flag int
	// Chain is nil for a stencil that is never fused with another, nor with itself.
	Chain *Chain
}

func (*Stencil) isAction() {}

// Chain is stencils of one grid that run in turn, and so may be fused into one sweep over memory.
// Each field that they write has a partner.
type Chain struct {
	Members []*Stencil
	Fuse    int // This is the first member's that states it, or else scene.Automatic.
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
	strayed := Failure{
		Pos: pos, What: declared.Call.Kernel + " has asked at() for a cell beyond its radius",
		Remedy: "Raise radius to the largest offset. A field in the table fields may have its own, and one with a rim has none.",
	}
	s := &Stencil{Stencil: declared, Pos: pos, Flag: p.flag(strayed)}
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
func (p *planner) planChains(passes []*Pass) {
	var members []*Stencil
	interrupted := false // Some pass runs between the members' last and their first.
	end := func() {
		if len(members) > 1 || len(members) == 1 && (!interrupted || members[0].Fuse > 0) {
			p.addChain(members)
		}
		members = nil
	}
	for _, pass := range passes {
		if group, isGroup := pass.Action.(Group); isGroup {
			p.planChains(group)
		}
		stencil, isStencil := pass.Action.(*Stencil)
		if isStencil && pass.Repeat != nil {
			p.addChain([]*Stencil{stencil})
		}
		// A pass with a condition interrupts a chain only in the steps in which it runs.
		if pass.When != nil {
			continue
		}
		joins := isStencil && pass.Repeat == nil
		if !joins || members != nil && !p.plan.SameGrid(stencil.Grid(), members[0].Grid()) {
			interrupted = true
			end()
		}
		if joins {
			members = append(members, stencil)
		}
	}
	end()
}

func (p *planner) addChain(members []*Stencil) {
	chain := &Chain{Members: members, Fuse: scene.Automatic}
	var lacking []*scene.Buffer
	for _, m := range members {
		if chain.Fuse == scene.Automatic {
			chain.Fuse = m.Fuse
		}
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
