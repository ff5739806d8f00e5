package drafts

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
)

// Recent is a scene or a data file that a window has shown.
type Recent struct {
	Path        string `json:"path"`
	Description string `json:"description"`
}

func (s Store) recentPath() string { return filepath.Join(s.Dir, "recent.json") }

// Recent lists those that still exist, the latest first.
func (s Store) Recent() (all []Recent) {
	if text, err := os.ReadFile(s.recentPath()); err == nil && s.Dir != "" {
		_ = json.Unmarshal(text, &all) // A damaged list starts again.
	}
	return slices.DeleteFunc(all, func(r Recent) bool {
		_, err := os.Stat(r.Path)
		return err != nil
	})
}

// Remember puts a file at the head of the list.
func (s Store) Remember(file Recent) {
	const most = 8
	if s.Dir == "" {
		return
	}
	all := slices.DeleteFunc(s.Recent(), func(r Recent) bool { return r.Path == file.Path })
	all = slices.Insert(all, 0, file)
	_ = writeJSON(s.recentPath(), all[:min(len(all), most)]) // The list is only a convenience.
}
