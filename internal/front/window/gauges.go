package window

import (
	"math"
	"time"

	"tandem/internal/fault"
	"tandem/internal/plan"
	"tandem/internal/ui/panel"
)

// gauges are what a window measures for its panel. They are its render thread's own.
type gauges struct {
	model panel.Model

	run      int       // of the stage, to which the plots belong
	moment   uint64    // of the last sample
	due      time.Time // of the next
	plotted  time.Time // until which the probes rest
	profiled time.Time
	hovered  uint64 // the moment of Hover; 0 when the cursor has moved since
	frames   int
	counted  time.Time
}

const (
	plotLength      = 240
	sampleInterval  = 100 * time.Millisecond
	profileInterval = time.Second
	hoverDelay      = 150 * time.Millisecond
)

// forget drops what belongs to an earlier version of the scene.
func (g *gauges) forget() { g.model.Whole, g.model.Ranges, g.moment = nil, nil, 0 }

// count notes a frame that has been shown.
func (g *gauges) count(took time.Duration) {
	if g.frames++; g.model.Frame == 0 || time.Since(g.counted) > time.Second/2 {
		g.model.Rate, g.model.Frame = float64(g.frames)/time.Since(g.counted).Seconds(), took
		g.frames, g.counted = 0, time.Now()
	}
}

// measure brings the model up to date, under the scene's lock. It reports whether there is
// anything new to show, and when to call it again if nothing else happens.
func (w *window) measure() (news bool, again time.Time, err error) {
	g, m, now := &w.gauges, &w.gauges.model, time.Now()
	soon := func(t time.Time) {
		if again.IsZero() || t.Before(again) {
			again = t
		}
	}
	note := ""
	if end := w.noted.Add(noteTime); now.Before(end) {
		note = w.note
		soon(end)
	}
	news = m.Note != note || m.Problem != w.problem
	m.Scene, m.Window, m.Note, m.Problem = w.session.Plan, w.view.Window, note, w.problem
	m.Paused, m.Speed, m.Settled, m.Unsaved = w.paused, w.speed, w.editor.waiting.Load() == 0, w.unsaved || w.view.Camera.Moved()
	defer w.readParams()
	if !w.panel.Visible {
		m.Hover = nil
		return news, again, nil
	}
	hovering := w.controls.hovering() && g.hovered != w.moment
	if rested := w.controls.moved.Add(hoverDelay); hovering && now.Before(rested) {
		hovering = false
		soon(rested)
	}
	if stale := g.moment != w.moment || hovering; stale && now.Before(g.due) {
		soon(g.due)
	} else if stale {
		if news, err = true, w.sample(hovering); err != nil {
			return news, again, err
		}
		g.due = now.Add(sampleInterval)
		g.moment = w.moment
	}
	return news, again, nil
}

// readParams runs for a hidden panel too, since Tab may show it in the middle of a slow frame.
func (w *window) readParams() {
	m := &w.gauges.model
	m.Vars = w.session.Vars(m.Vars)
	if m.Whole == nil {
		m.Whole = map[string]bool{}
		for _, p := range m.Scene.Params {
			m.Whole[p.Name] = !p.Value.Real && p.Min != nil && !p.Min.Real && p.Max != nil && !p.Max.Real && !w.session.TakesFraction(p) &&
				p.Value.At(m.Vars, 0) == math.Trunc(p.Value.At(m.Vars, 0)) && p.Name != "dt"
		}
	}
}

// sampleStart comes before a run's first step, so that first() means step 0 whether or not a panel samples then.
func (w *window) sampleStart() error {
	if w.options.Probes || w.session.KeepsHistory() {
		return w.view.Glance()
	}
	return nil
}

func (w *window) sample(hovering bool) (err error) {
	g, m := &w.gauges, &w.gauges.model
	plots, ranges, figures := w.panel.Shows()
	if g.run != w.run || m.Plots == nil {
		g.run, m.Plots = w.run, map[string][]float64{}
	}
	if start := time.Now(); plots && len(m.Scene.Probes) > 0 && g.moment != w.moment && (w.paused || start.After(g.plotted)) {
		// A slow probe is sampled seldom, so that it takes a fiftieth of the time at most. The first sample compiles.
		if err = w.view.Sample(); g.moment != 0 {
			g.plotted = start.Add(min(50*time.Since(start), 5*time.Second))
		}
		for _, p := range m.Scene.Probes {
			if v, values := w.session.Probe(p), m.Plots[p.Name]; !math.IsNaN(v) && !math.IsInf(v, 0) {
				m.Plots[p.Name] = append(values[max(0, len(values)+1-plotLength):], v)
			}
		}
	}
	m.Ranges = map[*plan.Layer][2]float64{}
	for _, layer := range m.Window.Layers {
		if c := layer.Color; ranges && err == nil && c != nil && c.Auto != nil {
			m.Ranges[layer], err = w.view.Range(c)
		}
	}
	if hovering && err == nil {
		m.Hover, err = w.view.Inspect(w.controls.cursor)
		g.hovered = w.moment
	}
	if !figures || err != nil {
		return err
	}
	report, err := w.session.Report()
	m.Interop, m.Memory = report.Interop, []panel.Row{{Name: "Memory", Value: fault.Bytes(report.Memory.Total)}}
	for _, item := range report.Memory.Items {
		if item.Bytes >= 1024 || !item.Private() {
			m.Memory = append(m.Memory, panel.Row{Name: item.Name, Value: fault.Bytes(item.Bytes)})
		}
	}
	return err
}

// profiled runs a frame, and now and then times its parts if the panel shows them.
func (w *window) profiled(steps int, frame func() error) error {
	g := &w.gauges
	if _, _, figures := w.panel.Shows(); !figures || g.model.Timings != nil && (steps == 0 || time.Since(g.profiled) < profileInterval) {
		return frame()
	}
	timings, err := w.view.Profile(frame)
	g.profiled, g.model.Timings = time.Now(), []panel.Row{}
	for _, t := range timings {
		g.model.Timings = append(g.model.Timings, panel.Row{Name: t.Name, Value: panel.Milliseconds(t.Took)})
	}
	return err
}
