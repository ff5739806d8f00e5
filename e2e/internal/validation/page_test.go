package validation

import (
	"encoding/json"
	"encoding/xml"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestPublish(t *testing.T) {
	folder := t.TempDir()
	page := filepath.Join(folder, "page.md")
	write := func(name string, contents []byte) {
		if err := os.WriteFile(filepath.Join(folder, name), contents, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	const old = "# Mine\n\n## Results\n\nstale\n"
	write("page.md", []byte(old))
	if err := Publish(folder, page); err == nil || string(must(os.ReadFile(page))) != old {
		t.Fatalf("with no results, the page changed, or the error is %v", err)
	}
	write("a.json", must(json.Marshal(Record{
		Device: "Card", Interop: "shared", Full: true,
		Figures: []Figure{{"b", "|x|", "2", "at most 1", false}, {"a", "y", "1", "1", true}},
		Plots: []Plot{{Name: "p", Title: "a < b", LogY: true, Curves: []Curve{
			{X: []float64{0, 1, 1.5, 2}, Y: []float64{1, 10, 0, 100}}, {Known: true, X: []float64{1}, Y: []float64{10}},
		}}},
	})))
	if err := Publish(folder, page); err != nil {
		t.Fatal(err)
	}
	const want = "# Mine\n\n## Results\n\nMeasured at the full sizes on Card, with interop `shared`. 1 of the 2 checks pass.\n\n" +
		"| Scene | Quantity | Measured value | Required value |\n|---|---|---|---|\n| `a` | y | 1 | 1 |\n| `b` | \\|x\\| | **2, failed** | at most 1 |\n\n![a < b](page/p.svg)\n"
	if got := string(must(os.ReadFile(page))); got != want {
		t.Errorf("the page is:\n%s", got)
	}

	svg := must(os.ReadFile(filepath.Join(folder, "page", "p.svg")))
	if err := xml.Unmarshal(svg, new(struct{})); err != nil {
		t.Error(err)
	}
	// The line goes from the first point to the second, which is in the middle of the frame. The third has no logarithm.
	frame := numbersOf(t, svg, `<path d="M([\d.]+) ([\d.]+)L[\d. ]+L([\d.]+) ([\d.]+)L[\d. ]+Z" fill="none"`)
	end := numbersOf(t, svg, `<path d="M[\d. ]+L([\d.]+) ([\d.]+)" fill="none" stroke="#0072b2"`)
	if end[0] != (frame[0]+frame[2])/2 || end[1] != (frame[1]+frame[3])/2 {
		t.Errorf("the line ends at %v, in the frame %v", end, frame)
	}
	if ring := numbersOf(t, svg, `<path d="M([\d.]+) ([\d.]+)L[\d. ]+C[^"]+" fill="none" stroke="#0072b2"`); ring[1] != end[1] || ring[0] <= end[0] || ring[0] > end[0]+6 {
		t.Errorf("the ring starts at %v, and its middle should be %v", ring, end)
	}
}

// numbersOf returns the groups of a pattern's first match.
func numbersOf(t *testing.T, svg []byte, pattern string) (numbers []float64) {
	match := regexp.MustCompile(pattern).FindSubmatch(svg)
	if match == nil {
		t.Fatalf("%s is missing from:\n%s", pattern, svg)
	}
	for _, group := range match[1:] {
		numbers = append(numbers, must(strconv.ParseFloat(string(group), 64)))
	}
	return numbers
}
