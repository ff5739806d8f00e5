package server

import (
	"context"
	"net/http"
	"sync"
	"time"

	"tandem/internal/front/server/wire"
)

const mostEvents = 1000

// events are the latest things that have happened to the run, in any of its workers. The zero value is ready.
type events struct {
	mu      sync.Mutex
	latest  []wire.Event
	count   int
	closed  bool
	changed chan struct{} // If set, it is closed at the next change.
}

func (e *events) add(event wire.Event) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.count++
	event.ID = e.count
	e.latest = append(e.latest[max(0, len(e.latest)+1-mostEvents):], event)
	e.wake()
}

// close has nobody wait any more.
func (e *events) close() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.closed = true
	e.wake()
}

func (e *events) wake() {
	if e.changed != nil {
		close(e.changed)
		e.changed = nil
	}
}

// after gives the events with a greater ID. If there is none, and may yet be one, it gives a channel to wait on.
func (e *events) after(id int) (found []wire.Event, changed <-chan struct{}) {
	e.mu.Lock()
	defer e.mu.Unlock()
	count := max(0, min(e.count-id, len(e.latest)))
	found = append([]wire.Event{}, e.latest[len(e.latest)-count:]...)
	if count > 0 || e.closed {
		return found, nil
	}
	if e.changed == nil {
		e.changed = make(chan struct{})
	}
	return found, e.changed
}

func (e *events) serve(w http.ResponseWriter, r *http.Request) error {
	query := wire.QueryOf(r)
	id, wait := query.Int("after", 0, 0), query.Number("wait", 0, 0, 60)
	if err := query.Err(); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(r.Context(), time.Duration(wait*float64(time.Second)))
	defer cancel()
	found, changed := e.after(id)
	for changed != nil && ctx.Err() == nil {
		select {
		case <-changed:
		case <-ctx.Done():
		}
		found, changed = e.after(id)
	}
	wire.WriteJSON(w, http.StatusOK, map[string][]wire.Event{"events": found})
	return nil
}
