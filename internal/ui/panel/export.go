package panel

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"

	"tandem/internal/files/dialog"
	"tandem/internal/files/video"
	"tandem/internal/run"
	"tandem/internal/ui"
)

// exportForm is what the user has asked for, which lasts from one export to the next.
type exportForm struct {
	format int
	size   [2]float64
	scale  float64 // It is 0 for the one that keeps the labels in proportion.

	from, to, every, fps float64
}

type exportFormat struct{ name, extension string }

func exportFormats() []exportFormat {
	return []exportFormat{
		{"Picture (PNG)", ".png"}, {"Figure (SVG)", ".svg"}, {"Figure (PDF)", ".pdf"}, {"Video (MP4)", ".mp4"}, {"Video (WebM)", ".webm"}, {"Video (GIF)", ".gif"},
	}
}

// ShowExport opens the dialog. A video is at first of all the history, in at most twenty seconds, or of a whole series.
func (p *Panel) ShowExport() {
	f, m := &p.export, p.model
	if f.fps == 0 {
		*f = exportForm{size: [2]float64{1920, 1080}, fps: 30}
	}
	f.from, f.to = float64(m.First), float64(m.Last)
	f.every = max(1, m.Scene.StepsPerFrame.Value(m.Vars))
	p.dialog = p.exportDialog
	if series := m.Scene.Playback; series != nil {
		f.fps = min(f.fps, run.SeriesRate(series))
		return
	}
	for _, k := range p.view().View.Camera.Keyframes {
		f.to = max(f.to, float64(k.Step))
	}
	if f.to < f.from+f.every*f.fps {
		f.to = f.from + 5*f.every*f.fps
	}
	f.every *= math.Ceil((f.to - f.from) / f.every / (20 * f.fps))
}

func (p *Panel) exportDialog() {
	f, formats := &p.export, exportFormats()
	extension := formats[f.format].extension
	isVideo := video.Is(extension)
	body := p.beginDialog("Export", 400, map[bool]float64{false: 230, true: 348}[isVideo])
	confirmed := p.dialogButtons(&body, "Export…")
	_, windowHeight := p.Size()
	scale := f.scale
	if scale == 0 {
		scale = math.Round(100*f.size[1]/windowHeight) / 100
	}
	body.W += 12
	p.Scroll("Export", body, false, func(page *ui.Rect) {
		page.W -= 12
		chosen := p.Choice("Format", p.row(page, "Format", "A figure keeps its text, axes and plots as vectors."), ui.Value{Shown: formats[f.format].name}, func() (items []ui.Item) {
			for _, format := range formats {
				items = append(items, ui.Item{Name: format.name})
			}
			return items
		})
		if chosen >= 0 {
			f.format = chosen
		}
		p.exportSize(page)
		text := shortNumber(scale, 4)
		r := p.row(page, "Scale", "Text, lines and points are so many times as large. Leave it empty to keep them in proportion with the window.")
		if typed := p.Field("Scale", r, ui.Value{Shown: text, Exact: text, Dim: f.scale == 0}); typed.Changed {
			f.scale = 0
			if typed.Text != "" {
				p.readNumber(typed.Text, &f.scale)
			}
		}
		if isVideo {
			p.exportSteps(page)
		}
	})
	if !confirmed && !p.Took(ui.Enter) {
		return
	}
	spec := run.ExportSpec{Size: [2]int{int(f.size[0]), int(f.size[1])}, Scale: scale, From: int(f.from), To: int(f.to), Every: int(f.every), FPS: f.fps}
	request := dialog.Request{Title: "Export", Save: true, Name: p.model.Scene.File.Name() + extension, Extension: extension}
	if p.Remote { // The browser asks where it goes.
		spec.Path = request.Name
		p.dialog = nil
		p.request(Export(spec))
		return
	}
	p.ask(request, "Save", func(paths []string) any {
		spec.Path = paths[0]
		return Export(spec)
	})
}

// numberField lets the user type a plain number.
func (p *Panel) numberField(name string, r ui.Rect, v *float64) {
	text := shortNumber(*v, 6)
	if typed := p.Field(name, r, ui.Value{Shown: text, Exact: text}); typed.Changed {
		p.readNumber(typed.Text, v)
	}
}

func (p *Panel) exportSize(page *ui.Rect) {
	f := &p.export
	width, height := p.Size()
	names := []string{"As the window", "HD", "Full HD", "4K", "8K"}
	sizes := [][2]float64{{math.Round(width / p.Pixel()), math.Round(height / p.Pixel())}, {1280, 720}, {1920, 1080}, {3840, 2160}, {7680, 4320}}
	present := "Other"
	if i := slices.Index(sizes, f.size); i >= 0 {
		present = names[i]
	}
	chosen := p.Choice("Size", p.row(page, "Size", ""), ui.Value{Shown: present}, func() (items []ui.Item) {
		for i, name := range names {
			items = append(items, ui.Item{Name: name, Hint: fmt.Sprint(sizes[i][0], " × ", sizes[i][1])})
		}
		return items
	})
	if chosen >= 0 {
		f.size = sizes[chosen]
	}
	r := p.row(page, "Pixels", "The width and the height.")
	p.numberField("Width", r.Column(0, 2), &f.size[0])
	p.numberField("Height", r.Column(1, 2), &f.size[1])
}

func (p *Panel) exportSteps(page *ui.Rect) {
	f := &p.export
	r := p.row(page, "Steps", "The first and the last. Steps of the history are shown as they were, with what was painted.")
	p.numberField("From step", r.Column(0, 2), &f.from)
	if first := float64(p.model.First); f.from < first {
		f.from = first
		p.request(run.Warning(p.tooEarly()))
	}
	p.numberField("To step", r.Column(1, 2), &f.to)
	p.numberField("Every", p.row(page, "Every", "The number of steps from one frame to the next."), &f.every)
	p.numberField("Frame rate", p.row(page, "Frame rate", "The number of frames in a second."), &f.fps)
	frames := max(0, math.Floor((f.to-f.from)/max(f.every, 1))+1)
	p.Label(page.CutTop(26), fmt.Sprintf("%.0f frames, %.1f seconds", frames, frames/f.fps), 1, ui.DimTextColor)
}

// exportProgress takes the place of any other dialog while a file is being made.
func (p *Panel) exportProgress() {
	body := p.dialogCard("Exporting "+filepath.Base(p.model.Exporting), 400, 124)
	bar := body.CutTop(16).Inset(0, 5)
	p.Readout("Progress", bar, fmt.Sprint(p.model.Progress))
	p.Fill(bar, 3, ui.OutlineColor)
	bar.W *= p.model.Progress
	p.Fill(bar, 3, ui.AccentColor)
	r := body.CutBottom(28)
	if p.Button("Cancel", r.CutRight(84), "Cancel", ui.Plain) || p.Took(ui.Cancel) {
		p.request(CancelExport)
	}
	p.Label(r, fmt.Sprintf("%.0f%%", 100*p.model.Progress), 0, ui.DimTextColor)
}
