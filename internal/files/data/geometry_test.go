package data

import (
	"bytes"
	"io/fs"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/files/decode"
	"tandem/internal/files/grid"
)

func stored(t *testing.T, name string) []byte {
	t.Helper()
	file, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// voxelised returns a mesh's cells, and the warnings.
func voxelised(t *testing.T, name string, open Opener, f Fitting) (cells []byte, said string) {
	t.Helper()
	a, err := Open(name, open)
	if err != nil {
		t.Fatal(err)
	}
	a.Warn = func(e *fault.Error) { said += e.What }
	f.Fit, f.Align = grid.Contain, [3]float64{0.5, 0.5, 0.5}
	cells = make([]byte, decode.Count(f.Size[:]))
	if err := a.Voxelise(cells, whole(elem.UChar, 1), f); err != nil {
		t.Fatal(err)
	}
	return cells, said
}

func solidCells(cells []byte) int { return bytes.Count(cells, []byte{1}) }

func TestMeshesKeepTheirGeometry(t *testing.T) {
	for name, want := range map[string]int{
		"thin_rod.stl": 32*32*8 + 24, "two_sided_cube.stl": 32 * 32 * 32, "thin_plate.stl": 32 * 32,
	} {
		if cells, said := voxelised(t, name, inMemory(stored(t, name)), Fitting{Place: across(32, 32, 32)}); solidCells(cells) != want || said != "" {
			t.Errorf("%s has %d cells, want %d. %s", name, solidCells(cells), want, said)
		}
	}
	if cells, _ := voxelised(t, "a.ply", inMemory(stored(t, "u_prism.ply")), Fitting{Place: across(30, 30, 10)}); solidCells(cells) != 7000 {
		t.Errorf("the prism has %d cells", solidCells(cells))
	}
	cells, said := voxelised(t, "a.stl", inMemory(stored(t, "open_duct.stl")), Fitting{Place: across(32, 32, 32)})
	if wall := float64(solidCells(cells)) / (math.Pi * 32 * 32); math.Abs(wall-1) > 0.1 || said != "" {
		t.Errorf("the duct's wall is %.2f cells thick. %s", wall, said)
	}
	for i, solid := range cells {
		if solid == 1 && math.Hypot(float64(i%32)-15.5, float64(i/32%32)-15.5) < 15 {
			t.Fatalf("cell %d is in the duct's bore", i)
		}
	}
}

// The divergence theorem gives a closed mesh's volume. A mesh is scaled by its largest extent.
func TestSampleMeshesKeepTheirVolume(t *testing.T) {
	for _, name := range []string{"platonic_shelf_big_endian.ply", "plate_holes.STL"} {
		open := func() (fs.File, error) { return os.Open(samples + name) }
		m, err := readMesh(name, open)
		if err != nil {
			t.Skip(err)
		}
		volume, extent := 0.0, 0.0
		for _, c := range m.Triangles {
			p := polygon{positions: m.Positions}
			volume += p.point(c[0]).Dot(p.cross(c[0], c[1], c[2])) / 6
		}
		for axis := range 3 {
			along := func(a, b [3]float32) int { return int(math.Copysign(1, float64(a[axis]-b[axis]))) }
			extent = max(extent, float64(slices.MaxFunc(m.Positions, along)[axis]-slices.MinFunc(m.Positions, along)[axis]))
		}
		cells, said := voxelised(t, name, open, Fitting{Place: across(144, 144, 144)})
		side := extent / 144
		if got := float64(solidCells(cells)) * side * side * side; math.Abs(got/math.Abs(volume)-1) > 0.03 || said != "" {
			t.Errorf("%s has the volume %v, want %v. %s", name, got, volume, said)
		}
	}
}

// The Utah teapot has no lid on its body, and its handle and spout are open tubes.
func TestTheTeapotIsSolid(t *testing.T) {
	file, err := os.ReadFile(samples + "teapot.stl")
	if err != nil {
		t.Skip(err)
	}
	cells, _ := voxelised(t, "a.stl", inMemory(file), Fitting{Place: across(48, 48, 48)})
	for i := range 12 * 12 * 12 {
		if x, y, z := 16+i%12, 18+i/12%12, 16+i/144; cells[(z*48+y)*48+x] != 1 {
			t.Fatalf("cell %d, %d, %d in the body is empty", x, y, z)
		}
	}
}

func TestConcaveFacesKeepTheirArea(t *testing.T) {
	corners := strings.Fields("0 1 2 3 4 5 6 7")
	for first := range corners {
		face := "8 " + strings.Join(slices.Concat(corners[first:], corners[:first]), " ")
		file := plyOf(plyASCII, strings.Replace(plyPoints, "3", "8", 1)+plyFaces, []any{"0 0 0\n3 0 0\n3 0 3\n2 0 3\n2 0 1\n1 0 1\n1 0 3\n0 0 3\n" + face})
		if m, err := readMesh("a.ply", inMemory(file)); err != nil || area(m) != 7 {
			t.Errorf("from corner %d: %v, %v", first, m, err)
		}
	}
}

func TestAThinWallInAPictureStays(t *testing.T) {
	a, err := Open("a.png", inMemory(stored(t, "wall.png")))
	if err != nil {
		t.Fatal(err)
	}
	cells := make([]byte, 64*64)
	to := Layout{Type: elem.Type{Scalar: elem.UChar, Width: 1}, Columns: a.DefaultColumns(1), Stride: a.Shape[2]}
	err = a.Resample(cells, to, a.Shape[:2], Fitting{Place: across(64, 64), Mask: Dark, Threshold: math.NaN()})
	if err != nil || solidCells(cells) != 10*10+64 || cells[32*64+50] != 1 {
		t.Errorf("%d cells are solid, %v", solidCells(cells), err)
	}
}

func TestPLYColorsOfAnyType(t *testing.T) {
	floats, shorts := stored(t, "mesh_float.ply"), stored(t, "mesh_ushort.ply")
	as := func(file []byte, color string) []byte {
		return bytes.ReplaceAll(file, []byte("200 60 20"), []byte(color))
	}
	for i, file := range [][]byte{floats, shorts, as(floats, "0.784 0.235 0.078"), as(floats, "200.2 59.9 20"), as(shorts, "51400 15420 5140")} {
		if m, err := readMesh("a.ply", inMemory(file)); err != nil || m.Colors[3] != [4]uint8{200, 60, 20, 255} {
			t.Errorf("case %d gives %v, %v", i, m, err)
		}
	}
}

func TestTriangleStrips(t *testing.T) {
	file := stored(t, "strips.ply")
	if a, err := Open("a.ply", inMemory(file)); err != nil || !a.HasFaces() {
		t.Errorf("got %v, %v", a, err)
	}
	file = bytes.Replace(file, []byte("5 0 1 2 3 -1"), []byte("10 0 1 2 3 -1 3 3 1 0 -1"), 1)
	if m, err := readMesh("a.ply", inMemory(file)); err != nil || !slices.Equal(m.Triangles, [][3]uint32{{0, 1, 2}, {2, 1, 3}, {1, 3, 0}}) {
		t.Errorf("got %v, %v", m, err)
	}
}

func TestPNGOrientation(t *testing.T) {
	file := stored(t, "exif6.png")
	const exifStart, exifEnd, lastChunk = 33, 71, 115
	afterPixels := slices.Concat(file[:exifStart], file[exifEnd:lastChunk], file[exifStart:exifEnd], file[lastChunk:])
	for _, file := range [][]byte{file, afterPixels} {
		if _, a, err := loadPicture(file, elem.Type{Scalar: elem.UChar, Width: 1}); err != nil || a.Shape[0] != 21 || a.Shape[1] != 13 {
			t.Errorf("got %v, %v", a, err)
		}
	}
}
