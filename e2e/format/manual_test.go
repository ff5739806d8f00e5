//go:build linux

package format

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

// A block of code that starts with a file's name in a comment is that whole file.
var wholeFile = regexp.MustCompile("(?s)```\\w+\n((?:#|//) (\\w+\\.(?:toml|cl))\n.*?)```")

func TestScenesOfTheManual(t *testing.T) {
	for page, verdict := range map[string]string{"scenes": "1 passed", "kernels": "1 passed", "testing": "2 passed"} {
		t.Run(page, func(t *testing.T) {
			b := newBox(t)
			text, err := os.ReadFile("../../docs/" + page + ".md")
			if err != nil {
				t.Fatal(err)
			}
			for _, block := range wholeFile.FindAllStringSubmatch(string(text), -1) {
				b.Write("manual/"+block[2], block[1])
			}
			b.says(b.must("test manual --update").Stdout, verdict)
		})
	}
}

func TestManualNamesEveryFlag(t *testing.T) {
	b := newBox(t)
	var manual string
	pages, _ := filepath.Glob("../../docs/*.md")
	for _, page := range pages {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		manual += string(text)
	}
	for _, command := range []string{"run", "render", "test", "check", "doctor"} {
		b.says(manual, "tandem "+command)
		for _, flag := range regexp.MustCompile(`(?m)^ {6}(--[a-z-]+)`).FindAllStringSubmatch(b.must(command+" --help").Stdout, -1) {
			b.says(manual, flag[1])
		}
	}
}

func TestFormat1StillRuns(t *testing.T) {
	b := newBox(t)
	b.says(b.must("test format1").Stdout, "2 passed")
}
