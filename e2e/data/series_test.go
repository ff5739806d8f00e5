//go:build linux

package data

import (
	"fmt"
	"image/color"
	"slices"
	"strings"
	"testing"

	"tandem/e2e/internal/harness"
)

// trajectory has frames of 2, 0, 3 and 1 atoms. Atom i of frame f is at (10 f + i + 1, 0, i).
func trajectory() string {
	var text strings.Builder
	for frame, atoms := range []int{2, 0, 3, 1} {
		fmt.Fprintf(&text, "%d\nTime=%v Lattice=\"%d 0 0 0 1 0 0 0 1\"\n", atoms, []float64{0.1, 0.3, 0.7, 2}[frame], 40+frame)
		for i := range atoms {
			fmt.Fprintf(&text, "Ar %d 0 %d\n", 10*frame+i+1, i)
		}
	}
	return text.String()
}

const summing = `
program.code = """
kernel void add(global const float4 *pos, global float *total, int n, float dt) {
    for (int i = 0; i < n; i++) total[0] += dt * pos[i].x;
}"""
step = [{ kernel = "add", over = 1, args = { n = "count(pos)" } }]
[buffers]
pos = { type = "float4", file = "run.xyz", fill = -5, read = { frame = "step" } }
total = { type = "float", size = 1 }
ones = { type = "float", size = "len(pos)", fill = 1 }
[probes]
atoms = { of = "ones", reduce = "sum" }
when = "frame_time(pos)"
width = "sides(pos).x"
sum = { of = "pos", reduce = "sum", component = "x" }
`

func TestASceneFollowsFrames(t *testing.T) {
	s := sandbox(t)
	s.Write("run.xyz", trajectory()+"2\nTime=3\nAr 1 2 3\n")
	s.Write("sum.toml", summing)
	s.Run("render", "sum.toml", "--probes", "p.csv", "--save", "total=total.npy").Expect(t, 0, "run.xyz.*note.*left out")
	if got, want := string(s.Read("p.csv")), "step,time,atoms,when,width,sum\n0,0.1,2,0.1,40,3\n1,0.3,0,0.3,41,0\n2,0.7,3,0.7,42,66\n3,2,1,2,43,31\n"; got != want {
		t.Errorf("the probes are\n%s", got)
	}
	const integral = 0.2*3 + 1.3*66
	if got := s.Array("total.npy").Values[0]; !harness.Near(got, integral, 1e-4) {
		t.Errorf("the steps sum up to %v", got)
	}

	s.MustRun("render", "sum.toml", "--steps", "1", "--checkpoint", "c")
	s.MustRun("render", "sum.toml", "--resume", "c", "--steps", "50", "--save", "total=resumed.npy", "--save", "pos=last.npy")
	if got := s.Array("resumed.npy").Values[0]; !harness.Near(got, integral, 1e-4) {
		t.Errorf("the resumed steps sum up to %v", got)
	}
	if got := s.Array("last.npy").Values; !slices.Equal(got, []float64{31, 0, 0, -5}) {
		t.Errorf("the last frame is %v", got)
	}

	for _, format := range []string{"vtp", "ply", "csv", "npz", "vti"} { // The second frame is empty.
		s.MustRun("render", "sum.toml", "--save", "pos,ones=copy%d."+format)
	}
	s.Write("copy.toml", strings.Replace(summing, "run.xyz", "copy.pvd", 1))
	s.MustRun("render", "sum.toml", "--save", "pos,ones=copy%d.vtp")
	s.MustRun("render", "copy.toml", "--probes", "copy.csv")
	if got := string(s.Read("copy.csv")); !strings.HasSuffix(got, "\n1,0.3,0,0.3,3,0\n2,0.7,3,0.7,3,66\n3,2,1,2,3,31\n") {
		t.Errorf("the saved series gives\n%s", got)
	}

	wantProbes(t, "a loop", probesOf(t, s, "sum.toml", "--steps", "6", "--read", "frame=step % frames(pos)"), map[string]float64{"sum": 66, "when": 0.7})
	wantProbes(t, "the last", probesOf(t, s, "sum.toml", "--steps", "6", "--read", "frame=frames(pos) - 1"), map[string]float64{"sum": 31, "atoms": 1})
	s.Run("render", "sum.toml", "--steps", "6", "--read", "frame=2 * step").Expect(t, 2, "no frame 4", `min\(…, frames\(pos\) - 1\)`)
	s.Write("writes.toml", strings.Replace(summing, "const ", "", 1))
	s.Run("check", "writes.toml").Expect(t, 2, "writes pos, which follows the frames", "const")
}

