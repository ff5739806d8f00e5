package tomldoc

import (
	"io"
	"strings"

	"tandem/internal/fault"
)

// Nesting is limited because the decoder recurses for each level, and takes a time that grows with
// the square of the depth.
const (
	maxBytes   = 4 << 20
	maxNesting = 32
)

// ReadAll reads a file for Parse. If the file is too large, it reads only enough for Parse to say so.
func ReadAll(r io.Reader) ([]byte, error) { return io.ReadAll(io.LimitReader(r, maxBytes+1)) }

func tooLarge(file string) *fault.Error {
	return fault.Inputf(fault.Pos{File: file}, "the file is larger than %s, the limit for TOML", fault.Bytes(maxBytes)).
		Try("Keep data in a file of its own, and name that with a buffer's file key. To look at a data file, use tandem view.")
}

// checkNesting counts open brackets, and the dots of one key, in text that may not be TOML at all.
func checkNesting(file, text string) *fault.Error {
	s := &scanner{rest: text, pos: fault.Pos{File: file, Line: 1}}
	depth, dots := 0, 0
	for s.rest != "" {
		if _, quoted := s.quoted(); quoted {
			continue
		}
		switch mark := s.takeUntil("\"'#[]{}.,=\n"); {
		case mark == "#" && !strings.HasPrefix(s.rest, "\n"):
			s.takeUntil("\n")
		case mark == "[" || mark == "{":
			depth++
		case mark == "]" || mark == "}":
			depth = max(depth-1, 0)
		case mark == ".":
			dots++
		case mark == "," || mark == "=" || mark == "\n":
			dots = 0
		}
		if depth > maxNesting || dots > maxNesting {
			return fault.Inputf(s.pos, "tables or lists are nested more than %d deep", maxNesting).Try("Close every bracket.")
		}
	}
	return nil
}
