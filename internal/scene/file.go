package scene

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"tandem/internal/fault"
	"tandem/kernels"
	"tandem/scenes"
)

// File is a file on disk, or one in the binary's own scenes/ or kernels/.
type File struct {
	Path    string
	Builtin bool
}

// Builtins lists the names of the built-in scenes.
func Builtins() []string {
	names, _ := fs.Glob(scenes.FS, "*.toml") // Glob fails only on a bad pattern.
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, ".toml")
	}
	return names
}

// Builtin returns the built-in scene of that name.
func Builtin(name string) File { return File{"scenes/" + name + ".toml", true} }

// Library returns a file under the built-in kernels/.
func Library(name string) File { return File{path.Join("kernels", name), true} }

func (f File) String() string {
	if f.Builtin {
		return "builtin:" + f.Path
	}
	return f.Path
}

// OnDisk returns the paths of the files that are not built in.
func OnDisk(files []File) (paths []string) {
	for _, f := range files {
		if !f.Builtin {
			paths = append(paths, f.Path)
		}
	}
	return paths
}

// Name returns the file's name without folder or extension.
func (f File) Name() string { return strings.TrimSuffix(filepath.Base(f.Path), filepath.Ext(f.Path)) }

// OtherUse says what to do with a file whose extension is not a scene's. For a scene it returns "".
func (f File) OtherUse() string {
	switch {
	case f.IsData():
		return "To show a data file: tandem view " + f.Path
	case f.endsIn(".cl", ".h"):
		return "Kernels run from a .toml scene that lists them under [program]. To start one: tandem new NAME"
	}
	return ""
}

// IsData reports whether the file's extension is neither a scene's nor a kernel's.
func (f File) IsData() bool { return !f.endsIn(".toml", "", ".cl", ".h") }

func (f File) endsIn(extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(f.Path)))
}

// Beside resolves a path that is written in f.
func (f File) Beside(name string) File {
	switch {
	case filepath.IsAbs(name):
		return File{Path: name}
	case f.Builtin:
		return File{path.Join(path.Dir(f.Path), name), true}
	}
	return File{Path: filepath.Join(filepath.Dir(f.Path), name)}
}

// Open opens the file for reading.
func (f File) Open() (fs.File, error) {
	if !f.Builtin {
		return os.Open(f.Path)
	}
	if name, ok := strings.CutPrefix(f.Path, "kernels/"); ok {
		return kernels.FS.Open(name)
	}
	return scenes.FS.Open(strings.TrimPrefix(f.Path, "scenes/"))
}

// Exists reports whether f exists and is not a folder.
func (f File) Exists() bool {
	if !f.Builtin {
		info, err := os.Stat(f.Path)
		return err == nil && !info.IsDir()
	}
	_, err := f.Read()
	return err == nil
}

// Read returns the whole file. Its error has no place, since only the caller knows where the file was named.
func (f File) Read() ([]byte, error) { return f.read(io.ReadAll) }

func (f File) read(readAll func(io.Reader) ([]byte, error)) ([]byte, error) {
	r, err := f.Open()
	if err != nil {
		return nil, f.cannotRead(err)
	}
	defer r.Close()
	contents, err := readAll(r)
	if err != nil {
		return nil, f.cannotRead(err)
	}
	return contents, nil
}

func (f File) cannotRead(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err // The message names the path already.
	}
	return fault.Inputf(fault.Pos{}, "cannot read %s: %v", f, err).Try("Check the path. In a scene, paths are relative to the scene file.")
}

// OtherTOML reports whether a file's name is well known to belong to something other than a scene.
func OtherTOML(name string) bool {
	return slices.Contains([]string{"config.toml", "Cargo.toml", "pyproject.toml"}, name)
}

// PathFrom is an absolute path as a scene in a folder writes it. It is relative if the file lies inside
// that folder, so that the two can be moved together. The folder may be empty for none.
func PathFrom(folder, path string) string {
	base, err := filepath.Abs(folder)
	if folder == "" || err != nil {
		return filepath.ToSlash(path)
	}
	if relative, err := filepath.Rel(base, path); err == nil && filepath.IsLocal(relative) {
		path = relative
	}
	return filepath.ToSlash(path)
}
