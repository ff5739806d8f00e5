package view

import (
	"io"
	"os"
	"path/filepath"
	"sync"

	"tandem/internal/fault"
	"tandem/internal/files/data"
	"tandem/internal/files/output"
)

// Save writes the draft to a file.
func (d Draft) Save(path string) error {
	return output.Write(path, func(w io.Writer) error {
		_, err := io.WriteString(w, d.Text)
		return err
	})
}

// Scratch holds the temporary scenes, which the user did not ask to keep. Any thread may use it.
type Scratch struct {
	mu      sync.Mutex
	folders []string
}

// Write drafts a scene, and saves it under the data file's name in a temporary folder.
func (s *Scratch) Write(r Request) (path string, draft Draft, err error) {
	draft, err = Write(r, "")
	if err != nil {
		return "", draft, err
	}
	folder, err := os.MkdirTemp("", "tandem-view-")
	if err != nil {
		return "", draft, fault.Failedf("cannot make a folder for the scene: %v", err).Try("Name a file for it: tandem view %q --scene FILE.toml", r.Path)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.folders = append(s.folders, folder)
	path = filepath.Join(folder, data.Stem(r.Path)+".toml")
	return path, draft, draft.Save(path)
}

// Remove deletes the scenes.
func (s *Scratch) Remove() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, folder := range s.folders {
		_ = os.RemoveAll(folder) // A temporary folder that is left behind does no harm.
	}
}
