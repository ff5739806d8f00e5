package scene

import (
	"bytes"
	"cmp"
	"errors"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tandem/internal/fault"
)

// dataFolder holds a small file of each kind, under a path with a blank and an accent.
func dataFolder(tb testing.TB) string {
	var picture bytes.Buffer
	err := png.Encode(&picture, &image.Gray{Pix: []byte{0, 255, 255, 255}, Stride: 2, Rect: image.Rect(0, 0, 2, 2)}) // The top left pixel is dark.
	dir := filepath.Join(tb.TempDir(), "mes données")
	err = errors.Join(err, os.Mkdir(dir, 0o755))
	for name, text := range map[string]string{
		"corner.PNG": picture.String(), "grid.csv": "1;2;3\n4;5;6\n", "pairs.csv": "1,5\n2,25\n", "units.csv": "1,2 kg,3\n4,5 kg,6\n", "named.csv": "x,y,a_x,a_y,b_x,b_y\n1,2,3,4,5,6\n",
		"shuffled.csv": "i,j,b\n0,0,1\n0,1,2\n1,0,3\n1,1,4\n", "retyped.csv": "X,Y,B X (m/s),B Y (m/s),c_x,c_y\n1,2,3,4,5,\n", "twice.csv": "b,b_\n1.5,2\n", "six.raw": "\x01\x02\x03\x04\x05\x06",
		"map é.csv": "name,Z,Y,X\na,7,5648340.125,1\nb,7,5648341.875,3\n",
		"sheet.stl": "solid\nfacet normal 0 0 1 outer loop vertex 0 0 0 vertex 9 0 0 vertex 0 5 0 endloop endfacet\nendsolid",
	} {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	if err != nil {
		tb.Fatal(err)
	}
	return dir
}

// readBuffer gives the starting values of a scene's buffer b, unless it is large, and the warnings.
func readBuffer(dir, keys string, options Options) (values []float64, said string, err error) {
	var log strings.Builder
	options.Log = &log
	s, err := parse(File{Path: filepath.Join(dir, "scene.toml")}, "params.n = 4\nbuffers.b = { "+keys+" }", options)
	if err != nil {
		return nil, "", err
	}
	b := s.Buffers[0]
	file := cmp.Or(b.Load, b.File)
	if file == nil || b.Len().Value(s.start) > 4096 {
		return nil, "", nil
	}
	contents := bytes.Repeat(b.Fill, int(b.Len().Value(s.start)))
	err = file.Read(contents)
	for scalar := range slices.Chunk(contents, b.Type.Scalar.Size()) {
		values = append(values, b.Type.Scalar.Get(scalar))
	}
	return values, log.String(), err
}

func soundData() map[string][]float64 {
	const picture, grid = `type = "uchar", file = "corner.PNG", `, `type = "float", file = "grid.csv"`
	return map[string][]float64{
		picture + `read.mask = "dark"`:                                                          {0, 0, 1, 0},
		picture + `size = [1, 1], read.fit = "stretch"`:                                         {191},
		picture + `size = ["n", 2], fill = 9, read = { mask = "light", fit = "contain" }`:       {9, 1, 1, 9, 9, 0, 1, 9},
		picture + `size = ["n", 2], read = { mask = "dark", place = [["n / 2", 0], ["n", 2]] }`: {0, 0, 0, 0, 0, 0, 1, 0},
		grid:                                  {1, 2, 3, 4, 5, 6},
		`type = "int2", file = "retyped.csv"`: {3, 4},
		`type = "int2", file = "named.csv"`:   {5, 6},
		`type = "int2", file = "named.csv", read.array = "a"`:                                                 {3, 4},
		grid + `, size = "[3, 2]"`:                                                                            {1, 2, 3, 4, 5, 6},
		grid + `, size = [1, 2], columns = 2`:                                                                 {3, 6},
		grid + `, size = [1, 2], read.fit = "stretch"`:                                                        {2, 5},
		`type = "int", file = "pairs.csv", size = [2, 2]`:                                                     {1, 5, 2, 25},
		`type = "int2", file = "pairs.csv"`:                                                                   {1, 5, 2, 25},
		`type = "float", file = "pairs.csv", read.decimal = "comma"`:                                          {1.5, 2.25},
		`type = "int", file = "six.raw", size = [2, 3], read.raw = "uchar"`:                                   {1, 2, 3, 4, 5, 6},
		`type = "int", file = "six.raw", read = { raw = "ushort", size = [1, 2], skip = 2, endian = "big" }`:  {0x304, 0x506},
		`type = "float4", file = "map é.csv", fill = 1, read.origin = "centre"`:                               {-1, -0.875, 0, 1, 1, 0.875, 0, 1},
		`type = "float", file = "map é.csv", columns = "y", read.origin = 5648340`:                            {0.125, 1.875},
		`type = "float2", file = "sheet.stl", columns = ["x", "y"]`:                                           {0, 0, 9, 0, 0, 5},
		`type = "char", file = "sheet.stl", size = [3, 2, 2], read = { align = [0, 0, 1], turn = [0, 0, 0] }`: {0, 0, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0},
	}
}

func TestFilesIntoBuffers(t *testing.T) {
	dir := dataFolder(t)
	for keys, want := range soundData() {
		if got, _, err := readBuffer(dir, keys, Options{}); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s gives %v, %v; want %v", keys, got, err, want)
		}
	}
}

