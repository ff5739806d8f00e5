//go:build linux

package promises

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	fencedCode = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	inlineCode = regexp.MustCompile("`([^`]+)`")

	// A passage of prose ends at a blank line, and before a table's row or a list's item.
	passageEnd = regexp.MustCompile(`\n\n|\n[|-] `)
)

// passage is the code that the manual shows in one paragraph, table row, list item or shell command.
type passage struct {
	page string
	code []string
}

// manualPassages reads the README and the pages of docs. It leaves out blocks of TOML and C, which
// are the reader's own scenes.
func manualPassages(t *testing.T) []passage {
	var passages []passage
	for _, page := range append(glob(t, "../../docs/*.md"), "../../README.md") {
		text := read(t, page)
		for _, block := range fencedCode.FindAllStringSubmatch(text, -1) {
			if block[1] != "sh" {
				continue
			}
			for line := range strings.Lines(strings.ReplaceAll(block[2], "\\\n", " ")) {
				command, _, _ := strings.Cut(line, " # ")
				passages = append(passages, passage{page, []string{command}})
			}
		}
		for _, prose := range passageEnd.Split(fencedCode.ReplaceAllString(text, ""), -1) {
			p := passage{page: page}
			for _, match := range inlineCode.FindAllStringSubmatch(prose, -1) {
				p.code = append(p.code, match[1])
			}
			passages = append(passages, p)
		}
	}
	return passages
}

// find returns the first group of each match in the passage's code.
func (p passage) find(pattern *regexp.Regexp) []string {
	var found []string
	for _, code := range p.code {
		for _, match := range pattern.FindAllStringSubmatch(code, -1) {
			found = append(found, match[1])
		}
	}
	return found
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// glob returns the paths that match a pattern, of which there must be at least one.
func glob(t *testing.T, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if len(paths) == 0 {
		t.Fatalf("nothing matches %s: %v", pattern, err)
	}
	return paths
}
