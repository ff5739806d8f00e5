package window

import (
	"math"
	"time"

	"tandem/internal/curve"
	"tandem/internal/engine"
	"tandem/internal/fault"
	"tandem/internal/plan"
	"tandem/internal/run"
	"tandem/internal/scene"
	"tandem/internal/ui/panel"
)

// gauges are what a window measures for its panel. They are its render thread's own.
type gauges struct {
	model panel.Model

	// These are the run's count of changes when the figures and the hover were read, or stale.
	sampled, hovered uint64
	restarts         int // The plots began when the run had restarted so often.
	samples          int // The probes have been sampled so often.

	nextSample, nextPlot, nextProfile time.Time

	// This many frames have been shown since the rate was last worked out.
	frames int
	since  time.Time
}

// stale is a count of changes that no open run has.
const stale = 0

const (
	plotLength      = 240
	sampleInterval  = 100 * time.Millisecond
	profileInterval = time.Second
	hoverDelay      = 150 * time.Millisecond
)

// count notes a frame that has been shown.
func (g *gauges) count(took time.Duration) {
	g.frames++
	if g.model.Frame != 0 && time.Since(g.since) <= time.Second/2 {
		return
	}
	g.model.Rate = float64(g.frames) / time.Since(g.since).Seconds()
	g.model.Frame = took
	g.frames = 0
	g.since = time.Now()
}

// deadline is the earliest of some times. It is zero before the first.
type deadline struct{ time.Time }

func (d *deadline) by(t time.Time) {
	if d.IsZero() || t.Before(d.Time) {
		d.Time = t
	}
}

// measure brings the panel's model up to date, under the run's lock. It says when to call it again
// if nothing else happens.
func (w *window) measure() (again time.Time, err error) {
	g, now := &w.overlay.gauges, time.Now()
	status := w.group.run.Status()
	var next deadline
	note := ""
	if end := w.group.noted.Add(noteTime); now.Before(end) {
		note = w.group.note
		next.by(end)
	}
	w.readStatus(status, note)
	defer g.readParams(w.group.run.Session())
	if !w.overlay.panel.Visible {
		g.model.Hover = nil
		return next.Time, nil
	}
	hovering := w.input.hovering() && g.hovered != status.Changes
	if rested := w.input.moved.Add(hoverDelay); hovering && now.Before(rested) {
		hovering = false
		next.by(rested)
	}
	if g.sampled == status.Changes && !hovering {
		return next.Time, nil
	}
	if now.Before(g.nextSample) {
		next.by(g.nextSample)
		return next.Time, nil
	}
	w.overlay.state = changed
	if err := w.sample(status, hovering); err != nil {
		return next.Time, err
	}
	g.nextSample = now.Add(sampleInterval)
	g.sampled = status.Changes
	return next.Time, nil
}

func (w *window) readStatus(status run.Status, note string) {
	g, m := &w.overlay.gauges, &w.overlay.gauges.model
	if m.Note != note || m.Problem != status.Problem || m.Speed != status.Speed {
		w.overlay.state = changed
	}
	if m.Window != w.content.Plan { // These belong to an earlier version of the scene.
		m.Whole = nil
		m.Ranges = nil
		g.sampled = stale
	}
	m.Scene = w.group.run.Session().Plan
	m.Window = w.content.Plan
	m.Note = note
	m.Problem = status.Problem
	m.Paused = status.Paused
	m.Speed = status.Speed
	m.Settled = status.Settled
	m.Unsaved = status.Unsaved || w.cameraMoved()
}

// readParams runs for a hidden panel too, since Tab may show it in the middle of a slow frame.
func (g *gauges) readParams(session *engine.Session) {
	m := &g.model
	m.Vars = session.Vars(m.Vars)
	if m.Whole != nil {
		return
	}
	m.Whole = map[string]bool{}
	for _, p := range m.Scene.Params {
		value := p.Value.At(m.Vars, 0)
		m.Whole[p.Name] = isStatedWhole(p) && value == math.Trunc(value) && !session.TakesFraction(p) && p.Name != "dt"
	}
}

// isStatedWhole reports whether a param and both ends of its slider are written as integers.
func isStatedWhole(p *scene.Param) bool {
	return !p.Value.Real && p.Min != nil && !p.Min.Real && p.Max != nil && !p.Max.Real
}

// sample reads from the device whatever the open parts of the panel show.
func (w *window) sample(status run.Status, hovering bool) (err error) {
	g := &w.overlay.gauges
	plots, ranges, figures := w.overlay.panel.Shows()
	if g.restarts != status.Restarts || g.model.Plots == nil {
		g.restarts = status.Restarts
		g.model.Plots = map[string][]curve.Point{}
	}
	if plots && g.sampled != status.Changes && (status.Paused || time.Now().After(g.nextPlot)) {
		if err := g.plotProbes(w.content, w.group.run.Session()); err != nil {
			return err
		}
	}
	g.model.Ranges = map[*plan.Layer][2]float64{}
	if ranges {
		for _, view := range w.content.Views {
			if err := g.readRanges(view); err != nil {
				return err
			}
		}
	}
	if hovering {
		g.hovered = status.Changes
		g.model.Hover, err = w.content.Inspect(w.input.cursor)
	}
	if err != nil || !figures {
		return err
	}
	return g.readMemory(w.group.run)
}

func (g *gauges) plotProbes(content *engine.Window, session *engine.Session) error {
	if len(session.Plan.Probes) == 0 {
		return nil
	}
	start := time.Now()
	if err := content.Sample(); err != nil {
		return err
	}
	// A slow probe is sampled seldom, so that it takes a fiftieth of the time at most. The first sample compiles.
	if g.sampled != stale {
		g.nextPlot = start.Add(min(50*time.Since(start), 5*time.Second))
	}
	g.samples++
	for _, p := range session.Plan.Probes {
		points := g.model.Plots[p.Name]
		g.model.Plots[p.Name] = append(points[max(0, len(points)+1-plotLength):], curve.Point{X: float64(g.samples), Y: session.Probe(p)})
	}
	return nil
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
func (w *window) profiled(steps int, frame func() error) error {
	g := &w.overlay.gauges
	_, _, figures := w.overlay.panel.Shows()
	due := g.model.Timings == nil || steps > 0 && !time.Now().Before(g.nextProfile)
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
