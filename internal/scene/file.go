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
	names, _ := fs.Glob(scenes.FS, "*.toml") // fails only on a bad pattern
	for i, name := range names {
		names[i] = strings.TrimSuffix(name, ".toml")
	}
	return names
}

// Builtin is the built-in scene of that name.
func Builtin(name string) File { return File{"scenes/" + name + ".toml", true} }

// Library is a file under the built-in kernels/.
func Library(name string) File { return File{path.Join("kernels", name), true} }

func (f File) String() string {
	if f.Builtin {
		return "builtin:" + f.Path
	}
	return f.Path
}

// OnDisk are the paths of the files that are not built in.
func OnDisk(files []File) (paths []string) {
	for _, f := range files {
		if !f.Builtin {
			paths = append(paths, f.Path)
		}
	}
	return paths
}

// Name is the file's name without folder or extension.
func (f File) Name() string { return strings.TrimSuffix(filepath.Base(f.Path), filepath.Ext(f.Path)) }

// OtherUse says what to do with a file whose name is not a scene's, and is "" for one whose name is.
func (f File) OtherUse() string {
	switch {
	case f.IsData():
		return "To show a data file: tandem view " + f.Path
	case f.endsIn(".cl", ".h"):
		return "Kernels run from a .toml scene that lists them under [program]. To start one: tandem new NAME"
	}
	return ""
}

// IsData reports whether the file's name is neither a scene's nor a kernel's.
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

// Exists reports whether f is there and is no folder.
func (f File) Exists() bool {
	if !f.Builtin {
		info, err := os.Stat(f.Path)
		return err == nil && !info.IsDir()
	}
	_, err := f.Read()
	return err == nil
}

// Read gives the whole file. Its error has no place: the caller knows who named the file.
func (f File) Read() ([]byte, error) { return f.read(io.ReadAll) }

func (f File) read(all func(io.Reader) ([]byte, error)) ([]byte, error) {
	var contents []byte
	r, err := f.Open()
	if err == nil {
		defer r.Close()
		contents, err = all(r)
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	if err != nil {
		return nil, fault.Inputf(fault.Pos{}, "cannot read %s: %v", f, err).Try("Check the path. In a scene, paths are relative to the scene file.")
	}
	return contents, nil
}

// OtherTOML reports whether a file's name is well known to be that of something else than a scene.
func OtherTOML(name string) bool {
	return slices.Contains([]string{"config.toml", "Cargo.toml", "pyproject.toml"}, name)
}
