// Package api is the half of Tandem's server that lives in the worker. It turns each request into commands of the run.
// Whoever reaches its socket has been let in by package server.
package api

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"tandem/internal/fault"
	"tandem/internal/front/server/stream"
	"tandem/internal/front/server/wire"
	"tandem/internal/gpu/guard"
	"tandem/internal/run"
)

// Server serves one run after another. Any thread may use it.
type Server struct {
	// Folder is for temporary files. The supervisor removes it.
	Folder string

	board *guard.Board
	http  *http.Server
	spare spareMemory

	// Requests for steps take turns, since each has its own until. Those for pictures and large arrays do, to limit the memory.
	stepping, drawing, reading turns
	// inMemory is how many bytes of arrays the run has been given without a file.
	inMemory atomic.Int64
	// lastPause is the serial number of the latest request to pause.
	lastPause atomic.Int64
	// lastUse is when a request last began or ended, in nanoseconds of Unix time.
	lastUse atomic.Int64

	mu       sync.Mutex
	run      *run.Run      // It is nil between two runs.
	wake     func()        // It tells the run's thread that a viewer has something for it.
	attached chan struct{} // It is closed when there is a run, or will be none.
	started  bool
	viewers  int
	arrivals []*stream.Viewer
}

// Listen opens the worker's socket, if its supervisor has a server. Otherwise it gives nil. The caller calls Close.
func Listen(board *guard.Board) (*Server, error) {
	folder := board.Input().Folder
	if folder == "" {
		return nil, nil
	}
	// A worker that has crashed has left its socket and its arrays. What cannot be removed goes with the folder.
	left, _ := os.ReadDir(folder)
	for _, entry := range left {
		_ = os.RemoveAll(filepath.Join(folder, entry.Name()))
	}
	listener, err := net.Listen("unix", wire.SocketIn(folder))
	if err != nil {
		return nil, guard.TempDirError(err)
	}
	s := &Server{Folder: folder, board: board, stepping: make(turns, 1), drawing: make(turns, 2), reading: make(turns, 4), attached: make(chan struct{})}
	unknown := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		wire.WriteError(w, wire.Refuse(http.StatusNotFound, "GET "+wire.Prefix+"/openapi.json lists them.", "there is no such route"))
	})
	s.http = &http.Server{Handler: wire.NewMux(s.Routes(), unknown), ErrorLog: log.New(io.Discard, "", 0)}
	go s.http.Serve(listener) //nolint:errcheck // It ends only when Close is called.
	return s, nil
}

// Routes are those that the worker answers.
func (s *Server) Routes() []wire.Route {
	return []wire.Route{
		{Method: "GET", Path: "/state", Serve: s.getState},
		{Method: "PATCH", Path: "/params", Serve: s.setParams},
		{Method: "POST", Path: "/step", Serve: s.step},
		{Method: "POST", Path: "/seek", Serve: s.seek},
		{Method: "POST", Path: "/play", Serve: s.command(run.Play{})},
		{Method: "POST", Path: "/pause", Serve: s.pause},
		{Method: "POST", Path: "/reset", Serve: s.command(run.Reset{})},
		{Method: "POST", Path: "/reload", Serve: s.command(run.Reload{})},
		{Method: "GET", Path: "/buffers/{name}", Serve: s.readBuffer},
		{Method: "PUT", Path: "/buffers/{name}", Serve: s.writeBuffer},
		{Method: "GET", Path: "/picture.png", Serve: s.draw("image/png")},
		{Method: "GET", Path: "/picture.svg", Serve: s.draw("image/svg+xml")},
		{Method: "GET", Path: "/picture.pdf", Serve: s.draw("application/pdf")},
		{Method: "GET", Path: "/probes", Serve: s.getProbes},
		{Method: "GET", Path: "/checkpoint", Serve: s.readCheckpoint},
		{Method: "POST", Path: "/checkpoint", Serve: s.writeCheckpoint},
		{Method: "GET", Path: "/view", Serve: s.view},
	}
}

