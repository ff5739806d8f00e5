//go:build linux

package manual

import (
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// targets are where a page's links lead, from the repository's root.
func targets(page, text string) (found []string) {
	for _, target := range all(link, text) {
		switch {
		case strings.HasPrefix(target, "#"):
			found = append(found, page+target)
		case !strings.Contains(target, "://"):
			found = append(found, path.Join(path.Dir(page), target))
		}
	}
	return found
}

func TestLinksLeadSomewhere(t *testing.T) {
	for _, page := range pages(t) {
		for _, target := range targets(page, prose(t, page)) {
			file, _, _ := strings.Cut(target, "#")
			if _, err := os.Stat(path.Join(root, file)); err != nil {
				t.Errorf("%s links to %s, which does not exist", page, file)
			} else if file != target {
				if _, exists := at(t, target); !exists {
					t.Errorf("%s links to %s, which is no heading", page, target)
				}
			}
		}
	}
}

func TestReadmeListsEveryPage(t *testing.T) {
	table, _ := at(t, "README.md#manual")
	for _, page := range files(t, "docs/*.md") {
		if !slices.Contains(targets("README.md", table), page) {
			t.Errorf("the README's table lacks %s", page)
		}
	}
}

func TestPathsAndMakeTargetsExist(t *testing.T) {
	source := regexp.MustCompile("`((?:app|compute|e2e|internal|kernels|render|scripts|shaders)/[\\w./-]+)[` ]")
	goal := regexp.MustCompile("(?m)(?:^|`)make ([a-z-]+)")
	goals := strings.Fields(strings.Join(all(regexp.MustCompile(`(?m)^([a-z -]+):`), read(t, "Makefile")), " "))
	for _, page := range pages(t) {
		for _, name := range all(source, prose(t, page)) {
			if _, err := os.Stat(path.Join(root, name)); err != nil {
				t.Errorf("%s names %s, which does not exist", page, name)
			}
		}
		code := "`" + strings.Join(all(inline, prose(t, page)), "\n`") + "\n" + strings.Join(fenced.FindAllString(read(t, page), -1), "\n")
		for _, name := range all(goal, code) {
			if !slices.Contains(goals, name) {
				t.Errorf("%s has `make %s`, which the Makefile lacks", page, name)
			}
		}
	}
}
