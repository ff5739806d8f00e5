package picture

import (
	"strconv"
	"strings"
)

// ParseSize reads WxH, each side of which is at least 1. Empty text is the zero size.
func ParseSize(text string) (size [2]int, ok bool) {
	if text == "" {
		return size, true
	}
	width, height, _ := strings.Cut(strings.ToLower(text), "x")
	for i, side := range []string{width, height} {
		n, err := strconv.Atoi(side)
		if err != nil || n < 1 {
			return [2]int{}, false
		}
		size[i] = n
	}
	return size, true
}
