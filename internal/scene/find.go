package scene

import (
	"os"
	"path/filepath"
	"slices"

	"tandem/internal/fault"
	"tandem/internal/scene/tomldoc"
)

// Find returns the scene that a user means by a name. It takes the first of these that exists:
//
//  1. the file of that name
//  2. NAME/NAME.toml
//  3. the built-in scene of that name
//  4. NAME.toml
//
// A file without an extension, which is most often a program, comes last instead, unless it holds a scene.
func Find(name string) (File, error) {
	file := File{Path: name}
	other, hasOther := findByName(name)
	switch {
	case hasOther && filepath.Ext(name) == "" && !holdsScene(file):
		return other, nil
	case file.Exists():
		return file, nil
	case hasOther:
		return other, nil
	}
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		return File{}, fault.Inputf(fault.Pos{File: name}, "this is a folder, not a scene").Try("Name a .toml file in it.")
	}
	return File{}, fault.Inputf(fault.Pos{File: name}, "no such scene file, and no built-in scene of this name").
		Suggest(name, "built-in scenes", Builtins())
}

// findByName looks for a scene that is called name, but whose file is not.
func findByName(name string) (File, bool) {
	folder, _ := filepath.Abs(name) // This gives "." a name.
	inFolder := File{Path: filepath.Join(name, filepath.Base(folder)+".toml")}
	if name != "" && inFolder.Exists() {
		return inFolder, true
	}
	if slices.Contains(Builtins(), name) {
		return Builtin(name), true
	}
	withExtension := File{Path: name + ".toml"}
	return withExtension, withExtension.Exists()
}

// holdsScene reports whether a file on disk is the text of a scene. Being TOML is not enough, since an
// empty file and another program's settings are TOML too.
func holdsScene(file File) bool {
	info, err := os.Stat(file.Path)
	if err != nil || !info.Mode().IsRegular() { // Reading a named pipe could wait for ever.
		return false
	}
	text, err := file.read(tomldoc.ReadAll)
	if err != nil {
		return false
	}
	root := tomldoc.Parse(file.String(), string(text), &fault.List{})
	if len(root.Entries()) == 0 {
		return false
	}
	// With one of these keys it is a scene even if it has errors, which its author wants to see.
	for _, key := range []string{"extends", "buffers", "images", "layers", "probes"} {
		if root.Get(key) != nil {
			return true
		}
	}
	_, err = parse(file, string(text), Options{})
	return err == nil
}
