package atoms

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"tandem/internal/files/dataset"
	"tandem/internal/files/dataset/datasettest"
)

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

// loadKnown loads a file with the reader whose mark it has.
func loadKnown(t *testing.T, path string) (*dataset.File, []loaded) {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	head := text[:min(len(text), headBytes)]
	if IsXYZ(head) == IsLAMMPS(head) {
		t.Fatalf("%s has both marks or neither", path)
	}
	if IsXYZ(head) {
		return mustLoad(t, ReadXYZ, dataset.OnDisk(path))
	}
	return mustLoad(t, ReadLAMMPS, dataset.OnDisk(path))
}

// compareWithASE takes ASE's name for each array to compare.
func compareWithASE(t *testing.T, path string, names map[string]string) (*dataset.File, []loaded) {
	t.Helper()
	var facts []struct {
		Symbols []string
		Cell    [3][3]float64
		Arrays  map[string][]float64
	}
	readJSON(t, path+".json", &facts)
	file, frames := loadKnown(t, path)
	if len(frames) != len(facts) {
		t.Fatalf("%s has %d frames, want %d", path, len(frames), len(facts))
	}
	for i, want := range facts {
		got := frames[i]
		same(t, "symbols", got.symbols(), want.Symbols...)
		near(t, "position", got.values["position"], want.Arrays["positions"], 0)
		near(t, "element", got.values["element"], want.Arrays["numbers"], 0)
		for ours, theirs := range names {
			near(t, ours, got.values[ours], want.Arrays[theirs], 0)
		}
		if want.Cell != [3][3]float64{} {
			for edge := range want.Cell {
				near(t, "an edge", got.Box.Edges[edge][:], want.Cell[edge][:], 1e-12)
			}
		}
	}
	return file, frames
}

func TestIndependentWriters(t *testing.T) {
	dir := t.TempDir()
	datasettest.Python(t, "testdata/write.py", dir)

	compareWithASE(t, filepath.Join(dir, "plain.xyz"), nil)
	file, frames := compareWithASE(t, filepath.Join(dir, "extended.xyz"), map[string]string{"dipoles": "dipoles", "cluster": "cluster", "fixed": "fixed"})
	same(t, "times", file.Times, 0, 0.25, 0.5)
	same(t, "labels", frames[0].arrays["type"].Labels, "O", "H", "Na", "Cl", "Fe", "C")

	file, custom := compareWithASE(t, filepath.Join(dir, "custom.lammpstrj"), map[string]string{"force": "force"})
	same(t, "steps", file.Times, 0, 20, 40)
	last := custom[2]
	same(t, "labels", last.arrays["type"].Labels, "Fe", "type 2", "O")
	same(t, "arrays", []string{last.names()}, "type element velocity id mass force c_stress unwrapped ix")
	near(t, "the corner", last.Box.Corner[:], []float64{-4, 4, -8}, 1e-12)
	if ids := last.values["id"]; !slices.IsSorted(ids) || ids[len(ids)-1] == float64(len(ids)) {
		t.Errorf("the ids should increase, with gaps: %v", ids)
	}

	file, scaled := loadKnown(t, filepath.Join(dir, "atom.lammpstrj"))
	near(t, "times", file.Times, []float64{0, 0.04, 0.08}, 1e-12)
	_, types := loadKnown(t, filepath.Join(dir, "types.xyz"))
	for i := range custom {
		near(t, "the scaled position", scaled[i].values["position"], custom[i].values["position"], 1e-4)
		near(t, "the xyz position", types[i].values["position"], custom[i].values["position"], 1e-4)
		same(t, "unit", []string{scaled[i].Points.Unit}, "Å")
		same(t, "the elements of numbered types", slices.Compact(types[i].values["element"]), 0)
	}

	local, err := os.ReadFile(filepath.Join(dir, "local.dump"))
	if err != nil {
		t.Fatal(err)
	}
	refused(t, ReadLAMMPS, string(local), 3, "local style")
}

func sharedFolder(t *testing.T, name string) string {
	dir := filepath.Join("../../../../../shared", name)
	if _, err := os.Stat(dir); err != nil {
		t.Skip("the shared files are absent")
	}
	return dir
}

func TestPublicFiles(t *testing.T) {
	dir := sharedFolder(t, "data/formats")
	var facts map[string]json.RawMessage
	readJSON(t, filepath.Join(dir, "facts.json"), &facts)
	for name, array := range map[string]string{"trajectory.xyz": "position", "extended.xyz": "position", "nacl.lammpstrj": "scaled"} {
		var want struct {
			Count, Frames int
			First, Last   []float64
		}
		if err := json.Unmarshal(facts[name], &want); err != nil {
			t.Fatal(err)
		}
		file, frames := loadKnown(t, filepath.Join(dir, name))
		values := frames[0].values[array]
		same(t, name, []int{file.Frames, len(values), len(file.Notes)}, want.Frames, 3*want.Count, 0)
		same(t, name, values[:3], want.First...)
		same(t, name, values[len(values)-3:], want.Last...)
	}
}

func TestFilesThatLookLikeTables(t *testing.T) {
	dir := sharedFolder(t, "faults/files")
	for _, name := range []string{"numbered_elements.xyz", "one_frame.lammpstrj"} {
		_, frames := loadKnown(t, filepath.Join(dir, name))
		points := slices.Collect(slices.Chunk(frames[0].values["position"], 3))
		if len(points) != 40 || !slices.ContainsFunc(points, func(p []float64) bool { return slices.Equal(p, []float64{6.251, 8.972, 7.757}) }) {
			t.Errorf("%s has %v", name, points)
		}
	}
	for _, name := range []string{"two_frames.xyz", "two_frames.lammpstrj"} {
		file, _ := loadKnown(t, filepath.Join(dir, name))
		same(t, name, []int{file.Frames}, 2)
	}
}
