package api

import (
	"runtime/debug"
	"sync"
	"time"
)

// spareMemory keeps the memory of a large array for the next. Left to the garbage collector, it would be a second copy
// for a while. Any thread may use it.
type spareMemory struct {
	mu    sync.Mutex
	bytes []byte
	timer *time.Timer // It gives the memory back to the system.
}

const (
	leastSpareBytes = 4 << 20
	spareTime       = 5 * time.Second
)

// take gives room for so many bytes, or nil if they are few. The caller calls put.
func (m *spareMemory) take(size int) []byte {
	if size < leastSpareBytes {
		return nil
	}
	if room := m.takeIfEnough(size); room != nil {
		return room
	}
	debug.FreeOSMemory()
	return make([]byte, size)
}

// takeIfEnough lets go of the memory, whether or not it is enough.
func (m *spareMemory) takeIfEnough(size int) (room []byte) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.bytes) >= size {
		room = m.bytes
	}
	m.bytes = nil
	return room
}

func (m *spareMemory) put(room []byte) {
	if room == nil {
		return
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.bytes = room
	if m.timer == nil {
		m.timer = time.AfterFunc(spareTime, m.free)
	}
	m.timer.Reset(spareTime)
}

func (m *spareMemory) free() {
	m.mu.Lock()
	m.bytes = nil
	m.mu.Unlock()
	debug.FreeOSMemory()
}
