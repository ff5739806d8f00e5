package server

import (
	"encoding/json"

	"tandem/internal/front/server/wire"
)

// These methods are how the supervisor tells the server of its workers.

// Starting says that a worker is about to start. Requests wait for it.
func (s *Server) Starting() { s.worker.enter(starting, nil) }

// Hear takes what a worker has given to guard.Board.Tell. It reports whether that worker now takes requests.
func (s *Server) Hear(data []byte) (started bool) {
	var event wire.Event
	if json.Unmarshal(data, &event) != nil {
		return false
	}
	s.events.add(event)
	if event.Kind == wire.Started {
		s.worker.enter(serving, nil)
	}
	return event.Kind == wire.Started
}

// Warn gives the clients a warning of the supervisor's own.
func (s *Server) Warn(text string) { s.events.add(wire.Event{Kind: wire.Warning, Text: text}) }

// Crashed says why the worker has ended, while another may yet be started. Requests are answered with that.
// The channel is closed when a client asks for a new start.
func (s *Server) Crashed(cause error) (restart <-chan struct{}) {
	s.events.add(wire.Event{Kind: wire.Crashed, Text: cause.Error()})
	return s.worker.enter(crashed, cause).over
}
