package window

import (
	"cmp"
	"math"
	"slices"
	"time"

	"tandem/internal/curve"
	"tandem/internal/engine"
	"tandem/internal/fault"
	"tandem/internal/run"
	"tandem/internal/scene"
	"tandem/internal/scene/tomldoc"
	"tandem/internal/ui"
	"tandem/internal/ui/panel"
)

// gauges are what a window measures for its panel. They are its render thread's own.
type gauges struct {
	model panel.Model

	// These are the run's count of changes when the figures and the hover were read, or stale.
	sampled, hovered uint64
	gathered         panel.Wants // The last sample had these.
	logged           int         // The log had so many lines.

	nextSample, nextPlot, nextData, nextProfile time.Time
	placedAt                                    time.Time // The views and the timeline were read then.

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

func (d *deadline) by(t time.Time) { d.Time = earlier(d.Time, t) }

// earlier takes the zero time for never.
func earlier(a, b time.Time) time.Time {
	if a.IsZero() || !b.IsZero() && b.Before(a) {
		return b
	}
	return a
}

// measure brings the panel's model up to date, under the run's lock. It says when to call it again
// if nothing else happens.
func (w *window) measure() (again time.Time, err error) {
	g, now := w.overlay.gauges, time.Now()
	var next deadline
	if end := w.group.noted.Add(noteTime); now.Before(end) {
		next.by(end)
	}
	w.readStatus()
	defer g.readParams(w.group.run.Session())
	if !w.overlay.panel.Visible {
		g.model.Hover = nil
		return next.Time, nil
	}
	changes := g.model.Changes
	hovering := w.input.hovering() && g.hovered != changes
	if rested := w.input.moved.Add(hoverDelay); hovering && now.Before(rested) {
		hovering = false
		next.by(rested)
	}
	wants := w.overlay.panel.Wants()
	if wants.Scene != g.model.Scene { // It names the buffers of an earlier version, until the next painting.
		wants = panel.Wants{}
	}
	isNew := !wants.Same(g.gathered)
	if g.sampled == changes && !hovering && !isNew {
		return next.Time, nil
	}
	if now.Before(g.nextSample) && (!isNew || !g.model.Paused && wants.Scene != g.gathered.Scene) {
		next.by(g.nextSample)
		return next.Time, nil
	}
	w.overlay.state = changed
	if err := w.sample(wants, hovering); err != nil {
		return next.Time, err
	}
	g.nextSample = now.Add(sampleInterval)
	g.sampled = changes
	g.gathered = wants
	return next.Time, nil
}

// readStatus fills in all of the model that needs no device.
func (w *window) readStatus() {
	g, m, r := w.overlay.gauges, &w.overlay.gauges.model, w.group.run
	note := ""
	if time.Since(w.group.noted) < noteTime {
		note = w.group.note
	}
	log, logged := w.group.machine.Board.Transcript.Lines()
	status, before := r.Status(), m.Status
	if !status.Paused { // A frame that shows these may lag.
		before.Step, before.Goal, before.Changes = status.Step, status.Goal, status.Changes
	}
	isOther := m.Window != w.content.Plan
	if isOther || before != status || m.Note != note || m.Warning != w.shownWarning() || m.Offer != w.group.offer || logged != g.logged && w.overlay.panel.Wants().Log {
		w.overlay.state = changed
	}
	if isOther { // These belong to an earlier version of the scene.
		m.Whole = nil
		m.Ranges = nil
		g.sampled = stale
		g.readDocument(r)
	}
	if status.Restarts != m.Restarts {
		g.forgetPlotsFrom(status.Step)
	}
	m.Status = status
	m.Scene, m.Window = r.Session().Plan, w.content.Plan
	m.Static, m.Paints = r.Session().Sim.Static(), w.readsMouse() || slices.ContainsFunc(w.content.Views, (*engine.View).ReadsPointer)
	m.Note, m.Warning, m.Offer = note, w.shownWarning(), w.group.offer
	m.Log, g.logged = log, logged
	m.Recording = w.recorder.recording()
	if status.Paused || w.overlay.state == changed || time.Since(g.placedAt) > paintInterval/2 {
		g.placedAt = time.Now()
		m.First, m.Last = r.Span()
		m.Last = max(m.Last, status.End) // A job's timeline shows its progress.
		m.Marks = r.Marks()
		w.readViews()
	}
}

// shownWarning is the window's own, or else the run's.
func (w *window) shownWarning() string { return cmp.Or(w.warning, w.group.warning) }

func (g *gauges) readDocument(r *run.Run) {
	m, p := &g.model, r.Session().Plan
	if m.Scene == nil || m.Scene.Text != p.Text {
		m.Stated = tomldoc.Parse("", tomldoc.Decode(p.Text), new(fault.List))
	}
	if m.Scene == nil || m.Scene.File != p.File {
		m.Plots = map[string][]curve.Point{}
	}
	m.Folder = r.Document().Folder()
}

func (w *window) readViews() {
	m, scale := &w.overlay.gauges.model, w.content.Scale
	m.Views = m.Views[:0]
	for _, v := range w.content.Views {
		r := ui.Rect{X: float64(v.Rect.Min.X) / scale, Y: float64(v.Rect.Min.Y) / scale, W: float64(v.Rect.Dx()) / scale, H: float64(v.Rect.Dy()) / scale}
		m.Views = append(m.Views, panel.View{Camera: w.cameraOf(v), Pose: v.Pose(), Rect: r})
	}
	m.Active = min(m.Active, len(m.Views)-1)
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
