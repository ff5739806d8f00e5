package stencil

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/scene"
	"tandem/internal/scene/ctext"
)

// builtinNames are the values that only a stencil's function can take.
var builtinNames = []string{"cell", "cell_centre", "cell_index", "grid_size", "in_rim"}

func isBuiltin(name string) bool { return slices.Contains(builtinNames, name) || name == "cell_center" }

// bindBuiltin writes one of those values in the type that the function declares.
func (f *Function) bindBuiltin(param ctext.Param) error {
	if param.Name == "in_rim" {
		return f.bindInRim(param)
	}
	axes := len(f.Grid().Size)
	size := f.size()
	largest := slices.Max(size[:])
	components, usual := []string{"x", "y", "z", "0"}, "int"+vectorSuffix(axes)
	switch param.Name {
	case "cell_centre", "cell_center":
		usual = "float" + vectorSuffix(axes)
	case "cell_index":
		components, usual = []string{"((long)z * ny + y) * nx + x"}, "ulong"
		axes, largest = 1, f.plan.TypicalLen(f.Grid())
	case "grid_size":
		components = []string{"nx", "ny", "nz", "1"}
	}
	t, known := elem.Parse(strings.Replace(param.Element(), "size_t", "ulong", 1))
	isReal := strings.HasPrefix(param.Name, "cell_cent")
	here := scene.Arg{Pos: f.Pos}
	if !known || param.Has("*") || t.Scalar.Real() != isReal || t.Scalar.Size() < 4 || t.Width < axes || t.Width > len(components) {
		return f.refuse(param, here, "has a type that does not suit it", "On this grid, declare it as %s %s.", usual, param.Name)
	}
	if !isReal && t.Scalar.Size() == 4 && largest > math.MaxInt32 {
		return f.refuse(param, here, fmt.Sprintf("cannot count %.0f cells", largest), "Declare it as long%s %s.", vectorSuffix(t.Width), param.Name)
	}
	var parts []string
	for axis, component := range components[:t.Width] {
		part := fmt.Sprintf("(%s)(%s)", elem.Type{Scalar: t.Scalar, Width: 1}, component)
		if isReal && axis < axes {
			part += " + 0.5f"
		}
		parts = append(parts, part)
	}
	f.Arguments = append(f.Arguments, fmt.Sprintf("(%s)(%s)", t, strings.Join(parts, ", ")))
	return nil
}

func (f *Function) bindInRim(param ctext.Param) error {
	if param.Has("*") || param.Element() != "bool" && param.Element() != "int" {
		return f.refuse(param, scene.Arg{Pos: f.Pos}, "has a type that does not suit it", "Declare it as bool in_rim.")
	}
	f.Arguments = append(f.Arguments, "in_a_rim")
	return nil
}

// vectorSuffix is what follows a scalar's name in that of a type with so many components.
func vectorSuffix(width int) string {
	if width == 1 {
		return ""
	}
	return fmt.Sprint(width)
}
