package compute

import (
	"errors"
	"slices"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/gpu/cl"
)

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
	if l.mayShrink() {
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
	for i, most := range l.sim.context.Device.GroupSides {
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
	if l.fits(group) {
		return nil
	}
	l.sim.groupLimit = min(l.sim.groupLimit, l.kernel.LargestGroup)
	device := l.sim.context.Device
	return fault.Machinef("a group of %v is too large for %s on %s", slices.Clone(group[:len(l.Over)]), l.Kernel, device.Name).At(l.pos).
		Try("It may have %d work-items in all, and by axis %v. %s", l.kernel.LargestGroup, device.GroupSides, l.howToShrink())
}

// howToShrink says where the size of the group is written.
func (l *launch) howToShrink() string {
	switch {
	case l.generated:
		return "Leave out fuse, or try another device with --device."
	case l.Source != nil:
		return "It is one of Tandem's own: try another device with --device."
	case l.kernel.RequiredGroup[0] != 0:
		return "Make the kernel's reqd_work_group_size smaller. The value largest_group can limit a define."
	case l.Group == nil:
		return `The driver chose the group: give a small one, as in group = 32 with pad = true.`
	}
	return "Make group smaller."
}

// mayShrink reports whether the kernel gives the same results in smaller groups.
func (l *launch) mayShrink() bool { return l.Source != nil || l.generated || l.program.ignoresGroup }

// launchInGroupsThatFit queues the kernel. Where the device finds only now that a group needs more
// than it has, the group is halved for as long as the kernel allows.
func (l *launch) launchInGroupsThatFit() error {
	for {
		err := l.kernel.Launch(len(l.Over), l.global, l.group)
		if err == nil {
			return nil
		}
		if !errors.Is(err, cl.ErrLaunchTooLarge) {
			return l.failed(err)
		}
		items := l.group[0] * l.group[1] * l.group[2]
		if items > 1 && l.mayShrink() {
			l.kernel.LargestGroup = items / 2
			if smaller := l.shrunk(l.group); smaller != l.group {
				l.group = smaller
				if observer := l.sim.observer; observer != nil {
					observer.Launch(l.label) // It has taken the refused launch for finished.
				}
				continue
			}
		}
		return fault.Machinef("a group of the kernel %s needs more registers or local memory than %s has (%v)", l.Kernel, l.sim.context.Device.Name, err).At(l.pos).
			Try("%s\nSmaller private and local arrays help too.", l.howToShrink())
	}
}

// prepareFixedGroups builds those of Tandem's own kernels that are compiled for one size of group,
// since only a new plan can change that.
func (s *Simulation) prepareFixedGroups(errs *fault.List) {
	for _, l := range s.launches {
		if l.Source != nil && strings.Contains(l.Source.Text, "reqd_work_group_size") {
			errs.Add(l.prepare())
		}
	}
}

// GroupError is the error of a scene in which, perhaps among other errors, a group is too large for its kernel.
type GroupError struct {
	Limit int // This many work-items would suit every kernel that was refused.
	Err   error
}

func (e *GroupError) Error() string { return e.Err.Error() }

// Unwrap gives a list, so that a fault.List takes all the errors within.
func (e *GroupError) Unwrap() []error { return []error{e.Err} }
