package window

import (
	"context"
	"fmt"
	"sync"
	"time"

	"tandem/internal/engine"
	"tandem/internal/fault"
	"tandem/internal/gpu/display"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/ui/panel"
)

// stage is one simulation and the windows on it. The first window's thread opens and closes
// the session, because its CL context is derived from that window's GL context.
type stage struct {
	*desktop
	windows []*window
	opened  chan struct{}  // closed once session is set, or never will be
	guests  sync.WaitGroup // the windows after the first
	report  engine.Report

	mu            sync.Mutex // the scene's lock: it guards the session and what follows
	job           engine.Job
	session       *engine.Session
	editor        *editor
	keeper        keeper
	paused        bool
	halted        bool      // it is paused by a problem
	speed, credit float64   // a factor on the steps per frame, and the part of a step that is due
	run           int       // counts the restarts
	checked       time.Time // for a blow-up
	owed          int       // single steps asked for
	moment        uint64    // counts the changes that every window must show
	mouse         scene.Mouse
	moved         [3]float64 // by the mouse since the last step
	clicks        int        // the buttons pressed since the last step, which may be up again

	problem, note string
	noted         time.Time
	unsaved       bool
}

// createWindows runs on the main thread.
func (s *stage) createWindows(viewports []engine.Viewport) error {
	var first *display.Window
	for i, o := range viewports {
		native, err := display.NewWindow(o.Window.Title, o.Size, first)
		if err != nil {
			return err
		}
		if i == 0 {
			first = native
		}
		w := &window{stage: s, index: i, title: o.Window.Title, native: native, pen: new(sync.Mutex), wake: make(chan struct{}, 1), scale: 1, panel: panel.New(s.machine.Config.Panel)}
		w.listen()
		s.windows = append(s.windows, w)
	}
	return nil
}

func (s *stage) open(ctx context.Context, gl *display.Info) error {
	session, err := s.machine.Open(ctx, s.job, gl)
	if err != nil {
		return err
	}
	if len(session.Plan.Windows) != len(s.windows) {
		session.Close()
		return fault.Inputf(fault.Pos{File: s.job.File.String()}, "the scene changed while it was opening").Try("Run it again.")
	}
	s.job.Resume = "" // only this start resumes
	s.keeper = s.newKeeper(session)
	s.session, s.editor = session, startEditor(session, s.job, &s.scratch, s.machine.Log, s.rouseAll)
	return nil
}

// close follows the end of every other window; view is the first one's, and may be nil.
func (s *stage) close(view *engine.View) (err error) {
	s.editor.close()
	if s.options.Frames > 0 {
		err = s.session.Check(context.Background())
	}
	if view != nil && err == nil {
		err = s.keepLast()
	}
	if view != nil {
		if s.options.Probes && err == nil {
			if _, err = view.Sync(); err == nil {
				err = view.Sample()
			}
		}
		view.Close()
	}
	if err == nil {
		s.report, err = s.session.Report()
	}
	s.session.Close()
	return err
}

// due is how many steps a window that has shown the present state should run. A window that
// has not runs none, so that a second window does not double the speed.
func (s *stage) due(w *window) (steps int, err error) {
	switch {
	case w.shown != s.moment:
	case s.owed > 0:
		steps, s.owed = 1, s.owed-1
	case !s.paused:
		steps, err = s.session.StepsPerFrame()
		s.credit += float64(steps) * s.speed
		steps = int(s.credit)
		if s.credit -= float64(steps); steps == 0 {
			w.stale = true // the frames go on, and pace the steps
		}
	}
	var move [3]float64
	mouse := s.mouse
	if steps > 0 {
		mouse.Buttons |= s.clicks
		for i, distance := range s.moved {
			move[i] = distance / float64(steps)
		}
		s.moved, s.clicks = [3]float64{}, 0
		s.changed()
	}
	if s.session.ReadsMouse() {
		s.session.SetMouse(mouse, move)
	}
	return steps, err
}

// changed has every window draw again.
func (s *stage) changed() {
	s.moment++
	s.rouseAll()
}

// rouseAll may be called by any thread.
func (s *stage) rouseAll() {
	for _, w := range s.windows {
		w.rouse()
	}
}

// replace closes the stage's windows, and opens those of a scene that has another number of them.
func (s *stage) replace(job engine.Job, plan *plan.Plan) {
	s.onMain(func() { s.fail(s.launch(job, plan)) })
	for _, w := range s.windows {
		w.send(closed{})
	}
}

// watched reports whether any window is showing the simulation.
func (s *stage) watched() bool {
	for _, w := range s.windows {
		if w.watching {
			return true
		}
	}
	return false
}

// status is what follows a window's title.
func (s *stage) status() string {
	if s.paused {
		return fmt.Sprintf(" (paused at step %d)", s.session.Steps())
	}
	return ""
}
