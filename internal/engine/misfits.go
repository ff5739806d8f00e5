package engine

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tandem/compute"
	"tandem/internal/fault"
	"tandem/internal/files/checkpoint"
	"tandem/internal/scene"
)

// refuse says how a checkpoint differs from the scene, and drafts the [[migrate]] entry that would take it.
func (s *Session) refuse(path string, misfits compute.Misfits) error {
	var differences []string
	shapeOf := func(b checkpoint.Buffer) string {
		if b.Layout != "" {
			return fault.Size(b.Shape) + " structs " + b.Layout
		}
		return fault.A(b.Kind) + " of " + fault.Size(b.Shape)
	}
	for _, b := range misfits.Missing {
		if !slices.ContainsFunc(misfits.Foreign, func(there checkpoint.Buffer) bool { return there.Name == b.Name }) {
			differences = append(differences, "it has no buffer "+b.Name)
		}
	}
	for _, there := range misfits.Foreign {
		if b, _ := s.Plan.BufferNamed(there.Name, fault.Pos{}); b != nil && !b.PerView() {
			differences = append(differences, fmt.Sprintf("%s is %s there, and %s here", b.Name, shapeOf(there), shapeOf(s.Sim.Describe(b))))
		} else {
			differences = append(differences, "the scene has no buffer "+there.Name)
		}
	}
	return fault.Inputf(fault.Pos{File: path}, "the checkpoint does not fit the scene: %s", strings.Join(differences, "; ")).
		Try("Resume with the buffers as they were: the same scene file, no --set of a size, and any --load that gave one.\n"+
			"If you have changed the buffers, add a migration to the scene:\n%s", s.draftMigration(misfits))
}

// draftMigration returns an entry that fits, and that starts each missing buffer from zeros.
func (s *Session) draftMigration(misfits compute.Misfits) string {
	lines := []string{"[[migrate]]"}
	for _, there := range misfits.Foreign {
		lines = append(lines, s.draftOldBuffer(there))
	}
	var fills []string
	for _, b := range misfits.Missing {
		if !s.Sim.IsTable(b) {
			fills = append(fills, fmt.Sprintf("{ fill = { buffer = %q, value = 0 } }", b.Name))
		}
	}
	if fills != nil {
		lines = append(lines, "passes = ["+strings.Join(fills, ", ")+"]  # or kernels that compute the new state from the old")
	}
	return strings.Join(lines, "\n")
}

func (s *Session) draftOldBuffer(there checkpoint.Buffer) string {
	name, keys := there.Name, ""
	if s.Plan.Declares(name) {
		name, keys = "old_"+name, fmt.Sprintf("was = %q, ", name)
	}
	kind, isImage := strings.CutSuffix(there.Kind, " image")
	if isImage {
		return fmt.Sprintf("images.%s = { %sformat = %q, %s }", name, keys, kind, s.draftSize(there))
	}
	if there.Layout != "" {
		return fmt.Sprintf(`buffers.%s = { %stype = "OldStruct", %s }  # define OldStruct in a source, as the struct was`, name, keys, s.draftSize(there))
	}
	return fmt.Sprintf("buffers.%s = { %stype = %q, %s }", name, keys, strings.TrimSuffix(kind, " buffer"), s.draftSize(there))
}

// draftSize prefers the size of one of the scene's buffers to numbers, since that follows the params.
func (s *Session) draftSize(there checkpoint.Buffer) string {
	var like *scene.Buffer
	for _, b := range s.Plan.Scene.Buffers {
		sameShape := !b.PerView() && b.Planes == 0 && slices.Equal(b.Axes(s.Sim.Vars), there.Shape)
		if sameShape && (like == nil || b.Name == there.Name) {
			like = b
		}
	}
	if like != nil {
		return fmt.Sprintf(`size = "size(%s)"`, like.Name)
	}
	var axes []string
	for _, n := range slices.Backward(there.Shape) {
		axes = append(axes, strconv.Itoa(n))
	}
	if len(axes) > 3 { // A checkpoint does not tell planes from an axis, but there are at most three axes.
		return fmt.Sprintf("size = [%s], planes = %s", strings.Join(axes[:3], ", "), axes[3])
	}
	return fmt.Sprintf("size = [%s]", strings.Join(axes, ", "))
}
