//go:build linux

package format

import (
	"image"
	"image/color"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tandem/e2e/internal/harness"
)

// quarters is red at the bottom left, green beside it and blue above it. Each step swaps it with white.
const quarters = `title = "Four cells"
buffers.cells = { type = "float4", values = [[[1, 0, 0, 1], [0, 1, 0, 1]], [[0, 0, 1, 1], [0, 0, 0, 1]]] }
buffers.white = { type = "float4", size = [2, 2], fill = 1 }
step = [{ swap = ["cells", "white"] }]
layers = [{ type = "image", source = "cells" }]
`

func (b box) pixel(name string, x, y int, want color.NRGBA) {
	b.t.Helper()
	if got := b.Picture(name).NRGBAAt(x, y); got != want {
		b.t.Errorf("%s has %v at (%d, %d), want %v", name, got, x, y, want)
	}
}

func (b box) sized(name string, width, height int) {
	b.t.Helper()
	if got := b.Picture(name).Rect.Size(); got != image.Pt(width, height) {
		b.t.Errorf("%s is %v, want %dx%d", name, got, width, height)
	}
}

func TestRenderWithAndWithoutADisplay(t *testing.T) {
	b := newBox(t)
	b.Software()
	b.render(quarters, "--size 33x33 -o new/headless.png --report report.json")
	b.sized("new/headless.png", 33, 33)
	b.pixel("new/headless.png", 8, 24, color.NRGBA{255, 0, 0, 255})
	b.pixel("new/headless.png", 24, 24, color.NRGBA{0, 255, 0, 255})
	b.pixel("new/headless.png", 8, 8, color.NRGBA{0, 0, 255, 255})
	if r := b.report(); r.Title != "Four cells" || r.Device == "" || r.Renderer == "" || r.Interop != "copy" || len(r.Windows) != 1 || r.Windows[0].Frames != 1 {
		t.Errorf("the report is %+v", r)
	}
	b.Display()
	b.must("render scene.toml --size 33x33 -o display.png")
	if !harness.Same(b.Picture("display.png"), b.Picture("new/headless.png")) {
		t.Error("the picture depends on there being a display")
	}
}

func TestSeriesOfEveryWindowFollowsTheSwap(t *testing.T) {
	b := newBox(t)
	b.render(quarters+`windows = [{ title = "Left eye", size = [16, 16] }, { title = "Right", size = [8, 12] }]`, "--steps 7 --every 3 -o {window}%02d.png")
	b.sized("Right02.png", 8, 12)
	b.pixel("Left-eye00.png", 4, 12, color.NRGBA{255, 0, 0, 255})
	b.pixel("Left-eye01.png", 4, 12, color.NRGBA{255, 255, 255, 255})
	b.pixel("Left-eye02.png", 4, 12, color.NRGBA{255, 0, 0, 255})
	if b.exists("Right03.png") {
		t.Error("step 7 is in a series of every third step")
	}
}

func TestWithoutOpenGL(t *testing.T) {
	b := newBox(t)
	b.Setenv("__EGL_VENDOR_LIBRARY_FILENAMES", b.Path("absent.json"))
	b.render(quarters, "--steps 1 --save white=white.npy")
	b.holds("white.npy", 1, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1, 0, 0, 0, 1)
	b.must("check scene.toml")
	b.fails(3, "render scene.toml -o a.png", "no OpenGL")
	b.fails(3, "test heat.toml", "no OpenGL", "0 passed, 1 failed")
}

func TestWithoutOpenCL(t *testing.T) {
	b := newBox(t)
	b.Setenv("TANDEM_OPENCL_LIBRARY", b.Path("absent.so"))
	for _, command := range []string{"render heat.toml", "check heat.toml", "test heat.toml"} {
		b.fails(3, command, "absent.so")
	}
	b.fails(2, "check heat.toml --set m=1", `unknown parameter "m"`)
	for _, name := range []string{"fountain", "gray-scott", "julia", "nbody", "sinewave"} {
		if list := b.must("list").Stdout; !regexp.MustCompile(`(?m)^` + name + ` +\S`).MatchString(list) {
			t.Errorf("%s has no line with a description in:\n%s", name, list)
		}
	}
	if version := b.must("version").Stdout; !regexp.MustCompile(`^tandem \S+ go1\S+ linux/\w+\n$`).MatchString(version) {
		t.Errorf("the version is %q", version)
	}
}

