package stencil

import (
	"regexp"
	"slices"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/scene/ctext"
)

// These match declarations as ctext gives them, with a blank between any two tokens.
var (
	// workItemFunction would tell a function how the cells are shared among work-items.
	workItemFunction = regexp.MustCompile(`\b(get_(global|local|group|num|work|sub)_\w+|barrier) \(`)
	// countedLoop has literal bounds.
	countedLoop = regexp.MustCompile(`\bfor \( int \w+ = (- )?\d+ ; \w+ <=? \d+ ; (\w+ \+\+|\+\+ \w+) \)`)
	// hazard may loop, or reach memory at a place that follows from data.
	hazard = regexp.MustCompile(`\b(for|while|goto|(__)?global|(__)?constant|image\w+_t|(__)?asm(__)?|vload\w*)\b|\[`)
	// ofHeader tells the declarations of stencil.h, whose at() keeps within its window.
	ofHeader = regexp.MustCompile(`\bSTENCIL_(INLINE|OVERLOAD|READ|FIX|SPACE|STRIDE)\b|\bstencil_(place|axis)\b`)
)

// checkCode refuses what would compile, and then give wrong results.
func (f *Function) checkCode(definition ctext.Function, program ctext.Declarations, errs *fault.List) {
	for text := range program.Reached(f.Name) {
		if match := workItemFunction.FindStringSubmatch(text); match != nil {
			errs.Inputf(f.Pos, "%s calls %s, and a stencil's cells are not its work-items", f.Name, match[1]).
				Try("Take the cell's place as an argument: int%s cell. There are also cell_centre, cell_index and grid_size.", vectorSuffix(len(f.Grid().Size)))
			break
		}
	}
	f.checkPointers(definition, program, errs)
}

// isHarmless reports whether a function, given as all the declarations that it reaches, is only arithmetic.
// A tile may then run it on the cells at its edge too, whose neighbours are wrong, and saves a branch for each cell.
func (f *Function) isHarmless(reached map[string]bool) bool {
	hasIntegers := slices.ContainsFunc(f.Fields, func(field *Field) bool { return !field.Buffer.Type.Scalar.Real() })
	for text := range reached {
		if ofHeader.MatchString(text) {
			continue
		}
		mayTrap := hasIntegers && strings.ContainsAny(text, "/%") // A CPU does, on an integer's division by zero.
		if mayTrap || hazard.MatchString(countedLoop.ReplaceAllString(text, "")) {
			return false
		}
	}
	return true
}
