package ctext

import "slices"

// macro is a #define with parameters, as tokens.
type macro struct{ params, body []string }

// expand returns the macro's body with the arguments in place, and with the tokens around ## joined.
func (m macro) expand(args [][]string) (tokens []string) {
	for i, t := range m.body {
		if t == "##" {
			continue
		}
		with := []string{t}
		if p := slices.Index(m.params, t); p >= 0 && p < len(args) {
			with = args[p]
		}
		if len(tokens) > 0 && len(with) > 0 && m.body[i-1] == "##" {
			tokens[len(tokens)-1] += with[0]
			with = with[1:]
		}
		tokens = append(tokens, with...)
	}
	return tokens
}

// arguments splits the list in parentheses that the tokens start with. The length counts its
// tokens, and is 0 if they start with no such list.
func arguments(tokens []string) (args [][]string, length int) {
	if len(tokens) == 0 || tokens[0] != "(" {
		return nil, 0
	}
	depth, start := 0, 1
	for i, t := range tokens {
		depth += Nesting(t)
		if depth == 0 {
			return append(args, tokens[start:i]), i + 1
		}
		if depth == 1 && t == "," {
			args = append(args, tokens[start:i])
			start = i + 1
		}
	}
	return nil, 0
}
