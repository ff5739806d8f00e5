//go:build linux

package data

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"tandem/e2e/internal/harness"
)

// withOthersFiles has the files that testdata/write_files.py describes.
func withOthersFiles(t *testing.T) *harness.Sandbox {
	s := sandbox(t)
	s.Shell("/usr/bin/python3 -B "+s.Fixture("write_files.py")).Expect(t, 0)
	return s
}

func probesOf(t *testing.T, s *harness.Sandbox, args ...string) map[string]float64 {
	t.Helper()
	s.MustRun(append([]string{"render", "--report", "r.json"}, args...)...)
	var report struct {
		Scenes []struct{ Probes map[string]float64 }
	}
	s.JSON("r.json", &report)
	return report.Scenes[0].Probes
}

func wantProbes(t *testing.T, what string, got, want map[string]float64) {
	t.Helper()
	for name, value := range want {
		if !harness.Near(got[name], value, 1e-6) {
			t.Errorf("%s: %s is %v, want %v", what, name, got[name], value)
		}
	}
}

const placedGrid = `
[buffers]
u = { type = "float", read = { orient = true } }
[probes]
x = "corner(u).x"
y = "corner(u).y"
dx = "spacing(u).x"
depth = "sides(u).z"
`

func TestGridsOfOtherPrograms(t *testing.T) {
	s := withOthersFiles(t)
	s.Write("grid.toml", placedGrid)
	var want []float64
	for cell := range 24 {
		want = append(want, float64(cell%4+10*(cell/4%3)+100*(cell/12)))
	}
	placed, plain := map[string]float64{"x": 9.75, "y": 19, "dx": 0.5, "depth": 6}, map[string]float64{"x": 0, "y": 0, "dx": 1, "depth": 2}
	for file, geometry := range map[string]map[string]float64{
		"grid.vti": placed, "grid.vtk": placed, "grid.mhd": placed, "grid.nii.gz": placed, "turned.nii": placed, "grid.nrrd": placed, "grid.nc": placed,
		"arrays.h5": plain, "arrays.npz": plain,
	} {
		wantProbes(t, file, probesOf(t, s, "grid.toml", "--load", "u="+file, "--save", "u=u.npy"), geometry)
		if got := s.Array("u.npy"); !slices.Equal(got.Values, want) || got.Shape != "2, 3, 4" {
			t.Errorf("%s gives %v", file, got)
		}
	}

	wantProbes(t, "levels.nc", probesOf(t, s, "grid.toml", "--load", "u=levels.nc", "--save", "u=u.npy"), map[string]float64{"x": 9.75, "y": 19, "dx": 0.5, "depth": 3})
	if got := s.Array("u.npy").Values; !slices.Equal(got[:24], want) {
		t.Errorf("levels.nc gives %v", got)
	}
	s.Run("view", "levels.nc", "--columns", "u,v", "-o", "wind.png", "--size", "200x150").Expect(t, 0, "vectors of 2", `count their cells: level \(cells\)`)

	s.Write("other.toml", "buffers.w = { type = 'float' }\nbuffers.v = { type = 'float4', file = 'grid.vti', read.array = 'flow' }\nprobes.v_y = { of = 'v', at = [3, 2, 1], component = 'y' }\nprobes.last = { of = 'w', at = [3, 2, 1] }\n")
	s.Run("render", "other.toml", "--load", "w=arrays.h5").Expect(t, 2, "not clear which", `fields/other: float of the shape \(2, 3, 4\)`, "fields/u", "read.array")
	s.Run("render", "other.toml", "--load", "w=grid.vti", "--read", "w.array=p").Expect(t, 2, `no array "p"`, "flow: double3 on 4 x 3 x 2 points")
	wantProbes(t, "other", probesOf(t, s, "other.toml", "--load", "w=arrays.h5", "--read", "w.array=other"), map[string]float64{"v_y": 2, "last": -123})
	wantProbes(t, "frame 1", probesOf(t, s, "other.toml", "--load", "w=grid.nc", "--read", "w.frame=1"), map[string]float64{"last": -123})
	s.Run("render", "other.toml", "--load", "w=grid.nc", "--read", "w.frame=2").Expect(t, 2, "has 2 frames, and so no frame 2")
	s.Run("render", "other.toml", "--load", "w=turned.nii").Expect(t, 2) // It has another size, in the file's order.

	s.Run("view", "lists.npz", "--color", "m", "--scene", "lists.toml").Expect(t, 0, "3 points from columns x, y, z, coloured by m")
	s.MustRun("render", "lists.toml", "--save", "pos,value=lists.csv")
	if got := string(s.Read("lists.csv")); got != "pos_x,pos_y,pos_z,pos_w,value\n0,1,0.5,0,5\n0,0,1,0,6\n3,0,2,0,7\n" {
		t.Errorf("lists.npz gives\n%s", got)
	}
	s.Write("stated.toml", "buffers.u = { type = 'float', read.array = 'other' }\nprobes.last = { of = 'u', at = [3, 2, 1] }\n")
	wantProbes(t, "the scene's array", probesOf(t, s, "stated.toml", "--load", "u=arrays.npz"), map[string]float64{"last": -123})
	// A buffer that has the size of another lies where that does, and so does its saved file.
	s.Write("mask.toml", "buffers.u = { type = 'float', file = 'grid.nrrd' }\nbuffers.mask = { type = 'uchar', size = 'u' }\n")
	s.MustRun("render", "mask.toml", "--save", "mask=mask.vti")
	wantProbes(t, "mask.vti", probesOf(t, s, "grid.toml", "--load", "u=mask.vti"), placed)

	s.Setenv("TANDEM_HDF5_LIBRARY", "/no/such/library")
	s.Run("view", "arrays.h5", "-o", "out.png").Expect(t, 3, "libhdf5")
}

