// Package digest tells files apart by their contents.
package digest

import (
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/cespare/xxhash/v2"
)

// Cache reads a file again only when it has been saved again. Any thread may use it, and the zero
// Cache is empty.
type Cache struct {
	mu    sync.Mutex
	files map[string]known
}

type known struct {
	info   os.FileInfo
	digest string
}

// Of is the digest of a plain file. It is empty if the file cannot be read, which its reader will report.
func (c *Cache) Of(path string) string {
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return ""
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if old, found := c.files[path]; found && Unchanged(old.info, info) {
		return old.digest
	}
	hash := xxhash.New()
	if _, err := io.Copy(hash, file); err != nil {
		return ""
	}
	if c.files == nil {
		c.files = map[string]known{}
	}
	digest := fmt.Sprintf("%016x", hash.Sum64())
	c.files[path] = known{info, digest}
	return digest
}

// Unchanged reports whether two looks at a path have found one file, which was not written in between.
// It is false if either is nil.
func Unchanged(before, now os.FileInfo) bool {
	return os.SameFile(before, now) && before.Size() == now.Size() && before.ModTime().Equal(now.ModTime())
}
