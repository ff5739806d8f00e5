package engine

import (
	"fmt"
	"path/filepath"
	"slices"

	"tandem/internal/fault"
	"tandem/internal/files/checkpoint"
	"tandem/internal/plan"
	"tandem/internal/scene"
)

// Resuming is the job with a checkpoint for its start. The checkpoint's params go beneath the
// job's own settings. Only those that differ from the scene's are set, so that in a window the
// others still follow the file.
func (j Job) Resuming(path string) (Job, error) {
	f, err := checkpoint.Open(path)
	if err != nil {
		return j, err
	}
	defer f.Close()
	var params []scene.Setting
	for _, cpu := range []bool{false, j.Live} {
		plan, err := j.read(cpu, nil) // its errors are met again when the job is opened
		if plan == nil {
			return j, err
		}
		if f.Title != plan.Title {
			return j, ofAnotherScene(path, f, plan).Try("Resume it with that scene. If this is the same one, give it title = %q again.", f.Title)
		}
		for _, p := range plan.Params {
			isSet := slices.ContainsFunc(slices.Concat(j.Set, params), func(s scene.Setting) bool { return s.Name == p.Name })
			if source, kept := f.Params[p.Name]; kept && !isSet && source != sourceOf(plan, p) {
				params = append(params, scene.Setting{Name: p.Name, Value: source, Pos: fault.Pos{File: path}})
			}
		}
	}
	j.Set, j.Resume = append(params, j.Set...), path
	return j, nil
}

// sourceOf is a param as --set takes it.
func sourceOf(plan *plan.Plan, p *scene.Param) string {
	if p.Source == "" { // a reserved one that the scene leaves out
		return fmt.Sprint(p.Value.Value(plan.NewVars()))
	}
	return p.Source
}

func ofAnotherScene(path string, f *checkpoint.File, plan *plan.Plan) *fault.Error {
	return fault.Inputf(fault.Pos{File: path}, "this is a checkpoint of another scene: %q in %s, not %q in %s", f.Title, f.Scene, plan.Title, filepath.Base(plan.File.Path))
}

// begin is the session's first start. A later reset goes back to step 0, resumed or not.
func (s *Session) begin() error {
	path := s.job.Resume
	if s.job.Resume = ""; path == "" {
		return s.Reset()
	}
	f, err := checkpoint.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	changed := f.Code != s.Sim.Code()
	if changed && f.Scene != filepath.Base(s.Plan.File.Path) {
		return ofAnotherScene(path, f, s.Plan).Try("Resume it with that scene. If this is the same one, call its file %s again.", f.Scene)
	}
	if err := s.fits(path, f); err != nil {
		return err
	}
	s.slot.Step(f.Step)
	if err := s.link.With(func() error { return s.Sim.StartFrom(f) }); err != nil {
		return err
	}
	if changed {
		fmt.Fprintf(s.machine.Log, "%s: the kernels or the steps have changed since it was written\n", path)
	}
	if f.Device != s.choice.Device.Name {
		fmt.Fprintf(s.machine.Log, "%s: it was written on %s, so the steps here may round differently\n", path, f.Device)
	}
	s.watchFrom(path)
	return nil
}

// fits refuses a checkpoint that has other buffers than the scene.
func (s *Session) fits(path string, f *checkpoint.File) error {
	var errs fault.List
	refuse := func(format string, args ...any) {
		errs.Inputf(fault.Pos{File: path}, "the checkpoint does not fit the scene: "+format, args...).
			Try("Resume with the buffers as they were: the same scene file, no --set of a size, and any --load that gave one.")
	}
	left := slices.Clone(f.Buffers)
	for _, b := range s.Plan.Buffers {
		if b.Private || b.PerView() {
			continue
		}
		i := slices.IndexFunc(left, func(e checkpoint.Buffer) bool { return e.Name == b.Name })
		if i < 0 {
			if s.Sim.Stateful(b) {
				refuse("it has no buffer %s", b.Name)
			}
			continue
		}
		if there, here := left[i], s.Sim.Entry(b); shapeOf(there) != shapeOf(here) || there.Bytes != here.Bytes {
			refuse("%s is %s there, and %s here", b.Name, shapeOf(there), shapeOf(here))
		}
		left = slices.Delete(left, i, i+1)
	}
	for _, e := range left {
		refuse("the scene has no buffer %s", e.Name)
	}
	return errs.Err()
}

// Glance is Sample, except that a history that has begun stays as it was. A run that starts
// between two of its samples then goes on as if it had never stopped.
func (v *View) Glance() error {
	defer v.session.Sim.Recall(v.session.Sim.History())
	return v.Sample()
}

func shapeOf(b checkpoint.Buffer) string { return fault.A(b.Kind) + " of " + fault.Size(b.Shape) }
