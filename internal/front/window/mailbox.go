package window

import "sync"

// mailbox is a queue whose sender never waits.
type mailbox[T any] struct {
	mu           sync.Mutex
	queue, spare []T
}

func (m *mailbox[T]) put(item T) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.queue = append(m.queue, item)
}

// take empties the box. The result is valid until the next take.
func (m *mailbox[T]) take() []T {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.queue, m.spare = m.spare[:0], m.queue
	return m.spare
}
