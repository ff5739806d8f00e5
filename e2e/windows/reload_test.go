//go:build linux

package windows

import (
	"fmt"
	"image/color"
	"os"
	"strings"
	"testing"
	"time"

	"tandem/e2e/internal/harness"
)

func TestEditsShowAndKeepTheState(t *testing.T) {
	b := openBench(t)
	b.paint()
	step := b.pause(b.w)

	b.edit("bench.toml", "value = 0.25", "value = 1.0")
	b.awaitCell(1, 2, color.NRGBA{255, 255, 0, 255})
	b.edit("shade.h", "0.0f", "1.0f")
	b.awaitCell(1, 2, color.NRGBA{255, 255, 255, 255})

	// As an editor that saves by renaming does, twice: the second needs the watch to have survived.
	for _, red := range []uint8{0, 51} {
		b.Write("bench.cl~", strings.Replace(string(b.Read(b.Fixture("bench/bench.cl"))), "(level,", fmt.Sprintf("(%d / 255.0f,", red), 1))
		if err := os.Rename(b.Path("bench.cl~"), b.Path("bench.cl")); err != nil {
			t.Fatal(err)
		}
		b.awaitCell(1, 2, color.NRGBA{red, 255, 255, 255})
	}
	if r := b.close(); r.Steps != step || r.Probes["inked"] != 1 || strings.Contains(b.p.Stderr(), "restarted") {
		t.Errorf("paused at step %d with one cell inked, it ended as %+v:\n%s", step, r, b.p.Stderr())
	}
}

func TestBrokenEditsLeaveTheLastGoodVersion(t *testing.T) {
	b := openBench(t)
	for i, c := range [][4]string{
		{"bench.cl", "lit + SHADE", "lid + SHADE", "bench.cl:10: "},
		{"shade.h", "#define", "#definitely", "shade.h:1: "},
		{"bench.toml", `filter = `, `filtre = `, "bench.toml:31: "},
		{"bench.toml", `[program]`, `[program`, "bench.toml:4: "},
		{"bench.toml", `"bench.cl"`, `"absent.cl"`, "bench.toml:5: "},
	} {
		b.edit(c[0], c[1], c[2])
		b.awaitSaid(c[3], 1)
		b.awaitAlarm(true)
		if i == 0 {
			b.paint()
		}
		b.edit(c[0], c[2], c[1])
		b.awaitAlarm(false)
	}
	if r := b.close(); r.Probes["inked"] != 1 {
		t.Errorf("the ink is lost: %+v", r)
	}
}

func TestNewShapeOrStartRestarts(t *testing.T) {
	b := openBench(t)
	for _, c := range [][3]string{
		{"paper = { type = \"float\", size = [8, 8]", "paper = { type = \"float\", size = [8, 9]", "the shape of paper changed"},
		{"[[step]]", "[params.start]\nvalue = 0\n[[init]]\nfill = { buffer = 'paper', value = 'start' }\n[[step]]", "the init passes changed"},
		{"value = 0\n", "value = -1\n", "start changed, which the init passes use, and no step"},
		{"value = 'start'", "value = '-level'", "the init passes changed"},
		{"value = 0.25,", "value = 0.2501,", "level changed, which the init passes use, and no step"}, // though a derive pass does
		{"[[step]]", "[params.primer]\nvalue = 0.0\n[[prepare]]\nfill = { buffer = 'paper', value = 'primer' }\n[[step]]", "the init passes changed"},
		{"value = 0.0\n", "value = -2.0\n", "primer changed, which the init passes use, and no step"},
	} {
		b.paint()
		said := "restarted bench.toml: " + c[2]
		before := strings.Count(b.p.Stderr(), said)
		b.edit("bench.toml", c[0], c[1])
		b.awaitSaid(said, before+1)
		b.awaitCell(1, 2, quarterRed)
	}
	b.close()
}

