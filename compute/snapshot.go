package compute

import (
	"slices"

	"tandem/internal/files/checkpoint"
	"tandem/internal/gpu/cl"
	"tandem/internal/scene"
)

// Snapshot is a copy of the state at one step. It lies on the device, where a copy takes a small
// part of a frame. Any version of the scene can restore it.
type Snapshot struct {
	context  *cl.Context
	state    checkpoint.State
	contents []*cl.Mem
}

// NewSnapshot allocates room for the state, outside an acquire. It takes over spare, which may be
// nil, and uses its memory again where it can.
func (s *Simulation) NewSnapshot(spare *Snapshot) (*Snapshot, error) {
	var sizes []int64
	for _, b := range s.kept() {
		sizes = append(sizes, s.store(b).shape.Bytes)
	}
	if spare != nil {
		if slices.EqualFunc(spare.contents, sizes, func(mem *cl.Mem, size int64) bool { return mem.Bytes == size }) {
			return spare, nil
		}
		spare.Release()
	}
	snapshot := &Snapshot{context: s.context}
	for _, size := range sizes {
		mem, err := s.context.NewMem("snapshot", cl.Layout{Bytes: size})
		if err != nil {
			snapshot.Release()
			return nil, err
		}
		snapshot.contents = append(snapshot.contents, mem)
	}
	return snapshot, nil
}

// CopyTo queues the copying of the state into a snapshot from NewSnapshot.
func (s *Simulation) CopyTo(snapshot *Snapshot) error {
	snapshot.state = s.describeState()
	for i, b := range s.kept() {
		if err := s.context.Copy(s.keptMemory(b), snapshot.contents[i]); err != nil {
			return err
		}
	}
	return nil
}

// Restore takes the place of Start.
func (s *Simulation) Restore(snapshot *Snapshot) error {
	return s.restore(snapshot.state, func(i int, b *scene.Buffer) error {
		return s.context.Copy(snapshot.contents[i], s.store(b).mem)
	})
}

// Bytes is how much of the device's memory it takes.
func (snapshot *Snapshot) Bytes() (bytes int64) {
	for _, mem := range snapshot.contents {
		bytes += mem.Bytes
	}
	return bytes
}

// Release frees its memory.
func (snapshot *Snapshot) Release() {
	for _, mem := range snapshot.contents {
		snapshot.context.Free(mem)
	}
	snapshot.contents = nil
}
