package run

import (
	"tandem/internal/fault"
	"tandem/internal/scene"
)

// RefusalOf is the error of a command that could change the results of a fixed run, or nil. Any that it does not know could.
func (r *Run) RefusalOf(command Command) error {
	if !r.options.Fixed {
		return nil
	}
	switch command := command.(type) {
	case Step: // Only the job's own front end sends this.
		return nil
	case Pause, Read, Describe, Sample, Inspect, ReadSamples, Draw, CanDraw, Checkpoint, CopyCheckpoint, withdraw:
		return nil
	case Play:
		if command.Until == 0 {
			return nil
		}
	}
	return refusalOfJob()
}

func refusalOfJob() error {
	return fault.Failedf("this run is a job of `tandem render`, which can only be watched, read, paused and checkpointed").
		Try("To work on its state, take a checkpoint, and give that to `tandem serve SCENE --resume FILE`.")
}

// checkLook refuses to derive buffers for a client if that would change the pictures of a job.
func (r *Run) checkLook(buffers []*scene.Buffer) error {
	if !r.options.Fixed || r.outputs.Picture == "" {
		return nil
	}
	for _, b := range buffers {
		if err := r.session.Sim.CheckRepeatable(b, b.Pos); err != nil {
			return err
		}
	}
	return nil
}

// end is Status.End.
func (r *Run) end() int {
	if !r.options.Fixed || r.options.Steps >= scene.Unlimited {
		return 0
	}
	return r.schedule.start + r.options.Steps
}

// hold pauses a fixed run, or lets it go on with its steps.
func (r *Run) hold(held bool) {
	r.clock.held = held
	r.changed()
}
