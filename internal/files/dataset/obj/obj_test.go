package obj

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"tandem/internal/fault"
	"tandem/internal/files/dataset"
	"tandem/internal/files/dataset/datasettest"
)

const sample = `# A comment may end in C:\
mtllib a.mtl
v 0 0 0 1 0.5 0
v 1 0 \
  0 0 0 1 # blue
V 0 1 0 1
vn 0 0 1
f 1/1 2//1 4/1/1
f 1 2
l -1 -3
v 1 1 1
f -1 -2\
-3 -4
`

// mesh is all that a file holds.
type mesh struct {
	points       []float64
	faces, lines [][]uint32
}

func inMemory(text string) dataset.Source { return datasettest.InMemory("a.obj", []byte(text)) }

func load(src dataset.Source) (mesh, *dataset.Frame, error) {
	var m mesh
	file, err := Read(src)
	if err != nil {
		return m, nil, err
	}
	frame, _ := file.Frame(0)
	m.points, err = datasettest.Values(frame.Points)
	for cells, walk := range map[*[][]uint32]func(visitor) error{&m.faces: frame.Surface, &m.lines: frame.Lines} {
		if err == nil && walk != nil {
			err = walk(func(_ int, corners []uint32) error {
				*cells = append(*cells, slices.Clone(corners))
				return nil
			})
		}
	}
	return m, frame, err
}

func mustLoad(t *testing.T, src dataset.Source) (mesh, *dataset.Frame) {
	t.Helper()
	m, frame, err := load(src)
	if err != nil {
		t.Fatal(err)
	}
	return m, frame
}

// positions returns the corners of cells as VTK has them, in single precision and not shared.
func (m mesh) positions(cells [][]uint32) [][]float32 {
	all := make([][]float32, len(cells))
	for i, corners := range cells {
		for _, corner := range corners {
			for _, v := range m.points[3*corner:][:3] {
				all[i] = append(all[i], float32(v))
			}
		}
	}
	return all
}

func readJSON(t *testing.T, path string, into any) {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(text, into); err != nil {
		t.Fatal(err)
	}
}

func TestAgainstVTK(t *testing.T) {
	dir := t.TempDir()
	datasettest.Python(t, "testdata/write.py", dir)
	for name, lines := range map[string]int{"textured.obj": 0, "lines.obj": 1} {
		var want struct{ Faces, Lines [][]float32 }
		readJSON(t, filepath.Join(dir, name+".json"), &want)
		m, _ := mustLoad(t, dataset.OnDisk(filepath.Join(dir, name)))
		if len(m.faces) != 19 || len(m.lines) != lines || !reflect.DeepEqual(m.positions(m.faces), want.Faces) || !reflect.DeepEqual(m.positions(m.lines), want.Lines) {
			t.Errorf("%s is %v, want %v", name, m, want)
		}
	}
}

func TestPublicFile(t *testing.T) {
	const dir = "../../../../../shared/data/formats"
	if _, err := os.Stat(dir); err != nil {
		t.Skip("the shared files are absent")
	}
	var facts struct {
		Cow struct {
			Count, Cells int
			First, Last  []float32
		} `json:"cow.obj"`
	}
	readJSON(t, filepath.Join(dir, "facts.json"), &facts)
	m, _ := mustLoad(t, dataset.OnDisk(filepath.Join(dir, "cow.obj")))
	got, want := slices.Concat(m.positions(m.faces)...), facts.Cow
	if len(m.faces) != want.Cells || len(got) != 3*want.Count || !slices.Equal(got[:3], want.First) || !slices.Equal(got[len(got)-3:], want.Last) {
		t.Errorf("%d faces have %d coordinates from %v to %v, want %+v", len(m.faces), len(got), got[:3], got[len(got)-3:], want)
	}
}

func TestStatements(t *testing.T) {
	want := mesh{[]float64{0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 1}, [][]uint32{{0, 1, 3}, {3, 2, 1, 0}}, [][]uint32{{2, 0}}}
	for _, text := range []string{
		sample, "\ufeff" + sample, strings.TrimSpace(sample), strings.ReplaceAll(sample, " ", "\t"),
		strings.ReplaceAll(sample, "\n", " \r\n"), strings.ReplaceAll(sample, "\n", "\r"),
	} {
		got, frame := mustLoad(t, inMemory(text))
		if !reflect.DeepEqual(got, want) || !Is([]byte(text)) {
			t.Errorf("%q is %v", text, got)
		}
		color, err := datasettest.Values(frame.Arrays[0])
		if err != nil || !slices.Equal(color[:6], []float64{1, 0.5, 0, 0, 0, 1}) || !math.IsNaN(color[6]) {
			t.Errorf("the colours are %v, %v", color, err)
		}
	}
	if _, cloud := mustLoad(t, inMemory("v 1 2 3 1\n")); cloud.Surface != nil || cloud.Lines != nil || cloud.Arrays != nil {
		t.Errorf("a cloud is %+v", cloud)
	}
	if file, err := Read(inMemory(sample + "surf 0 1 0 1 1 2 3 4\n")); err != nil || len(file.Notes) != 1 {
		t.Errorf("faces beside a free-form surface give %+v, %v", file, err)
	}
}