func TestAnEditOfSeveralParamsRestartsForOne(t *testing.T) {
	b := openBench(t)
	b.edit("bench.toml", "lit = false", "lit = false\nstart = 1\npace = 1\ntwice = '2 * pace'\nleft = false\nright = false")
	b.awaitSaid("reloaded", 1)
	b.edit("bench.toml", "[[step]]", "spare = { type = 'float', size = 1 }\n[[init]]\nfill = { buffer = 'spare', value = 'start + twice + (left || right ? 1 : 0)' }\n"+
		"[[step]]\nfill = { buffer = 'spare', value = 'pace' }\n[[step]]")
	b.awaitSaid("restarted", 1)

	b.edit("bench.toml", "pace = 1", "pace = 2") // a step uses it, though not by way of twice
	b.awaitSaid("reloaded", 2)
	b.edit("bench.toml", "start = 1\npace = 2", "start = 2\npace = 3")
	b.awaitSaid("restarted bench.toml: start changed", 1)
	b.edit("bench.toml", "left = false\nright = false", "left = true\nright = true") // neither makes the difference alone
	b.awaitSaid("restarted bench.toml: a value that the init passes use", 1)
	b.close()
}

func TestShadersAndDataReload(t *testing.T) {
	b := newBench(t)
	const points = "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nproperty float y\nproperty float z\nend_header\n0 0 0\n"
	b.Write("one.ply", points)
	b.open("shaded.toml", "Shaded").awaitCell(4, 4, color.NRGBA{0, 0, 0, 255})
	b.edit("flat.glsl", "0.0", "1.0")
	b.awaitCell(4, 4, color.NRGBA{0, 0, 255, 255})
	b.edit("flat.glsl", "1.0", "wrong")
	b.awaitSaid("flat.glsl:2: ", 1)
	b.awaitAlarm(true)
	b.edit("flat.glsl", "wrong", "1.0")
	b.edit("one.ply", "0 0 0", "1 0 0")
	b.awaitCell(4, 4, color.NRGBA{255, 0, 255, 255})
	b.close()
}

func TestAnotherWindowInTheSceneOpens(t *testing.T) {
	b := openBench(t)
	b.edit("bench.toml", "[probes]", "[[windows]]\ntitle = 'Second'\nsize = [80, 80]\n[probes]")
	second := b.x.Window("Second")
	b.await("its picture", func() bool { return second.Pixel(40, 40) == quarterRed })
	b.p.Interrupt()
	b.finish(b.p)
}

func TestRunWaitsForASaveAfterACrash(t *testing.T) {
	d := newDesk(t)
	if err := os.CopyFS(d.Path("."), os.DirFS("testdata/bench")); err != nil {
		t.Fatal(err)
	}
	b := (&bench{desk: d}).open("bench.toml", "Bench")
	const good, wild = "    if (buttons", "    paper[1L << 44] = 1;\n    if (buttons"
	b.edit("bench.cl", good, wild)
	b.awaitSaid("waiting: save", 1)
	b.awaitSaid("the kernel ink wrote past the end of paper", 1)
	b.edit("bench.cl", "1L << 44", "nonsense")
	b.awaitSaid("waiting: save", 2)
	b.edit("bench.cl", "paper[nonsense] = 1;", "")
	b.w = b.x.Window("Bench")
	b.await("the picture", func() bool { return b.w.Pixel(336, 200) == quarterRed })
	b.close()
}

// BenchmarkReload times a save until the window's pixels have changed. A kernel that the
// driver has cached shows all but the compiler's share.
func BenchmarkReload(bm *testing.B) {
	for _, c := range [][2]string{{"scene", "bench.toml"}, {"cached kernel", "shade.h"}, {"new kernel", "shade.h"}} {
		bm.Run(c[0], func(bm *testing.B) {
			s := harness.New(bm)
			x := s.Display()
			s.Setenv("POCL_CACHE_DIR", bm.TempDir())
			if err := os.CopyFS(s.Path("."), os.DirFS("testdata/bench")); err != nil {
				bm.Fatal(err)
			}
			s.Start("run", "bench.toml")
			w, text, edits := x.Window("Bench"), string(s.Read(c[1])), 0
			edit := func() {
				edits++
				value := fmt.Sprintf("%d.000", edits%2)
				if c[0] == "new kernel" {
					value += fmt.Sprintf("%04d", edits)
				}
				s.Write(c[1], strings.NewReplacer("0.25", value, "0.0f", value+"f").Replace(text))
				for p := w.Pixel(500, 200); (max(p.R, p.B) == 255) != (edits%2 == 1); p = w.Pixel(500, 200) {
					time.Sleep(time.Millisecond)
				}
			}
			harness.Eventually(bm, "the first picture", func() bool { return w.Pixel(500, 200) == quarterRed })
			edit()
			edit()
			for bm.Loop() {
				edit()
			}
		})
	}
}

