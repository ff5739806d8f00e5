package panel

import (
	"os"
	"path/filepath"
	"testing"

	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/ui"
	"tandem/internal/ui/glyphs"
	"tandem/internal/ui/plot"
	"tandem/render"
)

// reader is a painter that notes where each text is written.
type reader struct {
	fonts *glyphs.Shaper
	texts map[string][2]float64
}

func (reader) Size() (width, height float64)   { return 800, 800 }
func (reader) Pixel() float64                  { return 1 }
func (reader) Fill(ui.Rect, float64, ui.Color) {}
func (reader) Gradient(ui.Rect, []ui.Color)    {}
func (reader) Plot(ui.Rect, *plot.Plot)        {}
func (reader) Clip(ui.Rect)                    {}
func (r reader) Fonts() *glyphs.Shaper         { return r.fonts }

func (r reader) Text(text string, _, x, y, _ float64, _ ui.Color) { r.texts[text] = [2]float64{x, y} }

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
	file, err := scene.Find(path)
	if err != nil {
		t.Fatal(err)
	}
	s, err := plan.Load(file, plan.Options{Layers: render.LayerTypes()})
	if err != nil {
		t.Fatal(err)
	}
	model := &Model{Scene: s, Window: s.Windows[0], Vars: s.NewVars(), Speed: 1, Ranges: map[*plan.Layer][2]float64{s.Layers[0]: {100000000.25, 100000003}}}
	p, seen := New(true), reader{glyphs.NewShaper(), map[string][2]float64{}}
	p.Paint(seen, model)
	for _, want := range []string{
		"1.00000001", "0.3333", "1234.57", "-1.234e-300, -2.345e-300, -3.456e-300", "100000000.25", "100000003", "-1.2345678901234e-300", "-1.2345678901231e-300",
	} {
		if _, found := seen.texts[want]; !found {
			t.Errorf("the panel lacks %s: %v", want, seen.texts)
		}
	}

	// The button beside the automatic range fixes it as it is.
	p.Queue(ui.Input{Kind: ui.Move, X: Width - 40, Y: seen.texts["100000003"][1]})
	p.Queue(ui.Input{Kind: ui.Press})
	p.Queue(ui.Input{Kind: ui.Release})
	actions := p.Paint(seen, model)
	if want := "[1.0000000025e+08, 1.00000003e+08]"; len(actions) != 1 || actions[0].(Edits)[0].Value != want {
		t.Errorf("the range is fixed by %v, want %s", actions, want)
	}
}
