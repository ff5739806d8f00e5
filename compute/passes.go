package compute

import (
	"slices"

	"tandem/internal/fault"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// pass is a plan.Pass that can run.
type pass struct {
	*plan.Pass
	name    string         // This is empty for a group of passes.
	runOnce func() error   // This queues one repetition.
	defers  bool           // It is a stencil or a group, whose work may wait in a chain. It calls afterPass itself.
	reads   []formula.Read // Each repetition fetches these first. A group leaves that to its members.
	members []*pass        // These are those of a group.
	effects
}

// effects are what a pass reads, writes, launches and evaluates.
type effects struct {
	uses, writes []*scene.Buffer
	launches     []*launch
	formulas     []*formula.Formula
	needs        formula.Needs
	partial      bool // Some kernel's arguments are not all bound, so the lists may be incomplete.
}

func (e *effects) add(other effects) {
	e.uses = append(e.uses, other.uses...)
	e.writes = append(e.writes, other.writes...)
	e.launches = append(e.launches, other.launches...)
	e.formulas = append(e.formulas, other.formulas...)
	e.needs |= other.needs
	e.partial = e.partial || other.partial
}

// depend records formulas that the pass evaluates. It skips those that are nil.
func (e *effects) depend(formulas ...*formula.Formula) {
	for _, f := range formulas {
		if f != nil {
			e.needs |= f.Needs
			e.formulas = append(e.formulas, f)
		}
	}
}

// compile binds the plan's passes to their kernels and buffers, and adds any errors to errs.
func (s *Simulation) compile(list []*plan.Pass, errs *fault.List) []*pass {
	passes := make([]*pass, len(list))
	for i, planned := range list {
		p := &pass{Pass: planned}
		s.compileAction(p, errs)
		if _, isGroup := p.Action.(plan.Group); !isGroup {
			p.reads = readsOf(p.formulas...)
		}
		p.depend(p.When, p.Repeat, p.Until)
		p.uses = slices.Concat(p.uses, s.plan.BuffersRead(readsOf(p.formulas...)))
		for _, b := range p.Writes {
			if !p.partial && !b.Private && !slices.Contains(p.writes, b) {
				errs.Inputf(p.Pos, "writes names %s, which this pass cannot write", b.Name).Try("Name only buffers that it fills, copies to, or gives to arguments that are not const.")
			}
		}
		if p.Writes != nil {
			p.writes = p.Writes
		}
		s.needs |= p.needs
		passes[i] = p
	}
	return passes
}

func (s *Simulation) compileAction(p *pass, errs *fault.List) {
	switch a := p.Action.(type) {
	case *plan.Launch:
		l := s.newLaunch(a, p.Pos, errs)
		p.name, p.runOnce, p.effects = a.Kernel, l.run, l.effects
		p.launches = []*launch{l}
		p.partial = l.kernel == nil || len(l.arguments) < len(l.kernel.Args)
	case *plan.Stencil:
		s.bindStencil(p, a)
	case plan.Swap:
		p.name, p.uses, p.writes = "swap", a[:], a[:]
		p.runOnce = func() error {
			s.swap(a[0], a[1])
			return nil
		}
	case plan.Copy:
		p.name, p.uses, p.writes = "copy", a[:], a[1:]
		p.runOnce = func() error {
			s.store(a[1]).writes++
			return s.context.Copy(s.store(a[0]).mem, s.store(a[1]).mem)
		}
	case plan.Fill:
		p.name, p.uses = "fill", []*scene.Buffer{a.Buffer}
		p.writes = slices.Clone(p.uses)
		p.depend(a.Value)
		element := make([]byte, a.Buffer.Type.Size())
		p.runOnce = func() error {
			if err := a.Buffer.Encode(element, a.Value, s.Vars); err != nil {
				return err
			}
			return s.fill(s.store(a.Buffer), element)
		}
	case plan.Group:
		p.members = s.compile(a, errs)
		for _, member := range p.members {
			p.add(member.effects)
		}
		p.runOnce = func() error { return s.run(p.members) }
		p.defers = true
	}
}

func (s *Simulation) swap(a, b *scene.Buffer) {
	first, second := s.slot(a), s.slot(b)
	*first, *second = *second, *first
}

func (s *Simulation) run(passes []*pass) error {
	for _, p := range passes {
		if err := s.runPass(p); err != nil {
			return err
		}
	}
	return nil
}

// runPass queues each repetition of a pass whose condition holds. It is on the path of every step,
// and must not allocate.
func (s *Simulation) runPass(p *pass) error {
	times, err := s.repetitions(p)
	for i, done := 0, false; i < times && !done && err == nil; i++ {
		if p.Counter != 0 {
			s.Vars[p.Counter] = float64(i)
		}
		done, err = s.runIfWanted(p)
	}
	if err != nil {
		return fault.Locate(err, p.Pos)
	}
	return nil
}

// repetitions is the most times that a pass runs.
func (s *Simulation) repetitions(p *pass) (int, error) {
	if p.Repeat == nil {
		return 1, nil
	}
	if err := s.fetch(p.Repeat.Reads); err != nil {
		return 0, err
	}
	return p.Repeat.Count(s.Vars, 0, "repeat")
}

// runIfWanted queues one repetition if the pass's when holds. It then reports whether its until does.
func (s *Simulation) runIfWanted(p *pass) (done bool, err error) {
	if p.When != nil {
		if wanted, err := s.holds(p.When); !wanted {
			return false, err
		}
	}
	if err := s.fetch(p.reads); err != nil {
		return false, err
	}
	if err := s.runRepetition(p); err != nil || p.Until == nil {
		return false, err
	}
	return s.holds(p.Until)
}

func (s *Simulation) runRepetition(p *pass) error {
	if p.defers {
		return p.runOnce()
	}
	if err := s.flush(); err != nil {
		return err
	}
	if err := p.runOnce(); err != nil {
		return err
	}
	return s.afterPass(p.name, p.Pos)
}

func (s *Simulation) afterPass(name string, pos fault.Pos) error {
	if s.AfterPass == nil {
		return nil
	}
	return s.AfterPass(name, pos)
}
