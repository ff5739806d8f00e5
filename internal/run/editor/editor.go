// Package editor makes new versions of a running scene, on a thread of its own.
//
// There is one way to edit. A slider, a script and a saved file all change the scene's text, from
// which the editor plans and compiles a revision. The run applies that between two frames.
package editor

import (
	"fmt"
	"io"
	"sync"

	"tandem/internal/engine"
	"tandem/internal/files/changes"
	"tandem/internal/scene"
	"tandem/internal/scene/tomldoc"
	"tandem/internal/scene/view"
)

// Request is something for the editor to do. Its parts are done in the order of the fields, and
// with none of them it reads the scene's files again.
type Request struct {
	Open     *scene.File // This scene takes the place of the running one.
	OpenPath string      // So does the scene at this path, or one that shows the data file there.
	Edits    []tomldoc.Edit
	Save     bool // All edits so far are written into the scene's file.

	// Done, if set, is called by Answer with what came of the request.
	Done func(error)
}

// Outcome is what the editor has made of some requests, or of saved files. It has a revision, or
// an error, or neither.
type Outcome struct {
	Revision *engine.Revision
	Err      error
	Note     string

	// Dropped says that the error is of requests, which have been undone. Any other lasts until the files are mended.
	Dropped bool
	// Reloaded says that the files were read again because they had been saved, or on request.
	Reloaded bool

	requests []Request
}

// Options say how an editor works.
type Options struct {
	WatchFiles bool
	Scratch    *view.Scratch // It holds the scenes that show data files.
	Log        io.Writer
	Wake       func() // It is called when an outcome is ready, on the editor's thread.
}

// Editor is the run's side of the editor's thread. Its methods are for the thread that has the session.
type Editor struct {
	session *engine.Session
	pending int // This many requests have not been settled.

	mu       sync.Mutex
	requests []Request

	asked    chan struct{}
	outcomes chan Outcome
	applied  chan bool // It answers each outcome.
	stop     chan struct{}
	stopped  chan struct{}
}

// Start starts the editor's thread. The caller calls Close.
func Start(session *engine.Session, options Options) *Editor {
	e := &Editor{
		session: session, asked: make(chan struct{}, 1), outcomes: make(chan Outcome, 1), applied: make(chan bool, 1),
		stop: make(chan struct{}), stopped: make(chan struct{}),
	}
	d := &draft{session: session, scratch: options.Scratch, job: session.Job(), text: tomldoc.Decode(session.Plan.Text), files: engine.FilesOf(session.Plan)}
	if options.WatchFiles {
		watcher, err := changes.New()
		if err != nil {
			fmt.Fprintln(options.Log, err)
		}
		d.watcher = watcher
		d.watch(nil)
	}
	go e.serve(d, options.Wake)
	return e
}

// Ask queues a request.
func (e *Editor) Ask(r Request) {
	e.pending++
	e.mu.Lock()
	e.requests = append(e.requests, r)
	e.mu.Unlock()
	select {
	case e.asked <- struct{}{}:
	default:
	}
}

// Idle reports whether every request has taken effect or been refused.
func (e *Editor) Idle() bool { return e.pending == 0 }

// Take gives an outcome if one is ready. The caller takes over its revision, and calls Answer.
func (e *Editor) Take() (o Outcome, ready bool) {
	select {
	case o := <-e.outcomes:
		return o, true
	default:
		return Outcome{}, false
	}
}

// Answer says whether an outcome's revision has been applied, and answers its requests with err.
func (e *Editor) Answer(o Outcome, applied bool, err error) {
	e.pending -= len(o.requests)
	e.applied <- applied
	answer(o.requests, err)
}

func answer(requests []Request, err error) {
	for _, r := range requests {
		if r.Done != nil {
			r.Done(err)
		}
	}
}

// Close waits for a compiler at work, and answers the open requests with err.
func (e *Editor) Close(err error) {
	close(e.stop)
	<-e.stopped
	if o, ready := e.Take(); ready {
		if o.Revision != nil {
			e.session.Discard(o.Revision)
		}
		answer(o.requests, err)
	}
	answer(e.takeRequests(), err)
}

func (e *Editor) takeRequests() []Request {
	e.mu.Lock()
	defer e.mu.Unlock()
	requests := e.requests
	e.requests = nil
	return requests
}

// serve is the editor's thread. It takes all requests at once, so that a drag of a slider makes
// only as many revisions as there is time for.
func (e *Editor) serve(d *draft, wake func()) {
	defer close(e.stopped)
	var saved chan struct{}
	if d.watcher != nil {
		defer d.watcher.Close()
		saved = d.watcher.Saved
	}
	for {
		var o Outcome
		select {
		case <-e.stop:
			return
		case <-saved:
			o.Reloaded = true
		case <-e.asked:
		}
		o.requests = e.takeRequests()
		d.reread()
		before := d.job
		d.process(&o)
		e.outcomes <- o
		wake()
		select {
		case <-e.stop:
			return
		case applied := <-e.applied:
			if o.Revision != nil && !applied && !o.Reloaded {
				d.revert(before)
			}
		}
	}
}
