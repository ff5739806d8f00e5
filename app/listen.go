package app

import (
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"

	"github.com/spf13/cobra"

	"tandem/internal/fault"
	"tandem/internal/front/server"
	"tandem/internal/front/server/api"
	"tandem/internal/gpu/guard"
)

func addListenFlag(cmd *cobra.Command, address *string) {
	cmd.Flags().StringVar(address, "listen", "", "also serve the run to browsers and programs, at `ADDRESS`: a port, or HOST:PORT")
}

// listener joins a supervisor's workers to its server. Its methods may be called on nil, for a run that is not served.
type listener struct {
	server *server.Server
	stdout io.Writer
	// announced prints the address. It waits for a worker to start, so that a scene with errors gets none.
	announced sync.Once

	starts  atomic.Int32 // So many workers have come to take requests.
	onStart func()       // If set, it is called when the next does.
	cause   error        // The last worker has ended with this.
}

// listening has the supervisor of a command listen at an address, unless that is empty.
func (a *app) listening(address *string, command func(*cobra.Command, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		if a.board != nil || *address == "" {
			return command(cmd, args)
		}
		s, err := server.Listen(*address, &guard.Transcript{})
		if err != nil {
			return err
		}
		if !s.IsLoopback() {
			fmt.Fprintf(a.stderr, "warning: %s is open to the network, and its traffic is plain, the token too\n  Listen on loopback, and use an SSH tunnel: ssh -L PORT:127.0.0.1:PORT HOST\n", *address)
		}
		a.listener = &listener{server: s, stdout: a.stdout}
		defer func() { s.Close(a.listener.cause) }()
		return command(cmd, args)
	}
}

// checkStdout refuses an output that would get the address, and with it the token, as its first line.
func checkStdout(address string, outputs ...string) error {
	stdout, err := os.Stdout.Stat()
	if address == "" || err != nil {
		return nil //nolint:nilerr // Without a standard output, nothing goes there.
	}
	for _, path := range outputs {
		if info, err := os.Stat(path); err == nil && os.SameFile(info, stdout) && path != os.DevNull {
			return fault.Inputf(fault.Pos{File: path}, "with --listen, the standard output has the server's address").Try("Write this to a file.")
		}
	}
	return nil
}

// transcript is the server's log, or else a new one.
func (l *listener) transcript() *guard.Transcript {
	if l == nil {
		return &guard.Transcript{}
	}
	return l.server.Log
}

// serve has the server's requests go to a worker that is about to start.
func (l *listener) serve(child *guard.Child) {
	if l == nil {
		return
	}
	l.cause = nil
	l.server.Starting()
	child.Input.Folder = l.server.Folder
	child.Transcript = l.server.Log
	child.Stdout = l
	onStart := l.onStart
	child.Hear = func(data []byte) {
		if !l.server.Hear(data) {
			return
		}
		l.starts.Add(1)
		l.announce()
		if onStart != nil {
			onStart()
		}
	}
}

func (l *listener) announce() { l.announced.Do(func() { fmt.Fprintln(l.stdout, l.server.URL()) }) }

// Write takes a worker's standard output, which must not come before the address.
func (l *listener) Write(p []byte) (int, error) {
	l.announce()
	return l.stdout.Write(p)
}

// ended notes how a worker has, for the clients that are left if no other is started.
func (l *listener) ended(cause error) {
	if l != nil {
		l.cause = cause
	}
}

// crashed is server.Server.Crashed.
func (l *listener) crashed(cause error) (restart <-chan struct{}) {
	if l == nil {
		return nil
	}
	return l.server.Crashed(cause)
}

// withAPI is for a worker. It gives work the worker's half of the server, or nil if the run is not served.
func (a *app) withAPI(work func(*api.Server) error) error {
	s, err := api.Listen(a.board)
	if err != nil {
		return err
	}
	if s != nil {
		defer s.Close()
	}
	return work(s)
}
