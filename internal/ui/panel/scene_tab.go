package panel

import (
	"fmt"
	"slices"
	"time"

	"tandem/internal/curve"
	"tandem/internal/scene"
	"tandem/internal/scene/edits"
	"tandem/internal/ui"
	"tandem/internal/ui/ticks"
)

const probesTitle, performanceTitle = "Probes", "Performance"

func (p *Panel) sceneTab(page *ui.Rect) {
	s := p.model.Scene
	if p.model.Fixed {
		job := "This is a job, which can only be watched and paused."
		if p.model.End > 0 {
			job += fmt.Sprintf(" It has done %d of %d steps.", p.model.Step, p.model.End)
		}
		p.Readout("Job", p.Prose(page, job, ui.MarkColor), job)
		page.CutTop(4)
	}
	if s.Description != "" {
		p.Readout("Description", p.Prose(page, s.Description, ui.DimTextColor), s.Description)
	}
	p.shownArray(page)
	if p.model.Paints && p.picture.W < 760 { // The top bar has no room for them.
		page.CutTop(4)
		for _, row := range p.mouseActions() {
			p.Label(page.CutTop(ui.LineHeight), row.Name+": "+row.Value, 0, ui.DimTextColor)
		}
	}
	if slices.ContainsFunc(s.Params, isListed) {
		p.section(page, "Parameters", p.params)
	}
	if len(s.Probes) > 0 {
		p.section(page, probesTitle, p.probes)
	}
	p.section(page, performanceTitle, p.performance)
}

// ShowProbes brings them into sight.
func (p *Panel) ShowProbes() {
	p.tab = sceneTab
	p.folded[probesTitle] = false
	p.ScrollToEnd("Scene")
}

func (p *Panel) probes(page *ui.Rect) {
	p.wants.Plots = true
	for _, probe := range p.model.Scene.ListedProbes() {
		p.probe(page, probe)
	}
}

func (p *Panel) probe(page *ui.Rect, probe *scene.Probe) {
	values := p.model.Plots[probe.Name]
	extent := curve.NoExtent()
	for _, v := range values {
		if !v.IsGap() {
			extent.Add(v.Y)
		}
	}
	low, high := extent.Low, extent.High
	digits := ticks.Digits(low, high, 0.1, 6) // With these, the number changes when its plot does.
	sample := probe.Value(p.model.Vars)
	value := shortNumber(sample.Float(), digits)
	if !sample.IsFloat() {
		value = sample.String()
	}
	r := page.CutTop(24)
	p.Readout(probe.Name+" probe", r, value)
	if p.Over(r) || p.Holding() && r.Has(p.X, p.Y) {
		if p.IconButton("Remove "+probe.Name, r.CutRight(22).Inset(0, 1), ui.CloseIcon, "Remove this probe", ui.Plain) {
			p.edit(edits.Set([]string{"probes"}, probe.Name, ""))
		}
	}
	p.Number(r, value, 1, ui.TextColor)
	r.W -= max(r.W/3, p.Width(value, ui.FontSize)+10)
	p.Label(r, probe.Name, 0, ui.TextColor)
	if p.model.Static {
		return
	}
	r = page.CutTop(34)
	p.Sparkline(r, values)
	if !extent.Empty() {
		p.Help(r, fmt.Sprintf("From %s to %s, in the last %d samples", shortNumber(low, digits), shortNumber(high, digits), len(values)))
	}
	page.CutTop(6)
}

func (p *Panel) performance(page *ui.Rect) {
	p.wants.Figures = true
	table := func(rows []Row) {
		for i, row := range rows {
			r := page.CutTop(ui.LineHeight + 1)
			color := ui.DimTextColor
			if i == 0 {
				color = ui.TextColor
			}
			p.Label(r, row.Value, 1, color)
			r.W -= p.Width(row.Value, ui.FontSize) + 10
			p.Label(r, row.Name, 0, color)
		}
		page.CutTop(6)
	}
	table([]Row{{"Interop", p.model.Interop}})
	table(append([]Row{{"Frame", Milliseconds(p.model.Frame)}}, p.model.Timings...))
	table(p.model.Memory)
}

// Milliseconds prints a time for the panel.
func Milliseconds(d time.Duration) string { return fmt.Sprintf("%.2f ms", d.Seconds()*1000) }
