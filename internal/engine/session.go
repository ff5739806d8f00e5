package engine

import (
	"context"
	"fmt"
	"strings"
	"sync"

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

// Session is one scene on one device. It and its windows are for one thread at a time, on which
// a context of the GL share group that it was opened with is current.
type Session struct {
	// These are of the present version of the scene. Methods of Sim that queue work are called inside With.
	Plan *plan.Plan
	Sim  *compute.Simulation

	// OnSpare, if set, is told how much of the device's memory will be free, before more is allocated.
	OnSpare func(bytes int64)

	machine  *Machine
	job      Job
	version  *Version
	slot     *guard.Slot
	choice   driver.Choice
	gl       *display.Info // It is nil without OpenGL.
	context  *cl.Context
	programs compute.Cache
	link     *interop.Link

	migration *compute.Migration // It is nil unless the run has resumed from a checkpoint with other buffers.

	drawn  []bool // For each buffer, it says whether OpenGL reads it.
	copied []bool // For each buffer, it says whether OpenGL has a copy of its own.

	surveys []survey
	windows []*Window // Closed ones stay, for the report.
	peak    int64
	spare   int64
	while   func(done <-chan struct{})
}

// Compile gets a scene ready to run, on the thread where gl is current, and allocates nothing.
// Without gl, views compute their layers and draw none.
func (m *Machine) Compile(ctx context.Context, job Job, gl *display.Info) (*Session, error) {
	s := &Session{machine: m, job: job, slot: m.Board.Slot(), gl: gl}
	if err := s.compile(ctx); err != nil {
		s.Close()
		return nil, err
	}
	s.PrintWarnings()
	return s, nil
}

func (s *Session) compile(ctx context.Context) error {
	if err := s.connect(ctx, s.gl); err != nil {
		return err
	}
	if s.gl != nil && s.gl.Lock != nil { // Compiling takes seconds, and needs no OpenGL.
		s.gl.Lock.Unlock()
		defer s.gl.Lock.Lock()
	}
	return s.planAndCompile(s.job, s.context, s.compilePlan)
}

func (s *Session) compilePlan(p *plan.Plan, err error) error {
	if err != nil {
		return err
	}
	s.adopt(p)
	// This comes before binding, where a size too large for an int would hide the real trouble.
	if err := s.checkRoom(s.WindowSpecs()); err != nil {
		return err
	}
	s.Sim, err = compute.Compile(s.context, &s.programs, p, s.slot, s.job.computeOptions())
	if err != nil {
		return err
	}
	s.Sim.Wait = s.wait
	s.version = &Version{plan: p, sim: s.Sim}
	return nil
}

// Open is Compile, and then allocates the scene's buffers. Start or a restore gives them contents.
func (m *Machine) Open(ctx context.Context, job Job, gl *display.Info) (*Session, error) {
	s, err := m.Compile(ctx, job, gl)
	if err != nil {
		return nil, err
	}
	if gl != nil {
		s.sayInterop()
	}
	s.saySizes()
	if s.Device().CutsLoops() {
		fmt.Fprintf(m.Log, "warning: %s silently ends a work-item's loops after 65,535 iterations in all; PoCL does not\n", s.Device().Name)
	}
	s.link = interop.New(s.context, s.Shares())
	s.link.Fallback = s.fallBack
	if gl != nil {
		s.link.Lock = gl.Lock
	}
	if err := s.Sim.Allocate(allocator{s}); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Session) connect(ctx context.Context, gl *display.Info) error {
	settings := s.machine.Config
	host, err := s.machine.host()
	if err != nil {
		return err
	}
	s.choice, err = host.Choose(ctx, settings.Device, settings.Interop, gl)
	if err != nil {
		return err
	}
	s.slot.Describe(s.Device().Name, s.Device().NoWatchdog)
	s.context, err = s.choice.NewContext(settings.Interop, gl, s.slot)
	return err
}

// adopt makes p the session's plan.
func (s *Session) adopt(p *plan.Plan) {
	s.Plan = p
	s.drawn = p.Drawn()
	s.copied = make([]bool, len(p.Buffers))
	if s.choice.Interop == "copy" || s.machine.Config.Interop == "copy" {
		copy(s.copied, s.drawn)
	}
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

// saySizes names the params that have taken the values for a weaker device, which may be able to do more.
func (s *Session) saySizes() {
	device := map[scene.Sizes]string{scene.IntegratedSizes: "an integrated GPU", scene.CPUSizes: "a CPU"}[s.machine.sizesFor(s.Device())]
	var reduced []string
	for _, p := range s.Plan.Params {
		if p.Reduced {
			reduced = append(reduced, p.Name+" = "+p.Source)
		}
	}
	if reduced != nil {
		fmt.Fprintf(guard.As(guard.Status, s.machine.Log), "sizes: for %s, %s (for the full sizes, set sizes = \"full\" under [window] in config.toml)\n", device, strings.Join(reduced, ", "))
	}
}

// Close releases the session: CL objects, then the context. Its windows must have been closed,
// and its GL context must outlive it.
func (s *Session) Close() {
	s.dropSurveys(0)
	if s.migration != nil {
		s.migration.Release()
	}
	if s.Sim != nil {
		s.Sim.Release()
	}
	if s.context != nil {
		s.programs.Release(s.context)
		s.context.Release()
	}
	s.slot.Release()
}

// WindowSpecs are the windows that the session's job starts with.
func (s *Session) WindowSpecs() []WindowSpec { return s.job.WindowSpecs(s.Plan, s.machine.Config.Size) }

// Job is what the present version of the scene was read from.
func (s *Session) Job() Job { return s.job }

// Device is the one that the scene runs on.
func (s *Session) Device() *cl.Device { return s.choice.Device }

// Slot is the session's place on the supervisor's board.
func (s *Session) Slot() *guard.Slot { return s.slot }

// Spare is how much of the device's memory the scene and its windows leave free.
func (s *Session) Spare() int64 { return s.spare }

// Draws reports whether the session has OpenGL.
func (s *Session) Draws() bool { return s.gl != nil }

// Interop says how data reaches OpenGL: "shared", "copy" or "none".
func (s *Session) Interop() string { return s.choice.Interop }

// Shares reports whether OpenCL works in OpenGL's own objects.
func (s *Session) Shares() bool { return s.choice.Interop == "shared" }

// SetGLLock gives the session a lock that its GL context came without; see display.Info.Lock. The caller holds it.
func (s *Session) SetGLLock(lock sync.Locker) { s.link.Lock = lock }

// Steps is the number of steps finished.
func (s *Session) Steps() int { return s.Sim.Steps() }

// Time is the sum of their dt.
func (s *Session) Time() float64 { return s.Sim.Vars[scene.TimeSlot] }

// StepsPerFrame is how far a frame advances.
func (s *Session) StepsPerFrame() (steps int, err error) {
	if s.Plan.StepsPerFrame.Reads == nil {
		return s.Sim.StepsPerFrame()
	}
	err = s.With(func() error {
		steps, err = s.Sim.StepsPerFrame()
		return err
	})
	return steps, err
}

// With acquires what OpenGL shares, does work, releases, and waits for the device. Nothing may be
// allocated or freed meanwhile.
func (s *Session) With(work func() error) error { return s.link.With(work) }

// Step queues one step, inside With.
func (s *Session) Step() error {
	s.slot.Step(s.Steps() + 1)
	return s.Sim.Step()
}

// While gives the thread something to do whenever the session waits for the device. The work must
// return when done is closed, may not call OpenCL, and takes the GL lock itself. Nil turns that off.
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

// Interrupted is the error of a run whose context has ended, or nil.
func (s *Session) Interrupted(ctx context.Context) error {
	if ctx.Err() != nil {
		return interruption{fault.Failedf("interrupted at step %d", s.Steps())}
	}
	return nil
}

// interruption is an error for the user that is also context.Canceled.
type interruption struct{ message *fault.Error }

func (i interruption) Error() string { return i.message.Error() }

func (i interruption) Unwrap() error { return i.message }

func (interruption) Is(target error) bool { return target == context.Canceled }
