package data

import (
	"encoding/binary"
	"math"
	"strings"
	"testing"
)

const stlTwoFacets = `solid two parts
facet normal 0 0 1
 outer loop
  vertex 0 0 0
  vertex 1 0 0
  vertex 0 1.5 0
 endloop
endfacet
facet normal -1.#IND nan 0
 outer loop
  vertex 1 0 0
  vertex +1.0E+00 1 -2.5e-1
  vertex 0 1.5 0
 endloop
endfacet
endsolid two parts
`

func twoFacets() *Mesh {
	return &Mesh{
		Positions: [][3]float32{{0, 0, 0}, {1, 0, 0}, {0, 1.5, 0}, {1, 0, 0}, {1, 1, -0.25}, {0, 1.5, 0}},
		Triangles: [][3]uint32{{0, 1, 2}, {3, 4, 5}},
	}
}

func binarySTL(title string, claimed uint32, positions [][3]float32) string {
	file := binary.LittleEndian.AppendUint32([]byte(title+strings.Repeat(" ", 80-len(title))), claimed)
	for i, p := range positions {
		if i%3 == 0 {
			file = append(file, make([]byte, 12)...)
		}
		for _, v := range p {
			file = binary.LittleEndian.AppendUint32(file, math.Float32bits(v))
		}
		if i%3 == 2 {
			file = append(file, 0, 0)
		}
	}
	return string(file)
}

func goodSTLs() map[string]string {
	positions := twoFacets().Positions
	return map[string]string{
		"ascii.stl":    stlTwoFacets,
		"windows.STL":  "\uFEFF" + strings.ToUpper(strings.ReplaceAll(stlTwoFacets, "\n", "\r\n\r\n")),
		"assembly.stl": strings.Replace(stlTwoFacets, "endfacet\n", "endfacet\nendsolid a\nsolid b\n", 1),
		"joined.stl":   strings.TrimSpace(strings.ReplaceAll(stlTwoFacets, "\n ", "\t")),
		"binary.stl":   binarySTL("", 2, positions),
		"solid.Stl":    binarySTL("solid part\n", 2, positions),
		"padded.stl":   binarySTL("solid", 2, positions) + "\r\n",
	}
}

func badSTLs() map[string]string {
	positions := twoFacets().Positions
	edit := func(from, to string) string { return strings.Replace(stlTwoFacets, from, to, 1) }
	return map[string]string{
		"not an STL file":                        "<!DOCTYPE html>",
		"a.stl: this is not":                     "",
		"no faces":                               "solid\nendsolid\n",
		"a.stl: the file has no faces":           binarySTL("", 0, nil),
		"ends too soon":                          binarySTL("", 2, positions)[:83],
		"promises 2 triangles, but only 99 B":    binarySTL("solid", 2, positions)[:183],
		"promises 4294967295 triangles":          binarySTL("", math.MaxUint32, positions),
		"counts 0 triangles, but the file has":   binarySTL("", 0, positions),
		"a.stl: vertex 1 is at [0 NaN 0]":        binarySTL("", 1, [][3]float32{{}, {1: float32(math.NaN())}, {}}),
		"a.stl:6: vertex 2 is at [0 1e+39 0]":    edit("1.5", "1e39"),
		`a.stl:6: expected a number, not "1;5"`:  edit("1.5", "1;5"),
		`a.stl:7: expected endloop, not "vertex`: edit("endloop", "vertex 1 1 1"),
		"a.stl:2: expected facet or endsolid":    edit("facet", "face"),
		"a.stl:15: the file ends before":         edit("endsolid two parts\n", ""),
		`a.stl:17: expected solid, not "junk"`:   stlTwoFacets + "junk",
	}
}

func TestEverySTLEncodingGivesTheSameMesh(t *testing.T) {
	for name, file := range goodSTLs() {
		wantMesh(t, name, []byte(file), twoFacets())
	}
}

func TestBadSTLIsRefused(t *testing.T) { wantRefusals(t, "a.stl", badSTLs()) }

func TestSTLCutAnywhereIsRefused(t *testing.T) {
	for _, file := range []string{strings.TrimSuffix(stlTwoFacets, " two parts\n"), goodSTLs()["solid.Stl"]} {
		for n := range len(file) {
			_, err := readMesh("a.stl", inMemory([]byte(file[:n])))
			wantRefusal(t, err, "a.stl")
		}
	}
}

func FuzzSTL(f *testing.F) {
	for _, files := range []map[string]string{goodSTLs(), badSTLs()} {
		for _, file := range files {
			f.Add([]byte(file))
		}
	}
	f.Fuzz(func(t *testing.T, file []byte) { checkAnyMesh(t, "a.stl", file) })
}
