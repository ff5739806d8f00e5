package atoms

import (
	"fmt"
	"strings"
	"testing"

	"tandem/internal/elem"
	"tandem/internal/files/dataset/datasettest"
)

const (
	uprightBox = "ITEM: BOX BOUNDS pp pp pp\n1 3\n2 6\n-4 4\n"
	generalBox = "ITEM: BOX BOUNDS abc origin pp pp pp\n2 2 0 10\n-4 4 0 20\n2 0 8 30\n"
)

// dump is a frame whose rows start on line 10.
func dump(box, columns string, rows ...string) string {
	header := fmt.Sprintf("ITEM: TIMESTEP\n50\nITEM: NUMBER OF ATOMS\n%d\n%sITEM: ATOMS %s", len(rows), box, columns)
	return strings.Join(append([]string{header}, rows...), "\n") + "\n"
}

func twoDumps() string {
	return "ITEM: UNITS\nreal\nITEM: TIME\n0.5\n" + dump(uprightBox, "id type x y z", "3 1 1 2 3", "1 2 4 5 6", "2 1 7 8 9.25") +
		"ITEM: TIME\n1.5\n" + dump(generalBox, "id type element xs ys zs c_a[1]", "900 1 Fe 0 0 0 1", "5 2 O 1 1 1 2.125")
}

func TestDumpPositions(t *testing.T) {
	for _, c := range []struct {
		box, columns, row, arrays string
		want                      []float64
	}{
		{uprightBox, "xu yu zu xs ys zs z y x", "9 9 9 0 0 0 3 2 1", "type unwrapped scaled", []float64{1, 2, 3}},
		{uprightBox, "xu yu zu xs ys zs", "9 9 9 0.5 0.5 0.25", "type unwrapped scaled", []float64{2, 4, -2}},
		{uprightBox, "xsu ysu zsu xu yu zu", "0 0 0 7 8 9", "type scaled_unwrapped", []float64{7, 8, 9}},
		{uprightBox, "xsu ysu zsu", "-1 2 1", "type scaled_unwrapped", []float64{-1, 10, 4}},
		{uprightBox, "xu yu z", "7 8 9", "type", []float64{7, 8, 9}},
		{uprightBox, "x y vx vy", "7 8 1 1", "type velocity", []float64{7, 8, 0}},
		{uprightBox, "xs ys", "1 1", "type scaled", []float64{3, 6, 0}},
		{"ITEM: BOX BOUNDS\n1 3\n2 6\n-4 4\n", "", "7 2 1 0 1", "type id scaled", []float64{3, 2, 4}},
		{"ITEM: BOX BOUNDS xy xz yz\n-3 10 -1\n0 13 -2\n0 10 3\n", "xs ys zs", "1 1 1", "type scaled", []float64{7, 13, 10}},
		{generalBox, "xs ys zs", "0.5 0.25 1", "type scaled", []float64{12, 22, 38}},
		{"", "x y z x", "1 2 3 1", "type", []float64{1, 2, 3}},
	} {
		_, frames := mustLoad(t, ReadLAMMPS, inMemory(dump(c.box, c.columns, c.row)))
		same(t, c.columns, frames[0].values["position"], c.want...)
		same(t, c.columns, []string{frames[0].names()}, c.arrays)
	}
}

func TestDumpColumns(t *testing.T) {
	_, frames := mustLoad(t, ReadLAMMPS, inMemory(dump(uprightBox, "c_a[2] x y z c_a[1] c_a mol id", "1 0 0 0 2 3 4 5000000000", "5 0 0 0 6 7 8 2")))
	f := frames[0]
	same(t, "arrays", []string{f.names()}, "type c_a c_a_2 mol id")
	same(t, "components", f.arrays["c_a"].ComponentNames, "c_a[1]", "c_a[2]")
	same(t, "c_a", f.values["c_a"], 6, 5, 2, 1)
	same(t, "id", f.values["id"], 2, 5e9)
	same(t, "type", f.values["type"], 1, 1)
	same(t, "scalars", []elem.Scalar{f.arrays["type"].Scalar, f.arrays["mol"].Scalar, f.arrays["c_a"].Scalar}, elem.Int, elem.Int, elem.Double)
	same(t, "minor", []bool{f.arrays["id"].Minor, f.arrays["mol"].Minor}, true, false)
}

func TestDumpLabels(t *testing.T) {
	for columns, rows := range map[string][2]string{
		"x y z type element":   {"0 0 0 2 O", "0 0 0 1 Fe"},
		"x y z type typelabel": {"0 0 0 2 O", "0 0 0 1 Fe"},
		"x y z element":        {"0 0 0 O", "0 0 0 Fe"},
		"x y z type":           {"0 0 0 O", "0 0 0 Fe"},
	} {
		_, frames := mustLoad(t, ReadLAMMPS, inMemory(dump("", columns)+dump("", columns, rows[0])+dump("", columns, rows[:]...)))
		same(t, columns, frames[2].symbols(), "O", "Fe")
		same(t, columns, frames[1].arrays["type"].Labels, frames[2].arrays["type"].Labels...)
	}
	_, frames := mustLoad(t, ReadLAMMPS, inMemory(dump("", "x y z type element", "0 0 0 1 O", "0 0 0 1 Fe")))
	same(t, "the labels of a type with two elements", frames[0].arrays["type"].Labels)
	same(t, "element", frames[0].values["element"], 8, 26)
}

func TestDumpRefusals(t *testing.T) {
	three := dump(uprightBox, "id x y z", "1 0 0 0", "2 0 0 0", "3 0 0 0")
	for _, c := range []struct {
		text string
		line int
		want string
	}{
		{dump(uprightBox, "id x y z", "1 0 0 0", "1 0 0 0"), 11, "the id 1"},
		{dump(uprightBox, "id x y z", "900 0 0 0", "900 0 0 0"), 11, "the id 900"},
		{dump(uprightBox, "id x y z", "900 0 0 0", "90000 0 0 0", "900 0 0 0"), 10, "the id 900"},
		{dump(uprightBox, "id x y z", "1.5 0 0 0"), 10, "whole number"},
		{dump(uprightBox, "id x y z", "1 0 0 0 0"), 10, "has 5 columns"},
		{dump(uprightBox, "id vx", "1 0"), 9, "no positions"},
		{dump(uprightBox, "x y zs", "1 0 0"), 9, "no positions"},
		{dump("", "xs ys zs", "1 0 0"), 5, "no BOX BOUNDS"},
		{strings.Replace(three, "\n3\n", "\n9000000000000000000\n", 1), 12, "after 3 of its"},
		{strings.Replace(three, "\n3\n", "\n2\n", 1), 12, "goes on after its 2 atoms"},
		{strings.Replace(three, "\n3\n", "\n4\n", 1) + three, 13, "new frame starts after 3"},
		{strings.Replace(three, "2 6", "2", 1), 7, "2 numbers"},
		{strings.Replace(three, "TIMESTEP", "WEATHER", 1), 1, "unknown"},
		{"ITEM: TIMESTEP\n0\nITEM: DIMENSION\n3\n", 3, "grid style"},
	} {
		refused(t, ReadLAMMPS, c.text, c.line, c.want)
	}
}

func FuzzLAMMPS(f *testing.F) {
	f.Add([]byte(twoDumps()))
	f.Add([]byte(dump(uprightBox, "", "2 1 0 0 0", "1 1 1 1 1")))
	f.Fuzz(func(t *testing.T, contents []byte) {
		IsLAMMPS(contents)
		datasettest.Exercise(t, ReadLAMMPS, "fuzz.lammpstrj", contents)
	})
}
