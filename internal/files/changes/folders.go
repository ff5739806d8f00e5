package changes

import (
	"os"
	"slices"

	"github.com/fsnotify/fsnotify"
)

// folders keeps the system's watches. They are on folders, since many editors save by renaming a
// new file over the old one. One thread at a time may call watch, and any may call close.
//
// A watch stays with a folder, not with its path, and hears nothing when a folder or a link higher
// up is replaced. A poll then finds other files, and the watches are moved.
type folders struct {
	events  *fsnotify.Watcher      // This is nil if there are no events to be had.
	watched map[string]os.FileInfo // Each path led to this folder when its watch began.
}

// watch leaves a watch on each of the folders, as far as the system allows, and on no other.
func (f *folders) watch(dirs map[string]bool) {
	if f.events == nil {
		return
	}
	// Old watches go first, since a folder that has been renamed cannot be watched under two names.
	watchList := f.events.WatchList()
	for dir, before := range f.watched {
		// A new folder may reuse the inode of a deleted one. Only the lost watch shows that.
		if dirs[dir] && os.SameFile(before, versionOf(dir)) && slices.Contains(watchList, dir) {
			continue
		}
		_ = f.events.Remove(dir) // The watch may have gone with its folder.
		delete(f.watched, dir)
	}
	for dir := range dirs {
		if _, found := f.watched[dir]; found {
			continue
		}
		info := versionOf(dir)
		if err := f.events.Add(dir); err == nil { // Otherwise the polls find its saves, and the next call tries again.
			f.watched[dir] = info
		}
	}
}

func (f *folders) close() {
	if f.events != nil {
		_ = f.events.Close() // Nothing is lost if this fails.
	}
}
