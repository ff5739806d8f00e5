package guard

import (
	"bytes"
	"crypto/rand"
	"os"
	"sync/atomic"
)

// relay is a pipe that stands in for one of the worker's standard streams. The supervisor reads it
// on a goroutine of its own, and passes on what arrives.
type relay struct {
	read, write *os.File
	pass        func(chunk []byte) // It may keep the chunk.

	// To drain the pipe, the supervisor writes the barrier into it. When the barrier comes out,
	// all that was before it has been read.
	barrier  []byte
	draining atomic.Bool
	closing  atomic.Bool
	drained  chan struct{}
}

// newRelay starts reading. The caller gives write to the worker, and calls close after the worker's end.
func newRelay(pass func(chunk []byte)) (*relay, error) {
	read, write, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	r := &relay{read: read, write: write, pass: pass, barrier: []byte(rand.Text()), drained: make(chan struct{})}
	go r.run()
	return r, nil
}

func (r *relay) run() {
	defer close(r.drained)
	defer r.read.Close()
	buffer := make([]byte, 64<<10)
	var pending []byte
	for {
		n, err := r.read.Read(buffer)
		if err != nil {
			return
		}
		pending = append(pending, buffer[:n]...)
		if r.draining.Load() {
			before, after, found := bytes.Cut(pending, r.barrier)
			if !found {
				continue // The barrier may have been cut in two, so nothing is passed on until all of it is here.
			}
			r.pass(before)
			if r.closing.Load() {
				return
			}
			r.draining.Store(false)
			r.drained <- struct{}{}
			pending = after
		}
		r.pass(pending)
		pending = nil
	}
}

// drain returns when all that the worker has written so far has been passed on. It is for one thread at a time.
func (r *relay) drain() {
	r.draining.Store(true)
	if _, err := r.write.Write(r.barrier); err == nil {
		<-r.drained
	}
}

// close drains the pipe for the last time. Nothing is passed on after it, though a process that the worker started may still write.
func (r *relay) close() {
	r.closing.Store(true)
	r.drain()
	_ = r.write.Close()
}
