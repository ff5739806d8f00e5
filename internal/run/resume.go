package run

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/cespare/xxhash/v2"

	"tandem/internal/engine"
	"tandem/internal/fault"
	"tandem/internal/files/checkpoint"
	"tandem/internal/plan"
	"tandem/internal/scene"
)

// ResumedFile is what messages call the file of Options.Resume.
const ResumedFile = "the checkpoint that the run resumes from"

// resume has an opening start from a checkpoint. It adds the checkpoint's params to the job, beneath its
// own settings, and only those that differ from the scene's.
func (o *opening) resume(ctx context.Context, machine *engine.Machine, path string) (err error) {
	o.checkpoint = path
	o.header, err = checkpoint.ReadHeader(path)
	if err != nil {
		return err
	}
	var params []scene.Setting
	// The device is not known yet, and in a window on a weak one the scene may state other values.
	possible := []scene.Sizes{scene.FullSizes}
	if o.job.Live {
		possible = scene.AllSizes()
	}
	for _, sizes := range possible {
		p, err := machine.ReadAt(ctx, o.job, sizes) // Its errors are met again when the job is opened.
		if p == nil {
			return err
		}
		if !o.saved && o.header.Title != checkpoint.Name(p.Title) {
			return ofAnotherScene(path, o.header, p).Try("Resume it with that scene. If this is the same one, give it title = %q again.", o.header.Title)
		}
		if err := checkFollowedLoads(path, o.header, p); err != nil {
			return err
		}
		stated := scene.StatedParams(p.Text)
		for _, param := range p.Params {
			source, kept := o.header.Params[param.Name]
			if kept && source != engine.SourceOf(p, param) && !sets(params, param) && !sets(o.job.Set, param) && !editedSince(o.header, p, stated, param) {
				params = append(params, scene.Setting{Name: param.Name, Value: source, Pos: fault.Pos{File: path}})
			}
		}
	}
	o.job.Set = append(params, o.job.Set...)
	return nil
}

func sets(settings []scene.Setting, param *scene.Param) bool {
	return slices.ContainsFunc(settings, func(s scene.Setting) bool { return s.Name == param.Name })
}

// editedSince reports whether the scene's file states a param otherwise than when the checkpoint was
// written. Format 1 did not record that, and a built-in scene changes only with Tandem itself.
func editedSince(from *checkpoint.Header, p *plan.Plan, stated map[string]string, param *scene.Param) bool {
	return from.Format > 1 && !p.File.Builtin && from.Stated[param.Name] != stated[param.Name]
}

func ofAnotherScene(path string, from *checkpoint.Header, p *plan.Plan) *fault.Error {
	return fault.Inputf(fault.Pos{File: path}, "this is a checkpoint of another scene: %q in %s, not %q in %s", from.Title, from.Scene, p.Title, filepath.Base(p.File.Path))
}

// checkFollowedLoads refuses to go on without a series that the run began with, and that the checkpoint does not hold.
func checkFollowedLoads(path string, from *checkpoint.Header, p *plan.Plan) error {
	for _, b := range p.Scene.Buffers {
		if from.Loads[b.Name] == followedLoad && (b.Load == nil || b.Followed() == nil) {
			return fault.Inputf(fault.Pos{File: path}, "its run followed the frames of a series that was loaded into %s, and it holds none of them", b.Name).
				Try("Give the same --load %s=FILE again, with any --read.", b.Name)
		}
	}
	return nil
}

// checkLoads refuses a --load that a resumed run would ignore. It lets pass the file that the run
// began with, since a script that restarts a job gives the same flags each time.
func (s *Setup) checkLoads() error {
	if s.from == nil || s.Resume == "" || s.from.Format == 1 { // Format 1 did not record its loads.
		return nil
	}
	var errs fault.List
	for _, b := range s.Plan.Buffers {
		if b.Load == nil || b.Followed() != nil {
			continue
		}
		path := b.Load.File().Path
		began, loaded := s.from.Loads[b.Name]
		if loaded && (began == b.Load.DigestBy(s.machine.Digest) || s.outputs.Updates(b, path)) {
			continue
		}
		errs.Inputf(fault.Pos{File: fmt.Sprintf("--load %s=%s", b.Name, path)}, "%s has its own contents for %s, and its run did not begin with this file", s.Resume, b.Name).
			Try("Leave out --load to go on from the checkpoint, or --resume to start anew from the file.")
	}
	return errs.Err()
}

