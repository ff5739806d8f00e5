package compute

import (
	"crypto/sha256"
	"fmt"
	"io"
	"slices"

	"tandem/internal/files/checkpoint"
	"tandem/internal/gpu/cl"
	"tandem/internal/scene"
	"tandem/internal/scene/ctext"
)

// Stateful reports whether the following steps may depend on b's contents.
func (s *Simulation) Stateful(b *scene.Buffer) bool {
	return !b.Private && !b.Scratch && !b.PerView() && !s.Derived(b)
}

// Torn reports whether a step has failed half way.
func (s *Simulation) Torn() bool { return s.torn }

// Code is a digest of the scene's kernels and steps, without their comments and blanks.
func (s *Simulation) Code() string {
	digest := sha256.New()
	fmt.Fprint(digest, s.scene.StepText)
	for _, p := range s.programs.own {
		fmt.Fprint(digest, ctext.WithoutBlanks(ctext.WithoutComments(p.text)))
	}
	return fmt.Sprintf("%x", digest.Sum(nil)[:8])
}

// Entry is b as a checkpoint's header has it.
func (s *Simulation) Entry(b *scene.Buffer) checkpoint.Buffer {
	return checkpoint.Buffer{
		Name: b.Name, Kind: b.Kind(), Shape: b.Axes(s.Vars), Bytes: s.store(b).shape.Bytes,
		Unwatched: slices.ContainsFunc(s.watched, func(w watched) bool { return w.buffer == b && w.exempt }),
	}
}

// Save writes a checkpoint, after adding the clock, the probes and the buffers to h. It waits for the device.
func (s *Simulation) Save(w io.Writer, h *checkpoint.Header) error {
	h.Step, h.Time, h.Probes = s.Steps(), checkpoint.Number(s.Vars[scene.TimeSlot]), s.History()
	var kept []*scene.Buffer
	for _, b := range s.scene.Buffers {
		// A derive pass may write only part of a buffer, over what was there from the start.
		begun := b.Load != nil || slices.ContainsFunc(s.init, func(p *pass) bool { return slices.Contains(p.writes, b) })
		if s.Stateful(b) || begun && !b.Private && !b.PerView() {
			kept, h.Buffers = append(kept, b), append(h.Buffers, s.Entry(b))
		}
	}
	return checkpoint.Write(w, h, func(i int, w io.Writer) error {
		return s.context.MapPieces(s.store(kept[i]).mem, cl.Read, func(piece []byte) error {
			_, err := w.Write(piece)
			return err
		})
	})
}

// StartFrom takes the place of Start. The checkpoint's buffers must fit the scene's.
func (s *Simulation) StartFrom(f *checkpoint.File) error {
	s.Vars[scene.StepSlot], s.Vars[scene.TimeSlot] = float64(f.Step), float64(f.Time)
	s.sampled, s.torn = false, false
	s.Recall(f.Probes)
	s.SetMouse(scene.Mouse{}, [3]float64{})
	s.changed()
	for _, b := range s.scene.Buffers {
		var err error
		switch i := slices.IndexFunc(f.Buffers, func(e checkpoint.Buffer) bool { return e.Name == b.Name }); {
		case b.PerView():
		case i < 0 || b.Private:
			err = s.initialise(b, s.store(b))
		default:
			err = f.Contents(i, func(r io.Reader) error { return s.stream(s.store(b), r) })
		}
		if err != nil {
			return err
		}
	}
	for i, w := range s.watched {
		s.watched[i].exempt = slices.ContainsFunc(f.Buffers, func(e checkpoint.Buffer) bool { return e.Unwatched && e.Name == w.buffer.Name })
	}
	return nil
}

func (s *Simulation) stream(st *store, r io.Reader) error {
	st.writes, st.blank, st.source = st.writes+1, false, nil
	return s.context.MapPieces(st.mem, cl.Overwrite, func(piece []byte) error {
		_, err := io.ReadFull(r, piece)
		return err
	})
}