// A cube of cells that are four times as tall as wide must be drawn so.
func TestAVolumeHasItsTrueProportions(t *testing.T) {
	s := sandbox(t)
	s.Write("tall.nrrd", "NRRD0004\ntype: uchar\ndimension: 2\nsizes: 2 2\nspacings: 1 4\nencoding: text\n\n9 9 9 9\n")
	s.MustRun("view", "tall.nrrd", "--scene", "tall.toml")
	s.Write("plain.toml", "buffers.u = { type = 'float', file = 'tall.nrrd' }\nlayers = [{ type = 'image', source = 'u', color.map = ['#ff0000', '#ff0000'] }]\n")
	s.MustRun("render", "plain.toml", "-o", "out.png", "--size", "400x400")
	img, wide, high := s.Picture("out.png"), 0, 0
	for i := range 400 {
		wide += int(img.NRGBAAt(i, 200).R / 255)
		high += int(img.NRGBAAt(200, i).R / 255)
	}
	if wide < 50 || math.Abs(float64(high)/float64(wide)-4) > 0.1 {
		t.Errorf("it is %d pixels wide and %d high", wide, high)
	}
}

const cubes = `
[buffers]
pos = { type = "float3", file = "%s" }
triangles = { type = "uint3", file = "%[1]s", read = { part = "faces" } }
solid = { type = "uchar", size = [20, 20, 20], file = "%[1]s" }
[probes]
filled = { of = "solid", reduce = "sum" }
`

