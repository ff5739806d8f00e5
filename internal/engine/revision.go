package engine

import (
	"cmp"
	"slices"

	"tandem/compute"
	"tandem/internal/fault"
	"tandem/internal/gpu/cl"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/camera"
)

// Revision is a new version of a session's scene, or another scene, compiled and ready to take over.
type Revision struct {
	Job  Job
	Plan *plan.Plan

	context *cl.Context
	Sim     *compute.Simulation
}

// Revise reads and compiles a job. One other thread may call it while the session runs, but not
// while it closes. It gives the files that it looked at, also after an error.
func (s *Session) Revise(job Job) (r *Revision, files []scene.File, err error) {
	slot := s.machine.Board.Slot()
	defer slot.Release()
	r = &Revision{Job: job, context: s.context.Fork(slot)}
	slot.Describe(r.context.Device.Name)
	var errs fault.List
	r.Plan, err = job.read(r.context.Device.Type == "CPU", s.machine.Log)
	if errs.Add(err); r.Plan == nil {
		return nil, []scene.File{job.File}, err
	}
	files = filesOf(r.Plan)
	if r.Sim, err = compute.Compile(r.context, &s.programs, r.Plan, nil); err == nil && errs.Len() == 0 {
		err = r.Sim.Warm()
	}
	if errs.Add(err); errs.Len() > 0 {
		if r.Sim != nil {
			r.Sim.Release()
		}
		return nil, files, errs.Err()
	}
	return r, files, nil
}

// Files are those that the running scene was read from.
func (s *Session) Files() []scene.File { return filesOf(s.Plan) }

func filesOf(plan *plan.Plan) []scene.File {
	return slices.Concat(plan.Files, compute.Headers(plan.Program))
}

// Discard frees a revision that will not be applied.
func (s *Session) Discard(r *Revision) {
	r.context.Join(s.context)
	r.Sim.Release()
}

// Apply makes a revision with the same number of windows the running scene; by is a view on this
// thread. If the state could not be kept it says why. Where applied is false, the earlier version
// runs on. Every view must then Sync.
func (s *Session) Apply(r *Revision, by *View) (restart string, applied bool, err error) {
	r.context.Join(s.context)
	r.Sim.Observe(s.slot)
	r.Sim.Wait = s.wait
	old, earlier := s.Sim, s.Plan
	s.adopt(r.Plan)
	if err = by.renderer.Compile(r.Plan.Layers); err == nil {
		if err = s.checkRoom(s.openViewports()); err == nil {
			err = r.Sim.Inherit(old, allocator{s})
		}
	}
	if err != nil {
		s.adopt(earlier)
		r.Sim.Release()
		return "", false, err
	}
	defer old.Release()
	if r.Job.File != s.job.File {
		restart = "it is another scene"
	} else if restart = r.Sim.MustRestart(old); restart == "" && s.watch.tripped {
		restart = "it had blown up"
	}
	s.Sim, s.job = r.Sim, r.Job
	if s.describe(); restart != "" {
		for _, v := range s.views {
			v.fitted, v.strange = false, v.strange || r.Plan.File != earlier.File
		}
		return restart, true, s.Reset()
	}
	return "", true, s.link.With(func() error {
		if err := s.Sim.Resume(old); err != nil || s.Sim.StepsLike(old) {
			s.watch.log(input{step: s.Steps(), params: s.Sim.Params()})
			return err
		}
		// Other code cannot repeat the steps so far, so a replay will start from here.
		var origin *compute.Snapshot
		if s.Sim.Watches() {
			origin, err = s.Sim.Snapshot(maxSnapshot)
		}
		s.watch = watch{origin: origin, lost: origin == nil, begun: true, clean: s.Steps(), inputs: []input{{params: s.Sim.Params()}}}
		return err
	})
}

// Sync catches up with the session's scene, and reports whether that had changed. A camera that
// the scene states as before stays where the user left it.
func (v *View) Sync() (changed bool, err error) {
	s, window := v.session, v.viewport().Window
	if window == v.Window {
		return false, nil
	}
	v.renderer.Keep()
	fresh := camera.New(window)
	if window.Camera.Source == v.Window.Camera.Source && !v.strange {
		fresh.Inherit(v.Camera)
	}
	v.fitted = v.fitted && window.Camera.Source == v.Window.Camera.Source && fresh.WantsFit() == v.Camera.WantsFit() && len(window.Listed) == len(v.Window.Listed)
	v.Camera, v.Window, v.state, v.strange = fresh, window, s.Sim.InheritView(v.state, window), false
	v.plan()
	return true, cmp.Or(v.renderer.Replan(s.Plan, window), v.Resize(v.Size, v.scale))
}
