package view

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tandem/internal/fault"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/render"
)

func npy(value func(i int) float64, shape ...int) string {
	values, axes := []float64{0}, ""
	for _, n := range shape {
		values, axes = make([]float64, n*len(values)), axes+fmt.Sprint(n, ",")
	}
	for i := range values {
		values[i] = value(i)
	}
	file, _ := binary.Append(fmt.Appendf(nil, "\x93NUMPY\x01\x00\x76\x00%-118s", "{'descr': '<f8', 'fortran_order': False, 'shape': ("+axes+")}"), binary.LittleEndian, values)
	return string(file)
}

func rows(n int, row func(i int) string) (text string) {
	for i := range n {
		text += row(i) + "\n"
	}
	return text
}

// draft writes the file and its scene, and holds the scene to load and read without a word.
func draft(t *testing.T, r Request, contents string) (string, error) {
	dir := t.TempDir()
	r.Path = filepath.Join(dir, `l'été `+r.Path)
	if err := os.WriteFile(r.Path, []byte(contents), 0o644); err != nil {
		t.Fatal(err)
	}
	d, err := Write(r, dir)
	if err != nil {
		return "", err
	}
	path, log := filepath.Join(dir, "scene.toml"), new(strings.Builder)
	if err := os.WriteFile(path, []byte(d.Text), 0o644); err != nil {
		t.Fatal(err)
	}
	s, err := plan.Load(scene.File{Path: path}, plan.Options{Layers: render.LayerTypes(), Options: scene.Options{Log: log}})
	for i := 0; err == nil && i < len(s.Buffers); i++ {
		if b := s.Buffers[i]; b.File != nil {
			err = b.File.Read(bytes.Repeat(b.Fill, int(b.Len().Value(s.NewVars()))))
		}
	}
	if err != nil || log.Len() > 0 || strings.Contains(d.Text, dir) {
		t.Errorf("%v %s in:\n%s", err, log, d.Text)
	}
	return d.Text, nil
}

