package volumes

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"tandem/internal/elem"
	"tandem/internal/files/dataset"
	"tandem/internal/files/dataset/datasettest"
)

// contents is what a file should hold.
type contents struct {
	Scalar     elem.Scalar
	Shape      []int
	Components int
	Frames     [][]float64
	Times      []float64
	Origin     vector
	Steps      [3]vector
	Names      [3]string
	Others     []string // They are not checked if this is nil.
}

func readerOf(name string) dataset.Reader {
	switch filepath.Ext(name) {
	case ".nrrd", ".nhdr":
		return ReadNRRD
	case ".mha", ".mhd":
		return ReadMetaImage
	}
	return ReadNIfTI
}

// readAll reads every frame of a file. The grid and the shape are the last frame's.
func readAll(src dataset.Source) (contents, error) {
	file, err := readerOf(src.Name)(src)
	if err != nil {
		return contents{}, err
	}
	got := contents{Times: file.Times}
	for _, other := range file.Others {
		got.Others = append(got.Others, filepath.Base(other.Name))
	}
	for number := range file.Frames {
		frame, err := file.Frame(number)
		if err != nil {
			return got, err
		}
		a := frame.Arrays[0]
		values, err := datasettest.Values(a)
		if err != nil {
			return got, err
		}
		got.Frames = append(got.Frames, values)
		got.Scalar, got.Shape, got.Components = a.Scalar, a.Shape, a.Components
		got.Origin, got.Steps, got.Names = a.Grid.Origin, a.Grid.Steps, a.Grid.Names
	}
	return got, nil
}

func check(t *testing.T, src dataset.Source, want contents) {
	t.Helper()
	got, err := readAll(src)
	if err != nil {
		t.Fatal(err)
	}
	if got.Scalar != want.Scalar || !slices.Equal(got.Shape, want.Shape) || got.Components != want.Components {
		t.Errorf("%v of %d %s, want %v of %d %s", got.Shape, got.Components, got.Scalar, want.Shape, want.Components, want.Scalar)
	}
	if !slices.EqualFunc(got.Frames, want.Frames, slices.Equal) {
		t.Errorf("the values are\n%v, want\n%v", got.Frames, want.Frames)
	}
	isNear := func(a, b vector) bool { return length(vector{a[0] - b[0], a[1] - b[1], a[2] - b[2]}) < 1e-6 }
	if !isNear(got.Origin, want.Origin) || !slices.EqualFunc(got.Steps[:], want.Steps[:], isNear) || got.Names != want.Names {
		t.Errorf("the grid is %v %v %q, want %v %v %q", got.Origin, got.Steps, got.Names, want.Origin, want.Steps, want.Names)
	}
	if !slices.Equal(got.Times, want.Times) {
		t.Errorf("the times are %v, want %v", got.Times, want.Times)
	}
	if want.Others != nil && !slices.Equal(got.Others, want.Others) {
		t.Errorf("the other files are %q, want %q", got.Others, want.Others)
	}
}

func readJSON(t *testing.T, path string, into any) {
	t.Helper()
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, into)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestFilesOfTeemVTKAndNiBabel(t *testing.T) {
	dir := t.TempDir()
	datasettest.Python(t, "testdata/write.py", dir)
	var expected map[string]contents
	readJSON(t, filepath.Join(dir, "expected.json"), &expected)
	if len(expected) < 150 {
		t.Fatalf("only %d files were written", len(expected))
	}
	for name, want := range expected {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(dir, name)
			check(t, dataset.OnDisk(path), want)
			checkMark(t, path)
		})
	}
}

// checkMark checks that only a file's own format claims it.
func checkMark(t *testing.T, path string) {
	head, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	head = head[:min(len(head), 4096)]
	want := [3]bool{2: true}
	switch half, _ := pairName(path); {
	case half == ".img":
		want = [3]bool{}
	case filepath.Ext(path) == ".nrrd" || filepath.Ext(path) == ".nhdr":
		want = [3]bool{0: true}
	case filepath.Ext(path) == ".mha" || filepath.Ext(path) == ".mhd":
		want = [3]bool{1: true}
	}
	if got := [3]bool{IsNRRD(head), IsMetaImage(head), IsNIfTI(head)}; got != want {
		t.Errorf("it is NRRD, MetaImage, NIfTI: %v, want %v", got, want)
	}
}

func TestSharedFiles(t *testing.T) {
	const dir = "../../../../../shared/data/formats"
	if _, err := os.Stat(dir); err != nil {
		t.Skip("the shared files are absent")
	}
	var facts map[string]json.RawMessage
	readJSON(t, filepath.Join(dir, "facts.json"), &facts)
	for name, scalar := range map[string]elem.Scalar{"BallBinary30x30x30.nrrd": elem.Short, "HeadMRVolume.mhd": elem.UChar} {
		want := struct {
			Shape                 []int
			First, Last, Min, Max float64
			Spacing, Origin       vector
		}{Spacing: vector{1, 1, 1}}
		if err := json.Unmarshal(facts[name], &want); err != nil {
			t.Fatal(err)
		}
		got, err := readAll(dataset.OnDisk(filepath.Join(dir, name)))
		if err != nil {
			t.Fatal(err)
		}
		v := got.Frames[0]
		summary := [4]float64{v[0], v[len(v)-1], slices.Min(v), slices.Max(v)}
		if got.Scalar != scalar || !slices.Equal(got.Shape, want.Shape) || summary != [4]float64{want.First, want.Last, want.Min, want.Max} {
			t.Errorf("%s has %v %s with first, last, min and max %v, want %+v", name, got.Shape, got.Scalar, summary, want)
		}
		if grid := dataset.Aligned(want.Origin, want.Spacing); got.Origin != grid.Origin || got.Steps != grid.Steps {
			t.Errorf("%s has the grid %v %v, want %v", name, got.Origin, got.Steps, grid)
		}
	}
}

func TestMissingStepsAreAtRightAngles(t *testing.T) {
	for _, steps := range [][3]vector{{}, {{0, 0, 2}}, {{1, 1, 1}}, {{0, 2, 0}, {0, 0, -3}}, {{1, -1, 0}, {1, 0, -1}}, {{1, 0, 0}, {2, 0, 0}}} {
		got := steps
		completeSteps(&got)
		for i, step := range got {
			if steps[i] != (vector{}) {
				continue
			}
			for _, other := range []vector{got[(i+1)%3], got[(i+2)%3]} {
				if math.Abs(length(without(step, normalised(other)))-1) > 1e-12 {
					t.Errorf("%v became %v", steps, got)
				}
			}
		}
	}
}
