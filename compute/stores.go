package compute

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"slices"

	"tandem/internal/elem"
	"tandem/internal/gpu/cl"
	"tandem/internal/scene"
)

// Allocator provides the memory behind the scene's buffers and images.
type Allocator interface {
	Allocate(b *scene.Buffer, layout cl.Layout) (*cl.Mem, error)
	Free(*cl.Mem)
	// Suits reports whether memory that was allocated for an earlier version of b can serve it.
	Suits(b *scene.Buffer, mem *cl.Mem) bool
}

// store is the memory that a buffer's name stands for at present; a swap trades two.
type store struct {
	mem    *cl.Mem
	shape  scene.Shape
	writes uint64      // It counts the passes that may have changed the contents.
	heir   *Simulation // If set, this version of the scene frees it, in place of the one that allocated it.
	source *store      // If set, it is to get the contents of this store of an earlier version.
	blank  bool        // It has been allocated, and not yet filled.
	epoch  uint64      // It was given its starting contents in this one of the simulation.
	guards guardState
	peek   peek

	// For a buffer that follows the frames of a file, these say which it holds.
	frame    int
	hasFrame bool
}

// overwritten notes that all of the contents are being replaced.
func (st *store) overwritten() {
	st.writes++
	st.blank = false
	st.source = nil
	st.hasFrame = false
}

// Allocate reserves the buffers that all views have in common. Call it outside an acquire.
func (s *Simulation) Allocate(allocator Allocator) error {
	s.allocator = allocator
	s.stores = make([]*store, len(s.plan.Buffers))
	for _, b := range s.plan.Buffers {
		if b.PerView() {
			continue
		}
		st, err := s.allocate(b)
		if err != nil {
			return err
		}
		s.stores[b.Index] = st
	}
	return nil
}

func (s *Simulation) allocate(b *scene.Buffer) (*store, error) {
	shape, err := b.Shape(s.Vars)
	if err != nil {
		return nil, err
	}
	mem, err := s.allocator.Allocate(b, cl.Layout{
		Bytes: shape.Bytes, Format: b.Format, Size: shape.Size, Volume: len(b.Size) == 3,
		Guards: s.guardsFor(b, shape), Constant: s.guards.constant[b.Index],
	})
	if err != nil {
		return nil, err
	}
	return &store{mem: mem, shape: shape, blank: true}, nil
}

func (s *Simulation) free(st *store) {
	if st != nil && (st.heir == nil || st.heir == s) {
		s.allocator.Free(st.mem)
	}
}

// slot is where the store of b is kept, for the view in use.
func (s *Simulation) slot(b *scene.Buffer) **store {
	if s.stores[b.Index] != nil {
		return &s.stores[b.Index]
	}
	return &s.view.stores[b.Index]
}

func (s *Simulation) store(b *scene.Buffer) *store { return *s.slot(b) }

// Memory is what b stands for in the view, and a count that changes whenever its contents may have.
func (s *Simulation) Memory(view *View, b *scene.Buffer) (*cl.Mem, uint64) {
	s.use(view)
	st := s.store(b)
	return st.mem, st.writes
}

// Read brings b up to date and lends its contents to use. It waits for the device.
func (s *Simulation) Read(view *View, b *scene.Buffer, use func(contents []byte) error) error {
	if err := s.prepareRead(view, b); err != nil {
		return err
	}
	return s.context.Map(s.store(b).mem, cl.Read, use)
}

// Copy is Read for a caller that keeps the contents. They go into room, if that is large enough.
func (s *Simulation) Copy(view *View, b *scene.Buffer, room []byte) ([]byte, error) {
	if err := s.prepareRead(view, b); err != nil {
		return nil, err
	}
	mem := s.store(b).mem
	contents := slices.Grow(room[:0], int(mem.Bytes))
	err := s.context.InPieces(mem, cl.Read, func(piece []byte) error {
		contents = append(contents, piece...)
		return nil
	})
	return contents, err
}

func (s *Simulation) prepareRead(view *View, b *scene.Buffer) error {
	if err := s.Refresh(view, b); err != nil {
		return err
	}
	if err := s.checkDerived(nil, b); err != nil {
		return err
	}
	return s.checkFailures()
}

// initialise gives a store the starting contents of b.
func (s *Simulation) initialise(b *scene.Buffer, st *store) error {
	if b.Followed() != nil { // It is read when it is needed.
		st.blank = false
		return nil
	}
	st.overwritten()
	st.epoch = s.epoch
	delete(s.given, b.Name)
	noteGiven := func(contents []byte) {
		sum := crc32.ChecksumIEEE(contents)
		s.given[b.Name] = &sum
	}
	switch {
	case b.File != nil:
		return s.load(b, b.File, noteGiven)
	case b.Values != nil:
		noteGiven(b.Values)
		return s.write(st, b.Values)
	}
	return s.fill(st, b.Fill)
}

func (s *Simulation) write(st *store, values []byte) error {
	st.writes++
	return s.context.Map(st.mem, cl.Overwrite, func(contents []byte) error {
		copy(contents, values)
		return nil
	})
}

// load reads a file straight into mapped memory, over the buffer's fill, and lends the result to use.
func (s *Simulation) load(b *scene.Buffer, file *scene.Data, use func(contents []byte)) error {
	st := s.store(b)
	st.writes++
	return s.context.Map(st.mem, cl.Overwrite, func(contents []byte) error {
		fillWith(contents, b.Fill)
		if err := file.Read(contents); err != nil {
			return err
		}
		use(contents)
		return nil
	})
}

func fillWith(contents, element []byte) {
	for n := copy(contents, element); n < len(contents); {
		n += copy(contents[n:], contents[:n])
	}
}

func (s *Simulation) fill(st *store, element []byte) error {
	st.writes++
	if f := st.mem.Format; f != nil {
		color := fillColor(f, element)
		return s.context.Fill(st.mem, color[:])
	}
	// A pattern's length must be a power of two. A struct may have any, but is filled only with zeros.
	size := len(element)
	return s.context.Fill(st.mem, element[:min(size&-size, cl.MaxPattern)])
}

// fillColor is a stored pixel as a kernel would write it.
func fillColor(f *elem.Format, pixel []byte) (color [16]byte) {
	scalar := f.Type.Scalar
	for i := range f.Type.Width {
		v := scalar.Get(pixel[i*scalar.Size():])
		bits := uint32(int64(v))
		if scalar.Real() || f.Normalized {
			bits = math.Float32bits(float32(v / f.Unit()))
		}
		binary.LittleEndian.PutUint32(color[4*i:], bits)
	}
	return color
}

// Element reads one element of b, as kernels see it. It waits for the device.
func (s *Simulation) Element(view *View, b *scene.Buffer, index int) ([]elem.Number, error) {
	if err := s.Refresh(view, b.Whole()); err != nil {
		return nil, err
	}
	element, err := s.peekAt(b, index)
	if err != nil {
		return nil, err
	}
	values := make([]elem.Number, b.Type.Width)
	for i := range values {
		values[i] = componentOf(b, element, i)
	}
	return values, nil
}
