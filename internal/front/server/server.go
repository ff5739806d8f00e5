// Package server is the half of Tandem's server that lives in the supervisor, and so outlasts a driver's crash.
//
// It owns the listener, decides who gets in, and serves the page, the events and the log. Every other request
// is streamed to the worker, whose half is package api, through a socket in a folder that only the user can open.
package server

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"

	"tandem/internal/fault"
	"tandem/internal/gpu/guard"
)

// Server is a listener, and the run behind it. Any thread may use it.
type Server struct {
	// Folder is the worker's, for its socket and its temporary files. It is removed by Close.
	Folder string
	// Log has all that has been written for the user.
	Log *guard.Transcript

	address *net.TCPAddr
	gate    gate
	http    *http.Server
	worker  *worker
	events  events
}

const (
	mostHeaderBytes = 12 << 10 // The package http allows 4 KiB more.
	headerTime      = 10 * time.Second
	// stallTime is how long a transfer may make no progress.
	stallTime = 30 * time.Second
)

// Listen opens a port, as --listen names it. Requests wait until a worker has started. The caller calls Close.
func Listen(address string, transcript *guard.Transcript) (*Server, error) {
	pos := fault.Pos{File: "--listen " + address}
	host, port, isAddress := splitAddress(address)
	if !isAddress {
		return nil, fault.Inputf(pos, "this is not an address").Try("Give a port, as in 8080, or HOST:PORT, as in 127.0.0.1:8080. Port 0 takes a free one.")
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		if e, isNets := errors.AsType[*net.OpError](err); isNets {
			err = e.Err
		}
		return nil, fault.Machinef("cannot listen there: %v", err).At(pos).Try("Name one of this machine's addresses, and another port. Port 0 takes a free one.")
	}
	folder, err := newFolder()
	if err != nil {
		_ = listener.Close()
		return nil, guard.TempDirError(err)
	}
	s := &Server{Folder: folder, Log: transcript, address: listener.Addr().(*net.TCPAddr), worker: newWorker(folder)}
	s.gate = newGate(rand.Text(), host, s.IsLoopback())
	s.http = &http.Server{
		Handler: s.handler(), ConnContext: withConnection, ReadHeaderTimeout: headerTime, MaxHeaderBytes: mostHeaderBytes,
		ErrorLog: log.New(io.Discard, "", 0), // What a stranger sends does not belong in the user's log.
	}
	go s.http.Serve(&limitedListener{Listener: listener}) //nolint:errcheck // It ends only when Close is called.
	return s, nil
}

// splitAddress keeps to loopback unless a host is named.
func splitAddress(address string) (host, port string, ok bool) {
	if !strings.Contains(address, ":") {
		address = ":" + address
	}
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return "", "", false
	}
	if host == "" {
		host = "127.0.0.1"
	}
	_, err = strconv.ParseUint(port, 10, 16)
	return host, port, err == nil
}

// newFolder leaves room in its path for a socket's name, of which the system takes about 100 bytes.
func newFolder() (string, error) {
	parent := os.TempDir()
	if len(parent) > 70 && os.PathSeparator == '/' {
		parent = "/tmp"
	}
	return os.MkdirTemp(parent, "tandem-")
}

// IsLoopback reports whether only this machine can reach the server.
func (s *Server) IsLoopback() bool { return s.address.IP.IsLoopback() }

// URL opens the page. It has the token, so it must go into no log.
func (s *Server) URL() string {
	address := *s.address
	if address.IP.IsUnspecified() {
		address.IP = net.IPv4(127, 0, 0, 1)
	}
	return fmt.Sprintf("http://%s/#token=%s", &address, s.gate.token)
}

// Close answers the open requests with why the run has ended, which may be nil, and frees the port.
func (s *Server) Close(cause error) {
	if cause == nil {
		cause = fault.Failedf("the run has ended").Try("Start Tandem again. It prints a new address.")
	}
	s.worker.end(cause)
	s.events.close()
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Second)
	defer cancel()
	if s.http.Shutdown(ctx) != nil {
		_ = s.http.Close() // A client that does not take its answer must not keep the process.
	}
	_ = os.RemoveAll(s.Folder) // What is left is among the system's temporary files.
}
