// Package starter writes the folder of a new scene, from the template or from a built-in scene.
package starter

import (
	"embed"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/scene"
	"tandem/internal/scene/schema"
	"tandem/internal/scene/tomldoc"
)

//go:embed template
var template embed.FS

const (
	templateName = "ripples"
	schemaFile   = "tandem.schema.json"
)

// plainName matches the names that a new scene may have. One that starts with a dot would be hidden
// from `tandem test`, and one that starts with a dash would be taken for a flag.
var plainName = regexp.MustCompile(`^[\pL\pN_]([\pL\pM\pN_ .+-]*[\pL\pM\pN_+-])?$`)

// Write makes the folder dir, with a scene of the same name, and lists the files in it. The scene
// is a copy of the built-in one named from, or the template where that is empty.
func Write(dir, from string) ([]string, error) {
	dir = filepath.Clean(dir)
	name := filepath.Base(dir)
	pos := fault.Pos{File: dir}
	switch {
	case !plainName.MatchString(name):
		return nil, fault.Inputf(pos, "this cannot name a new scene").Try("Use letters, digits, - and _, as in: tandem new my-scene")
	case strings.EqualFold(filepath.Ext(name), ".toml"):
		return nil, fault.Inputf(pos, "NAME is a folder, not a file").Try("Leave out the .toml.")
	case scene.OtherTOML(name + ".toml"):
		return nil, fault.Inputf(pos, "`tandem test` would not take %s.toml for a scene", name).Try("Choose another name.")
	case from != "" && !slices.Contains(scene.Builtins(), from):
		return nil, fault.Inputf(fault.Pos{File: "--from " + from}, "no built-in scene has this name").Suggest(from, "built-in scenes", scene.Builtins())
	}
	b, original := fromTemplate(name)
	if from != "" {
		b, original = fromBuiltin(from)
	}
	text, err := b.gather(original)
	if err != nil {
		return nil, fault.Locate(err, fault.Pos{File: original})
	}
	if from == "" {
		text, err = tomldoc.Apply(text, tomldoc.Edit{Path: []string{"title"}, Value: tomldoc.Quote(name)})
		if err != nil {
			return nil, fault.Locate(err, fault.Pos{File: original})
		}
	}
	sceneFile := name + ".toml"
	b.files[sceneFile] = []byte("#:schema ./" + schemaFile + "\n" + text)
	b.files[schemaFile] = []byte(schema.JSON())
	names := slices.Concat([]string{sceneFile}, b.names, []string{schemaFile})
	return names, create(dir, b.files)
}

// fromTemplate returns a bundle that renames the template's files after the new scene, and the path
// of the scene to copy.
func fromTemplate(name string) (b *bundle, original string) {
	return &bundle{
		read:   func(file string) ([]byte, error) { return fs.ReadFile(template, file) },
		rename: func(file string) string { return strings.Replace(file, templateName, name, 1) },
	}, path.Join("template", templateName+".toml")
}

// fromBuiltin is like fromTemplate, but keeps the files' names, which comments and "file.cl:kernel"
// may refer to.
func fromBuiltin(name string) (b *bundle, original string) {
	return &bundle{
		read:   func(file string) ([]byte, error) { return scene.File{Path: file, Builtin: true}.Read() },
		rename: func(file string) string { return file },
	}, scene.Builtin(name).Path
}
