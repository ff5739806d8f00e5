package output

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// lock is a hidden file beside an output. It lies there, and not in a folder of the user's own,
// so that it also holds against other users and other machines. The system unlocks it when its
// process dies, so a file that a kill has left behind blocks nothing.
type lock struct{ file *flock.Flock }

func lockName(p Pattern) string {
	resolved := p.resolved()
	folder, _ := filepath.Split(resolved.Stem())
	digest := sha256.Sum256([]byte(resolved.String()[len(folder):]))
	return filepath.Join(folder, fmt.Sprintf(".tandem-%x.lock", digest[:8]))
}

// tryLock reports whether no other run holds the lock. Where the folder cannot be written, or its
// file system has no locks, none can, and the output itself meets any error that matters.
func tryLock(name string) (l *lock, free bool) {
	_ = os.MkdirAll(filepath.Dir(name), 0o777)
	for {
		l := &lock{flock.New(name, flock.SetPermissions(0o666))}
		locked, err := l.file.TryLock()
		if err != nil {
			return l, true
		}
		if !locked {
			return nil, false
		}
		// The last holder may have removed the file between our opening it and our locking it.
		held, err := l.file.Stat()
		named, _ := os.Stat(name)
		if err != nil || os.SameFile(held, named) {
			return l, true
		}
		_ = l.file.Close()
	}
}

func (l *lock) release() {
	// Unix needs the file removed while it is locked, and Windows allows that only afterwards.
	err := os.Remove(l.file.Path())
	_ = l.file.Close()
	if err != nil {
		_ = os.Remove(l.file.Path())
	}
}

// Leftover is a file that a process leaves behind if it dies: a lock, or else one that the user
// should hear of.
type Leftover struct {
	Path string
	Note string // It is empty for a lock.
}

// CleanUp follows the death of the process. It removes a lock, and gives the note of any other
// file that is still there.
func (l Leftover) CleanUp() (note string) {
	if _, err := os.Lstat(l.Path); err != nil {
		return ""
	}
	if l.Note != "" {
		return l.Note
	}
	if stale, free := tryLock(l.Path); free {
		stale.release()
	}
	return ""
}