func TestWhatIsChosen(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	even, bell := func(int) float64 { return random.Float64() }, func(int) float64 { return random.NormFloat64() }
	const triangle = "solid\nfacet normal 0 0 1 outer loop vertex 5648340.1 0 0 vertex 5648341.2 0 0 vertex 5648340.1 1 1 endloop endfacet\nendsolid"
	// Like a scan, this bowl is dense in its middle and thin far out.
	bowl := rows(4000, func(int) string {
		x, y := random.NormFloat64(), random.NormFloat64()
		return fmt.Sprint(x, " ", y, " ", x*y)
	})
	hounsfield := rows(512, func(i int) string { return fmt.Sprint([]int{-1000, -1000, 40, 0, -50, 700, -990, 30}[i%8]) })
	const twoArrays = "# vtk DataFile Version 3.0\nt\nASCII\nDATASET STRUCTURED_POINTS\nDIMENSIONS 2 2 1\nPOINT_DATA 4\n" +
		"SCALARS still float\nLOOKUP_TABLE default\n1 1 1 1\nSCALARS heat float\nLOOKUP_TABLE default\n1 2 3 4\n"
	for name, c := range map[string]struct {
		Request
		contents string
		want     []string
	}{
		"a scan with a core":    {Request{Path: "a.xyz"}, bowl, []string{`"spheres"`}},
		"a CT scan":             {Request{Path: "a.nrrd"}, "NRRD0004\ntype: short\ndimension: 3\nsizes: 8 8 8\nspacings: 1 1 2\nencoding: text\n\n" + hounsfield, []string{"spacing of 1 x 1 x 2", "transfer = [[-300, 0]"}},
		"the array that varies": {Request{Path: "a.vtk"}, twoArrays, []string{`array = "heat"`, "it also has still"}},
		"a saved grid":          {Request{Path: "a.csv"}, "i,j,v_x,v_y\n" + rows(6, func(i int) string { return fmt.Sprintf("%d,%d,%d,1.5", i%3, i/3, i) }), []string{"a field of 3 x 2, with vectors of 2"}},
		"a filled box":          {Request{Path: "a.npy"}, npy(even, 2000, 3), []string{`"spheres"`, `component = "z"`}},
		"a cluster":             {Request{Path: "a.npy"}, npy(bell, 2000, 3), []string{`shape = "soft"`, "filmic"}},
		"two cores":             {Request{Path: "a.npy"}, npy(func(i int) float64 { return math.Pow(bell(i), 3)/3 + float64(i%6/5) }, 2000, 3), []string{`shape = "soft"`}},
		"a scatter":             {Request{Path: "a.npy"}, npy(bell, 50, 2), []string{`blend = "alpha"`}},
		"a fourth column":       {Request{Path: "a.npy"}, npy(even, 50, 4), []string{"coloured by column 3", "colorbar"}},
		"one point":             {Request{Path: "a.csv"}, "1.5,2,3", []string{"1 point from"}},
		"an id and a mass":      {Request{Path: "a.dat"}, rows(40, func(i int) string { return fmt.Sprint(i+1, 0.5, even(0), even(0), even(0)) }), []string{"columns = [2, 3, 4]"}},
		"a survey":              {Request{Path: "a.xyz"}, rows(40, func(i int) string { return fmt.Sprint(665000.1+even(0), even(0), even(0), i, 3, 200) }), []string{"origin = [665000.6", "uchar4", `labels = ["x", `, "#eef0f4"}},
		"names":                 {Request{Path: "a.csv", Color: "t"}, "T,who,Y,X\n1,a,2,3\n4,b,5,7", []string{`columns = ["X", "Y"]`, `label = "T"`}},
		"times":                 {Request{Path: "a.csv", Color: "t"}, "x,y,t\n1,2,1700000000.25\n2,3,1700000003", []string{"range = [-1.75, 1]", "origin = [1700000002]", `label = "t"`}},
		"no colours":            {Request{Path: "a.csv"}, "x,y,r,g,b\n1,2,-3,0.5,-1\n2,3,-2,1,0", []string{`color = "#6cc4ff"`}},
		"saved columns":         {Request{Path: "a.csv"}, "id,pos_x,pos_y,pos_z,vel_x\n1,2,3,4,5\n5,6,7,8,9", []string{`["pos_x", "pos_y", "pos_z"]`}},
		"picks":                 {Request{Path: "a.csv", Columns: []string{"c", "0"}}, "a,b,c,d\n1,2,3,4\n5,6,7,8", []string{`columns = ["c", "a"]`}},
		"a far mesh":            {Request{Path: "a.STL"}, triangle, []string{`"mesh"`, "origin = [5648341"}},
		"its vertices":          {Request{Path: "a.stl", Form: "points"}, triangle, []string{"3 points"}},
		"a list":                {Request{Path: "a.txt"}, "1\n2\n4", []string{"a list of 3"}},
		"a matrix":              {Request{Path: "a.csv"}, rows(20, func(i int) string { return strings.Repeat(fmt.Sprint(i-10, ","), 30) }), []string{"a field of 30 x 20", "coolwarm", "[-10, 10]"}},
		"a narrow field":        {Request{Path: "a.npy", Form: "field"}, npy(even, 50, 3), []string{"a field of 3 x 50"}},
		"a constant":            {Request{Path: "a.npy"}, npy(func(int) float64 { return 0 }, 20, 20), []string{"[-1, 1]"}},
		"an offset":             {Request{Path: "a.npy"}, npy(func(i int) float64 { return 1e5 + even(i) }, 20, 20), []string{"origin = [100000.5]", "viridis"}},
		"decades":               {Request{Path: "a.npy"}, npy(func(i int) float64 { return math.Exp(20 * even(i)) }, 9, 9, 9), []string{`"volume"`, "log = true"}},
		"a tinted core":         {Request{Path: "a.npy", Color: "3"}, npy(bell, 2000, 4), []string{`blend = "opaque"`, "eye = "}},
		"three decades":         {Request{Path: "a.npy"}, npy(func(i int) float64 { return math.Pow(1000, even(i)) }, 20, 20), []string{"log = true"}},
		"a mask":                {Request{Path: "a.npy"}, npy(func(i int) float64 { return float64(i % 2) }, 5, 6, 7), []string{"7 x 6 x 5", "level = 0.5"}},
		"a slab":                {Request{Path: "a.npy"}, npy(func(i int) float64 { return float64(1 - i/150) }, 5, 6, 7), []string{`solid = "above"`}},
		"a cavity":              {Request{Path: "a.npy"}, npy(func(i int) float64 { return math.Min(math.Abs(float64(i-62)), 1) }, 5, 5, 5), []string{`solid = "below"`}},
		"beyond a float":        {Request{Path: "a.npy"}, npy(func(i int) float64 { return 1e40 * even(i) }, 20, 20), []string{`"double"`, "e+39]"}},
		"a far cluster":         {Request{Path: "a.npy"}, npy(func(i int) float64 { return 1e40 * bell(i) }, 2000, 3), []string{`"double4"`, "double3 middle"}},
		"a tiny constant":       {Request{Path: "a.npy"}, npy(func(int) float64 { return 1e-30 }, 20, 20), []string{"[0, 2e-30]"}},
		"a steady flow":         {Request{Path: "a.npy"}, npy(func(i int) float64 { return 1 + 1e-9*even(i) }, 8, 9, 2), []string{`"double2"`}},
		"a flow":                {Request{Path: "a.npy"}, npy(bell, 8, 9, 2), []string{"9 x 8", "streamlines"}},
		"a flow in 3D":          {Request{Path: "a.npy"}, npy(bell, 4, 4, 4, 3), []string{"float3", "streamlines"}},
		"colours":               {Request{Path: "a.npy"}, npy(even, 8, 9, 3), []string{"as colours"}},
		"a thin volume":         {Request{Path: "a.npy", Form: "volume"}, npy(even, 8, 9, 3), []string{"a volume of 3 x 9 x 8"}},
		"raw":                   {Request{Path: "a.bin", Read: []scene.Setting{{Name: "raw", Value: "uchar"}, {Name: "size", Value: "3,2"}}}, "abcdef", []string{"3 x 2, value from 97 to 102"}},
	} {
		text, err := draft(t, c.Request, c.contents)
		for _, word := range c.want {
			if !strings.Contains(text, word) {
				t.Errorf("%s: %v; %q is missing from:\n%s", name, err, word, text)
			}
		}
	}
}

