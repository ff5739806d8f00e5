package output

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tandem/internal/fault"
)

// Confine refuses a path that is not in dir once its links are followed. It is for the names
// that the user has not spelt out.
func Confine(dir, path string) error {
	relative, err := filepath.Rel(resolve(dir), resolve(path))
	if err == nil && relative != "." && filepath.IsLocal(relative) {
		return nil
	}
	return fault.Inputf(fault.Pos{File: path}, "a symbolic link leads from here out of the folder %s", filepath.Clean(dir)).
		Try("Remove the link, or write to another folder.")
}

// Same reports whether two paths lead to one plain file, which need not exist.
func Same(a, b string) bool {
	first, errA := os.Stat(a)
	second, errB := os.Stat(b)
	if errA == nil && errB == nil {
		return first.Mode().IsRegular() && os.SameFile(first, second)
	}
	return resolve(a) == resolve(b)
}

// resolve is the absolute path without links, as far as it exists.
func resolve(path string) string {
	if target, err := follow(path); err == nil {
		path = target
	}
	path, _ = filepath.Abs(path) // Without a working folder, nothing is inside anything.
	rest := ""
	for {
		if target, err := filepath.EvalSymlinks(path); err == nil {
			return filepath.Join(target, rest)
		}
		if path == filepath.Dir(path) {
			return filepath.Join(path, rest)
		}
		rest = filepath.Join(filepath.Base(path), rest)
		path = filepath.Dir(path)
	}
}

// IsSource reports whether a name is that of a scene, a kernel, a header or a shader.
func IsSource(path string) bool {
	return slices.Contains([]string{".toml", ".cl", ".h", ".clh", ".inc", ".glsl"}, strings.ToLower(filepath.Ext(path)))
}

// CheckpointMagic starts every checkpoint.
const CheckpointMagic = "\x89TANDEM\n"

func holdsCheckpoint(path string) bool {
	if !IsFile(path) {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, len(CheckpointMagic))
	_, err = io.ReadFull(file, start)
	return err == nil && string(start) == CheckpointMagic
}

// IsFile reports whether path leads to a plain file, and not to a standard stream that was sent to one.
func IsFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && standardStream(info) == nil
}
