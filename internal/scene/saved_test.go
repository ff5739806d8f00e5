package scene

import (
	"bytes"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"tandem/internal/elem"
	"tandem/internal/files/export"
)

// clashingNames could be taken for each other's columns, for a format's own, or for values.
func clashingNames() []string {
	return strings.Fields("pos pos_x pos_w pos_z pos_0 pos_1 pos_0_x pos_s0 pos_s8 pos_ pos__ Pos x x_ X y z w i j k red alpha color NA null Infinity total m")
}

// anyBuffer returns a line of a scene that declares a buffer or an image of a size.
func anyBuffer(t *rapid.T, name, size string, fits func(elem.Type) bool, plain bool) string {
	if strings.Contains(size, ",") && rapid.IntRange(0, 3).Draw(t, "image") == 0 {
		format := rapid.SampledFrom(elem.Formats()).Filter(func(f elem.Format) bool { return fits(f.Type) }).Draw(t, "format")
		return fmt.Sprintf("images.%s = { format = %q, size = %s }\n", name, format.Name, size)
	}
	kind := rapid.SampledFrom(slices.DeleteFunc(elem.Types(), func(t elem.Type) bool { return !fits(t) })).Draw(t, "type")
	if !plain && rapid.Bool().Draw(t, "scalar") {
		kind.Width = 1
	}
	planes := ""
	if !plain {
		planes = rapid.SampledFrom([]string{"", "", ", planes = 1", ", planes = 2"}).Draw(t, "planes")
	}
	return fmt.Sprintf("buffers.%s = { type = %q, size = %s%s }\n", name, kind, size, planes)
}

// anyContents has any bits, or values at the types' edges, or values that lie close together.
func anyContents(t *rapid.T, kind elem.Type, elements int) (contents []byte) {
	size, style := kind.Scalar.Size(), rapid.IntRange(0, 2).Draw(t, "style")
	base := rapid.SliceOfN(rapid.Byte(), size, size).Draw(t, "base")
	for i := range elements * kind.Lanes() {
		lane := rapid.SliceOfN(rapid.Byte(), size, size).Draw(t, "lane")
		if style == 1 {
			copy(lane[1:], base[1:])
		}
		if style == 2 {
			edge := rapid.SampledFrom([]float64{0, 1, math.Copysign(0, -1), math.NaN(), math.Inf(1), math.Inf(-1), math.MaxFloat32, math.MinInt64, 5e-324}).Draw(t, "edge")
			_ = kind.Scalar.Put(lane, edge) // If the type cannot hold it, any bits will do.
		}
		if math.IsNaN(kind.Scalar.Get(lane)) {
			_ = kind.Scalar.Put(lane, math.NaN()) // A NaN's payload need not survive.
		}
		if i%kind.Lanes() >= kind.Width {
			clear(lane)
		}
		contents = append(contents, lane...)
	}
	return contents
}

func fieldOf(s *Scene, b *Buffer) export.Field {
	axes := b.Axes(s.start)
	f := export.Field{Name: b.Name, Type: b.Type, Axes: axes[len(axes)-len(b.Size):], Planes: b.Planes}
	if b.Format != nil {
		f.Unit = b.Format.Unit()
	}
	return f
}

