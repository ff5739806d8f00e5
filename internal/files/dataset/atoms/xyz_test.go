package atoms

import (
	"strings"
	"testing"

	"tandem/internal/files/dataset/datasettest"
)

const (
	plainXYZ = "2\n i = 0, time = 0.5, E = -3\n8 1 2 3 -0.5 7\nHW 4 5 6 0.25 8\n" +
		"0\nTIME=1\n" +
		"3\ntime=2\nX 1 1 1\nO 2 2 2\nHW 3 3 3.125\n"
	extendedXYZ = "2\nnote='Lattice=1' lattice = [[1,2,3], [4,5,6], [7,8,9]] ORIGIN=\"-1 -2 -3\" " +
		"properties=\"id:I:1:pos:R:3:site:S:1:Z:I:1:type:i:1:on:L:2\"\n" +
		"9 1 2 3 \"a b\" 26 5 T false\n4 4 5 6 c 1 6 F True\n"
)

func TestIsXYZ(t *testing.T) {
	long := "1000\nremark\n" + strings.Repeat("8 0.5 0.5 0.5\n", 1000)
	for text, want := range map[string]bool{
		plainXYZ: true, extendedXYZ: true, long[:headBytes]: true,
		"1\n\nC 0 0 0":                               true,
		"\ufeff 1\r\n10 10 10\r\n6 0 0 0\r\n":        true,
		"0\nnone yet\n1\n\nC 0 0 0\n":                true,
		"1\nAtoms. Timestep: 0\n200 0 0 0\n":         true,
		"1\nkey=" + strings.Repeat("a", headBytes-6): true,
		"":                                   false,
		"1 2 3\n4 5 6\n":                     false,
		"2\n1 2 3\n4 5 6\n":                  false,
		"2\n1 2 3 9\n4 5 6 9\n":              false,
		"2\nremark\n1 2 3\n4 5 6\n":          false,
		"2\nremark\n1.5 2 3 9\n4 5 6 9\n":    false,
		"2\nremark\n1 2 3 9\n400 5 6 9\n":    false,
		"2\nx y z value\n1 2 3 9\n4 5 6 9\n": false,
		"2\nremark\nnan 2 3 9\n4 5 6 9\n":    false,
		"0\n0\n0\n0\n":                       false,
	} {
		if IsXYZ([]byte(text)) != want {
			t.Errorf("IsXYZ(%.60q) should be %v", text, want)
		}
	}
}

func TestPlainXYZ(t *testing.T) {
	file, frames := mustLoad(t, ReadXYZ, inMemory(plainXYZ))
	same(t, "times", file.Times, 0.5, 1, 2)
	same(t, "arrays", []string{frames[0].names(), frames[1].names()}, "type element column4 column5", "type element")
	same(t, "column4", frames[0].values["column4"], -0.5, 0.25)
	same(t, "labels", frames[0].arrays["type"].Labels, "O", "HW", "X")
	same(t, "type", frames[2].values["type"], 3, 1, 2)
	same(t, "element", frames[2].values["element"], 0, 8, 1)
	if f := frames[1]; !f.Atoms || !f.arrays["type"].Active || f.Box != nil || f.Points.Elements() != 0 {
		t.Errorf("the empty frame is %+v", f.Frame)
	}

	file, _ = mustLoad(t, ReadXYZ, inMemory(plainXYZ+"1\nlattice = fcc\nC 0 0 0\nNormal termination\n"))
	if file.Frames != 4 || file.Times != nil || len(file.Notes) != 1 || file.Notes[0].Pos.Line != 15 {
		t.Errorf("with remarks the file is %+v", file)
	}
}

func TestExtendedXYZ(t *testing.T) {
	_, frames := mustLoad(t, ReadXYZ, inMemory(extendedXYZ))
	f := frames[0]
	same(t, "arrays", []string{f.names()}, "type element id site type_2 on")
	same(t, "position", f.values["position"], 1, 2, 3, 4, 5, 6)
	same(t, "symbols", f.symbols(), "Fe", "H")
	same(t, "sites", f.arrays["site"].Labels, "a b", "c")
	same(t, "type_2", f.values["type_2"], 5, 6)
	same(t, "on", f.values["on"], 1, 0, 0, 1)
	same(t, "box", append(f.Box.Edges[:], f.Box.Corner), [3]float64{1, 2, 3}, [3]float64{4, 5, 6}, [3]float64{7, 8, 9}, [3]float64{-1, -2, -3})
}

func TestXYZRefusals(t *testing.T) {
	const pos = "Properties=species:S:1:pos:R:3"
	for _, c := range []struct {
		text string
		line int
		want string
	}{
		{"\n", 0, "empty"},
		{"C 0 0 0\n", 1, "no count"},
		{"9000000000000000000\n\nC 0 0 0\n", 3, "after 1 of its 9000000000000000000 atoms"},
		{"2\n\nC 0 0 0\nC 0 0", 4, "after 3 of its 4 columns"},
		{"1\n\nC 0 0 0\nC 0 0 0\n", 4, "more rows"},
		{"3\n\nC 0.0 0.0 0.0\nC 0 0\nC 0 0 0\n", 4, "has 3 columns"},
		{"1\n\nC 0 0 ***\n", 3, `"***"`},
		{"1\n" + pos + " Lattice=\"1 2\"\nC 0 0 0\n", 2, "nine numbers"},
		{"1\n" + pos + ":a:Q:1\nC 0 0 0 0\n", 2, "a:Q:1"},
		{"1\n" + pos + ":a:R:9000000000000000000\nC 0 0 0 0\n", 2, "claims more"},
		{"1\n" + pos + ":a:I:1\nC 0 0 0 0.5\n", 3, "whole number"},
		{"1\n" + pos + "\nC 0 0 0 0\n", 3, "has 5 columns"},
		{"1\nProperties=species:S:1\nC\n", 2, "no pos"},
	} {
		refused(t, ReadXYZ, c.text, c.line, c.want)
	}
}

func FuzzXYZ(f *testing.F) {
	f.Add([]byte(plainXYZ))
	f.Add([]byte(extendedXYZ))
	f.Fuzz(func(t *testing.T, contents []byte) {
		IsXYZ(contents)
		datasettest.Exercise(t, ReadXYZ, "fuzz.xyz", contents)
	})
}
