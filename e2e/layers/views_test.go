//go:build linux

package layers

import (
	"fmt"
	"image"
	"image/color"
	"slices"
	"strings"
	"testing"

	"tandem/e2e/internal/harness"
	"tandem/internal/engine"
)

// placed is a view of testdata/views.toml, and the pixels that it should get.
type placed struct {
	keys string // These are its layers and its camera, separated by "; ".
	area string
	rect image.Rectangle
}

// expectViewsAsWindows draws a split window, and then each view as a window of its own. It puts those
// together by itself, and compares every pixel of every picture of the series.
func (b box) expectViewsAsWindows(size image.Point, background color.NRGBA, flags string, views ...placed) {
	b.t.Helper()
	split := fmt.Sprintf("[[windows]]\nsize = [%d, %d]\n", size.X, size.Y)
	for i, v := range views {
		keys := strings.ReplaceAll(v.keys, "; ", "\n")
		split += "[[views]]\n" + keys + "\n"
		if v.area != "" {
			split += "area = " + v.area + "\n"
		}
		apart := fmt.Sprintf("[[windows]]\nsize = [%d, %d]\n%s\n", v.rect.Dx(), v.rect.Dy(), keys)
		b.Write("apart.toml", string(b.Read("views.toml"))+apart)
		b.must(fmt.Sprintf("render apart.toml --steps 2 --every 2 -o view%d-%%d.png %s", i, flags))
	}
	b.Write("split.toml", string(b.Read("views.toml"))+split)
	b.must("render split.toml --steps 2 --every 2 -o split-%d.png --report report.json " + flags)
	for number := range 2 {
		want := image.NewNRGBA(image.Rectangle{Max: size})
		paint(want, want.Rect, func(int, int) color.NRGBA { return background })
		for i, v := range views {
			paint(want, v.rect, b.Picture(fmt.Sprintf("view%d-%d.png", i, number)).NRGBAAt)
		}
		if got := b.Picture(fmt.Sprintf("split-%d.png", number)); !harness.Same(got, want) {
			b.t.Errorf("with %q, picture %d of %v differs from its windows within %v", flags, number, got.Rect, differences(got, want))
		}
	}
}

func paint(img *image.NRGBA, r image.Rectangle, colorAt func(x, y int) color.NRGBA) {
	for y := range r.Dy() {
		for x := range r.Dx() {
			img.SetNRGBA(r.Min.X+x, r.Min.Y+y, colorAt(x, y))
		}
	}
}

// differences is the box round the pixels that differ.
func differences(a, b *image.NRGBA) (box image.Rectangle) {
	for y := range a.Rect.Dy() {
		for x := range a.Rect.Dx() {
			if a.NRGBAAt(x, y) != b.NRGBAAt(x, y) {
				box = box.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return box
}

var slate = color.NRGBA{0x20, 0x30, 0x40, 255}

func TestEachViewHasThePixelsOfAWindow(t *testing.T) {
	b := newBox(t)
	b.expectViewsAsWindows(image.Pt(500, 300), slate, "",
		placed{"layers = ['field', 'bar', 'axes', 'caption']", "[0, 0.4, 0.55, 1]", image.Rect(0, 0, 275, 180)},
		placed{"layers = ['balls', 'fog', 'marker']; camera.eye = [2, 2, 4]", "[0.55, 0.2, 1, 1]", image.Rect(275, 0, 500, 240)},
		placed{"layers = ['ramp', 'caption']", "[0.1, 0, 0.5, '1 / 3']", image.Rect(50, 200, 250, 300)},
		placed{"layers = ['ramp']", "[0.6, 0, 0.79, 0.3]", image.Rect(300, 210, 395, 300)},
		placed{"layers = ['legend']", "[0.8, 0, 1, 0.4]", image.Rect(400, 180, 500, 300)},
		placed{"layers = ['marker']; camera = { eye = [0, 0, 3], target = [0, 0, 0] }", "[0.85, 0.7, 0.99, 0.97]", image.Rect(425, 9, 495, 90)},
	)
}

func TestViewsStandInColumns(t *testing.T) {
	b := newBox(t)
	b.Write("views.toml", strings.Replace(string(b.Read("views.toml")), "#203040", "#ffffff80", 1))
	b.expectViewsAsWindows(image.Pt(200, 60), color.NRGBA{}, "--supersample 3",
		placed{"layers = ['field']", "", image.Rect(0, 0, 67, 60)},
		placed{"layers = ['balls']", "", image.Rect(67, 0, 133, 60)},
		placed{"layers = ['marker']", "[0.4, 0.5, 0.6, 1]", image.Rect(80, 0, 120, 30)},
		placed{"layers = ['ramp']", "", image.Rect(133, 0, 200, 60)},
	)
	var file struct{ Scenes []engine.Report }
	b.JSON("report.json", &file)
	r := file.Scenes[0]
	if w := r.Windows[0]; len(r.Windows) != 1 || w.Frames != 2 || w.Views[2] != (engine.ViewReport{Corner: [2]int{80, 0}, Size: [2]int{40, 30}}) {
		t.Errorf("the report has %+v", r.Windows)
	}
	if got, want := r.Probes["brightest"], engine.Number(67*3-1+60*3-1); got != want {
		t.Errorf("the probe is %v, and in the first view it is %v", got, want)
	}
	if !slices.ContainsFunc(r.Memory.Items, func(i engine.Item) bool { return i.Name == "ramp (view 2)" && i.Bytes == 4*66*3*60*3 }) {
		t.Errorf("the second view's buffer is missing from %+v", r.Memory.Items)
	}
}

func TestAViewIsDrawnInTiles(t *testing.T) {
	b := newBox(t)
	b.expectViewsAsWindows(image.Pt(5000, 30), slate, "--supersample 2",
		placed{"layers = ['field']", "[0, 0, 0.05, 1]", image.Rect(0, 0, 250, 30)},
		placed{"layers = ['ramp']", "[0.1, 0.1, 1, 0.9]", image.Rect(500, 3, 5000, 27)},
	)
}

func TestAViewTakesWhatItDoesNotStateFromItsWindow(t *testing.T) {
	b := newBox(t)
	const keys = "layers = ['balls']\ncamera = { eye = [1, 2, 5], target = [0, 0, 0] }\n"
	b.Write("scene.toml", string(b.Read("views.toml"))+"[[windows]]\ntitle = 'whole'\nsize = [60, 50]\n"+keys+
		"[[windows]]\ntitle = 'split'\nsize = [120, 50]\n"+keys+"[[windows.views]]\n[[windows.views]]\n")
	b.must("render scene.toml -o {window}.png")
	want := image.NewNRGBA(image.Rect(0, 0, 120, 50))
	paint(want, image.Rect(0, 0, 60, 50), b.Picture("whole.png").NRGBAAt)
	paint(want, image.Rect(60, 0, 120, 50), b.Picture("whole.png").NRGBAAt)
	if !harness.Same(b.Picture("split.png"), want) {
		t.Error("the split window should show the whole one twice")
	}
}
