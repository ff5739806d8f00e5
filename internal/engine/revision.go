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
	Job   Job
	Scene *plan.Plan

	context *cl.Context
	sim     *compute.Simulation
}

// Revise reads and compiles a job. One other thread may call it while the session runs, but not
// while it closes. It gives the files that it looked at, also after an error.
func (s *Session) Revise(job Job) (r *Revision, files []scene.File, err error) {
	slot := s.machine.Board.Slot()
	defer slot.Release()
	r = &Revision{Job: job, context: s.context.Fork(slot)}
	slot.Describe(r.context.Device.Name)
	var errs fault.List
	r.Scene, err = job.read(r.context.Device.Type == "CPU", s.machine.Log)
	if errs.Add(err); r.Scene == nil {
		return nil, []scene.File{job.File}, err
	}
	files = filesOf(r.Scene)
	if r.sim, err = compute.Compile(r.context, &s.programs, r.Scene, nil); err == nil && errs.Len() == 0 {
		err = r.sim.Warm()
	}
	if errs.Add(err); errs.Len() > 0 {
		if r.sim != nil {
			r.sim.Release()
		}
		return nil, files, errs.Err()
	}
	return r, files, nil
}

// Files are those that the running scene was read from.
func (s *Session) Files() []scene.File { return filesOf(s.Scene) }

func filesOf(plan *plan.Plan) []scene.File {
	return slices.Concat(plan.Files, compute.Headers(plan.Program))
}

// Discard frees a revision that will not be applied.
func (s *Session) Discard(r *Revision) {
	r.context.Join(s.context)
	r.sim.Release()
}

// Apply makes a revision with the same number of windows the running scene; by is a view on this
// thread. If the state could not be kept it says why. Where applied is false, the earlier version
// runs on. Every view must then Sync.
func (s *Session) Apply(r *Revision, by *View) (restart string, applied bool, err error) {
	r.context.Join(s.context)
	r.sim.Observe(s.slot)
	r.sim.Wait = s.wait
	old, earlier := s.sim, s.Scene
	s.adopt(r.Scene)
	if err = by.renderer.Compile(r.Scene.Layers); err == nil {
		if err = s.checkRoom(s.openOutlooks()); err == nil {
			err = r.sim.Inherit(old, allocator{s})
		}
	}
	if err != nil {
		s.adopt(earlier)
		r.sim.Release()
		return "", false, err
	}
	defer old.Release()
	if r.Job.File != s.job.File {
		restart = "it is another scene"
	} else if restart = r.sim.MustRestart(old); restart == "" && s.watch.tripped {
		restart = "it had blown up"
	}
	s.sim, s.job = r.sim, r.Job
	if s.describe(); restart != "" {
		for _, v := range s.views {
			v.fitted, v.strange = false, v.strange || r.Scene.File != earlier.File
		}
		return restart, true, s.Reset()
	}
	return "", true, s.link.With(func() error {
		if err := s.sim.Resume(old); err != nil || s.sim.StepsLike(old) {
			s.watch.log(input{step: s.Steps(), params: s.sim.Params()})
			return err
		}
		// Other code cannot repeat the steps so far, so a replay will start from here.
		var origin *compute.Snapshot
		if s.sim.Watches() {
			origin, err = s.sim.Snapshot(maxSnapshot)
		}
		s.watch = watch{origin: origin, lost: origin == nil, begun: true, clean: s.Steps(), inputs: []input{{params: s.sim.Params()}}}
		return err
	})
}

// Sync catches up with the session's scene, and reports whether that had changed. A camera that
// the scene states as before stays where the user left it.
func (v *View) Sync() (changed bool, err error) {
	s, window := v.session, v.outlook().Window
	if window == v.Window {
		return false, nil
	}
	v.renderer.Keep()
	fresh := camera.New(window)
	if window.Camera.Source == v.Window.Camera.Source && !v.strange {
		fresh.Inherit(v.Camera)
	}
	v.fitted = v.fitted && window.Camera.Source == v.Window.Camera.Source && fresh.WantsFit() == v.Camera.WantsFit() && len(window.Listed) == len(v.Window.Listed)
	v.Camera, v.Window, v.state, v.strange = fresh, window, s.sim.InheritView(v.state, window), false
	v.plan()
	return true, cmp.Or(v.renderer.Replan(s.Scene, window), v.Resize(v.Size, v.scale))
}
