package data

import (
	"io/fs"
	"math"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"tandem/internal/files/decode"
)

func wantMesh(t *testing.T, name string, file []byte, want *Mesh) {
	t.Helper()
	if got, err := readMesh(name, inMemory(file)); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %v, %v; want %v", name, got, err, want)
	}
}

// wantRefusals takes files by the words expected of their errors.
func wantRefusals(t *testing.T, name string, files map[string]string) {
	t.Helper()
	for words, file := range files {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := readMesh(name, inMemory([]byte(file)))
		runtime.ReadMemStats(&after)
		wantRefusal(t, err, words)
		if spent := after.TotalAlloc - before.TotalAlloc; spent > 8<<20 {
			t.Errorf("refusing %q allocated %d bytes", words, spent)
		}
	}
}

// checkAnyMesh holds whatever is accepted to the promises of Mesh.
func checkAnyMesh(t *testing.T, name string, file []byte) {
	m, err := readMesh(name, inMemory(file))
	if err != nil {
		wantRefusal(t, err, name)
		return
	}
	if len(m.Triangles) == 0 || max(cap(m.Triangles), cap(m.Positions)) > 2*len(file) || m.Colors != nil && len(m.Colors) != len(m.Positions) {
		t.Fatalf("%d bytes gave %d triangles, %d positions and %d colours", len(file), len(m.Triangles), len(m.Positions), len(m.Colors))
	}
	for _, corners := range m.Triangles {
		if int(max(corners[0], corners[1], corners[2])) >= len(m.Positions) {
			t.Fatalf("accepted the triangle %v of %d vertices", corners, len(m.Positions))
		}
	}
	for _, p := range m.Positions {
		if sum := float64(p[0]) + float64(p[1]) + float64(p[2]); math.IsNaN(sum) || math.IsInf(sum, 0) {
			t.Fatalf("accepted the position %v", p)
		}
	}
}

func TestUnreadableMeshes(t *testing.T) {
	_, err := readMesh("a.csv", inMemory([]byte("1,2,3\n")))
	wantRefusal(t, err, "this is a table, and no mesh")
	_, err = readMesh("a.stl", func() (fs.File, error) { return nil, fs.ErrNotExist })
	wantRefusal(t, err, "a.stl: cannot read")
	wantRefusals(t, "a.stl", map[string]string{"a.stl:2: the line is longer": "solid\n" + strings.Repeat("x", 2*decode.MaxLine)})
}
