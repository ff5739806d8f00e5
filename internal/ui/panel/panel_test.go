package panel

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tandem/internal/files/dialog"
	"tandem/internal/plan"
	"tandem/internal/run"
	"tandem/internal/run/drafts"
	"tandem/internal/scene"
	"tandem/internal/scene/camera"
	"tandem/internal/scene/edits"
	"tandem/internal/ui"
	"tandem/internal/ui/glyphs"
	"tandem/render"
)

// page is a painter of a size that draws nothing.
type page struct {
	ui.Measurer
	fonts         *glyphs.Shaper
	width, height float64
}

func (p page) Size() (width, height float64) { return p.width, p.height }
func (page) Pixel() float64                  { return 1 }
func (p page) Fonts() *glyphs.Shaper         { return p.fonts }

// rig is a panel with no window.
type rig struct {
	*Panel
	t    *testing.T
	page page
}

func newRig(t *testing.T, file scene.File, width, height float64) rig {
	s, err := plan.Load(file, plan.Options{Layers: render.LayerTypes()})
	if err != nil {
		t.Fatal(err)
	}
	view := s.Windows[0].Views[0]
	m := &Model{Scene: s, Window: s.Windows[0], Vars: s.TypicalVars(), Paints: true}
	m.Speed, m.Settled = 1, true
	m.Views = []View{{Camera: edits.Camera{View: view}, Pose: camera.New(view).Pose(m.Vars, [2]float64{width, height})}}
	r := rig{New(m, true, drafts.Store{}), t, page{fonts: glyphs.NewShaper(), width: width, height: height}}
	r.Lists = true
	r.Paint(r.page)
	return r
}

func (r rig) control(name string) ui.Control {
	r.t.Helper()
	i := slices.IndexFunc(r.Controls, func(c ui.Control) bool { return c.Name == name })
	if i < 0 {
		r.t.Fatalf("there is no %q among %v", name, r.Controls)
	}
	return r.Controls[i]
}

func (r rig) press(name string) (actions []any) {
	r.t.Helper()
	at := r.control(name).Rect
	r.Queue(ui.Input{Kind: ui.Move, X: at.X + at.W/2, Y: at.Middle()})
	r.Queue(ui.Input{Kind: ui.Press})
	r.Queue(ui.Input{Kind: ui.Release})
	return r.Paint(r.page)
}

func TestNumbersAreWholeAndDistinct(t *testing.T) {
	path := filepath.Join(t.TempDir(), "scene.toml")
	err := os.WriteFile(path, []byte(`params.gain = 1.00000001
params.third = "1 / 3"
params.tuned = { value = 1234.5678, min = 1234, max = 1235 }
params.tiny = [-1.234e-300, -2.345e-300, -3.456e-300]
buffers.u = { type = "float", size = [2, 2] }
layers = [{ type = "image", source = "u" }, { type = "image", source = "u", color.range = [-1.2345678901234e-300, -1.2345678901231e-300] }]`), 0o644)
	if err != nil {
		t.Fatal(err)
	}
	r := newRig(t, scene.File{Path: path}, 1280, 900)
	r.model.Ranges = map[*plan.Layer][2]float64{r.model.Scene.Layers[0]: {100000000.25, 100000003}}
	expect := func(values map[string]string) {
		t.Helper()
		for name, want := range values {
			if got := r.control(name).Value; got != want {
				t.Errorf("%s shows %s, want %s", name, got, want)
			}
		}
	}
	expect(map[string]string{"gain": "1.00000001", "third": "0.3333", "tuned": "1234.57", "tiny": "-1.234e-300, -2.345e-300, -3.456e-300"})
	r.press("Layers tab")
	expect(map[string]string{"Range start": "100000000.25", "Range end": "100000003"})

	actions := r.press("Automatic range")
	if want := "[1.0000000025e+08, 1.00000003e+08]"; len(actions) != 1 || actions[0].(run.Edit).Edits[0].Value != want {
		t.Errorf("the range is fixed by %v, want %s", actions, want)
	}
	r.layers.chosen = 1
	r.Paint(r.page)
	expect(map[string]string{"Range start": "-1.2345678901234e-300", "Range end": "-1.2345678901231e-300"})
}

// checkFit wants every control inside the window, or inside an area that scrolls, and no two on one spot.
func (r rig) checkFit(what string) {
	r.t.Helper()
	overlays := []string{"Picture", "Dialog", "Marks", "Mouse", "Unsaved", "Panel edge", "Slice handle"}
	controls := slices.DeleteFunc(slices.Clone(r.Controls), func(c ui.Control) bool { return slices.Contains(overlays, c.Name) })
	for i, c := range controls {
		at, bottom := c.Rect, r.page.height
		if c.Area != (ui.Rect{}) {
			bottom = math.Inf(1)
		}
		if at.X < 0 || at.Y < 0 || at.X+at.W > r.page.width || at.Bottom() > bottom || min(at.W, at.H) < ui.ScrollbarWidth {
			r.t.Errorf("in %s, %q is at %v", what, c.Name, at)
		}
		for _, other := range controls[:i] {
			if other.Area == c.Area && other.Rect.Has(at.X+at.W/2, at.Middle()) {
				r.t.Errorf("in %s, %q lies on %q", what, c.Name, other.Name)
			}
		}
	}
}

func TestEverySceneFitsTheSmallestWindow(t *testing.T) {
	for _, name := range scene.Builtins() {
		r := newRig(t, scene.Builtin(name), 480, 320)
		for _, tab := range []string{"Scene", "Camera", "Data", "Log", "Layers"} {
			r.press(tab + " tab")
			r.checkFit(name + "'s " + tab)
		}
		for i := range r.model.Window.Listed {
			r.layers.chosen = i
			r.Paint(r.page)
			r.checkFit(fmt.Sprint(name, "'s layer ", i+1))
		}
	}
}

func TestDialogsFitTheSmallestWindow(t *testing.T) {
	r := newRig(t, scene.Builtin("maxwell"), 480, 320)
	r.export.fps, r.export.format = 30, 3
	for name, show := range map[string]func(){
		"help": r.ShowHelp, "the browser": r.ShowBrowser, "export": r.ShowExport,
		"the chooser": func() { r.ShowChooser(AskFiles{Request: dialog.Request{Folder: "."}, verb: "Open"}) },
	} {
		show()
		r.Paint(r.page)
		r.Paint(r.page)
		r.control("Dialog")
		r.checkFit(name)
	}
}

func TestEveryBuiltInSceneHasAPictureAndSaysWhatItsMouseDoes(t *testing.T) {
	for _, name := range scene.Builtins() {
		if c := readCard(name); c.picture == nil || c.description == "" {
			t.Errorf("the card of %s lacks a picture or a description", name)
		}
		s := newRig(t, scene.Builtin(name), 480, 320).model.Scene
		readsButtons := slices.ContainsFunc(s.Program.Sources, func(source *scene.Source) bool { return strings.Contains(source.Text, "mouse") })
		if readsButtons != (s.Mouse[0] != "") {
			t.Errorf("%s says %q of the left button, and reads the mouse: %v", name, s.Mouse[0], readsButtons)
		}
	}
}
