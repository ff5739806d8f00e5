package window

import (
	"context"
	"fmt"
	"path/filepath"

	"tandem/internal/engine"
	"tandem/internal/files/checkpoint"
	"tandem/internal/files/output"
	"tandem/internal/scene"
)

// keeper writes a stage's checkpoints. It is used under the scene's lock.
type keeper struct {
	checkpoint.Schedule
	of scene.File
}

func (s *stage) newKeeper(session *engine.Session) keeper {
	k := keeper{s.options.Checkpoint, s.options.Jobs[0].File}
	k.Restart(session.Steps())
	return k
}

// scheduled reports whether the file of --checkpoint is for the running scene, and not for one that it has replaced.
func (s *stage) scheduled() bool { return s.keeper.Path != "" && s.job.File == s.keeper.of }

func (s *stage) keep() (done string, err error) {
	step := s.session.Steps()
	path := s.keeper.PathAt(step)
	if !s.scheduled() {
		path = output.Unused(filepath.Join(s.machine.Config.Screenshots, s.job.File.Name()), ".checkpoint")
	}
	defer s.keeper.Restart(step)
	return fmt.Sprintf("saved %s at step %d", path, step), s.session.Checkpoint(context.Background(), path)
}

// keepNow only reports a failure: the run is then the one place that has the state.
func (s *stage) keepNow() {
	sound := !s.session.BlownUp()
	switch done, err := s.keep(); {
	case err == nil:
		s.say(done)
	case sound && s.session.BlownUp():
		s.fail(s.trouble(err))
	default:
		s.say(err.Error())
	}
}

func (s *stage) keepIfDue() {
	if s.scheduled() && !s.session.BlownUp() && s.keeper.Due(s.session.Steps()) {
		s.keepNow()
	}
}

// keepLast follows the end of the last window.
func (s *stage) keepLast() error {
	if !s.scheduled() {
		return nil
	}
	done, err := s.keep()
	if err == nil {
		fmt.Fprintln(s.machine.Log, done)
	}
	return err
}
