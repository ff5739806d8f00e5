// Package drafts keeps the work that a user has not saved, so that it outlasts the window and the
// process. It also remembers which files were opened. Any thread may use it.
package drafts

import (
	"crypto/rand"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"tandem/internal/fault"
	"tandem/internal/files/output"
	"tandem/internal/scene"
	"tandem/internal/scene/tomldoc"
	"tandem/internal/scene/view"
)

const (
	newestFormat = 1
	// mostDrafts of one scene are kept. The oldest has by then been offered, and the user has gone on without it many times.
	mostDrafts = 10
)

// Draft is a scene with its unsaved changes. Users store it, so its names in JSON must stay.
type Draft struct {
	Format  int       `json:"format"`
	ID      string    `json:"id"` // It names the draft's folder. It is empty until there is one.
	Title   string    `json:"title"`
	Changed time.Time `json:"changed"`

	// Scene is the absolute path of the scene's file, or that of a built-in one. Shows is set in its place for a data file.
	Scene   string        `json:"scene,omitempty"`
	Builtin bool          `json:"builtin,omitempty"`
	Shows   *view.Request `json:"shows,omitempty"`

	// Stated is the text that the edits were made to. It tells where the file has changed since.
	Stated  string          `json:"stated"`
	Edits   []tomldoc.Edit  `json:"edits,omitempty"`
	Set     []scene.Setting `json:"set,omitempty"`
	Load    []scene.Setting `json:"load,omitempty"`
	Columns []scene.Setting `json:"columns,omitempty"`
	Read    []scene.Setting `json:"read,omitempty"`

	// The state is that of the Checkpoint, or of step 0 if there is none. With Journal, the inputs in that file follow.
	Checkpoint string `json:"checkpoint,omitempty"`
	Journal    bool   `json:"journal,omitempty"`
	Painted    bool   `json:"painted,omitempty"` // The state has paint that has not been saved.
}

// Path is that of the user's file: the scene, or the data. It is empty for a built-in scene.
func (d Draft) Path() string {
	switch {
	case d.Shows != nil:
		return d.Shows.Path
	case d.Builtin:
		return ""
	}
	return d.Scene
}

// IsOf reports whether two drafts are of one scene.
func (d Draft) IsOf(other Draft) bool { return d.Scene == other.Scene && d.Path() == other.Path() }

// Store is the folder that has the drafts. If its name is empty, it keeps nothing.
type Store struct{ Dir string }

func (s Store) folder(id string) string { return filepath.Join(s.Dir, "drafts", id) }

// StatePath is where a draft's own checkpoint goes.
func (s Store) StatePath(id string) string { return filepath.Join(s.folder(id), "state.checkpoint") }

// Journal reads that of a draft.
func (s Store) Journal(id string) ([]byte, error) {
	return os.ReadFile(filepath.Join(s.folder(id), "journal"))
}

// List gives the drafts that no run is working on, the latest first.
func (s Store) List() (all []Draft) {
	if s.Dir == "" {
		return nil
	}
	entries, _ := os.ReadDir(s.folder("")) // Without the folder there are none.
	for _, entry := range entries {
		var d Draft
		text, err := os.ReadFile(filepath.Join(s.folder(entry.Name()), "draft.json"))
		if err != nil || json.Unmarshal(text, &d) != nil || d.Format > newestFormat {
			continue
		}
		d.ID = entry.Name()
		if held, err := s.Hold(d.ID); err == nil {
			held.Release()
			all = append(all, d)
		}
	}
	slices.SortFunc(all, func(a, b Draft) int { return b.Changed.Compare(a.Changed) })
	return all
}

// Discard removes a draft, unless a run is working on it.
func (s Store) Discard(id string) {
	if held, err := s.Hold(id); err == nil {
		held.Remove()
	}
}

// Held is the folder of a draft that one run is working on.
type Held struct {
	ID    string
	store Store
	lock  *flock.Flock
}

// Begin makes room for a new draft of a scene, and holds it.
func (s Store) Begin(of Draft) (*Held, error) {
	earlier := slices.DeleteFunc(s.List(), func(d Draft) bool { return !d.IsOf(of) })
	for _, old := range earlier[min(len(earlier), mostDrafts-1):] {
		s.Discard(old.ID)
	}
	return s.Hold(time.Now().Format("2006-01-02-150405-") + rand.Text()[:6])
}

// Hold takes the draft with an ID. The caller calls Release or Remove.
func (s Store) Hold(id string) (*Held, error) {
	if s.Dir == "" {
		return nil, fault.Failedf("unsaved work cannot be kept, since this account has no home folder").Try("Save it, or name a folder in XDG_STATE_HOME.")
	}
	if err := os.MkdirAll(s.folder(id), 0o700); err != nil {
		return nil, output.Explain(s.folder(id), err)
	}
	h := &Held{id, s, flock.New(filepath.Join(s.folder(id), "lock"))}
	if locked, err := h.lock.TryLock(); err == nil && !locked { // A drive without locks must still keep the work.
		return nil, fault.Inputf(fault.Pos{}, "another window has this unsaved work").Try("Go on with it there.")
	}
	return h, nil
}

// Write replaces the draft, and its journal unless that is nil.
func (h *Held) Write(d Draft, journal []byte) error {
	if journal != nil {
		err := output.Write(filepath.Join(h.store.folder(h.ID), "journal"), func(w io.Writer) error {
			_, err := w.Write(journal)
			return err
		})
		if err != nil {
			return err
		}
	}
	d.Format = newestFormat
	return writeJSON(filepath.Join(h.store.folder(h.ID), "draft.json"), d)
}

func writeJSON(path string, value any) error {
	return output.Write(path, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		encoder.SetIndent("", "  ")
		return encoder.Encode(value)
	})
}

// Release leaves the draft for a later run.
func (h *Held) Release() { _ = h.lock.Close() } // The lock ends with the process in any case.

// Remove deletes the draft.
func (h *Held) Remove() {
	h.Release()
	_ = os.RemoveAll(h.store.folder(h.ID)) // One that stays is only offered again.
}
