package compute

import (
	"crypto/sha256"
	"fmt"
	"slices"

	"tandem/internal/files/checkpoint"
	"tandem/internal/scene"
	"tandem/internal/scene/ctext"
)

// Stateful reports whether the following steps may depend on b's contents.
func (s *Simulation) Stateful(b *scene.Buffer) bool {
	return !b.Private && !b.Scratch && !b.PerView() && !s.Derived(b) && b.Followed() == nil
}

// Code is a digest of the scene's kernels and steps, without their comments and blanks. It leaves out
// the built-in headers, so that a stored checkpoint still knows its scene after an upgrade.
func (s *Simulation) Code() string {
	return s.digestCode(func(p *program) string { return p.ownText })
}

// CodeWithHeaders is the digest as checkpoint format 1 has it, of all that the compiler is given.
func (s *Simulation) CodeWithHeaders() string {
	return s.digestCode(func(p *program) string { return p.text })
}

func (s *Simulation) digestCode(textOf func(*program) string) string {
	digest := sha256.New()
	fmt.Fprint(digest, s.plan.StepText)
	for _, p := range s.programs.own {
		fmt.Fprint(digest, ctext.WithoutBlanks(ctext.WithoutComments(textOf(p))))
	}
	return fmt.Sprintf("%x", digest.Sum(nil)[:8])
}

// kept are the buffers that a checkpoint or a snapshot holds.
func (s *Simulation) kept() (buffers []*scene.Buffer) {
	for _, b := range s.plan.Buffers {
		// A derive pass may write only part of a buffer, over what was there from the start. A followed file is no start.
		begun := b.Load != nil && b.Followed() == nil || writesTo(s.init, b)
		if s.Stateful(b) || b.Lasting || begun && !b.Private && !b.PerView() {
			buffers = append(buffers, b)
		}
	}
	return buffers
}

func writesTo(passes []*pass, b *scene.Buffer) bool {
	return slices.ContainsFunc(passes, func(p *pass) bool { return slices.Contains(p.writes, b) })
}

// StateBytes is the size of a snapshot.
func (s *Simulation) StateBytes() (bytes int64) {
	for _, b := range s.kept() {
		bytes += s.store(b).shape.Bytes
	}
	return bytes
}

// Describe is b as a checkpoint's header has it. It is not for a window-sized buffer.
func (s *Simulation) Describe(b *scene.Buffer) checkpoint.Buffer {
	allowed := s.allowed[b.Name]
	shape, _ := b.Shape(s.Vars) // Only that of a window-sized buffer can fail.
	described := checkpoint.Buffer{
		Name: b.Name, Kind: b.Kind(), Shape: b.Axes(s.Vars), Bytes: shape.Bytes,
		AllowsNaN: allowed[nan], AllowsInfinity: allowed[infinity], Trails: b.Lasting,
	}
	if b.Type.Struct != nil { // Its name is left out, so that a migration can keep the old struct under another.
		described.Kind, described.Layout = "struct buffer", b.Type.Struct.Layout()
	}
	return described
}

// describeState gives all of the state but the contents of the buffers, which are those of kept.
func (s *Simulation) describeState() checkpoint.State {
	state := checkpoint.State{Step: s.Steps(), Time: checkpoint.Number(s.Vars[scene.TimeSlot]), Probes: s.ProbeHistory()}
	state.Traces = s.tracesOf(s.traces.recorded)
	for _, b := range s.kept() {
		state.Buffers = append(state.Buffers, s.Describe(b))
	}
	return state
}

// restore takes the place of Start. It has fill give each of the state's buffers its contents.
// The others start as the scene says.
func (s *Simulation) restore(state checkpoint.State, fill func(index int, b *scene.Buffer) error) error {
	s.setClock(state.Step, float64(state.Time))
	s.Recall(state.Probes)
	s.traces.recorded = s.tracesOf(state.Traces)
	s.allowed = map[string]allowance{}
	for _, b := range s.plan.Buffers {
		if b.PerView() {
			continue
		}
		here := s.Describe(b)
		i := slices.IndexFunc(state.Buffers, func(there checkpoint.Buffer) bool { return there.Fits(here) })
		if i < 0 || b.Private && !b.Lasting {
			if err := s.initialise(b, s.store(b)); err != nil {
				return err
			}
			continue
		}
		s.store(b).overwritten()
		s.allowed[b.Name] = allowance{nan: state.Buffers[i].AllowsNaN, infinity: state.Buffers[i].AllowsInfinity}
		if err := fill(i, b); err != nil {
			return err
		}
	}
	return nil
}