func TestWhatCannotBeShown(t *testing.T) {
	nan := func(int) float64 { return math.NaN() }
	for want, c := range map[string]struct {
		Request
		contents string
	}{
		"plain numbers are: a, b, c, d": {Request{Path: "a.csv"}, "a,b,c,d,who\n1,2,3,4,me"},
		"no point has a finite place":   {Request{Path: "a.npy"}, npy(nan, 20, 3)},
		"too far to draw":               {Request{Path: "a.csv"}, "x,y,z\n1e300,2,3\n1.5,2,4"},
		"none of its values is finite":  {Request{Path: "a.npy"}, npy(nan, 20, 20)},
		"nothing to show":               {Request{Path: "a.npy"}, npy(nan, 0, 3)},
		"makes no field or volume":      {Request{Path: "a.npy"}, npy(nan, 5, 5, 5, 5)},
		"makes no volume":               {Request{Path: "a.npy", Form: "volume"}, npy(nan, 5, 5)},
		"The mesh formats":              {Request{Path: "a.csv", Form: "mesh"}, "1,2,3"},
		"two or three columns":          {Request{Path: "a.csv", Columns: []string{"0", "1", "2", "3"}}, "1,2,3,4"},
		"for a scene's buffer":          {Request{Path: "a.csv", Read: []scene.Setting{{Name: "fit", Value: "cover"}}}, "1,2,3"},
	} {
		if _, err := draft(t, c.Request, c.contents); fault.ExitCode(err) != 2 || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
