package results

import (
	_ "embed"
	"fmt"
	"html/template"
	"image"
	"io"
	"path/filepath"
	"strings"
	"unicode"

	"tandem/internal/files/output"
	"tandem/internal/files/picture"
)

//go:embed page.html
var pageTemplate string

type section struct {
	Case
	ID      string
	Figures []figure
}

type figure struct {
	Kind, File string // File is "" if there is no such picture.
	Size       image.Point
}

// WritePage writes the pictures of the failed cases into dir, with one page that shows them
// side by side, and returns the page's path.
func WritePage(dir string, cases []Case) (page string, err error) {
	layout, err := template.New("page").Parse(pageTemplate)
	if err != nil {
		return "", err
	}
	var failed []section
	taken := map[string]bool{}
	for _, c := range cases {
		if !c.failed() {
			continue
		}
		id := uniqueName(taken, fileStem(c))
		figures, err := writeFigures(dir, id, c)
		if err != nil {
			return "", err
		}
		failed = append(failed, section{Case: c, ID: id, Figures: figures})
	}
	page = filepath.Join(dir, "index.html")
	if err := output.Confine(dir, page); err != nil {
		return "", err
	}
	err = output.Write(page, func(w io.Writer) error {
		return layout.Execute(w, map[string]any{"Failed": failed, "Total": len(cases)})
	})
	if err != nil {
		return "", err
	}
	return page, nil
}

func writeFigures(dir, id string, c Case) ([]figure, error) {
	if c.Want == nil && c.Got == nil && c.Diff == nil {
		return nil, nil
	}
	figures := []figure{{Kind: "expected"}, {Kind: "actual"}, {Kind: "diff"}}
	for i, img := range []*image.NRGBA{c.Want, c.Got, c.Diff} {
		if img == nil {
			continue
		}
		f := &figures[i]
		f.File = id + "." + f.Kind + ".png"
		f.Size = img.Rect.Size()
		path := filepath.Join(dir, f.File)
		if err := output.Confine(dir, path); err != nil {
			return nil, err
		}
		if err := picture.Write(path, img); err != nil {
			return nil, err
		}
	}
	return figures, nil
}

// fileStem returns a name for a case that is safe in a file's name and in a URL. It is in lower case,
// since some file systems ignore case.
func fileStem(c Case) string {
	words := strings.FieldsFunc(strings.ToLower(c.Scene+"-"+c.Name), func(r rune) bool {
		return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	if len(words) == 0 {
		return "test"
	}
	const maxBytes = 200 // A file's whole name may have 255.
	name := strings.Join(words, "-")
	return strings.ToValidUTF8(name[:min(len(name), maxBytes)], "")
}

// uniqueName adds a number to name if it is taken, and marks the result as taken.
func uniqueName(taken map[string]bool, name string) string {
	free := name
	for n := 2; taken[free]; n++ {
		free = fmt.Sprintf("%s-%d", name, n)
	}
	taken[free] = true
	return free
}
