package compute

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/scene"
)

var asksForID = regexp.MustCompile(`\bget_(?:global|local|group)_(?:linear_)?id\b(?:\s*\(\s*([012])[uU]?\s*\))?`)

// axesRead says whose ids the code reads with a constant axis, and whether it may read others.
func axesRead(code string) (read [3]bool, computed bool) {
	for _, match := range asksForID.FindAllStringSubmatch(code, -1) {
		if match[1] == "" {
			computed = true
		} else {
			read[match[1][0]-'0'] = true
		}
	}
	return read, computed || assembly.MatchString(code)
}

// reachedCode is the text of the kernel and of all that it uses. It is empty for a binary.
func (l *launch) reachedCode() string {
	if l.Source != nil || l.program.declarations == nil {
		return ""
	}
	return strings.Join(slices.Collect(maps.Keys(l.program.declarations().Reached(l.kernel.Name))), "\n")
}

// checkAxes refuses a range with an axis whose id the kernel certainly never reads. The work-items along
// that axis would all work on the same elements, and leave the others alone.
func (l *launch) checkAxes() error {
	if len(l.Over) < 2 {
		return nil
	}
	read, computed := axesRead(l.reachedCode())
	if computed || read == [3]bool{} {
		return nil
	}
	for axis, size := range l.Over {
		if !read[axis] && (size.Needs != 0 || size.Value(l.sim.Vars) > 1) {
			return fault.Inputf(l.pos, "over has %d axes, and %s never reads get_global_id(%d), so it would do the same work many times", len(l.Over), l.Kernel, axis).
				Try(`Read the id of each axis or, for one index into a whole buffer u, write over = "len(u)".`)
		}
	}
	return nil
}

// Warnings lists the passes whose kernel reads the id of an axis that their range lacks.
// That may be meant, to work on one row of the data.
func (s *Simulation) Warnings() error {
	var warnings fault.List
	for _, l := range s.launches {
		if l.kernel == nil {
			continue
		}
		for axis := 2; axis >= len(l.Over); axis-- {
			if !slices.ContainsFunc(l.uses, func(b *scene.Buffer) bool { return len(b.Size) > axis }) {
				continue
			}
			if read, _ := axesRead(l.ownCode()); read[axis] {
				warnings.Inputf(l.pos, "warning: %s reads get_global_id(%d), which is always 0, since over has no such axis", l.Kernel, axis).
					Try("Give over a buffer's name, or a list of %d sizes.", axis+1)
				break
			}
		}
	}
	return warnings.Err()
}

// ownCode is the text of the kernel alone, with a blank between any two tokens. It is empty for a binary.
func (l *launch) ownCode() string {
	if l.Source != nil || l.program.declarations == nil {
		return ""
	}
	return l.program.declarations().Text(l.kernel.Name)
}
