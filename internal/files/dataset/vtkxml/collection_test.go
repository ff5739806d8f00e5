package vtkxml

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tandem/internal/elem"
	"tandem/internal/files/dataset"
	"tandem/internal/files/dataset/datasettest"
)

const endOfCollection = "</Collection></VTKFile>"

// listing is a collection without its end. Each entry has a time, a blank and a path.
func listing(entries ...string) string {
	text := "<VTKFile type='Collection'><Collection>\n"
	for _, entry := range entries {
		time, path, _ := strings.Cut(entry, " ")
		text += fmt.Sprintf("<DataSet timestep='%s' file='%s'/>\n", time, path)
	}
	return text
}

// newRun writes the files that the tests' collections list, and returns their folder.
func newRun(t testing.TB) string {
	folder, raw := t.TempDir(), style{Format: "raw"}
	whole := raw.row(1, 2, 3, 4, 5, 6, 7, 8, 9)
	parallel := "<VTKFile type='PUnstructuredGrid'><PUnstructuredGrid><Piece Source='mesh.vtu'/><Piece/><Piece Source='%s'/></PUnstructuredGrid></VTKFile>"
	check(t, os.Mkdir(filepath.Join(folder, "sub"), 0o755))
	for name, contents := range map[string][]byte{
		"a.vti": raw.row(1), "sub/b.vti": text.row(2), "right.vti": edited(text.row(3), "1 1 0", "2 2 0"),
		"short.vti": whole[:len(whole)-40], "empty.vti": nil, "legacy.vtk": []byte("# vtk"),
		"mesh.vtu": raw.tetrahedra(1, false), "table.vtu": edited(text.tetrahedra(1, true), "'p'", "'q'"),
		"waiting.pvtu": fmt.Appendf(nil, parallel, "absent.vtu"), "loop.pvtu": fmt.Appendf(nil, parallel, "loop.pvtu"),
	} {
		check(t, os.WriteFile(filepath.Join(folder, name), contents, 0o644))
	}
	return folder
}

func writeCollection(t *testing.T, folder, text string) dataset.Source {
	path := filepath.Join(folder, "run.pvd")
	check(t, os.WriteFile(path, []byte(text), 0o644))
	return dataset.OnDisk(path)
}

func wantFrames(t *testing.T, file *dataset.File, want ...string) {
	t.Helper()
	var got []string
	for number := range file.Frames {
		frame, err := file.Frame(number)
		check(t, err)
		text, err := summaryOf(frame)
		check(t, err)
		got = append(got, fmt.Sprint(file.Times[number], " ", text))
	}
	if !slices.Equal(got, want) {
		t.Errorf("the frames are %q, want %q", got, want)
	}
}

func TestCollectionIsInOrderOfTime(t *testing.T) {
	file, _ := mustRead(t, writeCollection(t, newRun(t), listing("10 a.vti", `2e0 sub\b.vti`, "10.0 right.vti", "2 sub/b.vti")+endOfCollection))
	wantFrames(t, file, "2 v[2]", "10 v[1 3]")
	if len(file.Others) != 3 || file.Notes != nil {
		t.Errorf("the other files are %v, and the notes %v", file.Others, file.Notes)
	}
}

func TestPartsWhoseArraysDiffer(t *testing.T) {
	_, frame := mustRead(t, writeCollection(t, newRun(t), listing("0 mesh.vtu", "0 table.vtu")+endOfCollection))
	if faces := collect(t, frame.Surface); frame.Points.Elements() != 8 || len(frame.Arrays) != 2 || len(faces) != 10 {
		t.Fatalf("got %d points, the arrays %v and the faces %v", frame.Points.Elements(), frame.Arrays, faces)
	}
	wantRefusal(t, frame.Arrays[1].Refusal, `table.vtu: only 1 of the 2 pieces have the array "q"`)
}

func TestCollectionThatIsBeingWritten(t *testing.T) {
	folder := newRun(t)
	file, _ := mustRead(t, writeCollection(t, folder, listing("0 a.vti", "1 sub/b.vti")+"<DataSet timestep='2' file='a."))
	wantFrames(t, file, "0 v[1]", "1 v[2]")

	for last, named := range map[string]string{
		"absent.vti": "absent.vti", "short.vti": "short.vti", "empty.vti": "empty.vti", "waiting.pvtu": "absent.vtu", "a.vti": "run.pvd",
	} {
		file, _ := mustRead(t, writeCollection(t, folder, listing("0 a.vti", "0 right.vti", "1 "+last)))
		wantFrames(t, file, "0 v[1 3]")
		if len(file.Notes) != 1 {
			t.Fatalf("%s gives the notes %v", last, file.Notes)
		}
		wantRefusal(t, file.Notes[0], named)
	}
}

func TestAFrameIsRefusedOnlyWhenAskedFor(t *testing.T) {
	folder := newRun(t)
	for words, entries := range map[string][]string{
		"absent.vti: the file is missing":      {"0 absent.vti"},
		`short.vti:4: the array "v" ends`:      {"0 short.vti"},
		"run.pvd: this Collection file":        {"0 run.pvd"},
		"loop.pvtu: this PUnstructuredGrid":    {"0 loop.pvtu"},
		"legacy.vtk: this is not one of VTK's": {"0 legacy.vtk"},
		"cannot join the ImageData":            {"0 a.vti", "0 mesh.vtu"},
		"two grids of one extent":              {"0 a.vti", "0 sub/b.vti"},
	} {
		file, err := Read(writeCollection(t, folder, listing(append(entries, "1 a.vti")...)+endOfCollection))
		check(t, err)
		_, err = file.Frame(0)
		wantRefusal(t, err, words)
	}
}

func TestEntriesOfAnotherFormat(t *testing.T) {
	other := func(src dataset.Source) (*dataset.File, error) {
		a := &dataset.Array{Name: filepath.Base(src.Name), Scalar: elem.Int, Scatter: func(func(int, []float64) error) error { return nil }}
		return dataset.Single(&dataset.Frame{Arrays: []*dataset.Array{a}}), nil
	}
	file, err := ReadWith(other)(writeCollection(t, newRun(t), listing("0 legacy.vtk", "1 a.vti")+endOfCollection))
	check(t, err)
	wantFrames(t, file, "0 legacy.vtk[0]", "1 v[1]")
}

func FuzzCollection(f *testing.F) {
	folder := newRun(f)
	f.Add(listing("0 a.vti", "0 right.vti", "1 mesh.vtu", "1 table.vtu") + endOfCollection)
	f.Add(listing("0 loop.pvtu", "1e3 short.vti"))
	f.Add("<VTKFile type='PImageData'><PImageData Origin='1 2 3'><Piece Source='a.vti'/><Piece Source='right.vti'/></PImageData></VTKFile>")
	f.Fuzz(func(t *testing.T, text string) {
		if !staysInFolder(text) {
			t.Skip("it may list files that are not the test's")
		}
		datasettest.Exercise(t, Read, filepath.Join(folder, "fuzz.pvd"), []byte(text))
	})
}

func staysInFolder(text string) bool {
	d, err := openDocument(datasettest.InMemory("fuzz.pvd", []byte(text)))
	if err != nil {
		return true
	}
	defer d.file.Close()
	for _, e := range append(d.body.all("DataSet"), d.body.all("Piece")...) {
		if !filepath.IsLocal(d.listed(e.keyword("file")).Name) || !filepath.IsLocal(d.listed(e.keyword("Source")).Name) {
			return false
		}
	}
	return true
}
