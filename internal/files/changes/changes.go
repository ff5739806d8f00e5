// Package changes tells when files have been saved.
//
// The system's events tell it at once. A network drive or a container's mount may send none, and
// the system may refuse to watch, so the files are also polled.
package changes

import (
	"os"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"tandem/internal/files/digest"
	"tandem/internal/files/output"
)

// Watcher watches a list of files. Any thread may use it.
type Watcher struct {
	// Saved receives a value when files have changed and then been left alone for a moment.
	Saved chan struct{}

	closed   chan struct{}
	debounce *time.Timer // This fires when no event has come for debounceTime.

	// The goroutine that receives events never takes filesMu. It is held during calls of
	// fsnotify, which may wait until an event has been received.
	filesMu    sync.Mutex
	files      *files
	folders    folders
	versions   versions    // The last look found these.
	found      unreported  // Looks have found these files changed.
	firstFound time.Time   // This is when found got its first entry.
	own        os.FileInfo // This is the file that SaveOwn last left, if any.

	eventsMu  sync.Mutex
	names     map[string]bool // These are the names under which the files appear in events.
	anySource bool            // Any source file in a watched folder counts too.
	heard     unreported      // Events have named these files.
}

const (
	// debounceTime joins the several events of one save.
	debounceTime = 15 * time.Millisecond
	// writeTime is how long a file may be missing or empty in the middle of a save.
	writeTime = 500 * time.Millisecond
	// pollInterval is the time between two looks at the files.
	pollInterval = 250 * time.Millisecond
	// restlessTime is how long a file that changes between all polls may hold up a report.
	restlessTime = 2 * time.Second
)

// New starts a watcher that has no files yet. The caller calls Close.
func New() *Watcher {
	events, _ := fsnotify.NewWatcher() // If the system has no watcher to spare, the polls find every save.
	return start(events)
}

// start takes nil for no events.
func start(events *fsnotify.Watcher) *Watcher {
	w := &Watcher{
		Saved:    make(chan struct{}, 1),
		closed:   make(chan struct{}),
		debounce: time.NewTimer(time.Hour),
		files:    &files{},
		folders:  folders{events: events, watched: map[string]os.FileInfo{}},
		found:    unreported{},
		heard:    unreported{},
	}
	w.debounce.Stop()
	if events != nil {
		go w.receive(events)
	}
	go w.serve()
	return w
}

// Close stops the watcher.
func (w *Watcher) Close() {
	close(w.closed)
	w.folders.close()
}

// Watch replaces the list of files. With anySource, every source file beside them or beside the
// earlier files counts too, since after an error it is not known which files a scene needs.
func (w *Watcher) Watch(paths []string, anySource bool) {
	w.filesMu.Lock()
	defer w.filesMu.Unlock()
	next := w.files.next(paths, anySource)
	if next.equal(w.files) {
		return
	}
	// The new list's first look comes before the old list's last, so that no save falls between them.
	first := next.look()
	w.compare()
	w.files = next
	w.versions = first
	w.follow()
}

// SaveOwn calls save, which replaces the file at path, and does not report that change.
func (w *Watcher) SaveOwn(path string, save func() error) error {
	w.filesMu.Lock()
	defer w.filesMu.Unlock()
	w.compare() // What others have saved until now is still reported.
	if err := save(); err != nil {
		return err
	}
	w.own = versionOf(path)
	return nil
}

// isOwn reports whether a file is as SaveOwn left it. It must be called with filesMu held.
func (w *Watcher) isOwn(info os.FileInfo) bool { return digest.Unchanged(w.own, info) }

// receive passes the events on, until the watcher is closed.
func (w *Watcher) receive(events *fsnotify.Watcher) {
	for {
		select {
		case e, open := <-events.Events:
			if !open {
				return
			}
			w.hear(e)
		case <-events.Errors: //nolint:errcheck // The polls find the saves whose events were lost.
		}
	}
}

// hear notes an event if it concerns the files.
func (w *Watcher) hear(e fsnotify.Event) {
	w.eventsMu.Lock()
	defer w.eventsMu.Unlock()
	if e.Op != fsnotify.Chmod && (w.names[e.Name] || w.anySource && output.IsSource(e.Name)) {
		w.heard[e.Name] = time.Now()
		w.debounce.Reset(debounceTime)
	}
}

// serve reports the saves, until the watcher is closed.
func (w *Watcher) serve() {
	poll := time.NewTicker(pollInterval)
	defer poll.Stop()
	for {
		select {
		case <-w.closed:
			return
		case <-poll.C:
			w.poll()
		case <-w.debounce.C:
			w.settle()
		}
	}
}

// settle reports a save that events have told of, once it is complete. It trusts them over a file's
// size and time, which two saves may share.
func (w *Watcher) settle() {
	w.filesMu.Lock()
	defer w.filesMu.Unlock()
	if w.takeHeard() {
		w.report()
	}
}

// takeHeard forgets the events, unless a file may still be being written. It returns true if they
// were of another save than SaveOwn's. It must be called with filesMu held.
func (w *Watcher) takeHeard() (saved bool) {
	w.eventsMu.Lock()
	defer w.eventsMu.Unlock()
	if !w.heard.atRest(debounceTime) {
		w.debounce.Reset(debounceTime)
		return false
	}
	for name := range w.heard {
		saved = saved || !w.isOwn(versionOf(name))
	}
	clear(w.heard)
	return saved
}

// poll reports a save that no event has told of. It waits for a second poll to find the same files,
// by when the save is complete, and an event that was on its way has come.
func (w *Watcher) poll() {
	w.filesMu.Lock()
	defer w.filesMu.Unlock()
	w.compare()
	if len(w.found) == 0 || w.isHearing() {
		return
	}
	if w.found.atRest(pollInterval/2) || time.Since(w.firstFound) >= restlessTime {
		w.report()
	}
}

// isHearing reports whether events are telling of a save.
func (w *Watcher) isHearing() bool {
	w.eventsMu.Lock()
	defer w.eventsMu.Unlock()
	return len(w.heard) > 0
}

// compare notes the files that have changed since the last look. It must be called with filesMu held.
func (w *Watcher) compare() {
	before := w.versions
	w.versions = w.files.look()
	for _, path := range w.versions.changedSince(before) {
		if w.isOwn(w.versions[path]) {
			continue
		}
		if len(w.found) == 0 {
			w.firstFound = time.Now()
		}
		w.found[path] = time.Now()
	}
}

// report sends on Saved. The receiver reads all the files, so the changes until now need no other
// report. It must be called with filesMu held.
func (w *Watcher) report() {
	w.follow()
	w.versions = w.files.look()
	clear(w.found)
	w.own = nil // If that file is moved away and back, its return is news.
	select {
	case w.Saved <- struct{}{}:
	default:
	}
}

// follow asks for the events of the places that the paths now lead to. It must be called with filesMu held.
func (w *Watcher) follow() {
	names := w.files.names()
	w.folders.watch(w.files.foldersWith(names))

	w.eventsMu.Lock()
	defer w.eventsMu.Unlock()
	w.names = names
	w.anySource = w.files.anySource()
}

// unreported has the time of the latest change of each file.
type unreported map[string]time.Time

// atRest reports whether all the files have been left alone for so long. One that is missing or
// empty is given writeTime.
func (u unreported) atRest(rest time.Duration) bool {
	for name, when := range u {
		info, err := os.Stat(name)
		incomplete := err != nil || info.Size() == 0
		if age := time.Since(when); age < rest || incomplete && age < writeTime {
			return false
		}
	}
	return true
}
