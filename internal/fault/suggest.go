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

// nearest returns the known word closest to word, or "" if none is close enough for word to be a typo.
// A third of the letters may be wrong, and the end may be missing or too long.
func nearest(word string, known []string) string {
	word = strings.ToLower(word)
	sortedLetters := func(s string) string { return string(slices.Sorted(slices.Values([]byte(s)))) }
	allowed := (len(strings.TrimLeft(word, "-")) + 1) / 3 // A flag's dashes do not count as letters.
	best, least := "", allowed+1
	for _, k := range known {
		lower := strings.ToLower(k)
		d := levenshtein.ComputeDistance(word, lower)
		if d == 2 && sortedLetters(word) == sortedLetters(lower) {
			d = 1 // Two letters have traded places.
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
