package panel

import (
	"cmp"
	"slices"

	"tandem/internal/files/data"
	"tandem/internal/files/dataset"
	"tandem/internal/run"
	"tandem/internal/scene"
	"tandem/internal/scene/edits"
	"tandem/internal/scene/tomldoc"
	"tandem/internal/ui"
)

// shownArray switches the scene that was written for a data file between the file's arrays.
func (p *Panel) shownArray(page *ui.Rect) {
	buffers := p.model.Scene.Scene.Buffers
	if !p.model.ShowsFile || len(buffers) == 0 {
		return
	}
	arrays, shown := buffers[0].File.Arrays()
	for _, b := range buffers { // Positions and radii come first, and what colours them last.
		if _, own := b.File.Arrays(); own != "" && b.File.File() == buffers[0].File.File() && slices.ContainsFunc(arrays, isNamed(own)) {
			shown = own
		}
	}
	if len(arrays) == 0 || len(arrays) == 1 && arrays[0].Name == shown {
		return
	}
	page.CutTop(6)
	if name, chosen := p.arrayChoice(page, "Array", arrays, shown); chosen {
		p.request(run.ShowArray{Name: name})
	}
}

// readArray switches any buffer between the arrays of its file.
func (p *Panel) readArray(page *ui.Rect, b *scene.Buffer) {
	arrays, own := b.File.Arrays()
	if len(arrays) < 2 || b.Node == nil || b.Load != nil {
		return
	}
	table := "buffers"
	if b.Format != nil {
		table = "images"
	}
	if name, chosen := p.arrayChoice(page, "Array of the buffer", arrays, own); chosen {
		p.edit(edits.Set([]string{table, b.Name, "read"}, "array", tomldoc.Quote(name)))
	}
}

func isNamed(name string) func(*dataset.Array) bool {
	return func(a *dataset.Array) bool { return a.Name == name }
}

func (p *Panel) arrayChoice(page *ui.Rect, control string, arrays []*dataset.Array, shown string) (name string, chosen bool) {
	i := p.Choice(control, p.row(page, "array", "Any of the arrays in the file."), ui.Value{Shown: cmp.Or(shown, "none")}, func() (items []ui.Item) {
		for _, a := range arrays {
			items = append(items, ui.Item{Name: a.Name, Hint: data.Summary(a)})
		}
		return items
	})
	if i < 0 {
		return "", false
	}
	return arrays[i].Name, true
}
