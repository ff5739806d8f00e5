package engine

import (
	"maps"
	"slices"

	"tandem/compute"
	"tandem/internal/fault"
	"tandem/internal/gpu/cl"
	"tandem/internal/plan"
	"tandem/internal/scene"
)

// Revision is an edit of a session's scene, or another scene, compiled and ready to take over.
type Revision struct {
	Job  Job
	Plan *plan.Plan
	// Renamed says that the job's file is another, and yet the same scene, as after Save As.
	Renamed bool

	context *cl.Context
	sim     *compute.Simulation
}

// Revise reads and compiles a job. One other thread may call it while the session runs, but not
// while it closes. It gives the files that it looked at, also after an error.
func (s *Session) Revise(job Job) (r *Revision, files []scene.File, err error) {
	slot := s.machine.Board.Slot()
	defer slot.Release()
	r = &Revision{Job: job, context: s.context.Fork(slot)}
	slot.Describe(r.context.Device.Name, r.context.Device.NoWatchdog)
	err = s.planAndCompile(job, r.context, func(p *plan.Plan, planErr error) error { return r.compile(&s.programs, p, planErr) })
	switch {
	case r.Plan == nil:
		return nil, []scene.File{job.File}, err
	case err != nil:
		return nil, FilesOf(r.Plan), err
	}
	return r, FilesOf(r.Plan), nil
}

// compile gives the revision a plan, which may be nil, and its kernels. It compiles those of a plan
// with errors too, so that the user hears of all errors at once.
func (r *Revision) compile(cache *compute.Cache, p *plan.Plan, planErr error) error {
	r.Plan = p
	if p == nil {
		return planErr
	}
	sim, err := compute.Compile(r.context, cache, p, nil, r.Job.computeOptions())
	if planErr == nil && err != nil {
		return err
	}
	var errs fault.List
	errs.Add(planErr)
	errs.Add(err)
	if errs.Len() == 0 {
		errs.Add(sim.Warm())
	}
	if errs.Len() == 0 {
		r.sim = sim
	} else if sim != nil {
		sim.Release()
	}
	return errs.Err()
}

// Discard frees a revision that will not be applied.
func (s *Session) Discard(r *Revision) {
	r.context.Join(s.context)
	r.sim.Release()
}

// RestartReason says why the present state cannot go on under a revision. It is empty if it can.
func (s *Session) RestartReason(r *Revision) string {
	switch {
	case r.Renamed:
		return ""
	case r.Job.File != s.job.File:
		return "it is another scene"
	}
	return r.sim.MustRestart(s.Sim)
}

// OnlyRedraws reports whether a revision differs from the session's scene, and yet takes the very same steps.
func (r *Revision) OnlyRedraws(s *Session) bool {
	return r.Plan.DrawingText != s.Plan.DrawingText && r.sim.DiffersOnlyInParams(s.Sim) && maps.EqualFunc(r.sim.Params(), s.Sim.Params(), slices.Equal)
}

// Apply makes a revision with the same number of windows the running scene. It takes a window of
// this thread, to compile the revision's shaders. Where applied is false, the scene runs on as it was.
//
// With restart, the caller then calls Start. Every window must Sync. If the session's Version has
// changed, the caller owns the earlier one.
func (s *Session) Apply(r *Revision, by *Window, restart bool) (applied bool, err error) {
	r.context.Join(s.context)
	r.sim.Observe(s.slot)
	r.sim.Wait = s.wait
	old := *s.version
	if err := s.makeRoom(r, by); err != nil {
		s.adopt(old.plan)
		r.sim.Release()
		return false, err
	}
	s.job = r.Job
	s.Sim = r.sim
	if restart || !r.sim.DiffersOnlyInParams(old.sim) {
		s.version = &Version{}
		defer old.sim.ReleaseMemory()
	} else {
		defer old.sim.Release()
	}
	*s.version = Version{plan: r.Plan, sim: r.sim}
	if !restart {
		return true, s.With(func() error { return r.sim.Resume(old.sim) })
	}
	for _, w := range s.windows {
		for _, v := range w.Views {
			v.fitted = false
			v.otherScene = v.otherScene || r.Plan.File != old.plan.File
		}
	}
	return true, nil
}

// makeRoom gives a revision its shaders and its memory.
func (s *Session) makeRoom(r *Revision, by *Window) error {
	s.adopt(r.Plan)
	if renderer := by.Views[0].renderer; renderer != nil {
		if err := renderer.Compile(r.Plan.Layers); err != nil {
			return err
		}
	}
	if err := s.checkRoom(s.openSpecs()); err != nil {
		return err
	}
	return r.sim.Inherit(s.Sim, allocator{s})
}

// Version is one way to take steps: a compiled scene, with any values for its params. A run keeps
// earlier versions, which hold no buffers, to repeat the steps that they took.
type Version struct {
	plan *plan.Plan
	sim  *compute.Simulation
}

// Version is the session's present one.
func (s *Session) Version() *Version { return s.version }

// Code is a digest of its kernels and steps.
func (v *Version) Code() string { return v.sim.Code() }

// Release frees a version that is not its session's present one.
func (v *Version) Release() { v.sim.Release() }

// Switch carries the state over to a version that the session has had since its last restart. No
// window may be used until the session has switched back.
func (s *Session) Switch(to *Version) error {
	from := s.version
	if to == from {
		return nil
	}
	s.adopt(to.plan)
	if err := to.sim.Inherit(from.sim, allocator{s}); err != nil {
		s.adopt(from.plan)
		return err
	}
	defer from.sim.ReleaseMemory()
	s.version = to
	s.Sim = to.sim
	return s.With(func() error { return to.sim.Resume(from.sim) })
}
