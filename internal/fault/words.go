package fault

import (
	"fmt"
	"strings"
)

// A puts the article before the name of a type or an image format: "a float", "an int", "an rgba8".
func A(noun string) string {
	if strings.HasPrefix(noun, "i") || strings.HasPrefix(noun, "r") {
		return "an " + noun
	}
	return "a " + noun
}

// Count prints a number of things, as in "1 component" and "3 components".
func Count(n int, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return fmt.Sprint(n, " ", thing)
}

// Bytes prints a byte count for people.
func Bytes(n int64) string {
	if n < 1024 {
		return fmt.Sprintf("%d B", n)
	}
	size, unit := float64(n)/1024, 0
	for size >= 1024 {
		size /= 1024
		unit++
	}
	return fmt.Sprintf("%.1f %ciB", size, "KMGTPE"[unit])
}

// Size takes axes with the slowest first, and prints them with x first, as a scene writes a size.
func Size(axes []int) string {
	words := make([]string, len(axes))
	for i, n := range axes {
		words[len(axes)-1-i] = fmt.Sprint(n)
	}
	return strings.Join(words, " x ")
}
