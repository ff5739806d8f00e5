package compute

import "regexp"

var blanks = regexp.MustCompile(`\s+`)

// A macro may stand for the word kernel, so any function without a result is taken.
var voidHead = regexp.MustCompile(`\bvoid\s+(\w+)\s*\([^;{]*\{`)

// voidFunctions gives where each kernel, or other function without a result, starts and ends in
// code without comments.
func voidFunctions(code string) map[string][2]int {
	spans := map[string][2]int{}
	for _, head := range voidHead.FindAllStringSubmatchIndex(code, -1) {
		end := head[1]
		for depth := 1; depth > 0 && end < len(code); end++ {
			switch code[end] {
			case '{':
				depth++
			case '}':
				depth--
			}
		}
		name := code[head[2]:head[3]]
		if _, twice := spans[name]; !twice {
			spans[name] = [2]int{head[0], end}
		}
	}
	return spans
}
