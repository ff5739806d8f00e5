package scene

import (
	"slices"
	"strings"

	"tandem/internal/fault"
)

// Distance ranks the scene's files for a lookup that starts in the file of from. That file is nearest,
// then come its parents, and then the scenes that extend it. So what a scene adds never changes which
// kernel or header its parent means by a name.
func (p Program) Distance(from, to fault.Pos) int {
	return p.lineage.distance(p.lineage.generationAt(from), p.lineage.generationAt(to))
}

func (files lineage) distance(from, to int) int {
	if to >= from {
		return to - from
	}
	return len(files) + from - to
}

// includeDirs returns where the sources of one of the scene's files look for headers: for each file,
// the nearest first, in its folders of -I and then in its own folder.
func (l *loader) includeDirs(folders [][]File, generation int) (dirs []File) {
	order := make([]int, len(l.lineage))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return l.lineage.distance(generation, a) - l.lineage.distance(generation, b) })
	for _, i := range order {
		dirs = append(dirs, folders[i]...)
		dirs = append(dirs, l.lineage[i].Beside("."))
	}
	return dirs
}

// withDefines adds a scene's own defines to those that it inherits. One of the same name takes the other's place.
func withDefines(inherited, own []Define) []Define {
	macro := func(d Define) string {
		name, _, _ := strings.Cut(d.Name, "(")
		return strings.TrimSpace(name)
	}
	all := slices.Clone(inherited)
	for _, d := range own {
		if i := slices.IndexFunc(inherited, func(old Define) bool { return macro(old) == macro(d) }); i >= 0 {
			all[i] = d
		} else {
			all = append(all, d)
		}
	}
	return all
}
