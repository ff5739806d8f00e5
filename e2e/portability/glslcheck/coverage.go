package main

import (
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
)

// coverage returns the parts of the sources that no program uses, and the number of all parts. A part is a file,
// a branch of an #if, or the case that an #if with no #else takes no branch.
//
// It finds the sources' texts in the programs, puts a mark in each part, and sees which marks the preprocessor keeps.
func coverage(programs []program, sources fs.FS) (unseen []string, total int, err error) {
	m := marker{sources: sources}
	replacer, err := m.replacer()
	if err != nil {
		return nil, 0, err
	}
	kept := map[string]bool{}
	for batch := range slices.Chunk(programs, 100) { // One process takes many, since it is slow to start.
		texts := map[string]string{}
		for i, p := range batch {
			texts[fmt.Sprint(i, ".vert")] = replacer.Replace(p.vertex)
			texts[fmt.Sprint(i, ".frag")] = replacer.Replace(p.fragment)
		}
		output, accepted, err := glslang("-E", texts)
		if err != nil {
			return nil, 0, err
		}
		if !accepted {
			return nil, 0, fmt.Errorf("glslangValidator cannot preprocess the marked shaders: %q", errorLine.FindAllString(output, 10))
		}
		for _, mark := range anyMark.FindAllString(output, -1) {
			kept[mark] = true
		}
	}
	for i, part := range m.parts {
		if !kept[markOf(i)] {
			unseen = append(unseen, part)
		}
	}
	return unseen, len(m.parts), nil
}

var (
	anyMark   = regexp.MustCompile(`\bcovered_part_\d+\b`)
	errorLine = regexp.MustCompile(`ERROR: .*`)
	directive = regexp.MustCompile(`^\s*#\s*(\w+)`)
)

func markOf(part int) string { return fmt.Sprint("covered_part_", part) }

// marker numbers the parts of the sources.
type marker struct {
	sources fs.FS
	parts   []string // Each entry gives a part's place, for the report.
}

// expansion is the text of a file with the files that it includes, as Tandem compiles it and with marks.
type expansion struct{ plain, marked string }

// replacer returns what puts marks into a shader that holds any of the sources.
func (m *marker) replacer() (*strings.Replacer, error) {
	files, err := fs.Glob(m.sources, "*.glsl")
	if err != nil {
		return nil, err
	}
	var all []expansion
	for _, file := range files {
		e, err := m.expand(file)
		if err != nil {
			return nil, err
		}
		all = append(all, e)
	}
	// A file may start with an #include, and must then be tried before the file that it includes.
	slices.SortFunc(all, func(a, b expansion) int { return len(b.plain) - len(a.plain) })
	var pairs []string
	for _, e := range all {
		pairs = append(pairs, e.plain, e.marked)
	}
	return strings.NewReplacer(pairs...), nil
}

// mark returns the line that marks a part. A file that is included twice has the same marks both times.
func (m *marker) mark(part string) string {
	if !slices.Contains(m.parts, part) {
		m.parts = append(m.parts, part)
	}
	return markOf(slices.Index(m.parts, part)) + "\n"
}

func (m *marker) expand(file string) (expansion, error) {
	text, err := fs.ReadFile(m.sources, file)
	if err != nil {
		return expansion{}, err
	}
	type condition struct {
		place   string
		hasElse bool
	}
	var open []condition
	e := expansion{marked: m.mark(file)}
	number := 0
	for line := range strings.Lines(string(text)) {
		number++
		place := fmt.Sprintf("%s:%d: %s", file, number, strings.TrimSpace(line))
		word := ""
		if match := directive.FindStringSubmatch(line); match != nil {
			word = match[1]
		}
		if len(open) == 0 && (word == "else" || word == "endif") {
			return expansion{}, fmt.Errorf("%s has no #if in its own file", place)
		}
		next := expansion{plain: line, marked: line}
		switch word {
		case "include":
			next, err = m.expand(strings.Trim(strings.TrimPrefix(line, "#include "), "\"\r\n"))
			if err != nil {
				return expansion{}, err
			}
		case "if", "ifdef", "ifndef":
			open = append(open, condition{place: place})
			next.marked += m.mark(place)
		case "elif":
			next.marked += m.mark(place)
		case "else":
			open[len(open)-1].hasElse = true
			next.marked += m.mark(place)
		case "endif":
			closed := open[len(open)-1]
			open = open[:len(open)-1]
			if !closed.hasElse {
				next.marked = "#else\n" + m.mark(closed.place+", with no branch taken") + line
			}
		}
		e.plain += next.plain
		e.marked += next.marked
	}
	return e, nil
}
