package changes

import (
	"maps"
	"os"
	"path/filepath"
	"slices"

	"tandem/internal/files/digest"
	"tandem/internal/files/output"
)

// files is the list of what a watcher watches. One thread at a time may use it.
type files struct {
	paths []string
	// sources has the folders in which any source file counts. It is nil if only the paths do.
	sources map[string]listing
}

// next returns the list that takes this one's place.
func (f *files) next(paths []string, anySource bool) *files {
	next := &files{paths: slices.Clone(paths)}
	if !anySource {
		return next
	}
	next.sources = map[string]listing{}
	for _, list := range []*files{f, next} {
		for dir := range list.foldersWith(list.names()) {
			next.sources[dir] = f.sources[dir]
		}
	}
	return next
}

func (f *files) equal(other *files) bool {
	return slices.Equal(f.paths, other.paths) && maps.EqualFunc(f.sources, other.sources, func(_, _ listing) bool { return true })
}

func (f *files) anySource() bool { return f.sources != nil }

// names returns where the paths lead, with symbolic links resolved: each file's entry in its folder,
// and that entry's target. They are the same unless the file itself is a link.
func (f *files) names() map[string]bool {
	names := map[string]bool{}
	for _, path := range f.paths {
		entry, _ := filepath.Abs(path) // Without a working folder there is nothing to watch.
		if dir, err := filepath.EvalSymlinks(filepath.Dir(entry)); err == nil {
			entry = filepath.Join(dir, filepath.Base(entry))
		}
		names[entry] = true
		if target, err := filepath.EvalSymlinks(entry); err == nil {
			names[target] = true
		}
	}
	return names
}

// foldersWith returns the folders of the names, and those in which any source file counts.
func (f *files) foldersWith(names map[string]bool) map[string]bool {
	dirs := map[string]bool{}
	for name := range names {
		dirs[filepath.Dir(name)] = true
	}
	for dir := range f.sources {
		dirs[dir] = true
	}
	return dirs
}

// look finds the files as they are now.
func (f *files) look() versions {
	paths := slices.Clone(f.paths)
	for dir, before := range f.sources {
		f.sources[dir] = before.update(dir)
		paths = append(paths, f.sources[dir].paths...)
	}
	found := versions{}
	for _, path := range paths {
		if info := versionOf(path); info != nil && info.Mode().IsRegular() {
			found[path] = info
		}
	}
	return found
}

// listing has the source files of a folder.
type listing struct {
	paths   []string
	folder  os.FileInfo // The folder was so when it was listed.
	entries int         // It had this many entries of any kind.
}

// update lists a folder again. One with very many entries, such as the frames of a film, is listed
// only if its time has changed. Others always are, since some drives keep no exact time for a folder.
func (l listing) update(dir string) listing {
	const many = 1000
	folder := versionOf(dir)
	if l.entries > many && digest.Unchanged(l.folder, folder) {
		return l
	}
	entries, _ := os.ReadDir(dir) // A folder that cannot be listed shows no sources.
	next := listing{folder: folder, entries: len(entries)}
	for _, entry := range entries {
		if output.IsSource(entry.Name()) {
			next.paths = append(next.paths, filepath.Join(dir, entry.Name()))
		}
	}
	return next
}

// versions has the size, the time and the identity of each path that leads to a plain file.
type versions map[string]os.FileInfo

// versionOf is nil if a path leads nowhere.
func versionOf(path string) os.FileInfo {
	refresh(path)
	info, err := os.Stat(path)
	if err != nil {
		return nil
	}
	return info
}

// changedSince returns the paths of the files that have been written, replaced, made or removed.
func (v versions) changedSince(before versions) (paths []string) {
	for path, info := range v {
		if !digest.Unchanged(before[path], info) {
			paths = append(paths, path)
		}
	}
	for path := range before {
		if v[path] == nil {
			paths = append(paths, path)
		}
	}
	return paths
}
