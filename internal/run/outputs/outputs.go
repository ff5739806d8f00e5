// Package outputs writes what a run was asked for: pictures, videos, saved buffers and the probes'
// samples. It keeps them in step with the run's checkpoints, and goes on with them after a resume.
//
// A Set belongs to whichever thread has its session.
package outputs

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"tandem/internal/engine"
	"tandem/internal/files/checkpoint"
	"tandem/internal/files/output"
	"tandem/internal/scene"
)

// Spec says what to write.
type Spec struct {
	// A stop comes after Every so many steps, or after EveryTime so much simulated time. Where both are 0,
	// files are written at the end alone.
	Every     int
	EveryTime float64

	Picture string  // This names a picture, a series of them, or a video.
	FPS     float64 // A video shows this many pictures in a second.
	Saves   []scene.Setting
	Probes  string // This names the CSV file of the probes' samples.

	// Resumable says that the run writes checkpoints, or has started from one.
	Resumable bool
}

// Empty reports whether nothing is written.
func (s Spec) Empty() bool { return s.Picture == "" && s.Probes == "" && len(s.Saves) == 0 }

// hasStops reports whether the run stops on its way to write files.
func (s Spec) hasStops() bool { return s.Every > 0 || s.EveryTime > 0 }

// Set is the outputs of one run.
type Set struct {
	Spec
	machine *engine.Machine
	files   *output.Owner
	stops   stops

	session  *engine.Session
	saves    []*save
	pictures *pictures
	samples  *samples // It is nil without a file for them.

	lastStop *checkpoint.Stop // All the files of this stop have been written, or are under way.
	series   []*series
	earlier  []earlier
	branched bool // See Branch.

	toldOfLongStep bool
}

// Open starts the outputs that grow, at the session's first step. The windows of its pictures must exist.
func (s *Set) Open(session *engine.Session) (err error) {
	s.session = session
	s.saves, err = s.planSaves(session.Plan)
	if err != nil {
		return err
	}
	for _, save := range s.saves {
		if err := s.checkRepeatable(save); err != nil {
			return err
		}
		if err := s.openIndex(save); err != nil {
			return err
		}
	}
	if err := s.openPictures(); err != nil {
		return err
	}
	return s.openSamples()
}

// checkRepeatable refuses to save a buffer whose contents depend on how often it is derived, or on a drawn frame.
func (s *Set) checkRepeatable(save *save) error {
	for _, b := range save.buffers {
		if err := s.session.Sim.CheckBeforeFrame("a saved file", b.Pos, b); err != nil {
			return err
		}
		if err := s.session.Sim.CheckRepeatable(b, b.Pos); err != nil {
			return err
		}
	}
	return nil
}

// HasSeries reports whether files are written all through the run.
func (s *Set) HasSeries() bool {
	return s.drawsAtStops() || slices.ContainsFunc(s.saves, func(save *save) bool { return save.pattern.Numbered() })
}

// OnTerminal reports whether rows may be going to the terminal, where a progress bar would mix with them.
func (s *Set) OnTerminal() bool { return s.samples != nil && s.samples.file.Direct() }

// NextStop is the first stop at or after a step. Stops are counted from step 0, so a resumed run
// has those of an unbroken one. Those that follow the simulated time are not known ahead: see TimeIsDue.
func (s *Set) NextStop(step int) (int, error) {
	switch {
	case s.Every > 0:
		return roundUp(step, s.Every), nil
	case s.Probes == "" || s.EveryTime > 0:
		return math.MaxInt, nil
	}
	period, err := s.session.StepsPerFrame()
	if err != nil {
		return 0, err
	}
	return roundUp(step, period), nil
}

// TimeIsDue reports whether the simulated time has come to a stop that has not been written.
func (s *Set) TimeIsDue() bool { return s.EveryTime > 0 && s.stops.isDueAt(s.session.Time()) }

func roundUp(step, period int) int { return step + (period-step%period)%period }

// LastStop is what a checkpoint must hold for the series to go on. It is nil before any stop.
func (s *Set) LastStop() *checkpoint.Stop { return s.lastStop }

// Restart follows a jump to step 0, from where no series goes on.
func (s *Set) Restart() { s.lastStop = nil }

// WriteStop writes the row and the files of the present step, which is a stop.
func (s *Set) WriteStop(ctx context.Context) error {
	if err := s.WriteRow(); err != nil || !s.hasStops() {
		return err
	}
	step := s.session.Steps()
	s.tellOfLongStep()
	number := s.stops.take(step, s.session.Time())
	if s.drawsAtStops() {
		if err := s.draw(ctx, number); err != nil {
			return err
		}
	}
	for _, save := range s.saves {
		if !save.pattern.Numbered() {
			continue
		}
		if err := s.writeSave(save, number); err != nil {
			return err
		}
	}
	s.lastStop = &checkpoint.Stop{Every: s.Every, EveryTime: s.EveryTime, Step: step, Number: number, Cameras: s.cameras()}
	return nil
}

// tellOfLongStep says, once, that a step has passed more than one multiple of EveryTime.
func (s *Set) tellOfLongStep() {
	if s.EveryTime == 0 || s.toldOfLongStep || s.stops.multiples(s.session.Time()) <= s.stops.nextMultiple {
		return
	}
	s.toldOfLongStep = true
	fmt.Fprintf(s.machine.Log, "--every-time %v: step %d is longer than that, so the stops are further apart in time. A step has at most one\n", s.EveryTime, s.session.Steps())
}

// WriteEnd writes the files that are wanted once, at the end.
func (s *Set) WriteEnd(ctx context.Context) error {
	if !s.drawsAtStops() {
		if err := s.draw(ctx, 0); err != nil {
			return err
		}
	}
	for _, save := range s.saves {
		if save.pattern.Numbered() {
			continue
		}
		if err := s.writeSave(save, 0); err != nil {
			return err
		}
	}
	return nil
}

// isWanted reports whether a file is to be written. One that the run before has written is not.
func (s *Set) isWanted(pattern output.Pattern, number int, updates ...string) (bool, error) {
	path := pattern.Path(number)
	if err := s.files.Allow(path, updates...); err != nil {
		return false, err
	}
	isDone := pattern.Numbered() && s.stops.isDone(number) && output.IsFile(path)
	return !isDone, nil
}

// Sync returns when all that has been written so far is on the disk. A checkpoint waits for it.
func (s *Set) Sync() error {
	if err := s.syncPictures(); err != nil {
		return err
	}
	for _, file := range s.growing() {
		if err := file.Sync(); err != nil {
			return err
		}
	}
	return nil
}

func (s *Set) growing() (files []*output.Growing) {
	for _, save := range s.saves {
		if save.index != nil {
			files = append(files, save.index)
		}
	}
	if s.samples != nil {
		files = append(files, s.samples.file)
	}
	return files
}

// Close finishes the outputs, however the run has ended. The files that they took the place of stay
// under other names, unless the run has superseded them.
func (s *Set) Close(complete bool) error {
	defer s.machine.Board.Saving()()
	errs := []error{s.closePictures()}
	for _, file := range s.growing() {
		errs = append(errs, file.Close())
	}
	if errors.Join(errs...) == nil {
		s.dropSuperseded(complete)
	}
	return errors.Join(append(errs, s.keepEarlier())...)
}