func save(t rapid.TB, path string, fields ...export.Field) []byte {
	var file bytes.Buffer
	format, err := export.For(path, fields)
	if err == nil {
		err = format.Write(&file, export.Set{Fields: fields})
	}
	if err == nil {
		err = os.WriteFile(path, file.Bytes(), 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

// loaded returns a buffer's starting contents, after --load if path is not empty.
func loaded(t rapid.TB, dir, text, name, path string) (*Scene, *Buffer, []byte) {
	var options Options
	if path != "" {
		options.Load = []Setting{{Name: name, Value: path}}
	}
	s, err := parse(File{Path: filepath.Join(dir, "scene.toml")}, text, options)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	b := s.Buffers[slices.IndexFunc(s.Buffers, func(b *Buffer) bool { return b.Name == name })]
	contents := bytes.Repeat(b.Fill, int(b.Len().Value(s.start)))
	for _, file := range []*Data{b.File, b.Load} {
		if file == nil {
			continue
		}
		if err := file.Read(contents); err != nil {
			t.Fatalf("%v\n%s", err, text)
		}
	}
	return s, b, contents
}

func TestWhatIsSavedLoadsBack(t *testing.T) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" { // The command line can still give another.
		_ = seed.Set("1")
	}
	dir := t.TempDir()
	for extension, most := range map[string]int{".npy": 1, ".csv": 5, ".ply": 5} {
		path := filepath.Join(dir, "saved"+extension)
		t.Run(extension, rapid.MakeCheck(func(t *rapid.T) {
			names := rapid.SliceOfNDistinct(rapid.SampledFrom(clashingNames()), 1, most, rapid.ID).Draw(t, "names")
			size := strings.ReplaceAll(fmt.Sprint(rapid.SliceOfN(rapid.IntRange(1, 3), 1, 3).Draw(t, "size")), " ", ", ")
			text := ""
			for i, name := range names {
				isPosition := extension == ".ply" && i == 0
				text += anyBuffer(t, name, size, func(kind elem.Type) bool {
					hasType := extension != ".ply" || kind.Scalar.Real() || kind.Scalar.Size() < 8
					return hasType && (!isPosition || kind.Width >= 2 && kind.Width <= 4)
				}, isPosition)
			}
			var fields []export.Field
			for _, name := range names {
				s, b, blank := loaded(t, dir, text, name, "")
				f := fieldOf(s, b)
				f.Contents = anyContents(t, b.Type, len(blank)/b.Type.Size())
				fields = append(fields, f)
			}
			t.Logf("%.600q", save(t, path, fields...))
			for _, f := range fields {
				if _, _, got := loaded(t, dir, text, f.Name, path); !bytes.Equal(got, f.Contents) {
					t.Fatalf("%s came back as %v, and was %v\n%s", f.Name, got, f.Contents, text)
				}
			}
		}))
	}
}

// The scene's columns and skip are for its own file, and its origin is that file's centre.
func TestARecentredBufferLoadsBack(t *testing.T) {
	dir := t.TempDir()
	const survey = "1 2\nid,e,n,h\n1,500000.11,5648349.11,10.5\n2,500000.21,5648349.21,11.5\n3,500000.31,5648349.31,12.5\n"
	const text = `buffers.pos = { type = "float3", file = "utm.csv", columns = [1, 2, 3], read = { origin = "centre", skip = 1 } }`
	if err := os.WriteFile(filepath.Join(dir, "utm.csv"), []byte(survey), 0o644); err != nil {
		t.Fatal(err)
	}
	s, b, contents := loaded(t, dir, text, "pos", "")
	f := fieldOf(s, b)
	f.Contents = contents
	f.Origin, _ = b.Origin() // The file has just been read.
	const want = "pos_x,pos_y,pos_z\n500000.11,5648349.11,10.5\n500000.21,5648349.21,11.5\n500000.31,5648349.31,12.5\n"
	if got := string(save(t, filepath.Join(dir, "a.csv"), f)); got != want {
		t.Errorf("got %q", got)
	}
	_ = elem.Float.Put(f.Contents, 7.123456) // A point has moved, and the centre with it.
	for _, name := range []string{"a.csv", "a.npy", "a.ply"} {
		save(t, filepath.Join(dir, name), f)
		if _, _, got := loaded(t, dir, text, "pos", filepath.Join(dir, name)); !bytes.Equal(got, f.Contents) {
			t.Errorf("%s gives %v, want %v", name, got, f.Contents)
		}
	}
}

func TestColumnsApplyOnlyToFilesLikeTheScenes(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "own.csv"), []byte("1 2"), 0o644); err != nil {
		t.Fatal(err)
	}
	f := export.Field{Name: "v", Type: elem.Type{Scalar: elem.Char, Width: 2}, Axes: []int{1}, Contents: []byte{3, 4}}
	save(t, filepath.Join(dir, "own.npy"), f)
	save(t, filepath.Join(dir, "a.npy"), f)
	for own, want := range map[string][]byte{"own.csv": {3, 4}, "own.npy": {4, 3}} {
		text := fmt.Sprintf(`buffers.v = { type = "char2", file = %q, columns = [1, 0] }`, own)
		if _, _, got := loaded(t, dir, text, "v", filepath.Join(dir, "a.npy")); !bytes.Equal(got, want) {
			t.Errorf("beside %s it gives %v", own, got)
		}
	}
}

func TestPositionsLoadIntoOtherBuffers(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "a.ply")
	file := save(t, path,
		export.Field{Name: "pos", Type: elem.Type{Scalar: elem.Char, Width: 4}, Axes: []int{1}, Contents: []byte{1, 2, 3, 4}},
		export.Field{Name: "pos_x", Type: elem.Type{Scalar: elem.Char, Width: 1}, Axes: []int{1}, Contents: []byte{5}})
	// The first release wrote no comment on the arrays.
	for _, file := range [][]byte{file, bytes.Replace(file, []byte("Tandem array"), nil, 1)} {
		if err := os.WriteFile(path, file, 0o644); err != nil {
			t.Fatal(err)
		}
		for _, name := range []string{"pos", "other"} {
			if _, _, got := loaded(t, dir, "buffers."+name+` = { type = "char3" }`, name, path); !bytes.Equal(got, []byte{1, 2, 3, 0}) {
				t.Errorf("%s gets %v from %q", name, got, file)
			}
		}
	}
}

func TestASavedGridHasItsSize(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "a.csv")
	save(t, path, export.Field{Name: "v", Type: elem.Type{Scalar: elem.Char, Width: 2}, Axes: []int{2, 3}, Contents: make([]byte, 12)})
	s, b, _ := loaded(t, dir, `params = { nx = 1, ny = 1 }`+"\n"+`buffers.v = { type = "char2", size = ["nx", "ny"] }`, "v", path)
	if !slices.Equal(b.Axes(s.start), []int{2, 3}) {
		t.Errorf("got %v", b.Axes(s.start))
	}
}
