// Package changes tells when files have been saved.
package changes

import (
	"os"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"tandem/internal/fault"
	"tandem/internal/files/output"
)

// Watcher watches files through their folders, since many editors save by renaming a new file
// over the old one. Any thread may use it.
type Watcher struct {
	// Saved receives a value when files have changed and then been left alone for a moment.
	Saved chan struct{}

	events   *fsnotify.Watcher
	debounce *time.Timer // This fires when nothing has changed for debounceTime.
	closed   chan struct{}

	// The goroutine that receives events never takes foldersMu. It is held during calls of
	// fsnotify, which may wait until an event has been received.
	foldersMu sync.Mutex
	folders   folders

	mu        sync.Mutex
	names     map[string]bool      // These are the names under which the files appear in events.
	anySource bool                 // Any source file in a watched folder counts too.
	changed   map[string]time.Time // These files have changed since Saved last received a value.
}

const (
	// debounceTime joins the several events of one save.
	debounceTime = 15 * time.Millisecond
	// writeTime is how long a file may be missing or empty in the middle of a save.
	writeTime = 500 * time.Millisecond
	// pollInterval is the time between two checks for replaced folders.
	pollInterval = 250 * time.Millisecond
)

// New starts a watcher that has no files yet.
func New() (*Watcher, error) {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fault.Machinef("cannot watch files, so saving one will not reload it: %v", err).
			Try("On Linux, raise fs.inotify.max_user_instances with sysctl.")
	}
	w := &Watcher{
		Saved:    make(chan struct{}, 1),
		events:   events,
		debounce: time.NewTimer(time.Hour),
		closed:   make(chan struct{}),
		folders:  folders{events: events, known: map[string]folder{}},
		changed:  map[string]time.Time{},
	}
	w.debounce.Stop()
	go w.receive()
	go w.report()
	return w, nil
}

// Close stops the watcher.
func (w *Watcher) Close() { _ = w.events.Close() } // Nothing is lost if this fails.

// Watch replaces the list of files. With anySource, every source file beside them or beside the
// earlier files counts too, since after an error it is not known which files a scene needs.
func (w *Watcher) Watch(paths []string, anySource bool) {
	w.foldersMu.Lock()
	w.folders.setPaths(paths, anySource)
	w.foldersMu.Unlock()
	w.checkFolders()
}

// checkFolders brings the watches up to date, and counts a file in a replaced folder as changed.
func (w *Watcher) checkFolders() {
	w.foldersMu.Lock()
	defer w.foldersMu.Unlock()
	replaced := w.folders.update()

	w.mu.Lock()
	defer w.mu.Unlock()
	w.names, w.anySource = w.folders.names(), w.folders.keepEarlier
	for _, name := range replaced {
		w.noteChange(name)
	}
}

// noteChange must be called with mu held.
func (w *Watcher) noteChange(name string) {
	w.changed[name] = time.Now()
	w.debounce.Reset(debounceTime)
}

// receive notes the events that concern the files, until the watcher is closed.
func (w *Watcher) receive() {
	defer close(w.closed)
	for {
		select {
		case e, open := <-w.events.Events:
			if !open {
				return
			}
			w.mu.Lock()
			if e.Op != fsnotify.Chmod && (w.names[e.Name] || w.anySource && output.IsSource(e.Name)) {
				w.noteChange(e.Name)
			}
			w.mu.Unlock()
		case <-w.events.Errors: //nolint:errcheck // Whichever error it is, events may have been lost.
			w.debounce.Reset(debounceTime)
		}
	}
}

// report sends on Saved whenever a save is complete, until the watcher is closed.
func (w *Watcher) report() {
	poll := time.NewTicker(pollInterval)
	defer poll.Stop()
	for {
		select {
		case <-w.closed:
			return
		case <-poll.C:
			w.checkFolders()
		case <-w.debounce.C:
			w.checkFolders() // Otherwise the next poll would report a new folder a second time.
			if w.takeChanges() {
				select {
				case w.Saved <- struct{}{}:
				default:
				}
			}
		}
	}
}

// takeChanges forgets the changes and returns true, unless a file may still be being written.
func (w *Watcher) takeChanges() bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	for name, when := range w.changed {
		info, err := os.Stat(name)
		incomplete := err != nil || info.Size() == 0
		if age := time.Since(when); age < debounceTime || incomplete && age < writeTime {
			w.debounce.Reset(debounceTime)
			return false
		}
	}
	clear(w.changed)
	return true
}
