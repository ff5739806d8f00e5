package vtkcells

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tandem/internal/files/dataset"
)

// NameArrays makes the names of a frame's arrays differ, and marks as Minor those that it knows by name.
// Arrays on points keep their names. Where a name is taken, an array on cells gets the suffix _cells and
// field data _field, and any further one a number. A reader itself marks what the file calls normals,
// texture coordinates or ids.
func NameArrays(frame *dataset.Frame) {
	taken := map[string]dataset.Place{}
	var repeats []*dataset.Array
	for _, place := range []dataset.Place{dataset.OnPoints, dataset.OnCells, dataset.Free} {
		for _, a := range frame.Arrays {
			if a.Place != place {
				continue
			}
			a.Name = cmp.Or(a.Name, "array")
			a.Minor = a.Minor || isMinor(a.Name)
			if _, isTaken := taken[a.Name]; isTaken {
				repeats = append(repeats, a)
			} else {
				taken[a.Name] = place
			}
		}
	}

	suffixes := map[dataset.Place]string{dataset.OnCells: "_cells", dataset.Free: "_field"}
	lastNumber := map[string]int{}
	for _, a := range repeats {
		if taken[a.Name] != a.Place {
			a.Name += suffixes[a.Place]
		}
		stem := a.Name
		for _, isTaken := taken[a.Name]; isTaken; _, isTaken = taken[a.Name] {
			lastNumber[stem] = max(lastNumber[stem], 1) + 1
			a.Name = fmt.Sprintf("%s_%d", stem, lastNumber[stem])
		}
		taken[a.Name] = a.Place
	}
}

// minorNames are in lower case, and without blanks or underscores.
var minorNames = []string{
	"normals", "tcoords", "texturecoordinates", "id", "ids", "cellid", "cellids", "pointid", "pointids", "patchid",
	"globalids", "globalnodeid", "globalelementid", "pedigreeids", "pedigreenodeid", "pedigreeelementid",
}

func isMinor(name string) bool {
	plain := strings.NewReplacer(" ", "", "_", "").Replace(strings.ToLower(name))
	return strings.HasPrefix(name, "vtk") || slices.Contains(minorNames, plain)
}
