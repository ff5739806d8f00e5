// Package editor makes new versions of a running scene, on a thread of its own.
//
// There is one way to edit. A slider, a script and a saved file all change the scene's text, from
// which the editor plans and compiles a revision. The run applies that between two frames.
package editor

import (
	"fmt"
	"io"
	"slices"
	"sync"

	"tandem/internal/engine"
	"tandem/internal/files/changes"
	"tandem/internal/scene/tomldoc"
)

// Request is something for the editor to do. Its parts are done in the order of the fields, and
// with none of them it reads the scene's files again.
type Request struct {
	// Replace gives the job that takes the place of the present one, and news for the user. It is called on the editor's thread.
	Replace func(present Document) (job engine.Job, note string, err error)
	Edits   []tomldoc.Edit
	// Save has all edits so far written into the scene's file or, if SaveAs is set, into a new one there.
	Save   bool
	SaveAs string
	// Strict has the request dropped if it cannot take effect now. Any other waits for broken files to be mended.
	Strict bool

	// Tag is the caller's own. Requests that are carried out together have the same.
	Tag any
	// Done, if set, is called by Answer with what came of the request.
	Done func(error)
}

func (r Request) isReload() bool { return r.Replace == nil && r.Edits == nil && !r.Save }

// repeats reports whether both requests only set the same values, as those of a slider's drag do.
func (r Request) repeats(other Request) bool {
	onlySets := func(r Request) bool {
		return r.Replace == nil && !r.Save && !r.Strict && !slices.ContainsFunc(r.Edits, tomldoc.Edit.Shifts)
	}
	samePath := func(a, b tomldoc.Edit) bool { return slices.Equal(a.Path, b.Path) }
	return onlySets(r) && onlySets(other) && r.Tag == other.Tag && slices.EqualFunc(r.Edits, other.Edits, samePath)
}

// Outcome is what the editor has made of some requests, or of saved files. It has a revision, or
// an error, or neither.
type Outcome struct {
	Revision *engine.Revision
	Err      error
	Note     string

	Document Document // This is the scene afterwards.
	Tag      any      // This is that of the requests.
	Saved    bool     // The scene's file has all edits now.

	// Dropped says that the error is of requests, which have been undone. Any other lasts until the files are mended.
	Dropped bool
	// Strict is that of the request.
	Strict bool
	// Reloaded says that the files were read again because they had been saved, or on request.
	Reloaded bool

	requests []Request
}

// Options say how an editor works.
type Options struct {
	WatchFiles bool
	Log        io.Writer
	Wake       func() // It is called when an outcome is ready, on the editor's thread.
}

// Editor is the run's side of the editor's thread. Its methods are for the thread that has the session.
type Editor struct {
	draft   *draft // It belongs to the editor's thread until that has stopped.
	log     io.Writer
	pending int // This many requests have not been answered.

	mu       sync.Mutex
	requests []Request

	asked    chan struct{}
	outcomes chan Outcome
	applied  chan bool // It answers each outcome.
	stop     chan struct{}
	stopped  chan struct{}
}

// Start starts the editor's thread, on the session's document. The caller calls Close.
func Start(session *engine.Session, document Document, options Options) *Editor {
	d := &draft{session: session, draftState: draftState{Document: document, files: engine.FilesOf(session.Plan)}}
	e := &Editor{
		draft: d, log: options.Log, asked: make(chan struct{}, 1), outcomes: make(chan Outcome, 1), applied: make(chan bool, 1),
		stop: make(chan struct{}), stopped: make(chan struct{}),
	}
	if options.WatchFiles {
		d.watcher = changes.New()
		d.watch()
	}
	go e.serve(options.Wake)
	return e
}

// Ask queues a request.
func (e *Editor) Ask(r Request) {
	e.pending++
	e.mu.Lock()
	e.requests = append(e.requests, r)
	e.mu.Unlock()
	e.signal()
}

func (e *Editor) signal() {
	select {
	case e.asked <- struct{}{}:
	default:
	}
}

// Idle reports whether every request has taken effect or been refused.
func (e *Editor) Idle() bool { return e.pending == 0 }

// Await is Take for an editor that is not Idle. It waits for the outcome.
func (e *Editor) Await() Outcome { return <-e.outcomes }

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

// Close waits for a compiler at work, and answers the open requests with err. A Save is still carried
// out, with the edits before it, since the user counts on it.
func (e *Editor) Close(err error) {
	close(e.stop)
	<-e.stopped
	if o, ready := e.Take(); ready {
		e.abandon(o, err)
	}
	for slices.ContainsFunc(e.requests, isSave) {
		o := Outcome{requests: e.takeBatch()}
		e.draft.process(&o)
		e.abandon(o, err)
	}
	answer(e.requests, err)
	if e.draft.watcher != nil {
		e.draft.watcher.Close()
	}
}

func isSave(r Request) bool { return r.Save }

// abandon answers an outcome that comes too late for the run.
func (e *Editor) abandon(o Outcome, err error) {
	if o.Revision != nil {
		e.draft.session.Discard(o.Revision)
	}
	if e.draft.Job.File != e.draft.before.Job.File { // The scene has never run, so a Save is for the one that has.
		e.draft.revert()
	}
	switch {
	case !slices.ContainsFunc(o.requests, isSave):
		answer(o.requests, err)
	case !o.Saved:
		fmt.Fprintln(e.log, o.Err)
		answer(o.requests, o.Err)
	default:
		fmt.Fprintln(e.log, "saved", e.draft.Job.File)
		answer(o.requests, nil)
	}
}

// takeBatch takes the next request, and those after it that repeat it. So a drag of a slider makes
// only as many revisions as there is time for, and one request's mistake costs no other.
func (e *Editor) takeBatch() []Request {
	e.mu.Lock()
	defer e.mu.Unlock()
	count := min(1, len(e.requests))
	for count < len(e.requests) && e.requests[count].repeats(e.requests[0]) {
		count++
	}
	batch := e.requests[:count]
	e.requests = e.requests[count:]
	if len(e.requests) > 0 {
		e.signal()
	}
	return batch
}

// serve is the editor's thread.
func (e *Editor) serve(wake func()) {
	defer close(e.stopped)
	d := e.draft
	var saved chan struct{}
	if d.watcher != nil {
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
			o.requests = e.takeBatch()
			if len(o.requests) == 0 { // The last batch has taken the request that was signalled.
				continue
			}
		}
		d.process(&o)
		o.Document = d.Document
		e.outcomes <- o
		wake()
		applied, answered := e.awaitAnswer()
		if !answered {
			return
		}
		if o.Revision != nil && !applied && !o.Reloaded {
			d.revert()
		}
	}
}

// awaitAnswer takes an answer that has come before the editor was stopped, too.
func (e *Editor) awaitAnswer() (applied, answered bool) {
	select {
	case applied = <-e.applied:
		return applied, true
	case <-e.stop:
		if len(e.applied) == 0 {
			return false, false
		}
		return <-e.applied, true
	}
}
