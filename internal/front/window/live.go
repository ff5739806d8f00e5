// Package window shows scenes in windows.
//
// The main thread creates and destroys windows and pumps events, and never waits for a
// renderer. Each window has a render thread, which owns its GL context. The two talk through
// mailboxes.
package window

import (
	"context"
	"sync"

	"tandem/internal/engine"
	"tandem/internal/files/checkpoint"
	"tandem/internal/gpu/display"
	"tandem/internal/plan"
	"tandem/internal/scene/view"
)

// Options say what to show.
type Options struct {
	Jobs   []engine.Job
	Frames int  // after which each window closes; 0 for never
	Probes bool // sample them at the start and at the end, for the report

	Checkpoint checkpoint.Schedule // of the one job
}

// desktop is the main thread's side.
type desktop struct {
	machine *engine.Machine
	options Options
	events  display.Events
	errands mailbox[func()]
	scratch view.Scratch // the scenes of dropped data files

	// Only the main thread touches these.
	stages    []*stage
	remaining int // windows
	launch    func(engine.Job, *plan.Plan) error

	onlyPen sync.Mutex // for all windows whose driver draws alone

	threads sync.WaitGroup
	cancel  context.CancelFunc
	failure sync.Once
	err     error
}

// Run shows the scenes until their windows have closed or ctx ends. It must be called on the
// main thread. A scene that fails ends them all.
//
// The caller calls display.Close after its last Run: libglvnd loses 25 KB with every connection.
func Run(ctx context.Context, machine *engine.Machine, options Options) ([]engine.Report, error) {
	d := &desktop{machine: machine, options: options}
	ctx, d.cancel = context.WithCancel(ctx)
	defer d.cancel()
	defer d.scratch.Remove()
	d.launch = func(job engine.Job, plan *plan.Plan) error { return d.start(ctx, job, plan) }
	plans := make([]*plan.Plan, len(options.Jobs))
	for i, job := range options.Jobs {
		var err error
		if plans[i], err = machine.Read(ctx, job); err != nil {
			return nil, err
		}
	}
	if err := display.Open(); err != nil {
		return nil, err
	}
	for i := 0; i < len(plans) && ctx.Err() == nil; i++ {
		d.fail(d.start(ctx, options.Jobs[i], plans[i]))
	}
	for d.remaining > 0 {
		d.events.Wait(d.runErrands)
		d.fail(display.Err())
	}
	d.threads.Wait()
	reports := make([]engine.Report, len(d.stages))
	for i, s := range d.stages {
		reports[i] = s.report
	}
	return reports, d.err
}

// start opens a scene's windows, all of them before any of their contexts is current, as WGL
// demands of a share group. It runs on the main thread.
func (d *desktop) start(ctx context.Context, job engine.Job, plan *plan.Plan) error {
	s := &stage{desktop: d, job: job, opened: make(chan struct{}), speed: 1}
	if err := s.createWindows(job.Viewports(plan, d.machine.Config.Size)); err != nil {
		return err
	}
	d.stages = append(d.stages, s)
	s.guests.Add(len(s.windows) - 1)
	for _, w := range s.windows {
		d.remaining++
		d.threads.Go(func() { w.work(ctx) })
	}
	return nil
}

// onMain has the main thread do something soon. Any thread may call it.
func (d *desktop) onMain(errand func()) {
	d.errands.put(errand)
	d.events.Wake()
}

func (d *desktop) runErrands() {
	for _, errand := range d.errands.take() {
		errand()
	}
}

// fail ends the run with err, unless that is nil or an earlier one has. Any thread may call it.
func (d *desktop) fail(err error) {
	if err != nil {
		d.failure.Do(func() { d.err = err })
		d.cancel()
	}
}

// mailbox is a queue whose sender never waits.
type mailbox[T any] struct {
	mu           sync.Mutex
	queue, spare []T
}

func (m *mailbox[T]) put(item T) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.queue = append(m.queue, item)
}

// take empties the box. The result is valid until the next take.
func (m *mailbox[T]) take() []T {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.queue, m.spare = m.spare[:0], m.queue
	return m.spare
}
