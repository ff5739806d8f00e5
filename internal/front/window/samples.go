package window

import (
	"math"
	"slices"
	"time"

	"tandem/internal/curve"
	"tandem/internal/engine"
	"tandem/internal/fault"
	"tandem/internal/plan"
	"tandem/internal/run"
	"tandem/internal/ui/panel"
)

// sample reads from the device whatever the open parts of the panel show.
func (w *window) sample(wants panel.Wants, hovering bool) error {
	g, m := w.overlay.gauges, &w.overlay.gauges.model
	if wants.Plots && (m.Paused || time.Now().After(g.nextPlot)) {
		if err := g.plotProbes(w.content, w.group.run.Session()); err != nil {
			return err
		}
	}
	if wants.Ranges {
		m.Ranges = map[*plan.Layer][2]float64{}
		for _, view := range w.content.Views {
			if err := g.readRanges(view); err != nil {
				return err
			}
		}
	}
	if err := w.readData(wants); err != nil {
		return err
	}
	if hovering {
		g.hovered = m.Changes
		hit, err := w.content.Inspect(w.input.cursor)
		if err != nil {
			return err
		}
		m.Hover = hit.Lines
	}
	if !wants.Figures {
		return nil
	}
	return g.readMemory(w.group.run)
}

// seldom is when to repeat a reading that began at a time, so that it takes a fiftieth of the run's time at most.
func seldom(began time.Time) time.Time { return began.Add(min(50*time.Since(began), 5*time.Second)) }

// readData fetches the rows of the table that are in sight, and the bins of the histogram.
func (w *window) readData(wants panel.Wants) error {
	g, m, start := w.overlay.gauges, &w.overlay.gauges.model, time.Now()
	isDue := m.Paused || m.Static || start.After(g.nextData)
	if b := wants.Table; b != nil && (isDue || !wants.Same(g.gathered)) {
		rows, err := w.content.Rows(b, wants.First, wants.Rows)
		if err != nil {
			return err
		}
		m.Table = panel.Table{Name: b.Name, Rows: rows}
	}
	of, isFirst := wants.Histogram, false
	if of.Buffer != nil {
		isFirst = m.Histogram.Name != of.Name || m.Histogram.Component != of.Component
	}
	if of.Buffer != nil && (isFirst || isDue && g.sampled != m.Changes || g.gathered.Histogram.Buffer == nil && isDue) {
		h, err := w.content.Histogram(of)
		if err != nil {
			return err
		}
		m.Histogram = panel.Histogram{Name: of.Name, Component: of.Component, Histogram: h}
	}
	if isDue && !isFirst { // The first one compiles.
		g.nextData = seldom(start)
	}
	return nil
}

func (g *gauges) plotProbes(content *engine.Window, session *engine.Session) error {
	start := time.Now()
	if err := content.Sample(); err != nil {
		return err
	}
	if g.sampled != stale { // The first sample compiles.
		g.nextPlot = seldom(start)
	}
	g.forgetPlotsFrom(session.Steps())
	for _, p := range session.Plan.Probes {
		points := g.model.Plots[p.Name]
		g.model.Plots[p.Name] = append(points[max(0, len(points)+1-plotLength):], curve.Point{X: float64(session.Steps()), Y: session.Probe(p)})
	}
	return nil
}

// forgetPlotsFrom drops the samples of steps that have yet to come, since the run has gone back.
func (g *gauges) forgetPlotsFrom(step int) {
	for name, points := range g.model.Plots {
		g.model.Plots[name] = slices.DeleteFunc(points, func(point curve.Point) bool { return point.X >= float64(step) })
	}
}

func (g *gauges) readRanges(view *engine.View) error {
	for _, layer := range view.Plan.Layers {
		if layer.Color == nil || layer.Color.Auto == nil {
			continue
		}
		ends, err := view.Range(layer.Color)
		if err != nil {
			return err
		}
		if !math.IsNaN(ends[0]) {
			g.model.Ranges[layer] = ends
		}
	}
	return nil
}

func (g *gauges) readMemory(r *run.Run) error {
	report, err := r.Report()
	rows := []panel.Row{{Name: "Memory", Value: fault.Bytes(report.Memory.Total)}}
	for _, item := range report.Memory.Items {
		if item.Bytes >= 1024 || !item.Private() {
			rows = append(rows, panel.Row{Name: item.Name, Value: fault.Bytes(item.Bytes)})
		}
	}
	g.model.Interop = report.Interop
	rows = append(rows, panel.Row{Name: "History, besides", Value: fault.Bytes(report.HistoryBytes)})
	g.model.Memory = rows
	return err
}

// profiled runs a frame, and now and then times its parts if the panel shows them.
func (w *window) profiled(isMoving bool, frame func() error) error {
	g := w.overlay.gauges
	figures := w.overlay.panel.Wants().Figures
	due := g.model.Timings == nil || isMoving && !time.Now().Before(g.nextProfile)
	if !figures || !due {
		return frame()
	}
	timings, err := w.content.Profile(frame)
	g.nextProfile = time.Now().Add(profileInterval)
	g.model.Timings = []panel.Row{}
	for _, t := range timings {
		g.model.Timings = append(g.model.Timings, panel.Row{Name: t.Name, Value: panel.Milliseconds(t.Took)})
	}
	return err
}