func TestCheck(t *testing.T) {
	b := newBox(t)
	r := b.must("check heat --set n=512 --trace --report report.json")
	b.says(r.Stdout, "heat.toml: ok", "1.0 MiB  u", "1.0 MiB  next")
	b.says(r.Stderr, "clBuildProgram")
	if strings.Contains(r.Stderr, "clCreateBuffer") || strings.Contains(r.Stderr, "clEnqueue") {
		t.Errorf("check allocated or ran something:\n%s", r.Stderr)
	}
	memory := b.report().Memory
	for _, item := range memory.Items {
		memory.Total -= item.Bytes
	}
	if first := memory.Items[0]; first.Name != "u" || first.Bytes != 512*512*4 || memory.Total != 0 {
		t.Errorf("the items are %+v, and %d bytes are in none", memory.Items, memory.Total)
	}
	b.fails(2, "check absent heat", "absent: no such scene", "heat.toml: ok")
}

func TestTooBigForTheDevice(t *testing.T) {
	b := newBox(t)
	r := b.fails(3, "render heat.toml --set n=4000000 --trace", "heat.toml:", "needs 116.4 TiB", "u 58.2 TiB", " has ")
	if strings.Contains(r.Stderr, "clCreateBuffer") {
		t.Error("it allocated before it refused")
	}
	b.fails(3, "check heat.toml --set n=2^40", "of memory")
	b.Write("tiles.toml", using("arguments.cl")+`buffers = { in = { type = "float", size = 4 }, out = { type = "double", size = 1 } }
		init = [{ kernel = "group_sums", over = "in", group = 4, args.tile.local = "2 ^ 28" }]`)
	b.fails(3, "render tiles.toml", "local memory")
	b.Write("wide.toml", `images.wide = { format = "r8", size = [4000000, 1] }`)
	b.fails(3, "check wide.toml", "wide.toml:1: ", "end at")
}

func TestUnwritableOutputFailsBeforeTheRun(t *testing.T) {
	b := newBox(t)
	b.fails(1, "render heat.toml --steps 1000000000 --save u=heat.cl/u.npy", "heat.cl/u.npy: cannot write")
}

func TestFlagsOverUserSettingsOverDefaults(t *testing.T) {
	b := newBox(t)
	b.render(quarters, "-o default.png")
	b.sized("default.png", 1280, 720)
	b.Config("device = 'no such device'\n[window]\nsize = [20, 10]")
	if r := b.Run("check", "scene.toml"); r.Code == 0 || !strings.Contains(r.Stderr, "no such device") {
		t.Errorf("the user's device was ignored: %+v", r)
	}
	b.must("render scene.toml --device 0 -o user.png")
	b.sized("user.png", 20, 10)
	b.Write("other.toml", "window.size = [12, 14]"+harness.NoLimits)
	b.must("render scene.toml --config other.toml -o other.png")
	b.sized("other.png", 12, 14)
	b.must("render scene.toml --config other.toml --size 5x6 -o flag.png")
	b.sized("flag.png", 5, 6)
	b.Config("\n[window]\nvsinc = false")
	b.fails(2, "check scene.toml", "config.toml:3: ", `Did you mean "vsync"?`)
}

func TestCheckNamesItsOwnMemoryByWhatItServes(t *testing.T) {
	b := newBox(t)
	b.Write("scene.toml", `buffers.u = { type = "float", size = [8, 8, 8] }
		step = [{ sort.keys = "u" }]
		probes = { a = { of = "u", reduce = "sum" }, b = { of = "u", reduce = "max" } }
		layers = [{ type = "isosurface", source = "u", level = 0 }, { type = "volume", source = "u", name = "fog" }]`)
	var names []string
	for _, match := range regexp.MustCompile(`(?m)B  (.*)$`).FindAllStringSubmatch(b.must("check scene.toml").Stdout, -1) {
		names = append(names, match[1])
	}
	slices.Sort(names)
	if want := []string{"for layer 1, isosurface", "for layer 2, fog", "for the blow-up watch", "for the depth of the opaque layers", "for the probes", "for the sort on line 2", "picture", "u"}; !slices.Equal(names, want) {
		t.Errorf("check lists %q, want %q", names, want)
	}
}
