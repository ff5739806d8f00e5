package run

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/cespare/xxhash/v2"

	"tandem/internal/engine"
	"tandem/internal/fault"
	"tandem/internal/files/checkpoint"
	"tandem/internal/files/output"
	"tandem/internal/plan"
	"tandem/internal/scene"
)

// checkpointer is what a run remembers for its checkpoints.
type checkpointer struct {
	checkpoint.Schedule
	checkpointScope
	loads map[string]string // These are the digests of the files that the run began with.
}

// checkpointScope is what the command line has said about checkpoints. It outlasts a Reopen.
type checkpointScope struct {
	scene   scene.File // The schedule is for this scene, and for no other that is opened later.
	resumed string     // This input may be replaced by a checkpoint, and by no other output.
}

func (r *Run) checkpointsScheduled() bool {
	return r.checkpoints.Path != "" && r.session.Job().File == r.checkpoints.scene
}

// nextCheckpoint is the step of the next scheduled one, where the steps decide that.
func (r *Run) nextCheckpoint() int {
	if !r.checkpointsScheduled() || r.BlownUp() {
		return never
	}
	return r.checkpoints.Next()
}

// checkpointAndTell only reports a failure, since the run is then the one place that has the state.
func (r *Run) checkpointAndTell(path string) (written string, err error) {
	written, err = r.checkpoint(path)
	if err != nil {
		r.Warn(err)
		return "", err
	}
	r.sayCheckpoint(written)
	return written, nil
}

func (r *Run) sayCheckpoint(path string) {
	r.Say(fmt.Sprintf("saved %s at step %d", path, r.session.Steps()))
}

// checkpoint writes the state after settle, and gives its path; see the command Checkpoint. The
// outputs go to the disk first, so that a resumed run finds no gap in them.
func (r *Run) checkpoint(path string) (written string, err error) {
	defer r.machine.Board.Saving()()
	step := r.session.Steps()
	switch {
	case path != "":
	case r.checkpointsScheduled():
		path = r.checkpoints.PathAt(step)
		defer r.checkpoints.Restart(step)
	default:
		var release func()
		path, release = r.options.Files.ReserveUnused(filepath.Join(r.machine.Config.Screenshots, r.session.Job().File.Name()), ".checkpoint")
		defer release()
	}
	if r.BlownUp() || r.halfStepped {
		return "", noCheckpoint(path)
	}
	if err := r.options.Files.Allow(path, r.checkpoints.resumed); err != nil {
		return "", err
	}
	if err := r.outputs.Sync(); err != nil {
		return "", err
	}
	if err := r.writeCheckpoint(path); err != nil {
		return "", err
	}
	r.outputs.Checkpointed()
	r.history.StoredForUser(path)
	r.recoverFrom(path)
	return path, nil
}

func noCheckpoint(path string) error {
	return fault.Failedf("no checkpoint was written, since the run has failed").At(fault.Pos{File: path}).Try("Mend the scene, or reset the run.")
}

// settleForCheckpoint comes before one that a client asks for, which must follow the files of the present step.
func (r *Run) settleForCheckpoint(ctx context.Context) error {
	if err := r.settle(ctx); err != nil {
		return err
	}
	return r.writeOutputs(ctx)
}

func (r *Run) writeCheckpoint(path string) error {
	file, err := output.Create(path)
	if err != nil {
		return err
	}
	defer file.Discard()
	header := r.header()
	if err := r.session.Save(file, header); err != nil {
		return output.Explain(path, err)
	}
	if r.supersedes(header, path) {
		return file.Commit()
	}
	earlier, err := file.CommitAside()
	if kept := earlier.Keep(); kept.Exists() {
		r.outputs.Branch()
		r.Say(kept.String())
	}
	return err
}

// supersedes reports whether the file at path is an earlier state of the same run: one that this
// run has come through, or one that had the same start and the same inputs.
func (r *Run) supersedes(header *checkpoint.Header, path string) bool {
	if r.history.Passed(path) {
		return true
	}
	old, err := checkpoint.ReadHeader(path)
	return err == nil && old.Run == header.Run && old.Setup == header.Setup && old.Step <= header.Step
}

func (r *Run) header() *checkpoint.Header {
	p := r.session.Plan
	h := &checkpoint.Header{
		Title: p.Title, Scene: filepath.Base(p.File.Path), Code: r.session.Sim.Code(), Device: r.session.Device().Name,
		Params: map[string]string{}, Stated: scene.StatedParams(p.Text), Loads: r.checkpoints.loads,
		Setup: r.setupDigest(), Run: checkpoint.Digest(r.history.Digest()), LastStop: r.outputs.LastStop(), Tracked: trackedProbes(p),
	}
	for _, param := range p.Params {
		h.Params[param.Name] = engine.SourceOf(p, param)
	}
	return h
}

// setupDigest sums up all of the scene that the state depends on.
func (r *Run) setupDigest() checkpoint.Digest {
	p := r.session.Plan
	digest := xxhash.New()
	fmt.Fprintln(digest, p.Title, r.session.Sim.Code(), p.StartText)
	for _, param := range p.Params {
		fmt.Fprintln(digest, param.Name, engine.SourceOf(p, param))
	}
	for _, b := range p.Scene.Buffers {
		fmt.Fprintf(digest, "%v %v %v %v %v\n", b.Name, b.Form(), b.Fill, xxhash.Sum64(b.Values), b.File.Stamp())
	}
	return checkpoint.Digest(digest.Sum64())
}

// startDigest sums up step 0.
func (r *Run) startDigest() uint64 {
	digest := xxhash.NewWithSeed(uint64(r.setupDigest()))
	for _, b := range r.session.Plan.Scene.Buffers {
		fmt.Fprintln(digest, b.Load.Stamp())
	}
	return digest.Sum64()
}

// followedLoad stands for the digest of a loaded series whose frames a buffer follows. A checkpoint
// has none of them, and the series may grow.
const followedLoad = "frames"

func loadsOf(p *plan.Plan) map[string]string {
	loads := map[string]string{}
	for _, b := range p.Buffers {
		switch {
		case b.Load != nil && b.Followed() != nil:
			loads[b.Name] = followedLoad
		case b.Load != nil:
			loads[b.Name] = b.Load.Digest()
		}
	}
	return loads
}