// A view of one splat shows the kernel's own image, which the edit frees, and the other window's frames must not acquire.
func TestALoneSplatOutlivesItsImage(t *testing.T) {
	d := newDesk(t)
	d.share()
	const scene = `buffers.p = { type = "float4", size = 1 }
		layers = [{ type = "points", position = "p", color = "#00ff00", size = 40, method = "%s" }]
		camera = { eye = [0, 0, 3], target = [0, 0, 0] }
		windows = [{ title = "One", size = [400, 400] }, { title = "Two", size = [90, 90] }]
		step = [{ fill = { buffer = "p", value = 0 }, repeat = "%s" }]`
	p := d.Start("run", d.Write("lone.toml", fmt.Sprintf(scene, "splat", "1")))
	one, two := d.x.Window("One"), d.x.Window("Two")
	harness.Eventually(t, "both points", func() bool { return at(one.Shot(), green, 200, 200) && at(two.Shot(), green, 45, 45) })
	two.Close()
	d.Write("lone.toml", fmt.Sprintf(scene, "raster", "-step"))
	harness.Eventually(t, "the error, beside the point", func() bool {
		_, alarm := find(one.Shot(), red)
		return alarm && strings.Contains(p.Stderr(), "repeat is") && one.Pixel(200, 200) == color.NRGBA{0, 255, 0, 255}
	})
	one.Close()
	p.Wait()
}

func TestEarlierSamplesOutlastAnyEditButOfTheProbes(t *testing.T) {
	for _, c := range []struct {
		from, to string
		want     float64
	}{{"value = 0.25", "value = 0.5", 7}, {"step + 7", "9", 9}} {
		t.Run(c.to, func(t *testing.T) {
			b := newBench(t)
			b.edit("bench.toml", "[probes]", "[probes]\nnow = 'step + 7'\nbegan = 'first(now)'")
			b.open("bench.toml", "Bench")
			step := b.pause(b.w)
			b.w.Key("n")
			b.awaitStep(b.w, step+1)
			b.edit("bench.toml", c.from, c.to)
			b.awaitSaid("reloaded", 1)
			if r := b.close(); float64(r.Probes["began"]) != c.want {
				t.Errorf("began should be %v: %v", c.want, r.Probes)
			}
		})
	}
}

// With no panel, nothing else samples a probe before the end.
func TestFirstMeansStepZeroAfterARestart(t *testing.T) {
	for name, restart := range map[string]func(*bench){
		"by the key": func(b *bench) { b.w.Key("r") },
		"by an edit": func(b *bench) {
			b.edit("bench.toml", "[[step]]", "[[init]]\nfill = { buffer = 'paper', value = 0 }\n[[step]]")
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := newBench(t)
			b.edit("bench.toml", "[probes]", "[probes]\nnow = 'step'\nbegan = 'first(now)'")
			b.p = b.Start("run", "bench.toml", "--report=report.json")
			b.w = b.x.Window("Bench")
			step := b.pause(b.w)
			b.w.Key("n") // so that step 0 can only be the restart's
			b.awaitStep(b.w, step+1)
			restart(b)
			b.awaitStep(b.w, 0)
			b.w.Key("n")
			b.awaitStep(b.w, 1)
			if r := b.close(); r.Probes["began"] != 0 || r.Probes["now"] != 1 {
				t.Errorf("the first sample should be of step 0, and the last of step 1: %v", r.Probes)
			}
		})
	}
}
