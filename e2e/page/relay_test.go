//go:build linux

package page

import (
	"net"
	"sync"
)

// relay stands between the browser and the server, as an SSH tunnel does, so that a test can break the line.
type relay struct {
	listener net.Listener
	target   string

	mutex sync.Mutex
	line  lineState
	open  []net.Conn
}

type lineState int

const (
	working lineState = iota
	cut               // Every connection is closed at once.
	silent            // Connections stay open, and their bytes are lost.
)

func (s *server) relay() *relay {
	s.t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	s.check(err)
	r := &relay{listener: listener, target: s.host}
	go r.accept()
	s.t.Cleanup(func() {
		_ = listener.Close()
		r.set(cut)
	})
	return r
}

func (r *relay) host() string { return r.listener.Addr().String() }

// set closes all connections, unless the line is to be silent. One that has lost bytes could never go on.
func (r *relay) set(line lineState) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.line = line
	if line == silent {
		return
	}
	for _, connection := range r.open {
		_ = connection.Close()
	}
	r.open = nil
}

func (r *relay) accept() {
	for {
		browser, err := r.listener.Accept()
		if err != nil {
			return
		}
		if !r.join(browser) {
			_ = browser.Close()
		}
	}
}

func (r *relay) join(browser net.Conn) bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.line == cut {
		return false
	}
	server, err := net.Dial("tcp", r.target)
	if err != nil {
		return false
	}
	r.open = append(r.open, browser, server)
	go r.pass(browser, server)
	go r.pass(server, browser)
	return true
}

func (r *relay) pass(from, to net.Conn) {
	buffer := make([]byte, 1<<16)
	for {
		n, err := from.Read(buffer)
		if !r.isSilent() {
			_, _ = to.Write(buffer[:n]) // If this fails, so does the read in the other direction.
			if err != nil {
				_ = to.Close()
			}
		}
		if err != nil {
			return
		}
	}
}

func (r *relay) isSilent() bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.line == silent
}
