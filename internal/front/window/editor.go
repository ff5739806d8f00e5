package window

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"sync/atomic"

	"tandem/internal/engine"
	"tandem/internal/fault"
	"tandem/internal/files/changes"
	"tandem/internal/files/output"
	"tandem/internal/scene"
	"tandem/internal/scene/tomldoc"
	"tandem/internal/scene/view"
	"tandem/internal/ui/panel"
)

// editor makes new versions of a stage's scene on a thread of its own, from saved files and from
// the panel, whose controls edit the scene's text in memory. The windows apply what it makes.
type editor struct {
	requests mailbox[any] // panel.Edits, save, open or dropped
	wake     chan struct{}
	results  chan outcome // each is answered on verdicts
	verdicts chan bool    // whether it was applied
	waiting  atomic.Int64 // requests without an applied outcome
	stop     chan struct{}
	stopped  chan struct{}

	// The rest is the editor's own.
	session *engine.Session
	rouse   func()
	scratch *view.Scratch
	watcher *changes.Watcher // nil where the system has none to give
	job     engine.Job
	text    string // of the scene's file, as last read
	files   []scene.File
	broken  bool
}

type (
	save []tomldoc.Edit // with the camera
	open scene.File
)

// outcome is a revision, or an error, or neither.
type outcome struct {
	revision *engine.Revision
	err      error
	passing  bool // the error is of a request that has been dropped, not of the files
	saved    bool // the files caused it
	note     string
	requests int
}

// startEditor runs on the thread that has the session.
func startEditor(session *engine.Session, job engine.Job, scratch *view.Scratch, log io.Writer, rouse func()) *editor {
	e := &editor{
		wake: make(chan struct{}, 1), results: make(chan outcome, 1), verdicts: make(chan bool, 1), stop: make(chan struct{}), stopped: make(chan struct{}),
		session: session, rouse: rouse, scratch: scratch, job: job, files: session.Files(),
	}
	var err error
	if e.watcher, err = changes.New(); err != nil {
		fmt.Fprintln(log, err)
	}
	e.reread()
	e.watch(nil)
	go e.run()
	return e
}

// ask queues a request. Any thread may call it.
func (e *editor) ask(request any) {
	e.waiting.Add(1)
	e.requests.put(request)
	select {
	case e.wake <- struct{}{}:
	default:
	}
}

// close waits for a compiler at work, on the thread that has the session.
func (e *editor) close() {
	close(e.stop)
	if <-e.stopped; len(e.results) > 0 {
		if r := (<-e.results).revision; r != nil {
			e.session.Discard(r)
		}
	}
}

func (e *editor) run() {
	defer close(e.stopped)
	var saved chan struct{}
	if e.watcher != nil {
		defer e.watcher.Close()
		saved = e.watcher.Saved
	}
	for {
		var o outcome
		select {
		case <-e.stop:
			return
		case <-saved:
			o.saved = true
		case <-e.wake:
		}
		e.reread()
		before := e.job
		if e.serve(&o) {
			e.revise(&o, before)
		}
		e.results <- o
		e.rouse()
		select {
		case <-e.stop:
			return
		case applied := <-e.verdicts:
			if o.revision != nil && !applied && !o.saved {
				e.job = before
			}
		}
	}
}

// serve takes all the requests, so that a drag is only as many reloads as there is time for.
func (e *editor) serve(o *outcome) (changed bool) {
	requests := e.requests.take()
	o.requests, changed = len(requests), o.saved
	for _, request := range requests {
		switch r := request.(type) {
		case panel.Edits:
			changed = true
			e.edit(r)
		case open:
			changed = true
			e.open(scene.File(r))
		case dropped:
			file, note, err := e.sceneFor(string(r))
			if o.note = note; err != nil {
				o.note = err.Error() // the scene that is running has no fault
				continue
			}
			changed = true
			e.open(file)
		case save:
			e.edit(r)
			changed = changed || len(e.job.Edits) > 0
			if o.note, o.err = e.save(); o.err != nil {
				o.passing = true
				return false
			}
		}
	}
	return changed
}

func (e *editor) open(file scene.File) {
	e.job = engine.Job{File: file, Live: true, AllWindows: true, Size: e.job.Size}
	e.reread()
}

// sceneFor is the scene that a dropped path stands for: that of `tandem run`, or of `tandem view`.
func (e *editor) sceneFor(path string) (file scene.File, note string, err error) {
	if file, err = scene.Find(path); err != nil || !file.IsData() {
		return file, "", err
	}
	written, draft, err := e.scratch.Write(view.Request{Path: path})
	return scene.File{Path: written}, path + ": " + draft.Summary, err
}

func (e *editor) edit(edits []tomldoc.Edit) {
	for _, edit := range edits {
		e.job.Edits = append(slices.DeleteFunc(slices.Clone(e.job.Edits), func(old tomldoc.Edit) bool { return slices.Equal(old.Path, edit.Path) }), edit)
		name := edit.Path[0]
		if name == "params" {
			name = edit.Path[1]
		}
		e.job.Set = slices.DeleteFunc(slices.Clone(e.job.Set), func(s scene.Setting) bool { return s.Name == name }) // the panel is later than --set
	}
}

// reread drops the panel's edits of whatever the file has changed since: the file is later.
func (e *editor) reread() {
	contents, _ := e.job.File.Read() // a revision reports why it cannot be read
	text := tomldoc.Decode(string(contents))
	if text == e.text || tomldoc.Parse("", text, new(fault.List)) == nil {
		return
	}
	differs := func(path ...string) bool {
		before, _ := tomldoc.Lookup(e.text, path)
		after, _ := tomldoc.Lookup(text, path)
		return before != after
	}
	e.job.Edits = slices.DeleteFunc(slices.Clone(e.job.Edits), func(edit tomldoc.Edit) bool {
		return differs(edit.Path...) || edit.Path[0] == "layers" && differs("layers", edit.Path[1], "type")
	})
	e.text = text
}

func (e *editor) revise(o *outcome, before engine.Job) {
	var files []scene.File
	if strings.TrimSpace(e.text) == "" && e.job.File.Exists() {
		o.err = fault.Inputf(fault.Pos{File: e.job.File.String()}, "the scene is empty").Try("Save it again.")
	} else {
		o.revision, files, o.err = e.session.Revise(e.job)
	}
	// What the panel or a dropped file got wrong is simply not done.
	if o.passing = o.err != nil && !o.saved && (!e.broken || e.job.File != before.File); o.passing {
		e.job = before
		e.reread()
		return
	}
	if e.broken = o.err != nil; !e.broken {
		e.files, files = files, nil
	}
	e.watch(files)
}

func (e *editor) watch(more []scene.File) {
	if e.watcher != nil {
		e.watcher.Watch(scene.OnDisk(slices.Concat(e.files, more)), e.broken)
	}
}

func (e *editor) save() (note string, err error) {
	file := e.job.File
	if file.Builtin {
		return "", fault.Inputf(fault.Pos{}, "a built-in scene cannot be changed").Try("Make a copy to work on: tandem new NAME --from %s", file.Name())
	}
	contents, err := file.Read()
	if err != nil {
		return "", err
	}
	text, err := tomldoc.Apply(string(contents), e.job.Edits...)
	if err != nil || text == string(contents) {
		return "nothing has changed", err
	}
	err = output.Write(file.Path, func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
	if err == nil {
		e.job.Edits, e.text = nil, tomldoc.Decode(text)
	}
	return "saved " + file.Path, err
}
