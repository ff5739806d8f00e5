package window

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"

	"tandem/internal/ui"
)

// listingVariable names a folder, in which each window then keeps a list of its controls. A test or a
// script finds them there by name, and works them with the real mouse and keys.
const listingVariable = "TANDEM_CONTROLS"

// listing is that file. Its zero value writes none.
type listing struct {
	path  string
	scale func() float64
	last  []byte
}

// newListing takes the file's name: a window's handle, which on X11 is its ID, or a page's number.
func newListing(name string, widgets *ui.UI, scale func() float64) listing {
	folder := os.Getenv(listingVariable)
	if folder == "" {
		return listing{}
	}
	widgets.Lists = true
	return listing{path: filepath.Join(folder, name+".json"), scale: scale}
}

// write replaces the file if it would differ. Settled says that all that the user has asked for has been done.
func (l *listing) write(widgets *ui.UI, settled bool) {
	if l.path == "" {
		return
	}
	text, err := json.Marshal(struct {
		Scale    float64
		Gesture  uint64
		Settled  bool
		Controls []ui.Control
	}{l.scale(), widgets.Gesture, settled && !widgets.Holding(), widgets.Controls})
	if err != nil || bytes.Equal(text, l.last) {
		return
	}
	l.last = text
	// A reader must never meet half a file. It need not reach the disk, and a test notices if it is missing.
	if os.WriteFile(l.path+".new", text, 0o600) == nil {
		_ = os.Rename(l.path+".new", l.path)
	}
}
