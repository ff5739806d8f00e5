//go:build linux

// Package data tests users' files and `tandem view` through the real binary.
package data

import (
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tandem/e2e/internal/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

func sandbox(t *testing.T) *harness.Sandbox {
	t.Parallel()
	s := harness.New(t)
	s.Software()
	return s
}

// quarters is red at the top left, green at the top right, and blue below.
func quarters(t *testing.T) string {
	img := image.NewNRGBA(image.Rect(0, 0, 2, 2))
	img.Pix = []byte{255, 0, 0, 255, 0, 255, 0, 255, 0, 0, 255, 255, 0, 0, 255, 255}
	var file strings.Builder
	if err := png.Encode(&file, img); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

// The pyramid has a base of 3 x 3 and a height of 2, so a third of its box is solid.
const pyramid = `ply
format ascii 1.0
element vertex 5
property float x
property float y
property float z
element face 5
property list uchar int vertex_indices
end_header
0 0 0
3 0 0
3 3 0
0 3 0
1.5 1.5 2
4 3 2 1 0
3 0 1 4
3 1 2 4
3 2 3 4
3 3 0 4
`

func TestLoadsAsTheSceneSays(t *testing.T) {
	s := sandbox(t)
	s.Write("mes données/carré.PNG", quarters(t))
	s.Write("mes données/body.ply", pyramid)
	s.Write("mes données/map.CSV", "\uFEFFLevé du site\r\n\r\nNom;X;Y\r\na;665171,375;1\r\nb;665171,39;2\r\n")
	s.Write("ma scène.toml", "\uFEFF"+strings.ReplaceAll(`
		[buffers]
		walls = { type = "uchar", size = [64.0, 32], columns = "red", read = { mask = "light", place = [[8, 0], [40, 32]] } }
		solid = { type = "uchar", size = [80, 40, 60], read = { place = [[10, 0, 0], [70, 40, 60]], turn = [-90, 0, 0] } }
		pos = { type = "float2", file = "mes données/map.CSV" }
		[probes]
		corner = { of = "walls", at = [8, 31] }
		area = { of = "walls", reduce = "sum" }
		volume = { of = "solid", reduce = "sum" }
		foot = { of = "solid", at = [11, 0, 1] }
		east = { of = "pos", reduce = "max", component = "x" }
		`, "\n", "\r\n"))
	run := []string{"render", "ma scène.toml", "--load", "walls=mes données/carré.PNG", "--load", "solid=mes données/body.ply", "--report", "r.json"}
	s.Run(run...).Expect(t, 2, `map.CSV: column 1 \(X\) runs from 665171.375 to 665171.39`, "origin=centre")
	r := s.Run(append(run, "--read", "pos.origin=665171,0")...)
	r.Expect(t, 0)
	if r.Stderr != "" {
		t.Error(r.Stderr)
	}
	var report struct {
		Scenes []struct{ Probes map[string]float64 }
	}
	s.JSON("r.json", &report)
	// The blend rounds the red quarter's inner corner to a hyperbola: 192 + 128 (1 - ln 2) is 231.3 cells.
	for name, want := range map[string][2]float64{"corner": {1, 1}, "area": {228, 235}, "volume": {47500, 48500}, "foot": {1, 1}, "east": {0.3899, 0.3901}} {
		if got := report.Scenes[0].Probes[name]; !(want[0] <= got && got <= want[1]) {
			t.Errorf("%s is %v, want %v", name, got, want)
		}
	}
}

func TestViewDrawsAPictureUpright(t *testing.T) {
	s := sandbox(t)
	s.Write("in.png", quarters(t))
	s.Run("view", "in.png", "-o", "out.png", "--size", "400x400", "--scene", "kept.toml").Expect(t, 0, "a field of 2 x 2")
	got := s.Picture("out.png")
	for at, want := range map[image.Point]color.NRGBA{{140, 110}: {255, 0, 0, 255}, {300, 110}: {0, 255, 0, 255}, {200, 270}: {0, 0, 255, 255}} {
		if got.NRGBAAt(at.X, at.Y) != want {
			t.Errorf("at %v it is %v, want %v", at, got.NRGBAAt(at.X, at.Y), want)
		}
	}
	s.MustRun("render", "kept.toml", "-o", "again.png", "--size", "400x400")
	if !harness.Same(got, s.Picture("again.png")) {
		t.Error("the kept scene draws another picture")
	}
	s.Run("view", "in.png", "--scene", "kept.toml").Expect(t, 2, "exists already")
	s.Run("view", "in.png", "-o", "./in.png").Expect(t, 2, "would replace the file")
	s.Run("view", "kept.toml").Expect(t, 2, "tandem run kept.toml")
	s.Run("view").Expect(t, 2, "one FILE")
	s.Run("view", "in.png").Expect(t, 3, `tandem view "in.png" -o`)
	s.Run("view", "absent.csv").Expect(t, 2, "^absent.csv: cannot read")
}

func TestViewFollowsASavedFile(t *testing.T) {
	s := sandbox(t)
	scratch, grid := t.TempDir(), func(cell string) string { return "0 9 0 0\n" + strings.Repeat(strings.Repeat(cell+" ", 4)+"\n", 3) }
	s.Config("window.panel = false")
	s.Write("heat.txt", grid("0"))
	display := s.Display()
	s.Setenv("TMPDIR", scratch)
	p := s.Start("view", "heat.txt", "--size", "400x300")
	w := display.Window("heat.txt")
	shows := func(want color.NRGBA) func() bool { return func() bool { return w.Pixel(170, 110) == want } }
	harness.Eventually(t, "the foot of viridis", shows(color.NRGBA{68, 1, 84, 255}))
	s.Write("heat.txt", grid("9")[:len(grid("9"))-3]+"O\n")
	harness.Eventually(t, "the slip's place", func() bool { return strings.Contains(p.Stderr(), `heat.txt:4: column 3 holds "O"`) })
	s.Write("heat.txt", grid("9.0"))
	harness.Eventually(t, "the reload", func() bool { return strings.Contains(p.Stderr(), "the error is mended") }) // Until then, Esc would only close the error.
	harness.Eventually(t, "the top of viridis", shows(color.NRGBA{253, 231, 37, 255}))
	w.Key("Escape")
	p.Wait().Expect(t, 0)
	if left, _ := filepath.Glob(filepath.Join(scratch, "tandem-view-*")); left != nil {
		t.Errorf("%v is left behind", left)
	}
}

// One real file for each way of drawing; the readers' own tests hold all of them to their facts.
func TestViewOfRealFiles(t *testing.T) {
	dir, _ := filepath.Abs("../../../shared/data")
	if _, err := os.Stat(dir); err != nil {
		t.Skipf("no sample files in %s", dir)
	}
	for name, summary := range map[string]string{
		"plummer1k.in": "1024 points from columns 2, 3, 4", "points_agisoft.xyz": `less \[665180, .* own colours`,
		"plate_holes.STL": "1252 triangles", "data_float64_2x3x4_corder.npy": "a volume of 4 x 3 x 2",
	} {
		t.Run(name, func(t *testing.T) {
			s := sandbox(t)
			s.Run("view", filepath.Join(dir, name), "-o", "out.png", "--size", "480x360").Expect(t, 0, summary)
			img, coloured := s.Picture("out.png"), 0
			for i := range 240 * 240 { // the middle, where the grey axes and the background are no warmer than blue
				if c := img.NRGBAAt(120+i%240, 60+i/240); int(c.R) > int(c.B)+10 {
					coloured++
				}
			}
			if coloured < 50 {
				t.Errorf("%d pixels show data", coloured)
			}
		})
	}
}
