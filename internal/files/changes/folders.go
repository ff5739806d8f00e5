package changes

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/fsnotify/fsnotify"
)

// folders keeps a watch on the folders that a list of paths leads to.
//
// A watch stays with a folder, not with its path, and hears nothing when a folder or a link higher
// up is replaced. So update follows the paths again. Watching every folder up to the root would
// instead need permission to list each one, and on macOS a descriptor for every file in them.
type folders struct {
	events      *fsnotify.Watcher
	paths       map[string]location
	known       map[string]folder
	keepEarlier bool // Folders stay watched when no path leads to them any more.
}

// location is where a path leads, with symbolic links resolved: the file's entry in its folder,
// and that entry's target. They are the same unless the file itself is a link.
type location [2]string

// folder is what update last found under a name.
type folder struct {
	info    os.FileInfo // This is nil if the folder was missing.
	watched bool
}

func locate(path string) location {
	entry, _ := filepath.Abs(path) // Without a working folder there is nothing to watch.
	if dir, err := filepath.EvalSymlinks(filepath.Dir(entry)); err == nil {
		entry = filepath.Join(dir, filepath.Base(entry))
	}
	target, err := filepath.EvalSymlinks(entry)
	if err != nil {
		return location{entry, entry}
	}
	return location{entry, target}
}

// setPaths replaces the paths. One that is in both lists keeps its location, so that the next
// update still notices if it has moved.
func (f *folders) setPaths(paths []string, keepEarlier bool) {
	earlier := f.paths
	f.paths, f.keepEarlier = map[string]location{}, keepEarlier
	for _, path := range paths {
		at, found := earlier[path]
		if !found {
			at = locate(path)
		}
		f.paths[path] = at
	}
}

// names returns the names under which the files appear in events.
func (f *folders) names() map[string]bool {
	names := map[string]bool{}
	for _, at := range f.paths {
		names[at[0]], names[at[1]] = true, true
	}
	return names
}

// update watches the folders that the paths lead to. It returns the files that may have changed
// without an event, because their path leads elsewhere or their folder has been replaced.
func (f *folders) update() (replaced []string) {
	for path, before := range f.paths {
		at := locate(path)
		if at != before {
			f.paths[path] = at
			replaced = append(replaced, at[1])
		}
	}
	files := map[string][]string{}
	for name := range f.names() {
		dir := filepath.Dir(name)
		files[dir] = append(files[dir], name)
	}

	// Old watches go first, since a folder that has been renamed cannot be watched under two names.
	watchList := f.events.WatchList()
	for dir, before := range f.known {
		// A new folder may reuse the inode of a deleted one. Only the lost watch shows that.
		same := before.isAt(dir) && (!before.watched || slices.Contains(watchList, dir))
		if same && (files[dir] != nil || f.keepEarlier) {
			continue
		}
		_ = f.events.Remove(dir) // The watch may have gone with its folder.
		delete(f.known, dir)
		replaced = append(replaced, files[dir]...)
	}
	for dir := range files {
		if _, found := f.known[dir]; !found {
			info, _ := os.Stat(dir) // The scene's own error names a folder that is missing.
			_ = f.events.Add(dir)
			f.known[dir] = folder{info, slices.Contains(f.events.WatchList(), dir)}
		}
	}
	return replaced
}

// isAt reports whether the name still leads to this folder, or is still missing.
func (f folder) isAt(name string) bool {
	info, err := os.Stat(name)
	if err != nil || f.info == nil {
		return err != nil && f.info == nil
	}
	return os.SameFile(info, f.info)
}
