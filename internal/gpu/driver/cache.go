package driver

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"tandem/internal/fault"
)

// CacheDir is where Tandem keeps what it can do without.
func CacheDir() string {
	dir, err := os.UserCacheDir()
	if err != nil {
		dir = os.TempDir()
	}
	return filepath.Join(dir, "tandem")
}

// Cache is where the workers' drivers keep what they compile.
//
// PoCL cannot work without its cache, because it compiles through files there. Where it cannot make
// the folder it lists no device, and where the disk is full it fails a build or ends the process.
// So a cache that cannot be written is replaced by a temporary folder before any driver starts.
type Cache struct {
	Env      []string     // This points the drivers at the temporary folder. It is nil if there is none.
	Replaced *fault.Error // This says why there is one.

	temporary string
}

// OpenCache tries the cache folders, and replaces them if need be. The caller must call Close.
func OpenCache() *Cache {
	c := &Cache{}
	problem := c.Problem()
	if problem == nil {
		return c
	}
	// Without room here either, the run goes on as it is: a GPU's driver needs no cache.
	dir, err := os.MkdirTemp("", "tandem-cache-")
	if err != nil {
		return c
	}
	if checkRoom(dir) != nil {
		_ = os.RemoveAll(dir)
		return c
	}
	c.temporary, c.Replaced = dir, problem
	c.Env = []string{"XDG_CACHE_HOME=" + dir, "POCL_CACHE_DIR=" + filepath.Join(dir, "pocl")}
	return c
}

// Problem names a folder in use that cannot be written at present, or is nil.
func (c *Cache) Problem() *fault.Error {
	for _, f := range c.folders() {
		existing := nearestExisting(f.path)
		err := checkRoom(existing)
		if err == nil {
			continue
		}
		if onPath, ok := errors.AsType[*fs.PathError](err); ok {
			err = onPath.Err
		}
		return fault.Machinef("cannot keep compiled kernels in %s: %v", existing, err).
			Try("Make room there, or name another folder in the environment variable %s.", f.variable)
	}
	return nil
}

// folder is a cache folder, with the environment variable that moves it.
type folder struct{ path, variable string }

func (c *Cache) folders() []folder {
	if c.temporary != "" {
		return []folder{{c.temporary, "TMPDIR"}}
	}
	if runtime.GOOS != "linux" {
		return nil
	}
	user, _ := os.UserCacheDir() // Without a home, PoCL uses /tmp.
	user = cmp.Or(user, "/tmp")
	if own := os.Getenv("POCL_CACHE_DIR"); own != "" {
		return []folder{{own, "POCL_CACHE_DIR"}, {user, "XDG_CACHE_HOME"}}
	}
	return []folder{{filepath.Join(user, "pocl", "kcache"), "XDG_CACHE_HOME"}}
}

// Close removes the temporary folder, if there is one.
func (c *Cache) Close() {
	if c.temporary != "" {
		_ = os.RemoveAll(c.temporary) // A stray temporary folder is no reason to fail.
	}
}

// nearestExisting is path, or the innermost folder above it that exists.
func nearestExisting(path string) string {
	for {
		_, err := os.Stat(path)
		if err == nil || filepath.Dir(path) == path {
			return path
		}
		path = filepath.Dir(path)
	}
}

// checkRoom writes as much as one build needs, and removes it. Unlike asking for the free space,
// that also finds a quota, a read-only disk and a missing permission.
func checkRoom(dir string) error {
	const oneBuild = 2 << 20
	file, err := os.CreateTemp(dir, ".tandem-room-")
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(file.Name()) }()
	_, writeErr := file.Write(make([]byte, oneBuild))
	closeErr := file.Close()
	return cmp.Or(writeErr, closeErr)
}