func TestMeshesOfOtherPrograms(t *testing.T) {
	s := withOthersFiles(t)
	point := func(all []float64, i int) mgl64.Vec3 { return mgl64.Vec3(all[3*i:][:3]) }
	for _, file := range []string{"cubes.vtu", "cubes.vtk", "cubes.vtp", "cubes.obj"} {
		s.Write("cubes.toml", fmt.Sprintf(cubes, file))
		wantProbes(t, file, probesOf(t, s, "cubes.toml", "--save", "pos=pos.npy", "--save", "triangles=triangles.npy"), map[string]float64{"filled": 2000})
		pos, area, volume := s.Array("pos.npy").Values, 0.0, 0.0
		for corners := range slices.Chunk(s.Array("triangles.npy").Values, 3) {
			a, b, c := point(pos, int(corners[0])), point(pos, int(corners[1])), point(pos, int(corners[2]))
			area += b.Sub(a).Cross(c.Sub(a)).Len() / 2
			volume += a.Dot(b.Cross(c)) / 6
		}
		if !harness.Near(area, 10, 1e-9) || !harness.Near(volume, 2, 1e-9) {
			t.Errorf("%s has the area %v, and encloses %v", file, area, volume)
		}
	}

	s.Write("corners.toml", `[buffers]
		pos = { type = "float3", file = "cubes.vtu", read = { part = "corners" } }
		stress = { type = "float", file = "cubes.vtu", read = { part = "corners" } }
		along = { type = "float", file = "cubes.vtu", read = { part = "corners" } }
		cells = { type = "float", file = "cubes.vtu", read = { array = "stress" } }`)
	s.MustRun("render", "corners.toml", "--save", "pos=pos.npy", "--save", "stress=stress.npy", "--save", "along=along.npy", "--save", "cells=cells.npy")
	pos, stress, along := s.Array("pos.npy").Values, s.Array("stress.npy").Values, s.Array("along.npy").Values
	if cells := s.Array("cells.npy").Values; len(stress) != 60 || !slices.Equal(cells, []float64{5, 7}) {
		t.Fatalf("there are %d corners, and the cells hold %v", len(stress), cells)
	}
	for corner := range stress {
		first, want := corner/3*3, 5.0
		if pos[3*first]+pos[3*first+3]+pos[3*first+6] > 3 {
			want = 7
		}
		if stress[corner] != want || along[corner] != pos[3*corner] {
			t.Errorf("corner %d, at %v, has %v and %v", corner, point(pos, corner), stress[corner], along[corner])
		}
	}
	s.Run("view", "cubes.vtu", "--read", "array=stress", "-o", "out.png", "--size", "200x150").Expect(t, 0, "20 triangles, coloured by stress; it also has along")
}

// The box has the edges (4, 0, 0), (1, 2, 0) and (0, 0, 8), from the corner (1, 0, 0).
const skewedDump = `ITEM: TIMESTEP
0
ITEM: NUMBER OF ATOMS
2
ITEM: BOX BOUNDS xy xz yz pp pp pp
1 6 1
0 2 0
0 8 0
ITEM: ATOMS vx vy vz zs ys xs type id
1 2 3 0.5 0.5 0.5 2 7
4 5 6 0 0 0.25 1 3
`

func TestAtomsComeByNameAndId(t *testing.T) {
	s := sandbox(t)
	s.Write("dump.out", skewedDump)
	s.Write("atoms.toml", `[buffers]
		pos = { type = "float4", file = "dump.out", columns = ["x", "y", "z", "type"] }
		vel = { type = "float3", file = "dump.out" }
		box = { type = "float3", file = "dump.out", read = { part = "box" } }
		rows = { type = "float2", file = "dump.out", columns = [7, 6], read = { skip = 9 } }
		[probes]
		width = "sides(pos).x"
		farthest = { of = "box", reduce = "max" }`)
	probes := probesOf(t, s, "atoms.toml", "--save", "pos=pos.npy", "--save", "vel=vel.npy", "--save", "rows=rows.npy")
	wantProbes(t, "the box", probes, map[string]float64{"width": 5, "farthest": math.Sqrt(36 + 4 + 64)})
	for name, want := range map[string][]float64{"pos": {2, 0, 0, 1, 3.5, 1, 4, 2}, "vel": {4, 5, 6, 1, 2, 3}, "rows": {7, 2, 3, 1}} {
		if got := s.Array(name + ".npy").Values; !slices.Equal(got, want) {
			t.Errorf("%s is %v, want %v", name, got, want)
		}
	}

	s.Write("water.xyz", "2\n\n8 0 0 0\n1 3 0 0\n")
	s.Run("view", "water.xyz", "-o", "out.png", "--size", "300x200").Expect(t, 0, "2 atoms of 2 types")
	img, red, white := s.Picture("out.png"), 0, 0
	for pixel := range slices.Chunk(img.Pix, 4) {
		if pixel[0] > 150 && pixel[2] < 60 {
			red++
		} else if pixel[0] > 200 && pixel[2] > 200 {
			white++
		}
	}
	if white < 30 || red < white {
		t.Errorf("oxygen has %d red pixels, and hydrogen %d white ones", red, white)
	}
}
