//go:build linux

// Package manual holds the README and the pages of docs to the real binary.
package manual

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"tandem/e2e/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

const root = "../.."

var (
	fenced  = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	inline  = regexp.MustCompile("`([^`]+)`")
	heading = regexp.MustCompile(`(?m)^(#+) (.+)$`)
	link    = regexp.MustCompile(`\]\(([^)\s]+)\)`)
)

// read gives a file of the repository.
func read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(root, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// files are those of the repository that match a pattern, of which there must be one.
func files(t *testing.T, pattern string) []string {
	t.Helper()
	names, _ := filepath.Glob(filepath.Join(root, pattern))
	if len(names) == 0 {
		t.Fatalf("nothing matches %s", pattern)
	}
	for i, name := range names {
		names[i] = strings.TrimPrefix(name, root+"/")
	}
	return names
}

func pages(t *testing.T) []string { return append(files(t, "docs/*.md"), "README.md", "CHANGELOG.md") }

// all gives the first group of each match.
func all(pattern *regexp.Regexp, text string) (found []string) {
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

// prose is a page without its blocks of code.
func prose(t *testing.T, page string) string { return fenced.ReplaceAllString(read(t, page), "") }

// section is the prose from a heading to the next one.
type section struct {
	anchor, text string
	level        int
}

func sections(t *testing.T, page string) (found []section) {
	text, punctuation := prose(t, page), regexp.MustCompile(`[^\pL\pN _-]`)
	headings, bodies := heading.FindAllStringSubmatch(text, -1), heading.Split(text, -1)[1:]
	for i, h := range headings {
		anchor := strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(h[2]), ""), " ", "-")
		found = append(found, section{anchor, bodies[i], len(h[1])})
	}
	return found
}

// at is the prose that a link leads to: a page, or with an anchor one section.
func at(t *testing.T, target string) (text string, exists bool) {
	page, anchor, _ := strings.Cut(target, "#")
	if anchor == "" {
		return prose(t, page), true
	}
	for _, s := range sections(t, page) {
		if s.anchor == anchor {
			return s.text, true
		}
	}
	return "", false
}

// names reports whether prose has a word as code. Blocks of code do not count: an example explains nothing.
func names(text, word string) bool {
	code := strings.Join(all(inline, text), "\n")
	return regexp.MustCompile(`(^|[^\w-])` + regexp.QuoteMeta(word) + `($|[^\w-])`).MatchString(code)
}