// codeChange says how a scene's kernels and steps compare with those of a checkpoint.
type codeChange int

const (
	sameCode codeChange = iota
	otherCode
	otherCodeOrHeaders // The digest of format 1 covers the built-in headers too, which an upgrade may change.
)

func (r *Run) compareCode(from *checkpoint.Header) codeChange {
	own := r.session.Sim.Code()
	if from.Code == own {
		return sameCode
	}
	if from.Format > 1 {
		return otherCode
	}
	switch r.session.Sim.CodeWithHeaders() {
	case from.Code:
		return sameCode
	case own: // The scene includes none.
		return otherCode
	}
	return otherCodeOrHeaders
}

// resume brings a new run to the state of its checkpoint.
func (r *Run) resume(o *opening) error {
	from, path, p := o.header, o.checkpoint, r.session.Plan
	change := r.compareCode(from)
	if change == otherCode && !o.saved && from.Scene != checkpoint.Name(filepath.Base(p.File.Path)) {
		return ofAnotherScene(path, from, p).Try("Resume it with that scene. If this is the same one, call its file %s again.", from.Scene)
	}
	migration, err := r.session.Admit(path, from)
	if err != nil {
		return err
	}
	digest := uint64(from.Run)
	if setup := r.setupDigest(); setup != from.Setup { // The change is one more input.
		digest = xxhash.Sum64String(fmt.Sprint(from.Run, from.Step, setup))
		r.outputs.Branch()
	}
	if err := r.history.Resume(path, from.Step, digest); err != nil {
		return err
	}
	if err := r.resumeProbes(path, from); err != nil {
		return err
	}
	r.checkpoints.loads = from.Loads
	if from.Format == 1 {
		r.checkpoints.loads = loadsOf(p)
	}
	r.wentBack(from.Step)
	r.work.restored = o.draft != nil && o.draft.Painted && !o.draft.Journal
	r.watch = watch{state: sound, soundStep: from.Step}
	if r.options.Rewinds {
		r.history.Snapshot() // The run may replace the file, and should still be able to come back here.
	}
	switch {
	case migration != nil:
		fmt.Fprintf(r.machine.Log, "%s: migrated to the scene's present buffers by the [[migrate]] entry at %s\n", path, migration.Pos)
	case change == otherCode:
		fmt.Fprintf(r.machine.Log, "%s: the kernels or the steps have changed since it was written\n", path)
	case change == otherCodeOrHeaders:
		fmt.Fprintf(r.machine.Log, "%s: the kernels, the steps or Tandem's built-in headers have changed since it was written\n", path)
	}
	if from.Device != r.session.Device().Name {
		fmt.Fprintf(r.machine.Log, "%s: it was written on %s, so the steps here may round differently\n", path, from.Device)
	}
	for _, was := range r.editedParams(from) {
		i := slices.IndexFunc(p.Params, func(param *scene.Param) bool { return param.Name == was.Name })
		fmt.Fprintf(r.machine.Log, "%s: %s has been edited since it was written, so it is %s and not %s\n", path, was.Name, engine.SourceOf(p, p.Params[i]), was.Value)
	}
	return nil
}

// editedParams gives the checkpoint's values of the params that the scene's file has changed since.
func (r *Run) editedParams(from *checkpoint.Header) (old []scene.Setting) {
	p := r.session.Plan
	stated := scene.StatedParams(p.Text)
	for _, param := range p.Params {
		was, kept := from.Params[param.Name]
		if kept && engine.SourceOf(p, param) != was && editedSince(from, p, stated, param) && !sets(r.session.Job().Set, param) {
			old = append(old, scene.Setting{Name: param.Name, Value: was})
		}
	}
	return old
}
