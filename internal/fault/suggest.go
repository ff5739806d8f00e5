package fault

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Suggest sets the remedy for an unknown word: the nearest known one, and all that exist.
// plural names what they are, as in "kernels".
func (e *Error) Suggest(word, plural string, known []string) *Error {
	if len(known) == 0 {
		return e.Try("There are no %s.", plural)
	}
	e.Try("The %s are: %s.", plural, strings.Join(known, ", "))
	if near := nearest(word, known); near != "" {
		e.Fix = fmt.Sprintf("Did you mean %q? %s", near, e.Fix)
	}
	return e
}

// nearest is the known word closest to word, or "" where none is close enough to be a slip:
// a third of the letters may be wrong, and the end may be missing or too long.
func nearest(word string, known []string) string {
	word = strings.ToLower(word)
	letters := func(s string) string { return string(slices.Sorted(slices.Values([]byte(s)))) }
	allowed := (len(strings.TrimLeft(word, "-")) + 1) / 3 // a flag's dashes are no likeness
	best, least := "", allowed+1
	for _, k := range known {
		lower := strings.ToLower(k)
		d := levenshtein.ComputeDistance(word, lower)
		if d == 2 && letters(word) == letters(lower) {
			d = 1 // two letters traded places
		}
		if min(len(word), len(k)) >= 3 && (strings.HasPrefix(word, lower) || strings.HasPrefix(lower, word)) {
			d = min(d, allowed)
		}
		if d < least {
			best, least = k, d
		}
	}
	return best
}
