package compute

import (
	"fmt"
	"slices"
	"time"

	"tandem/internal/fault"
	"tandem/internal/gpu/cl"
	"tandem/internal/plan"
	"tandem/internal/scene/formula"
)

// launch is one pass's use of a kernel. It has a kernel object of its own, so that an argument
// is set only when its value changes.
type launch struct {
	*plan.Launch
	effects

	sim       *Simulation
	pos       fault.Pos
	label     string
	program   *program
	kernel    *cl.Kernel
	arguments []*argument
	bounds    *boundsCheck // It is nil without --check-bounds.
	generated bool         // Tandem has written the kernel, round a function of the scene.

	derives  bool      // It is one of the scene's own kernels, in a derive pass.
	nextLook time.Time // In a live run, the guards of what it derives are not looked at before then.

	// A fixed range depends on params alone, so it is evaluated again only when they change.
	fixedRange    bool
	global, group [3]int
	paramsVersion uint64 // This is the version of the params that global and group are from.
}

func (s *Simulation) addLaunch(plan *plan.Launch, pos fault.Pos) *launch {
	l := &launch{Launch: plan, sim: s, pos: pos, label: fmt.Sprintf("%s at %s", plan.Kernel, pos)}
	s.launches = append(s.launches, l)
	l.depend(slices.Concat(plan.Over, plan.Group)...)
	return l
}

func (s *Simulation) newLaunch(plan *plan.Launch, pos fault.Pos, errs *fault.List) *launch {
	l := s.addLaunch(plan, pos)
	if plan.Source == nil {
		errs.Add(l.prepare())
		return l
	}
	// Tandem's own kernels are built when they first run, since many never do.
	l.label = fmt.Sprintf("%s (Tandem's own) at %s", plan.Kernel, pos)
	for _, a := range plan.Args {
		l.depend(a.Value)
		if a.Buffer != nil {
			l.uses = append(l.uses, a.Buffer)
		}
	}
	return l
}

// prepare creates the kernel object and binds its arguments.
func (l *launch) prepare() error {
	program, name, err := l.sim.programs.find(l.Launch, l.pos)
	if program == nil {
		return err
	}
	l.program = program
	l.kernel, err = l.newKernel(name)
	if err != nil {
		return fault.Locate(err, l.pos)
	}
	return l.bindAll()
}

func (l *launch) bindAll() error {
	var errs fault.List
	l.bind(&errs)
	errs.Add(l.checkAxes())
	l.fixedRange = formula.Join(slices.Concat(l.Over, l.Group)...).Needs == 0
	if l.fixedRange && l.Over != nil {
		_, _, err := l.ranges()
		errs.Add(err)
	}
	return errs.Err()
}

func (l *launch) release() {
	if l.kernel != nil {
		l.kernel.Release()
	}
	if l.bounds != nil && l.bounds.table != nil {
		l.sim.context.Free(l.bounds.table)
	}
	for _, a := range l.arguments {
		a.release(l.sim.context)
	}
}

// run queues the kernel. It is on the path of every step, and must not allocate.
func (l *launch) run() error {
	s := l.sim
	if l.kernel == nil {
		// The seconds of a build must not count as those of the kernels in flight.
		if err := s.Wait(); err != nil {
			return err
		}
		if err := l.prepare(); err != nil {
			return err
		}
	}
	if !l.fixedRange || l.paramsVersion != s.params {
		global, group, err := l.ranges()
		if err != nil {
			return err
		}
		l.global, l.group, l.paramsVersion = global, group, s.params
	}
	if slices.Contains(l.global[:], 0) {
		return nil
	}
	if l.derives && l.lookIsDue() {
		return l.queueAndLook()
	}
	return l.queue()
}

func (l *launch) queue() error {
	s := l.sim
	if err := l.setArguments(); err != nil {
		return err
	}
	if err := l.expose(); err != nil {
		return err
	}
	if l.bounds != nil {
		if err := l.writeBounds(); err != nil {
			return err
		}
	}
	wait := s.observer != nil && s.observer.Launch(l.label)
	if err := l.launchInGroupsThatFit(); err != nil {
		return err
	}
	if wait {
		if err := s.Wait(); err != nil {
			return l.failed(err)
		}
	}
	if l.bounds != nil {
		return l.readBounds()
	}
	return nil
}

// failed adds the kernel's name and place to the driver's error.
func (l *launch) failed(err error) error {
	e := fault.Locate(err, l.pos)
	e.What = "the kernel " + l.Kernel + " did not run: " + e.What
	return e
}
