package compute

import (
	"slices"

	"tandem/internal/fault"
	"tandem/internal/gpu/cl"
	"tandem/internal/scene"
)

// follower keeps a buffer at the frame of its file that the run is at. It reads a frame only when a pass,
// a picture or an output needs it, so that a jump along a long series costs one frame.
type follower struct {
	buffer   *scene.Buffer
	file     *scene.Data
	inStep   bool // One of the scene's steps reads the buffer.
	inTrails bool // A layer records it after each step.

	last  int        // This frame was wanted last.
	ahead *readAhead // It is nil until a frame has been read.
}

// readAhead is a frame that another goroutine reads while the present one is in use.
type readAhead struct {
	frame int
	// These belong to the goroutine until done is closed.
	contents []byte
	err      error
	done     chan struct{}
}

// planFollowers finds the buffers that follow frames, and refuses a pass that writes one.
func (s *Simulation) planFollowers(errs *fault.List) {
	timing := s.plan.BuffersRead(readsOf(s.plan.DT, s.plan.StepsPerFrame))
	for _, b := range s.plan.Buffers {
		if b.Followed() == nil {
			continue
		}
		uses := func(p *pass) bool { return slices.Contains(p.uses, b) }
		s.followers = append(s.followers, &follower{
			buffer: b, file: b.Followed(), last: -1,
			inStep: slices.ContainsFunc(s.ownSteps(), uses) || slices.Contains(timing, b), inTrails: slices.ContainsFunc(s.step[len(s.ownSteps()):], uses),
		})
		for _, p := range slices.Concat(s.init, s.prepare, s.step, s.derive) {
			if slices.Contains(p.writes, b) {
				errs.Inputf(p.Pos, "this pass writes %s, which follows the frames of %s", b.Name, b.Followed().File()).
					Try("If it only reads %s, declare the argument const. Otherwise copy it to another buffer first.", b.Name)
			}
		}
	}
}

// ownSteps are the passes of the scene's [[step]]. Those that follow them are the layers'.
func (s *Simulation) ownSteps() []*pass { return s.step[:len(s.plan.Scene.Step)] }

// runStep runs the passes of one step. The scene's own see the frames that it starts from, and trails those that it leads to.
func (s *Simulation) runStep(dt float64) error {
	if err := s.run(s.ownSteps()); err != nil {
		return err
	}
	if slices.ContainsFunc(s.followers, recordedInTrails) {
		step, time := s.Vars[scene.StepSlot], s.Vars[scene.TimeSlot]
		s.advanceClock(dt)
		err := s.loadFrames(recordedInTrails)
		s.Vars[scene.StepSlot], s.Vars[scene.TimeSlot] = step, time
		s.changed()
		if err != nil {
			return err
		}
	}
	return s.run(s.step[len(s.ownSteps()):])
}

func recordedInTrails(p *follower) bool { return p.inTrails }

func readInSteps(p *follower) bool { return p.inStep }

// loadFrames brings the wanted ones among the buffers that follow frames to their present frames.
func (s *Simulation) loadFrames(wanted func(*follower) bool) error {
	for _, p := range s.followers {
		if !wanted(p) {
			continue
		}
		frame, err := p.file.FrameAt(s.Vars)
		if err != nil {
			return err
		}
		if err := s.loadFrame(p, frame); err != nil {
			return err
		}
	}
	return nil
}

func (s *Simulation) loadFrame(p *follower, frame int) error {
	st := s.store(p.buffer)
	if st.hasFrame && st.frame == frame {
		return nil
	}
	if err := s.flush(); err != nil { // Steps that wait to be fused read the frame before.
		return err
	}
	st.overwritten()
	ahead := p.await(frame)
	err := s.context.Map(st.mem, cl.Overwrite, func(contents []byte) error {
		if ahead != nil {
			copy(contents, ahead)
			return nil
		}
		return p.read(frame, contents)
	})
	if err != nil {
		return err
	}
	st.frame, st.hasFrame = frame, true
	p.guessNext(frame, st.shape.Bytes)
	return nil
}

// read may be called by any thread.
func (p *follower) read(frame int, contents []byte) error {
	fillWith(contents, p.buffer.Fill)
	return p.file.ReadFrame(frame, contents)
}

// await returns a frame's contents if they have been read ahead, and otherwise nil. An error is left
// for a second reading to report, since the file may have been mended by now.
func (p *follower) await(frame int) []byte {
	if p.ahead == nil || p.ahead.frame != frame {
		return nil
	}
	<-p.ahead.done
	if p.ahead.err != nil {
		return nil
	}
	return p.ahead.contents
}

// guessNext starts to read the frame that follows at the present pace, unless the last guess is still being read.
// A single picture never wants a second frame, so guessing begins with that.
func (p *follower) guessNext(frame int, bytes int64) {
	next, isFirst := 2*frame-p.last, p.last < 0
	p.last = frame
	if isFirst || next < 0 || next >= p.file.Frames() {
		return
	}
	a := &readAhead{frame: next, done: make(chan struct{})}
	if p.ahead != nil {
		select {
		case <-p.ahead.done:
			a.contents = p.ahead.contents
		default:
			return
		}
	}
	p.ahead = a
	go func() {
		defer close(a.done)
		if a.contents == nil {
			a.contents = make([]byte, bytes)
		}
		a.err = p.read(a.frame, a.contents)
	}()
}

// stateDependsOn reports whether one of the scene's own passes before or in the steps, or its dt, reads a buffer that follows frames.
func (s *Simulation) stateDependsOn(b *scene.Buffer) bool {
	isRead := func(p *follower) bool { return p.buffer == b && p.inStep }
	uses := func(p *pass) bool { return slices.Contains(p.uses, b) }
	return slices.ContainsFunc(s.followers, isRead) || slices.ContainsFunc(slices.Concat(s.init, s.prepare[:len(s.plan.Scene.Prepare)]), uses)
}

// advanceClock ends a step. A series that the scene plays gives its own times, which a sum of steps would round.
func (s *Simulation) advanceClock(dt float64) {
	s.Vars[scene.StepSlot]++
	s.Vars[scene.TimeSlot] += dt
	s.keepSeriesTime()
	s.changed()
}

func (s *Simulation) keepSeriesTime() {
	if p := s.plan.Playback; p != nil && s.Steps() < len(p.Times) {
		s.Vars[scene.TimeSlot] = p.Times[s.Steps()]
	}
}
