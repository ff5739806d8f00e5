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
	for _, field := range f.Fields {
		if name := field.param.Name; field.param.Has("*") && movesPointer(definition.Body, name) {
			errs.Inputf(f.Pos, "%s indexes its field %s, which points at one cell", f.Name, name).
				Try(`The cell is *%s, and a neighbour is at(%[1]s, %s), from #include "tandem/stencil.h".`, name, []string{"1", "1, 0", "1, 0, 0"}[len(f.Grid().Size)-1])
		}
	}
}

// movesPointer reports whether code gives a pointer a subscript other than 0, or adds to it.
func movesPointer(code []string, pointer string) bool {
	for i := 1; i+3 <= len(code); i++ {
		before, after := code[i-1], code[i+1]
		if code[i] != pointer || before == "." || before == "->" {
			continue
		}
		subscript := after == "[" && strings.Join(code[i+1:min(i+4, len(code))], "") != "[0]"
		if subscript || before != "*" && (after == "+" || after == "-") {
			return true
		}
	}
	return false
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