// Attach has requests go to a run. Wake, which any thread may call, is to have its driver call Arrivals.
func (s *Server) Attach(r *run.Run, wake func()) {
	s.mu.Lock()
	isFirst := !s.started
	s.started = true
	s.setRun(r)
	s.wake = wake
	s.mu.Unlock()
	if isFirst {
		s.tell(wire.Started, "")
	}
}

// setRun lets those go on who wait for a run. It is called under the lock.
func (s *Server) setRun(r *run.Run) {
	s.run = r
	select {
	case <-s.attached:
	default:
		close(s.attached)
	}
}

// Hear takes the events of the run, on the thread that drives it.
func (s *Server) Hear(e run.Event) {
	switch e := e.(type) {
	case run.Note:
		s.tell(wire.Note, string(e))
	case run.Warning:
		s.tell(wire.Warning, string(e))
	case run.Reloaded:
		s.tell(wire.Reloaded, "")
	case run.Problem:
		if e == "" {
			s.tell(wire.Mended, "")
		} else {
			s.tell(wire.Problem, string(e))
		}
	case run.Paused:
		if e {
			s.tell(wire.Paused, "")
		} else {
			s.tell(wire.Playing, "")
		}
	case run.Reopen:
		s.mu.Lock()
		defer s.mu.Unlock()
		s.run = nil
		s.attached = make(chan struct{})
	}
}

func (s *Server) tell(kind, text string) {
	data, _ := json.Marshal(wire.Event{Kind: kind, Text: text}) // Plain data always encodes.
	s.board.Tell(data)
}

// InUse reports whether a program is waiting for the run, or has been a moment ago.
func (s *Server) InUse() bool {
	return time.Since(time.Unix(0, s.lastUse.Load())) < 200*time.Millisecond
}

// Close follows that of the last run. It lets the answers that are on their way arrive.
func (s *Server) Close() {
	s.mu.Lock()
	s.setRun(nil)
	s.mu.Unlock()
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	_ = s.http.Shutdown(ctx) // The process is ending in any case.
	for _, late := range s.Arrivals() {
		late.Close()
	}
	for s.hasViewers() && ctx.Err() == nil { // Shutdown does not wait for WebSockets.
		time.Sleep(5 * time.Millisecond)
	}
}

// present waits for a run, and gives nil if there will be none.
func (s *Server) present(ctx context.Context) *run.Run {
	for ctx.Err() == nil {
		s.mu.Lock()
		r, attached := s.run, s.attached
		s.mu.Unlock()
		if r != nil {
			return r
		}
		select {
		case <-attached:
			s.mu.Lock()
			isOver := s.run == nil && s.attached == attached
			s.mu.Unlock()
			if isOver {
				return nil
			}
		case <-ctx.Done():
		}
	}
	return nil
}

// ask has the run carry out a command. If the worker is ending, the error has the status that makes the supervisor explain why.
func (s *Server) ask(ctx context.Context, command run.Command) (run.Reply, error) {
	ending := wire.WithStatus(http.StatusServiceUnavailable, fault.Failedf("the run has ended"))
	for r := s.present(ctx); r != nil; {
		s.lastUse.Store(time.Now().UnixNano())
		reply := r.Ask(ctx, command)
		s.lastUse.Store(time.Now().UnixNano())
		switch {
		case reply.Err != nil && s.board.Faulted(), errors.Is(reply.Err, context.Canceled):
			return reply, ending
		case !run.HasEnded(reply.Err):
			return reply, reply.Err
		}
		next := s.present(ctx)
		if next == r {
			break
		}
		// An edit has changed the number of windows, and so another run has the scene. Steps that have begun are not taken again.
		if reply.Interrupted && next != nil {
			return reply, nil
		}
		r = next
	}
	return run.Reply{}, ending
}

// turns lets as many requests do something at once as its capacity says.
type turns chan struct{}

// take waits for a turn, unless the client goes away. The caller calls done, which does nothing a second time.
func (t turns) take(ctx context.Context) (done func(), err error) {
	select {
	case t <- struct{}{}:
		return sync.OnceFunc(func() { <-t }), nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
