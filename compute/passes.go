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
	name string // empty for a group
	once func() error
	effects
}

// effects are what a pass touches.
type effects struct {
	uses, writes []*scene.Buffer
	launches     []*launch
	formulas     []*formula.Formula
	needs        formula.Needs
	partial      bool // a kernel is not bound in full, so there may be more
}

func (e *effects) add(other effects) {
	e.uses, e.writes, e.needs = append(e.uses, other.uses...), append(e.writes, other.writes...), e.needs|other.needs
	e.formulas = append(e.formulas, other.formulas...)
	e.launches, e.partial = append(e.launches, other.launches...), e.partial || other.partial
}

func (e *effects) depend(formulas ...*formula.Formula) {
	for _, f := range formulas {
		if f != nil {
			e.needs, e.formulas = e.needs|f.Needs, append(e.formulas, f)
		}
	}
}

func (s *Simulation) compile(list []*plan.Pass, errs *fault.List) []*pass {
	passes := make([]*pass, len(list))
	for i, plan := range list {
		p := &pass{Pass: plan}
		s.compileAction(p, errs)
		p.depend(p.When, p.Repeat)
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
		p.name, p.once, p.effects = a.Kernel, l.run, l.effects
		p.launches = []*launch{l}
		p.partial = l.kernel == nil || len(l.arguments) < len(l.kernel.Args)
	case plan.Swap:
		p.name, p.uses, p.writes = "swap", a[:], a[:]
		p.once = func() error {
			first, second := s.slot(a[0]), s.slot(a[1])
			*first, *second = *second, *first
			return nil
		}
	case plan.Copy:
		p.name, p.uses, p.writes = "copy", a[:], a[1:]
		p.once = func() error {
			s.store(a[1]).writes++
			return s.context.Copy(s.store(a[0]).mem, s.store(a[1]).mem)
		}
	case plan.Fill:
		p.name, p.uses = "fill", []*scene.Buffer{a.Buffer}
		p.writes = slices.Clone(p.uses)
		p.depend(a.Value)
		element := make([]byte, a.Buffer.Type.Size())
		p.once = func() error {
			if err := a.Buffer.Encode(element, a.Value, s.Vars); err != nil {
				return err
			}
			return s.fill(s.store(a.Buffer), element)
		}
	case plan.Group:
		inner := s.compile(a, errs)
		for _, member := range inner {
			p.add(member.effects)
		}
		p.once = func() error { return s.run(inner) }
	}
}

func (s *Simulation) run(passes []*pass) error {
	for _, p := range passes {
		if err := s.runPass(p); err != nil {
			return err
		}
	}
	return nil
}

func (s *Simulation) runPass(p *pass) (err error) {
	times := 1
	if p.Repeat != nil {
		times, err = p.Repeat.Count(s.Vars, 0, "repeat")
	}
	for i := 0; i < times && err == nil; i++ {
		if p.Counter != 0 {
			s.Vars[p.Counter] = float64(i)
		}
		if p.When == nil || p.When.Value(s.Vars) != 0 {
			if err = p.once(); err == nil && s.AfterPass != nil && p.name != "" {
				err = s.AfterPass(p.name, p.Pos)
			}
		}
	}
	if err != nil {
		return fault.Locate(err, p.Pos)
	}
	return nil
}
