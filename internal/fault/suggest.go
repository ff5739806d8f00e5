package fault

import (
	"fmt"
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

// nearest is the known word closest to word, or "" where none is close enough to be a slip.
func nearest(word string, known []string) string {
	best, least := "", len(word)/2+2
	for _, k := range known {
		if d := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(k)); d < least {
			best, least = k, d
		}
	}
	return best
}

// Bytes prints a byte count for people.
func Bytes(n int64) string {
	if n < 1024 {
		return fmt.Sprintf("%d B", n)
	}
	size, unit := float64(n)/1024, 0
	for ; size >= 1024; unit++ {
		size /= 1024
	}
	return fmt.Sprintf("%.1f %ciB", size, "KMGTPE"[unit])
}