func TestIs(t *testing.T) {
	for text, want := range map[string]bool{
		"o cube\nv 1 2 3\n": true, "": false, "# remark\n": false, "v x y\n1 2 3\n": false, "1\n\nV 0 0 0\n": false, "solid\n": false,
	} {
		if Is([]byte(text)) != want {
			t.Errorf("Is(%q) should be %v", text, want)
		}
	}
}

func TestRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, count := range []int{1, 7, 12000} {
		var text strings.Builder
		var want mesh
		for i := range count {
			x, y, z := random.NormFloat64(), random.NormFloat64()*1e30, float64(i)
			want.points = append(want.points, x, y, z)
			fmt.Fprint(&text, "v ", x, y, z, "\nf")
			face := make([]uint32, 3+random.IntN(5))
			for j := range face {
				corner := random.IntN(i + 1)
				face[j] = uint32(corner)
				number := []int{corner + 1, corner - i - 1}[random.IntN(2)]
				fmt.Fprintf(&text, []string{" %d", " %d/9", " %d//9", " \\\n%d/9/9"}[random.IntN(4)], number)
			}
			text.WriteString("\n")
			want.faces = append(want.faces, face)
		}
		src := inMemory(text.String())
		if got, _ := mustLoad(t, src); !reflect.DeepEqual(got, want) {
			t.Errorf("a mesh of %d vertices differs", count)
		}
		if n := testing.AllocsPerRun(1, func() { mustLoad(t, src) }); n > float64(count+200) {
			t.Errorf("%v allocations, where the test's own faces take %d", n, count)
		}
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"# nothing\n":                          "0: the file has no vertices",
		"v 1 2 3\nv 1 2":                       "2: the vertex has 2 of its 3",
		"v 1 2 1.#INF\n":                       `1: the vertex has "1.#INF"`,
		"v 1 2 3,5\n":                          `1: the vertex has "3,5"`,
		"v 1 2 3\nf 1 1 2\n":                   `2: the corner "2" is not among the 1`,
		"v 1 2 3\nf 1 1 0\n":                   `2: the corner "0"`,
		"v 1 2 3\nl 1 -0\nv 1 2 3\n":           `2: the corner "-0"`,
		"v 1 2 3\nl 1 -2\nv 1 2 3\n":           `2: the corner "-2"`,
		"v 1 2 3\nl 1 18446744073709551617\n":  "2: the corner",
		"v 1 2 3\nf 1 1 1.0\n":                 `2: the corner "1.0" is no number`,
		"v 1 2 3\nf 1 1":                       "2: the last statement has 2 corners",
		"v 1 2 3\nf 1 1 1 \\\n":                "2: the last line ends in a backslash",
		"v 1 2 3\ncstype bezier\ncurv 0 1 1\n": "3: the file has free-form",
	} {
		_, _, err := load(inMemory(text))
		if e, ok := errors.AsType[*fault.Error](err); !ok || e.Fix == "" || !strings.HasPrefix(fmt.Sprint(e.Pos.Line, ": ", e.What), want) {
			t.Errorf("%q gives %v, want %s", text, err, want)
		}
	}
}

// The format has no counts, so a file that is cut short may be a smaller mesh, but never another one.
func TestTruncation(t *testing.T) {
	const text = "v 1 2 3\nv 4 5 \\\n6\nv 7 8 9\nf 1/1 2/1 3/1\nf -1 -2 -3\n"
	whole, _ := mustLoad(t, inMemory(text))
	for length := range len(text) {
		got, _, err := load(inMemory(text[:length]))
		if err == nil && (!slices.Equal(got.points, whole.points[:len(got.points)]) || !slices.EqualFunc(got.faces, whole.faces[:len(got.faces)], slices.Equal)) {
			t.Errorf("%d bytes give %v", length, got)
		}
	}
}

func FuzzOBJ(f *testing.F) {
	f.Add([]byte(sample))
	f.Fuzz(func(t *testing.T, contents []byte) {
		Is(contents)
		datasettest.Exercise(t, Read, "fuzz.obj", contents)
	})
}
