package api

import (
	"sync"
	"time"

	"github.com/edsrzf/mmap-go"

	"tandem/internal/fault"
)

// spareMemory lends the memory for a large array, and keeps it a while for the next. It lies outside Go's heap,
// where it would linger, and would let as much other garbage pile up. Any thread may use it.
type spareMemory struct {
	mu    sync.Mutex
	bytes mmap.MMap
	timer *time.Timer // It gives the memory back to the system.
}

const (
	leastSpareBytes = 4 << 20
	spareTime       = 5 * time.Second
)

// take gives room for so many bytes, or nil if they are few. The caller calls put.
func (m *spareMemory) take(size int) (mmap.MMap, error) {
	if size < leastSpareBytes {
		return nil, nil
	}
	room := m.swap(nil)
	if len(room) >= size {
		return room, nil
	}
	free(room)
	room, err := mmap.MapRegion(nil, size, mmap.COPY, mmap.ANON, 0)
	if err != nil {
		return nil, fault.Machinef("there is no memory for a copy of %s: %v", fault.Bytes(int64(size)), err).Try("Close other programs, or make the buffer smaller.")
	}
	return room, nil
}

// put takes back what take has given, which nobody may touch afterwards.
func (m *spareMemory) put(room mmap.MMap) {
	if room != nil {
		free(m.swap(room))
	}
}

// swap keeps other memory, which may be nil, and gives up what was kept.
func (m *spareMemory) swap(other mmap.MMap) (kept mmap.MMap) {
	m.mu.Lock()
	defer m.mu.Unlock()
	kept, m.bytes = m.bytes, other
	switch {
	case other == nil:
	case m.timer == nil:
		m.timer = time.AfterFunc(spareTime, func() { free(m.swap(nil)) })
	default:
		m.timer.Reset(spareTime)
	}
	return kept
}

func free(room mmap.MMap) {
	if room != nil {
		_ = room.Unmap() // It fails only for memory that is not mapped.
	}
}
