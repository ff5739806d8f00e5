package api

import (
	"net/http"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/front/server/stream"
	"tandem/internal/front/server/wire"
	"tandem/internal/run"
)

const mostViewers = 8

// view serves a viewer's WebSocket, until either side has closed it.
func (s *Server) view(w http.ResponseWriter, r *http.Request) error {
	query := wire.QueryOf(r)
	window, name := query.Int("window", 1, 1)-1, query.Text("page")
	if err := query.Err(); err != nil {
		return err
	}
	if len(name) > 64 {
		return fault.Inputf(fault.Pos{}, "the name of the page has %d bytes", len(name)).Try("Give at most 64.")
	}
	if _, err := s.ask(r.Context(), run.CanDraw{Window: window}); err != nil {
		return err
	}
	if !s.countViewer(1) {
		return wire.Refuse(http.StatusTooManyRequests, "Close one of them.", "the run has %d viewers already", mostViewers)
	}
	defer s.countViewer(-1)
	if !strings.EqualFold(r.Header.Get("Upgrade"), "websocket") {
		return fault.Inputf(fault.Pos{}, "this route is a WebSocket").Try("Open the page, or get picture.png.")
	}
	viewer := stream.Accept(w, r, s.wakeRun)
	if viewer == nil {
		return nil
	}
	viewer.Window, viewer.Name = window, name
	s.mu.Lock()
	s.arrivals = append(s.arrivals, viewer)
	s.mu.Unlock()
	viewer.Serve()
	return nil
}

// countViewer reports false, and counts nothing, if there would be too many.
func (s *Server) countViewer(more int) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.viewers+more > mostViewers {
		return false
	}
	s.viewers += more
	return true
}

func (s *Server) hasViewers() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.viewers > 0
}

func (s *Server) wakeRun() {
	s.mu.Lock()
	wake := s.wake
	s.mu.Unlock()
	wake()
}

// Arrivals gives the viewers that have come since the last call. The caller closes each.
func (s *Server) Arrivals() []*stream.Viewer {
	s.mu.Lock()
	defer s.mu.Unlock()
	arrivals := s.arrivals
	s.arrivals = nil
	return arrivals
}
