package compute

import (
	"slices"
	"strings"

	"tandem/compute/stencil"
	"tandem/internal/fault"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// stencilPass is a plan.Stencil that can run.
type stencilPass struct {
	*stencil.Function

	sim   *Simulation
	home  *program // This is the scene's program that has the function.
	plain *launch
	chain *chain // It is nil if the pass is never fused.
}

// compileStencils comes before the passes are compiled. It builds one more program for each source that
// has functions of stencils, with all their plain kernels.
func (s *Simulation) compileStencils(errs *fault.List) {
	functions := map[*program][]*stencil.Function{}
	for _, planned := range s.plan.Stencils {
		home, name, err := s.programs.findFunction(planned.Call.Kernel, planned.Pos)
		if home == nil {
			errs.Add(err)
			continue
		}
		function, err := stencil.Bind(s.plan, planned, name, home.declarations())
		errs.Add(err)
		if err == nil {
			functions[home] = append(functions[home], function)
		}
	}
	for _, home := range s.programs.own {
		if functions[home] != nil {
			errs.Add(s.compilePlain(home, functions[home]))
		}
	}
}

func (s *Simulation) compilePlain(home *program, functions []*stencil.Function) error {
	device := s.context.Device
	wrapper, kernels, err := stencil.Plain(functions, device.Type == "CPU" && !device.CutsLoops())
	if err != nil {
		return err
	}
	built, err := s.buildWrapped(home, wrapper)
	if err != nil {
		return err
	}
	var errs fault.List
	for i, f := range functions {
		plain, err := s.launchGenerated(built, kernels[i], f.Call.Kernel, f.Pos)
		errs.Add(err)
		if err == nil {
			s.stencils = append(s.stencils, &stencilPass{Function: f, sim: s, home: home, plain: plain})
		}
	}
	return errs.Err()
}

// stencilFor is nil for a stencil that had an error.
func (s *Simulation) stencilFor(planned *plan.Stencil) *stencilPass {
	if i := slices.IndexFunc(s.stencils, func(compiled *stencilPass) bool { return compiled.Stencil == planned }); i >= 0 {
		return s.stencils[i]
	}
	return nil
}

// bindStencil gives a pass its action. If the stencil had an error, the pass is partial.
func (s *Simulation) bindStencil(p *pass, planned *plan.Stencil) {
	p.name = planned.Call.Kernel
	compiled := s.stencilFor(planned)
	if compiled == nil {
		p.uses, p.partial = planned.Writes, true
		return
	}
	p.effects = compiled.plain.effects
	p.writes, p.launches = planned.Writes, []*launch{compiled.plain}
	p.runOnce, p.defers = compiled.run, true
}

// wrapped returns the source and the cache's key of a program with code that Tandem has written round it.
func (p *program) wrapped(wrapper scene.Wrapper) (*scene.Source, string) {
	source := *p.source
	source.Wrapper = wrapper
	return &source, p.entry.key + wrapper.Before + wrapper.After
}

func (s *Simulation) buildWrapped(home *program, wrapper scene.Wrapper) (*program, error) {
	source, key := home.wrapped(wrapper)
	built, err := s.programs.cache.borrow(s.context, source, key, false)
	if err == nil {
		s.programs.wrapped = append(s.programs.wrapped, built)
	}
	return built, err
}

// launchGenerated binds a kernel that package stencil has written. Messages call it by the name.
func (s *Simulation) launchGenerated(built *program, kernel stencil.Kernel, name string, pos fault.Pos) (l *launch, err error) {
	planned := &plan.Launch{Launch: scene.Launch{Kernel: name, Over: kernel.Over, Pad: true, ByPosition: true}}
	for _, items := range kernel.Group {
		planned.Group = append(planned.Group, formula.Const(float64(items)))
	}
	for _, input := range kernel.Inputs {
		planned.Args = append(planned.Args, input.Arg)
	}
	l = s.addLaunch(planned, pos)
	l.program, l.generated = built, true
	l.kernel, err = l.newKernel(kernel.Name)
	if err != nil {
		return nil, fault.Locate(err, pos)
	}
	for i, input := range kernel.Inputs {
		l.kernel.Args[i].Name = input.Name
	}
	if err := l.bindAll(); err != nil {
		return nil, err
	}
	return l, checkFieldTypes(l, kernel.Inputs)
}

// checkFieldTypes is stricter than a kernel's binding, which lets a pointer to a float3 or a struct
// see a buffer of float4. Such a pointer could change a lane that the function never set.
func checkFieldTypes(l *launch, inputs []stencil.Input) error {
	var errs fault.List
	for _, a := range l.arguments {
		if b := a.given.Buffer; strings.HasPrefix(inputs[a.index].Variable, "from") && a.resolved.Type != b.Type {
			errs.Add(a.refuse("is given "+describe(a.given), "Make the two types the same."))
		}
	}
	return errs.Err()
}

// run takes one step of the stencil. Within a batch it may only note the step, for its chain to take later.
func (p *stencilPass) run() error {
	if p.chain != nil && p.chain.accepts(p) {
		return p.chain.add(p)
	}
	if err := p.sim.flush(); err != nil {
		return err
	}
	return p.runPlain()
}

func (p *stencilPass) runPlain() error {
	if err := p.plain.run(); err != nil {
		return err
	}
	for _, field := range p.Fields {
		if field.Written && field.Reaches() {
			p.sim.swap(field.Buffer, p.sim.plan.Partner(field.Buffer))
		}
	}
	return p.sim.afterPass(p.Call.Kernel, p.Pos)
}