// The points past a frame's end hold the fill, which lies where the camera looks.
func TestLayersDrawOnlyTheFramesPoints(t *testing.T) {
	s := sandbox(t)
	s.Write("run.xyz", trajectory())
	s.Write("dots.toml", `buffers.pos = { type = "float4", file = "run.xyz", read = { frame = "step" } }
		layers = [{ type = "spheres", position = "pos", radius = 0.3 }]
		camera = { eye = [0, 0, 3], target = [0, 0, 0], fov = 20 }`)
	s.MustRun("render", "dots.toml", "--steps", "1", "-o", "out.png", "--size", "40x40")
	if got := s.Picture("out.png").NRGBAAt(20, 20); got != (color.NRGBA{A: 255}) {
		t.Errorf("an empty frame shows %v", got)
	}
}

func TestViewPlaysNumberedFilesOnOneScale(t *testing.T) {
	s := sandbox(t)
	for number, value := range map[int]float64{8: 0, 9: 5, 10: 10, 11: 99} {
		s.WriteArray(fmt.Sprintf("u_%d.npy", number), "2, 2", value, value, value, value)
	}
	whole := s.Read("u_11.npy")
	s.Write("u_11.npy", string(whole[:len(whole)-4]))
	s.Run("view", "u_10.npy", "u_11.npy", "u_8.npy", "u_9.npy", "-o", "f%d.png", "--size", "300x200").
		Expect(t, 0, `value from 0 to 10, in 3 frames from time 8 to 10`, "u_11.npy: note: .*still being written")
	// These are the start, the middle and the end of viridis.
	for frame, want := range []color.NRGBA{{68, 1, 84, 255}, {33, 145, 140, 255}, {253, 231, 37, 255}} {
		got := s.Picture(fmt.Sprintf("f%d.png", frame)).NRGBAAt(140, 100)
		if !harness.Near(float64(got.R), float64(want.R), 2) || !harness.Near(float64(got.G), float64(want.G), 2) || !harness.Near(float64(got.B), float64(want.B), 2) {
			t.Errorf("frame %d is %v, want %v", frame, got, want)
		}
	}
	s.MustRun("render", "u_%d.npy", "-o", "u.mp4", "--size", "160x120")
	s.Shell("ffprobe -v error -count_frames -show_entries stream=nb_read_frames u.mp4").Expect(t, 0, "=3$")
	s.Write("over.toml", `buffers.u = { type = "float", file = "u_*.npy", read = { frame = "step" } }`)
	s.Run("render", "over.toml", "--save", "u=u_9.npy").Expect(t, 2, "would replace")
	s.Run("view", "u_8.npy", "f0.png").Expect(t, 2, "not of one series")
}

// A frame that nothing needs is never read, so a damaged one is met only where it is shown.
func TestFramesAreReadOnDemand(t *testing.T) {
	s := sandbox(t)
	for number := range 5 {
		s.WriteArray(fmt.Sprintf("u%d.npy", number), "1, 2", float64(number), 0)
	}
	s.Write("u2.npy", "damaged")
	s.Write("u.toml", "buffers.u = { type = 'float', file = 'u*.npy', read.frame = 'step' }")
	s.MustRun("render", "u.toml", "--steps", "4", "--save", "u=last.npy")
	if got := s.Array("last.npy").Values; got[0] != 4 {
		t.Errorf("the last frame is %v", got)
	}
	s.Run("render", "u.toml", "--steps", "2", "--save", "u=bad.npy").Expect(t, 2, "u2.npy: this is not a NumPy file")
	s.Run("check", "u.toml").Expect(t, 2, "u2.npy: this is not a NumPy file")
}

func TestASurfaceMayAppearAndVanish(t *testing.T) {
	s := withOthersFiles(t)
	for _, pattern := range []string{"cut*.vtp", "cut*.vtk"} {
		for _, array := range []string{"along", "stress"} {
			s.Run("view", pattern, "--read", "array="+array, "-o", "f%d.png", "--size", "200x150").Expect(t, 0, "2 triangles, coloured by "+array+", in 4 frames")
			const belowTheClock = 4 * 200 * 30
			empty := s.Picture("f0.png").Pix[belowTheClock:]
			for frame, isThere := range []bool{false, true, true, false} {
				if differs := !slices.Equal(s.Picture(fmt.Sprintf("f%d.png", frame)).Pix[belowTheClock:], empty); differs != isThere {
					t.Errorf("%s by %s: that frame %d shows a surface is %v", pattern, array, frame, differs)
				}
			}
		}
	}
}
