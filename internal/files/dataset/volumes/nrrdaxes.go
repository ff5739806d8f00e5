package volumes

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	"tandem/internal/files/dataset"
	"tandem/internal/files/decode"
)

// nrrdAxis is what the fields with a value for each axis say of one. A number that they do not give is NaN.
type nrrdAxis struct {
	size              int
	kind, unit        string
	direction         []float64 // It is nil if the axis has none.
	spacing, min, max float64
	onNodes           bool // Otherwise min and max are the outer edges of cells.
}

// nrrdGeometry gives each axis its role, and places those of space.
func nrrdGeometry(h *header, sizes []int) ([]axis, dataset.Grid) {
	described := nrrdAxes(h, sizes)
	roles := nrrdRoles(described)
	origin := nrrdOrigin(h)
	spaceUnits := quotedWords(h.get("space units").value, 3)

	var grid dataset.Grid
	axes := make([]axis, len(sizes))
	next := 0
	for i, a := range described {
		axes[i] = axis{size: a.size, role: roles[i]}
		start, step := a.positions()
		switch {
		case roles[i] == spaceAxis && a.direction != nil:
			copy(grid.Steps[next][:], a.direction)
			grid.Names[next] = axisName(next, spaceUnits[next])
			next++
		case roles[i] == spaceAxis:
			grid.Origin[next], grid.Steps[next][next] = start, orElse(step, 1)
			grid.Names[next] = axisName(next, cmp.Or(a.unit, spaceUnits[next]))
			next++
		case len(a.direction) > 3:
			axes[i].step = a.direction[3]
			if len(origin) > 3 {
				axes[i].start = origin[3]
			}
		default:
			axes[i].start, axes[i].step = start, orElse(step, 0)
		}
	}
	copy(grid.Origin[:], origin)
	return axes, grid
}

func orElse(v, fallback float64) float64 {
	if math.IsNaN(v) {
		return fallback
	}
	return v
}

// positions returns where the first sample lies, and the distance to the next, which is NaN if unknown.
func (a nrrdAxis) positions() (start, step float64) {
	intervals, inset := a.size, 0.5
	if a.onNodes {
		intervals, inset = max(a.size-1, 1), 0
	}
	step = orElse(a.spacing, (a.max-a.min)/float64(intervals))
	return orElse(a.min+inset*orElse(step, 1), 0), step
}

func nrrdAxes(h *header, sizes []int) []nrrdAxis {
	n := len(sizes)
	kinds := h.words(h.get("kinds"), n)
	centers := h.words(h.get("centers", "centerings"), n)
	spacings := h.numbers(h.get("spacings"), n, math.NaN())
	mins := h.numbers(h.get("axis mins"), n, math.NaN())
	maxs := h.numbers(h.get("axis maxs"), n, math.NaN())
	units := quotedWords(h.get("units").value, n)
	directions := nrrdVectors(h, h.get("space directions"), n)
	axes := make([]nrrdAxis, n)
	for i := range axes {
		axes[i] = nrrdAxis{
			size: sizes[i], kind: strings.ToLower(kinds[i]), unit: units[i], direction: directions[i],
			spacing: spacings[i], min: mins[i], max: maxs[i], onNodes: strings.EqualFold(centers[i], "node"),
		}
	}
	return axes
}

// nrrdRoles decides by an axis's direction, then by its kind, and then by its place among the others.
func nrrdRoles(axes []nrrdAxis) []role {
	isOriented := slices.ContainsFunc(axes, func(a nrrdAxis) bool { return a.direction != nil })
	roles := make([]role, len(axes))
	inSpace := 0
	for i, a := range axes {
		isDomain := a.kind == "domain" || a.kind == "space"
		isUnknown := a.kind == "" || a.kind == "???" || a.kind == "none"
		switch {
		case a.kind == "time" || a.isAlongTime():
			roles[i] = frameAxis
		case a.direction != nil:
			roles[i] = spaceAxis
		case !isDomain && !isUnknown:
			roles[i] = componentAxis
		case isOriented && inSpace == 0, isUnknown && i == 0 && startsWithComponents(axes):
			roles[i] = componentAxis
		case isOriented:
			roles[i] = frameAxis
		}
		if roles[i] == spaceAxis && inSpace == 3 {
			roles[i] = frameAxis
		}
		if roles[i] == spaceAxis {
			inSpace++
		}
	}
	if inSpace == 0 { // A list or a signal is read as a row.
		roles[len(roles)-1] = spaceAxis
	}
	return roles
}

// isAlongTime reports whether the axis runs only along the fourth dimension of the space.
func (a nrrdAxis) isAlongTime() bool {
	return len(a.direction) > 3 && vector(a.direction) == vector{}
}

// startsWithComponents is for a header without kinds, which marks an axis of components only by giving it no spacing.
func startsWithComponents(axes []nrrdAxis) bool {
	if len(axes) < 3 || len(axes) == 3 && axes[0].size > 4 {
		return false
	}
	_, first := axes[0].positions()
	_, second := axes[1].positions()
	return math.IsNaN(first) && !math.IsNaN(second)
}

func nrrdOrigin(h *header) []float64 { return nrrdVectors(h, h.get("space origin"), 1)[0] }

// vectorOrWord matches "(1, 0, 0)" or "none".
var vectorOrWord = regexp.MustCompile(`\([^()]*\)|[^\s(]+|\(`)

// nrrdVectors reads a field of so many vectors. One that is "none" or all NaN is nil.
func nrrdVectors(h *header, f field, count int) [][]float64 {
	vectors := make([][]float64, count)
	words := vectorOrWord.FindAllString(f.value, count+1)
	if len(words) != count {
		if f.isSet() {
			h.fail(f.refuse("a list of %d, each a vector such as (1,0,0) or the word none", count))
		}
		return vectors
	}
	for i, word := range words {
		if strings.EqualFold(word, "none") {
			continue
		}
		for number := range strings.SplitSeq(strings.Trim(word, "()"), ",") {
			v, ok := decode.Float([]byte(strings.TrimSpace(number)))
			if !ok {
				h.fail(f.refuse("made of vectors of numbers, such as (1,0,0)"))
			}
			vectors[i] = append(vectors[i], v)
		}
		if !slices.ContainsFunc(vectors[i], func(v float64) bool { return !math.IsNaN(v) }) {
			vectors[i] = nil
		}
	}
	return vectors
}

// quotedOrWord matches a string in quotes, in which a backslash guards a quote, or else a word.
var quotedOrWord = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\S+`)

// quotedWords returns the first strings of a field such as `"mm" "" "s"`. Those that it lacks are empty.
func quotedWords(value string, count int) []string {
	words := make([]string, count)
	for i, word := range quotedOrWord.FindAllString(value, count) {
		words[i] = strings.Trim(word, `"`)
	}
	return words
}
