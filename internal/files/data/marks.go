package data

import (
	"bytes"
	"io"
	"regexp"
	"strings"

	"tandem/internal/files/dataset"
	"tandem/internal/files/decode"
)

// These tell formats of text from tables that start in much the same way.
var (
	plyMark = regexp.MustCompile(`\Aply[\r\n]+(format|comment|obj_info)\s`)
	// A sure XYZ file has the comment of a known writer, or starts its first row with an element's symbol.
	sureXYZ = regexp.MustCompile(`\A\s*\d+\s*?\n.*((?i:Properties|Lattice)\s*=|Timestep:|\n\s*[A-Z][a-z]?\s)`)
	sureOBJ = regexp.MustCompile(`(?m)^\s*(mtllib\s|f([ \t]+-?[1-9][-\d/]*){3,}\s*$)`)
)

// isSTLText reports whether a file starts as STL in text does.
func isSTLText(head []byte) bool {
	first, rest, _ := strings.Cut(strings.ToLower(string(textOf(head))), "\n")
	return strings.HasPrefix(first, "solid") && strings.HasPrefix(strings.TrimSpace(rest), "facet normal")
}

func textOf(head []byte) []byte {
	text, _ := io.ReadAll(decode.WithoutBOM(bytes.NewReader(head))) // What is no text has no mark of text either.
	return text
}

// confirmXYZ takes a count, a title and labelled rows for a table, if the file is named as one.
func confirmXYZ(source dataset.Source, head []byte) bool {
	return !hasExtension(source.Name, ".csv .tsv .txt .dat .asc .pts") || sureXYZ.Match(textOf(head))
}

// confirmOBJ looks for a face or for materials, since rows that only start with v are a table. The faces of a large mesh come last.
func confirmOBJ(source dataset.Source, head []byte) bool {
	if sureOBJ.Match(textOf(head)) {
		return true
	}
	file, err := source.From(0)
	if err != nil {
		return false
	}
	defer file.Close()
	tail, _ := io.ReadAll(io.NewSectionReader(file, max(file.Size()-headBytes, 0), headBytes)) // Whatever reads the file will meet the error.
	return sureOBJ.Match(tail)
}
