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

	derives  bool      // It is one of the scene's own kernels, in a derive pass.
	nextLook time.Time // In a live run, the guards of what it derives are not looked at before then.

	// A fixed range depends on params alone, so it is evaluated again only when they change.
	fixedRange    bool
	global, group [3]int
	paramsVersion uint64 // This is the version of the params that global and group are from.
}

func (s *Simulation) newLaunch(plan *plan.Launch, pos fault.Pos, errs *fault.List) *launch {
	l := &launch{Launch: plan, sim: s, pos: pos, label: fmt.Sprintf("%s at %s", plan.Kernel, pos)}
	s.launches = append(s.launches, l)
	l.depend(slices.Concat(plan.Over, plan.Group)...)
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
	var errs fault.List
	l.bind(&errs)
	errs.Add(l.checkAxes())
	l.fixedRange = formula.Join(slices.Concat(l.Over, l.Group)...).Needs == 0
	if l.fixedRange && l.Over != nil {
		_, _, err = l.ranges()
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
	if err := l.kernel.Launch(len(l.Over), l.global, l.group); err != nil {
		return l.failed(err)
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

// ranges evaluates the global work size and the work-group size. The group is zero if the driver
// is to choose it. A range that changes during the run may be empty.
func (l *launch) ranges() (global, group [3]int, err error) {
	vars := l.sim.Vars
	global, group = [3]int{1, 1, 1}, l.kernel.RequiredGroup
	for i, f := range l.Over {
		global[i], err = f.Count(vars, 0, "the range")
		if err != nil {
			return global, group, err
		}
	}
	if l.Group != nil {
		group = [3]int{1, 1, 1}
	}
	for i, f := range l.Group {
		group[i], err = f.Count(vars, 1, "the group")
		if err != nil {
			return global, group, err
		}
	}
	if group[0] == 0 {
		if l.Pad {
			err = fault.Inputf(l.pos, "pad has no group to round up to").Try("Add one, as in group = 64.")
		}
		return global, group, err
	}
	stated := group
	if l.Source != nil || l.program.ignoresGroup {
		group = l.shrunk(group)
	}
	if err := l.checkGroup(group); err != nil {
		return global, group, err
	}
	for i, n := range stated {
		rest := global[i] % n
		if rest != 0 && !l.Pad {
			return global, group, fault.Inputf(l.pos, "the range of %s, %d, is no multiple of its group, %d", l.Kernel, global[i], n).
				Try("Add pad = true if the kernel checks its bounds; otherwise change the size or the group.")
		}
		global[i] += (n - rest) % n
	}
	return global, group, nil
}

// shrunk halves a group until it fits the device, and returns it unchanged if that is not possible.
// It is only for Tandem's own kernels, and for those that cannot observe the size of their group.
func (l *launch) shrunk(group [3]int) [3]int {
	small := group
	for axis := 2; axis >= 0; axis-- {
		for small[axis]%2 == 0 && !l.fits(small) {
			small[axis] /= 2
		}
	}
	if l.fits(small) && l.kernel.RequiredGroup[0] == 0 {
		return small
	}
	return group
}

func (l *launch) fits(group [3]int) bool {
	for i, most := range l.sim.context.Device.LargestGroup {
		if i < len(group) && group[i] > most {
			return false
		}
	}
	return group[0]*group[1]*group[2] <= l.kernel.LargestGroup
}

func (l *launch) checkGroup(group [3]int) error {
	if required := l.kernel.RequiredGroup; required[0] != 0 && required != group {
		return fault.Inputf(l.pos, "%s requires a group of %v", l.Kernel, required).Try("Leave group out, or make it that.")
	}
	if !l.fits(group) {
		device := l.sim.context.Device
		return fault.Machinef("a group of %v is too large for %s on %s", slices.Clone(group[:len(l.Over)]), l.Kernel, device.Name).At(l.pos).
			Try("It may have %d work-items in all, and by axis %v. Make group smaller.", l.kernel.LargestGroup, device.LargestGroup)
	}
	return nil
}
