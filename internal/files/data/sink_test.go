package data

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/files/decode"
)

func TestRoundingThatSpoilsIsRefused(t *testing.T) {
	for i, c := range []struct {
		descr  string
		values any
		to     elem.Scalar
		want   string
	}{
		{"'<f8'", []float64{5648340.49, 5648381.9}, elem.Float, "recentre them on [5648360]"},
		{"'<f8'", []float64{5648340.001, 5648340.002}, elem.Float, "recentre"},
		{"'<f8'", []float64{1.00000001, 1.00000002}, elem.Float, "recentre"},
		{"'<f8'", []float64{1e-50, 2e-50}, elem.Float, "change their unit"},
		{"'<f8'", []float64{1e-50, 1e-50}, elem.Float, "change their unit"},
		{"'<i4'", []int32{1, 1<<24 + 1}, elem.Float, "rounds its values by up to 1"},
		{"'<i8'", []int64{1, 1<<53 + 1}, elem.Double, "a double rounds its values by up to 1"},
		{"'<f4'", []float32{1000.1, 1001.1}, elem.Half, "a half rounds"},
		{"'<f8'", []float64{5648340.5, 5648381}, elem.Float, ""}, // A float holds these.
		{"'<f8'", []float64{293.15, 293.151}, elem.Float, ""},    // It keeps all their digits.
		{"'<f8'", []float64{1000.00012, 1000.00018}, elem.Float, ""},
		{"'<f8'", []float64{-0.1, 1e9 + 0.1}, elem.Float, ""},
		{"'<f8'", []float64{0.3, 0.30000000000000004}, elem.Float, ""},
		{"'<f8'", []float64{0.1, 0.9}, elem.Half, ""},
		{"'<f8'", []float64{5648340.49, 5648381.9}, elem.Double, ""},
	} {
		a, err := Open("a.npy", inMemory(plain(c.descr, "(2,)", c.values)))
		if err != nil {
			t.Fatal(err)
		}
		if err := a.Read(make([]byte, 2*c.to.Size()), whole(c.to, 1)); c.want != "" {
			wantRefusal(t, err, c.want)
		} else if err != nil {
			t.Errorf("case %d: %v", i, err)
		}
		said := ""
		a.Warn = func(e *fault.Error) { said += e.Error() }
		a.Round = true
		if err := a.Read(make([]byte, 2*c.to.Size()), whole(c.to, 1)); err != nil || !strings.Contains(said, c.want) || (said == "") != (c.want == "") {
			t.Errorf("case %d: %v, %q; want %q", i, err, said, c.want)
		}
	}
}

func TestPointsThatMergeAreRefused(t *testing.T) {
	read := func(points ...float64) error {
		_, err := load(plain("'<f8'", fmt.Sprintf("(%d, 2)", len(points)/2), points), whole(elem.Float, 2))
		return err
	}
	wantRefusal(t, read(1, 5648000.11, 1, 5648000.21, 2, 5649000.11), "recentre")
	if err := read(1, 5648000.11, 1, 5648100.21, 2, 5649000.11); err != nil {
		t.Errorf("points that stay apart: %v", err)
	}
	if err := read(1, 1e-50, 2, 2e-50); err != nil {
		t.Errorf("a flat cloud: %v", err)
	}
}

func TestAMeshThatRoundingSpoilsIsRefused(t *testing.T) {
	_, err := readMesh("a.ply", inMemory(plyOf(plyASCII, plyPoints+plyFaces, []any{"5648349.11 0 0\n5648349.21 1 0\n5648349.31 0 1\n3 0 1 2"})))
	wantRefusal(t, err, `give the layer origin = "centre"`)
}

func TestRecentring(t *testing.T) {
	a, err := Open("a.npy", inMemory(plain("'<f8'", "(2, 4)", []float64{665171.375, -1, 7, 1000, 665187.875, 1, 7, 1002})))
	if err != nil {
		t.Fatal(err)
	}
	to := whole(elem.Float, 4)
	survey, err := a.Survey(to, 1)
	to.Origin = survey.Centre()
	if err != nil || List(to.Origin) != "[665180, 0, 7]" {
		t.Fatalf("the centre is %v, %v", to.Origin, err)
	}
	if got := numbers(elem.Float, readTable(t, a, to)); !slices.Equal(got, []float64{-8.625, -1, 0, 1000, 7.875, 1, 0, 1002}) {
		t.Errorf("got %v", got)
	}
}

func TestLongIntegersAreRecentredExactly(t *testing.T) {
	to := whole(elem.Float, 1)
	to.Origin = []elem.Number{{1 << 60}}
	got, err := load(plain("'<i8'", "(2,)", []int64{1<<60 + 1, 1<<60 - 3}), to)
	if err != nil || !slices.Equal(numbers(elem.Float, got), []float64{1, -3}) {
		t.Errorf("got %v, %v", numbers(elem.Float, got), err)
	}
}

func TestFortranOrderOfSeveralChunks(t *testing.T) {
	const rows = decode.ChunkBytes / 4
	var columns []int32
	for i := range int32(3 * rows) {
		columns = append(columns, i%rows*3+i/rows)
	}
	file := appendBinary(npyFile(1, fmt.Sprintf("{'descr': '>i4', 'fortran_order': True, 'shape': (%d, 3)}", rows), nil), true, columns)
	got, err := load(file, whole(elem.Int, 1))
	if err != nil {
		t.Fatal(err)
	}
	for i, v := range numbers(elem.Int, got) {
		if v != float64(i) {
			t.Fatalf("value %d is %v", i, v)
		}
	}
}
