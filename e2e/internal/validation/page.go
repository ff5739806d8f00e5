package validation

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tandem/internal/files/output"
)

// heading starts the page's last section, which Publish owns.
const heading = "\n## Results\n"

// Publish rewrites the results in a page from the records in a folder. Plots go in a folder named as the page.
func Publish(folder, page string) error {
	records, err := readRecords(folder)
	if err != nil {
		return err
	}
	text, err := os.ReadFile(page)
	if err != nil {
		return err
	}
	plots := strings.TrimSuffix(page, filepath.Ext(page))
	manual, _, _ := strings.Cut(string(text), heading)
	manual += heading + "\n" + table(records) + "\n"
	for _, r := range records {
		for _, p := range r.Plots {
			manual += fmt.Sprintf("![%s](%s/%s.svg)\n", p.Title, filepath.Base(plots), p.Name)
			if err := p.write(filepath.Join(plots, p.Name+".svg")); err != nil {
				return err
			}
		}
	}
	return output.Write(page, func(w io.Writer) error {
		_, err := io.WriteString(w, manual)
		return err
	})
}

func readRecords(folder string) ([]Record, error) {
	files, _ := filepath.Glob(filepath.Join(folder, "*.json"))
	if files == nil {
		return nil, fmt.Errorf("%s holds no results: run the tests of e2e/validation with -results", folder)
	}
	records := make([]Record, len(files))
	for i, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		if err := json.Unmarshal(text, &records[i]); err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
	}
	return records, nil
}

// table returns the figures as a Markdown table, under a line that says where they were measured.
func table(records []Record) string {
	var figures []Figure
	var machines []string
	for _, r := range records {
		figures = append(figures, r.Figures...)
		sizes := "at the small sizes"
		if r.Full {
			sizes = "at the full sizes"
		}
		machines = append(machines, fmt.Sprintf("%s on %s, with interop `%s`", sizes, r.Device, r.Interop))
	}
	slices.Sort(machines)
	slices.SortStableFunc(figures, func(a, b Figure) int { return cmp.Compare(a.Scene, b.Scene) })
	var rows string
	var misses int
	for _, f := range figures {
		if !f.Holds {
			f.Measured = "**" + f.Measured + ", failed**"
			misses++
		}
		rows += fmt.Sprintf("| `%s` | %s | %s | %s |\n", f.Scene, strings.ReplaceAll(f.What, "|", `\|`), f.Measured, f.Expected)
	}
	return fmt.Sprintf("Measured %s. %d of the %d checks pass.\n\n| Scene | Quantity | Measured value | Required value |\n|---|---|---|---|\n%s",
		strings.Join(slices.Compact(machines), "; and "), len(figures)-misses, len(figures), rows)
}