func TestFilesThatDoNotFit(t *testing.T) {
	dir := dataFolder(t)
	for keys, want := range map[string]string{
		`type = "uchar", file = "corner.PNG", size = [4, 4]`:                        `read.fit = "contain"`,
		`type = "uchar", file = "corner.PNG", size = [2, 2, 1], read.mask = "dark"`: "has the size 2 x 2",
		`type = "uchar", file = "sheet.stl", size = [4, 4]`:                         "not a grid of three axes",
		`type = "float3", file = "units.csv"`:                                       "column 1 holds numbers with a unit",
		`type = "int2", file = "named.csv", read.array = "c"`:                       "has no array c",
		`type = "int", file = "shuffled.csv", size = [2, 2]`:                        "with i fastest",
		`type = "int2", file = "retyped.csv", read.array = "c"`:                     "(c_y) has no value",
		`type = "float", file = "twice.csv"`:                                        "either may belong to b",
		`type = "float", file = "pairs.csv"`:                                        "decimal comma",
		`type = "float", file = "grid.csv", size = 2`:                               "gives 3 components",
		`type = "float", file = "map é.csv"`:                                        "gives 3 components",
		`type = "float", file = "map é.csv", columns = "yy"`:                        "no column yy",
		`type = "float", file = "map é.csv", columns = "name"`:                      `csv:2: column 0 (name) holds "a"`,
		`type = "float", size = [4, 4], read.place = [[3, 0], [1, 4]]`:              "from 3 to 1 in x",
		`type = "float", size = [4, 4], read.place = [[0, 0, 0], [1, 1, 1]]`:        "place has 6 components",
		`type = "float", size = [4, 4], read.turn = [0, 0, 1]`:                      "three axes",
		`type = "float", size = [4, 4], read.threshold = 0.5`:                       "needs a mask",
		`type = "float2", size = [4, 4], read.mask = "dark"`:                        "one component",
		`type = "float", size = [4, 4], read.fitt = "cover"`:                        `Did you mean "fit"`,
	} {
		if _, _, err := readBuffer(dir, keys, Options{}); fault.ExitCode(err) != 2 || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", keys, err, want)
		}
	}
}

func TestLoadAndReadFlags(t *testing.T) {
	dir := dataFolder(t)
	flags := func(file, key, value string) (o Options) {
		o.Load = []Setting{{Name: "b", Value: filepath.Join(dir, file)}}
		if key != "" {
			o.Read = []Setting{{Name: key, Value: value, Pos: fault.Pos{File: "--read"}}}
		}
		return o
	}
	const mask, points = `type = "uchar", size = ["n", "n"], read.mask = "dark"`, `type = "float3", size = "n"`
	for _, c := range []struct {
		keys    string
		options Options
		count   int
		words   string
	}{
		{mask, flags("corner.PNG", "", ""), 4, ""},            // The param n follows the file.
		{mask, flags("corner.PNG", "b.fit", "cover"), 16, ""}, // It does not if the file is resampled.
		{points, flags("map é.csv", "", ""), 8, "read.round = true"},
		{points, flags("map é.csv", "round", "true"), 8, "warning: column 2 (Y) runs from 5648340.125 to 5648341.875, and a float rounds its values by up to 0.12"},
		{points, flags("map é.csv", "origin", "centre"), 8, "note: recentred, with the origin at [2, 5648341, 7]"},
		{points, flags("map é.csv", "mask", "dark"), 0, "for which mask has no meaning"},
		{points, flags("map é.csv", "c.skip", "1"), 0, `no file is read into "c"`},
		{points, flags("map é.csv", "b.skp", "1"), 0, `Did you mean "skip"`},
	} {
		values, said, err := readBuffer(dir, c.keys, c.options)
		if err != nil {
			said = err.Error()
		}
		if len(values) != c.count || !strings.Contains(said, c.words) || (said == "") != (c.words == "") {
			t.Errorf("%v gives %v and %q", c.options.Read, values, said)
		}
	}
}

// FuzzBufferKeys holds that whatever a buffer says of its file is read, or refused as bad input.
func FuzzBufferKeys(f *testing.F) {
	dir := dataFolder(f)
	for keys := range soundData() {
		f.Add(keys)
	}
	f.Fuzz(func(t *testing.T, keys string) {
		if strings.ContainsAny(keys, "\\\n") || strings.Contains(keys, "..") || strings.Contains(keys, `"/`) || strings.Contains(keys, `'/`) {
			return // Such a path could name any of this machine's files.
		}
		if _, _, err := readBuffer(dir, keys, Options{}); err != nil && fault.ExitCode(err) != 2 {
			t.Fatal(err)
		}
	})
}

func TestLoadFromHome(t *testing.T) {
	dir := dataFolder(t)
	t.Setenv("HOME", dir)
	t.Setenv("USERPROFILE", dir)
	if got, _, err := readBuffer(t.TempDir(), `type = "int2"`, Options{Load: []Setting{{Name: "b", Value: "~/pairs.csv"}}}); err != nil || len(got) != 4 {
		t.Errorf("got %v, %v", got, err)
	}
}
