package engine

import (
	"context"
	"io"
	"sync"

	"tandem/compute"
	"tandem/internal/config"
	"tandem/internal/fault"
	"tandem/internal/files/data"
	"tandem/internal/files/digest"
	"tandem/internal/gpu/cl"
	"tandem/internal/gpu/display"
	"tandem/internal/gpu/driver"
	"tandem/internal/gpu/guard"
	"tandem/internal/gpu/hostmem"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/render"
)

// Machine is what the sessions of a process have in common. Any thread may use it.
type Machine struct {
	Config config.Config
	Board  *guard.Board
	Log    io.Writer

	host    func() (*driver.Host, error)
	digests digest.Cache
	files   data.Cache
	// hostLimit is read once. Every edit asks for it, and it is spread over many files.
	hostLimit func() hostmem.Limit
}

// NewMachine loads nothing but Oclgrind until a session needs it. With trace, every OpenCL call is logged.
func NewMachine(settings config.Config, board *guard.Board, log io.Writer, trace bool) *Machine {
	var calls io.Writer
	if trace {
		calls = guard.As(guard.Trace, log)
	}
	m := &Machine{Config: settings, Board: board, Log: log, hostLimit: sync.OnceValue(hostmem.Lowest)}
	m.host = sync.OnceValues(func() (*driver.Host, error) { return driver.Open(board, calls, settings.Limits.Trial) })
	if driver.PrecedesOpenGL() {
		_, _ = m.host() // The first session gets the error.
	}
	return m
}

// Digest tells the contents of a data file from other contents.
func (m *Machine) Digest(path string) string { return m.digests.Of(path) }

// sizesFor gives the class of values that a window's params take on a device.
func (m *Machine) sizesFor(device *cl.Device) scene.Sizes {
	switch setting := m.Config.Sizes; {
	case setting == "cpu" || setting == "auto" && device.Type == "CPU":
		return scene.CPUSizes
	case setting == "integrated" || setting == "auto" && device.Integrated:
		return scene.IntegratedSizes
	}
	return scene.FullSizes
}

// LiveObjects counts the OpenCL objects that have not been released.
func (m *Machine) LiveObjects() int64 {
	host, err := m.host()
	if err != nil {
		return 0
	}
	return host.Library.Live()
}

// ReadAt is Job.Read for a class of device, on which a window may give params other values.
// If the scene has buffers of structs, it opens a device to measure them.
func (m *Machine) ReadAt(ctx context.Context, job Job, sizes scene.Sizes) (*plan.Plan, error) {
	var s *Session
	layouts := &compute.Layouts{}
	layouts.Connect = sync.OnceValues(func() (*cl.Context, error) {
		s = &Session{machine: m, job: job, slot: m.Board.Slot()}
		layouts.Cache = &s.programs
		err := s.connect(ctx, nil)
		return s.context, err
	})
	p, err := job.readAt(sizes, layouts, &m.files)
	if s != nil {
		layouts.Release()
		s.Close()
	}
	return p, err
}

// Read is ReadAt for a GPU, except that to a scene's errors it adds those of its kernels, where this
// machine can compile them.
func (m *Machine) Read(ctx context.Context, job Job) (*plan.Plan, error) {
	p, err := m.ReadAt(ctx, job, scene.FullSizes)
	if err == nil || p == nil {
		return p, err
	}
	var errs fault.List
	errs.Add(err)
	s := &Session{machine: m, job: job, slot: m.Board.Slot()}
	defer s.Close()
	if s.connect(ctx, nil) == nil {
		s.Sim, err = compute.Compile(s.context, &s.programs, p, s.slot, job.computeOptions())
		errs.Add(err)
	}
	return nil, errs.Err()
}

// CheckShaders compiles the scene's own GLSL, if it has any. It must be called on the main thread.
func (m *Machine) CheckShaders(p *plan.Plan) error {
	if !render.HasShaders(p) {
		return nil
	}
	_, release, err := display.Offscreen()
	if err != nil {
		return err
	}
	defer release()
	r := render.New(p, 1)
	defer r.Release()
	return r.Compile(p.Layers)
}
