package engine

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"tandem/compute"
	"tandem/internal/fault"
	"tandem/internal/gpu/cl"
	"tandem/internal/gpu/display"
	"tandem/internal/gpu/driver"
	"tandem/internal/gpu/guard"
	"tandem/internal/gpu/interop"
	"tandem/internal/plan"
	"tandem/internal/scene"
)

// Session is one scene on one device. It and its views are for one thread at a time, on which
// a context of the GL share group that it was opened with is current.
type Session struct {
	Plan *plan.Plan

	machine  *Machine
	job      Job
	slot     *guard.Slot
	choice   driver.Choice
	gl       *display.Info // nil without OpenGL
	context  *cl.Context
	Sim      *compute.Simulation
	programs compute.Cache
	watch    watch
	link     *interop.Link
	drawn    []bool // by buffer
	copied   []bool // by buffer: GL has a copy of its own

	views []*View // closed ones too, for the report
	peak  int64
	mouse scene.Mouse // in the last step
	hand  hand
	while func(done <-chan struct{})
}

// Compile gets a scene ready to run, on the thread where gl is current, and allocates nothing.
// Without gl, views compute their layers and draw none.
func (m *Machine) Compile(ctx context.Context, job Job, gl *display.Info) (*Session, error) {
	s := &Session{machine: m, job: job, slot: m.Board.Slot(), gl: gl}
	err := s.connect(ctx, gl)
	if err == nil {
		s.Plan, err = job.read(s.choice.Device.Type == "CPU", m.Log)
	}
	if err == nil {
		s.adopt(s.Plan)
		// Before binding, where a size too large for an int would hide the real trouble.
		err = s.checkRoom(s.Viewports())
	}
	if err == nil {
		s.Sim, err = compute.Compile(s.context, &s.programs, s.Plan, s.slot)
	}
	if err != nil {
		s.Close()
		return nil, err
	}
	s.PrintWarnings()
	return s, nil
}

// Open is Compile, and then allocates the scene and brings it to step 0.
func (m *Machine) Open(ctx context.Context, job Job, gl *display.Info) (*Session, error) {
	s, err := m.Compile(ctx, job, gl)
	if err != nil {
		return nil, err
	}
	if gl != nil {
		s.sayInterop()
	}
	if err = s.start(); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Session) connect(ctx context.Context, gl *display.Info) error {
	settings := s.machine.Config
	host, err := s.machine.host()
	if err == nil {
		s.choice, err = host.Choose(ctx, settings.Device, settings.Interop, gl)
	}
	if err != nil {
		return err
	}
	s.describe()
	s.context, err = s.choice.NewContext(settings.Interop, gl, s.slot)
	return err
}

func (s *Session) describe() {
	job := s.job
	job.Resume = s.watch.stored.path
	again, _ := json.Marshal(Replay{job, s.choice.Device.Index}) // plain data always encodes
	s.slot.Describe(s.choice.Device.Name)
	s.slot.BeginJournal(again)
}

// adopt makes plan the session's scene.
func (s *Session) adopt(plan *plan.Plan) {
	s.Plan, s.drawn, s.copied = plan, plan.Drawn(), make([]bool, len(plan.Buffers))
	if s.choice.Interop == "copy" || s.machine.Config.Interop == "copy" {
		copy(s.copied, s.drawn)
	}
}

func (s *Session) start() error {
	s.link = interop.New(s.context, s.choice.Interop == "shared")
	s.link.Fallback = s.fallBack
	s.Sim.Wait = s.wait
	if err := s.Sim.Allocate(allocator{s}); err != nil {
		return err
	}
	return s.begin()
}

func (s *Session) fallBack(name string, why error) error {
	reason := fmt.Sprintf("%s could not be shared: %v", name, why)
	if s.machine.Config.Interop == "shared" {
		return fault.Machinef("sharing was required, but %s", reason).Try("Leave out --interop shared to copy through the host.")
	}
	s.choice.Interop, s.choice.Reason = "copy", reason
	s.sayInterop()
	return nil
}

func (s *Session) sayInterop() {
	fmt.Fprintf(guard.As(guard.Status, s.machine.Log), "interop: %s (%s)\n", s.choice.Interop, s.choice.Reason)
}

// Close releases the session: CL objects, then the context. Its views must have been closed,
// and its GL context must outlive it.
func (s *Session) Close() {
	if s.Sim != nil {
		s.Sim.Release()
	}
	if s.context != nil {
		s.programs.Release(s.context)
		s.context.Release()
	}
	s.slot.Release()
}

// Viewports are the views that the session's job starts with.
func (s *Session) Viewports() []Viewport { return s.job.Viewports(s.Plan, s.machine.Config.Size) }

// Reset goes back to step 0.
func (s *Session) Reset() error {
	s.slot.Step(0)
	s.watch = watch{inputs: []input{{params: s.Sim.Params()}}}
	s.describe()
	return s.link.With(s.Sim.Start)
}

// Shares reports whether OpenCL works in OpenGL's own objects.
func (s *Session) Shares() bool { return s.choice.Interop == "shared" }

// Steps is the number of steps finished.
func (s *Session) Steps() int { return s.Sim.Steps() }

// Time is the sum of their dt.
func (s *Session) Time() float64 { return s.Sim.Vars[scene.TimeSlot] }

// StepsPerFrame is how far a frame advances.
func (s *Session) StepsPerFrame() (int, error) {
	return s.Plan.StepsPerFrame.Count(s.Sim.Vars, 1, "steps_per_frame")
}

// ReadsMouse reports whether the scene's passes do.
func (s *Session) ReadsMouse() bool { return s.Sim.ReadsMouse() }

// Advance runs steps and draws nothing. It stops early, with an error, when ctx ends.
func (s *Session) Advance(ctx context.Context, steps int) error {
	defer s.watch.spend(steps, time.Now())
	return s.link.With(func() error { return s.advance(ctx, steps) })
}

// While gives the thread something to do whenever the session waits for the device. The work must
// return when done is closed, and may not call OpenCL. Nil turns that off.
func (s *Session) While(work func(done <-chan struct{})) {
	s.while = work
	s.link.Wait = nil
	if work != nil {
		s.link.Wait = s.wait
	}
}

// wait waits for the device, and meanwhile does the work that While was given.
func (s *Session) wait() (err error) {
	if s.while == nil {
		return s.context.Finish()
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		err = s.context.Finish()
	}()
	s.while(done)
	<-done
	return err
}

func (s *Session) advance(ctx context.Context, steps int) error {
	dragging := s.mouse.Buttons&s.hand.Buttons != 0
	for i := range steps {
		if err := s.interrupted(ctx); err != nil {
			return err
		}
		if s.job.Test > 0 {
			s.playMouse(s.Plan.Tests[s.job.Test-1].Mouse)
		} else {
			s.followHand(dragging, steps-1-i)
		}
		s.slot.Step(s.Steps() + 1)
		s.logMouse()
		if err := s.Sim.Step(); err != nil {
			return err
		}
	}
	return nil
}

func (s *Session) interrupted(ctx context.Context) error {
	if ctx.Err() != nil {
		return fault.Failedf("interrupted at step %d", s.Steps())
	}
	return nil
}
