package compute

import (
	"bytes"
	"hash/crc32"
	"io"
	"slices"

	"tandem/internal/files/checkpoint"
	"tandem/internal/gpu/cl"
	"tandem/internal/scene"
)

// Save writes a checkpoint, after adding the state to h. It waits for the device.
func (s *Simulation) Save(w io.Writer, h *checkpoint.Header) error {
	kept := s.kept()
	h.State = s.describeState()
	for i, b := range kept {
		h.Buffers[i].Given = s.givenChecksum(b)
	}
	if err := s.recordOrigins(h, kept); err != nil {
		return err
	}
	return checkpoint.Write(w, h, func(i int, w io.Writer) error {
		return s.context.InPieces(s.keptMemory(kept[i]), cl.Read, func(piece []byte) error {
			_, err := w.Write(piece)
			return err
		})
	})
}

// RestoreFile takes the place of Start.
//
// A buffer that the run never changed, such as a table of coefficients, gets its contents from the
// scene, so that an edit since the checkpoint takes effect. A built-in scene changes only with
// Tandem itself, which is no edit of the user's.
func (s *Simulation) RestoreFile(f *checkpoint.File) error {
	s.resumedOrigins = originsIn(&f.Header)
	return s.restore(f.State, func(i int, b *scene.Buffer) error {
		if f.AsGiven(i) && !s.plan.File.Builtin {
			if err := f.Contents(i, discard); err != nil { // A damaged file is refused, wherever the damage is.
				return err
			}
			delete(s.resumedOrigins, b.Name)
			return s.initialise(b, s.store(b))
		}
		s.given[b.Name] = f.Buffers[i].Given
		return f.Contents(i, s.readerInto(s.store(b)))
	})
}

// readerInto returns a function that reads all of a store's contents.
func (s *Simulation) readerInto(st *store) func(io.Reader) error {
	return func(r io.Reader) error {
		return s.context.InPieces(st.mem, cl.Overwrite, func(piece []byte) error {
			_, err := io.ReadFull(r, piece)
			return err
		})
	}
}

func discard(r io.Reader) error {
	_, err := io.Copy(io.Discard, r)
	return err
}

// givenChecksum is that of the contents that the scene gave b. It is nil where those are not what
// the first step saw, or are not known.
func (s *Simulation) givenChecksum(b *scene.Buffer) *uint32 {
	if b.Private || writesTo(slices.Concat(s.init, s.prepare), b) {
		return nil
	}
	if _, known := s.given[b.Name]; !known && b.File == nil && b.Values == nil {
		sum := fillChecksum(b.Fill, s.store(b).shape.Bytes)
		s.given[b.Name] = &sum
	}
	return s.given[b.Name]
}

// fillChecksum is that of so many bytes of one element after another.
func fillChecksum(element []byte, size int64) (sum uint32) {
	block := bytes.Repeat(element, 1+(1<<16)/len(element))
	for done := int64(0); done < size; done += int64(len(block)) {
		sum = crc32.Update(sum, crc32.IEEETable, block[:min(size-done, int64(len(block)))])
	}
	return sum
}
