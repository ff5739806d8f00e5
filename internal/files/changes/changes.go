// Package changes tells when files have been saved.
package changes

import (
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"tandem/internal/fault"
	"tandem/internal/files/output"
)

// Watcher watches files through their folders, since many editors save by renaming a new file
// over the old. Any thread may use it.
type Watcher struct {
	// Saved gets a value when a change has been followed by a quiet moment.
	Saved chan struct{}

	events *fsnotify.Watcher
	mu     sync.Mutex
	files  map[string]bool
	wide   bool
}

// A save is several events, and for a moment the file may be missing or empty.
const (
	quiet    = 15 * time.Millisecond
	patience = 500 * time.Millisecond
)

// New starts a watcher of no files.
func New() (*Watcher, error) {
	events, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fault.Machinef("cannot watch files, so saving one will not reload it: %v", err).
			Try("On Linux, raise fs.inotify.max_user_instances with sysctl.")
	}
	w := &Watcher{Saved: make(chan struct{}, 1), events: events}
	go w.run()
	return w, nil
}

// Close ends the watching.
func (w *Watcher) Close() { _ = w.events.Close() } // nothing is lost if it fails

// Watch replaces the files. With wide, any source file beside them counts too: after an error
// it is not known which ones a scene needs.
func (w *Watcher) Watch(paths []string, wide bool) {
	files, folders := map[string]bool{}, map[string]bool{}
	for _, path := range paths {
		path, _ = filepath.Abs(path) // without a working folder there is nothing to watch
		if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
			path = filepath.Join(folder, filepath.Base(path))
		}
		files[path], folders[filepath.Dir(path)] = true, true
		if target, err := filepath.EvalSymlinks(path); err == nil {
			files[target], folders[filepath.Dir(target)] = true, true
		}
	}
	w.mu.Lock()
	w.files, w.wide = files, wide
	w.mu.Unlock()
	for _, folder := range w.events.WatchList() {
		if !folders[folder] && !wide {
			_ = w.events.Remove(folder) // it may be gone
		}
	}
	for folder := range folders {
		_ = w.events.Add(folder) // the scene's own error names a folder that is missing
	}
}

func (w *Watcher) matters(e fsnotify.Event) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return e.Op != fsnotify.Chmod && (w.files[e.Name] || w.wide && output.IsSource(e.Name))
}

func (w *Watcher) run() {
	var due <-chan time.Time
	touched := map[string]time.Time{}
	for {
		select {
		case e, open := <-w.events.Events:
			if !open {
				return
			}
			if w.matters(e) {
				touched[e.Name], due = time.Now(), time.After(quiet)
			}
		case <-w.events.Errors: //nolint:errcheck // whichever it is, events were lost
			due = time.After(quiet)
		case <-due:
			due = nil
			for path, when := range touched {
				if info, err := os.Stat(path); (err != nil || info.Size() == 0) && time.Since(when) < patience {
					due = time.After(quiet)
				}
			}
			if due == nil {
				clear(touched)
				select {
				case w.Saved <- struct{}{}:
				default:
				}
			}
		}
	}
}
