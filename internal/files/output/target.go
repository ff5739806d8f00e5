package output

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

var (
	errFolder = errors.New("it is a folder")
	errNoName = errors.New("its name is empty")
	errLoop   = errors.New("its symbolic links form a loop")
)

// target is where the bytes meant for a path go.
type target struct {
	path   string
	info   fs.FileInfo // It is nil while there is no such file.
	stream *os.File    // It is set where the path is the standard output or the standard error.
}

func (t target) special() bool { return t.info != nil && !t.info.Mode().IsRegular() }

// direct reports whether the target gets each write as it comes, since it cannot be replaced.
func (t target) direct() bool { return t.stream != nil || t.special() }

// Target is the file that path leads to, which need not exist. It also reports whether that is
// a device, a pipe or a standard stream.
func Target(path string) (file string, direct bool, err error) {
	t, err := locate(path)
	return t.path, t.direct(), Explain(path, err)
}

func locate(path string) (target, error) {
	if path == "" {
		return target{}, errNoName
	}
	info, err := os.Stat(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return target{}, err
	}
	t := target{path: path, info: info}
	if os.IsPathSeparator(path[len(path)-1]) || info != nil && info.IsDir() {
		return t, errFolder
	}
	if info != nil {
		t.stream = standardStream(info)
		if t.direct() {
			return t, nil
		}
		// A rename would go through a read-only file's protection.
		f, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return t, err
		}
		_ = f.Close()
	}
	t.path, err = follow(path)
	return t, err
}

// standardStream knows /dev/stdout even when the shell has pointed it at a regular file.
func standardStream(info fs.FileInfo) *os.File {
	for _, f := range []*os.File{os.Stdout, os.Stderr} {
		if own, err := f.Stat(); err == nil && os.SameFile(info, own) {
			return f
		}
	}
	return nil
}

// follow differs from filepath.EvalSymlinks in following a link to a file that is yet to exist.
func follow(path string) (string, error) {
	for range 40 {
		dir, name := filepath.Split(path)
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			dir = resolved
		}
		path = filepath.Join(dir, name)
		info, _ := os.Lstat(path)
		if info == nil || info.Mode()&fs.ModeSymlink == 0 {
			return path, nil
		}
		link, err := os.Readlink(path)
		if err != nil {
			return "", err
		}
		path = link
		if !filepath.IsAbs(link) {
			path = dir + string(filepath.Separator) + link // Join would cancel ".." against a link.
		}
	}
	return "", errLoop
}

// nearestFolder is the innermost folder above path that exists.
func nearestFolder(path string) string {
	dir := filepath.Dir(path)
	if _, err := os.Lstat(dir); errors.Is(err, fs.ErrNotExist) && dir != path {
		return nearestFolder(dir)
	}
	return dir
}
