// Package starter writes the folder of a new scene, from the template or from another scene.
package starter

import (
	"embed"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tandem/internal/elem"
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

// schemaLine matches the first line of a scene that `tandem new` has written.
var schemaLine = regexp.MustCompile(`\A#:schema .*\n`)

// Write makes the folder dir, with a scene of the same name, and lists the files in it. The scene
// is a copy of the one that from names, or the template where that is empty.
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
	}
	b, original := fromTemplate(name)
	if from != "" {
		var err error
		b, original, err = fromScene(from)
		if err != nil {
			return nil, err
		}
	}
	text, err := b.gather(original)
	if err != nil {
		return nil, fault.Locate(err, fault.Pos{File: original.String()})
	}
	if from == "" {
		text, err = tomldoc.Apply(text, tomldoc.Edit{Path: []string{"title"}, Value: tomldoc.Quote(name)})
		if err != nil {
			return nil, fault.Locate(err, fault.Pos{File: original.String()})
		}
	}
	sceneFile := name + ".toml"
	b.files[sceneFile] = []byte("#:schema ./" + schemaFile + "\n" + schemaLine.ReplaceAllString(text, ""))
	b.files[schemaFile] = []byte(schema.JSON())
	names := slices.Concat([]string{sceneFile}, b.names, []string{schemaFile})
	return names, create(dir, b.files)
}

// fromTemplate returns a bundle that renames the template's files after the new scene, and the scene to copy.
func fromTemplate(name string) (b *bundle, original scene.File) {
	return &bundle{
		read:   func(file scene.File) ([]byte, error) { return fs.ReadFile(template, file.Path) },
		rename: func(file string) string { return strings.Replace(file, templateName, name, 1) },
	}, scene.File{Path: path.Join("template", templateName+".toml"), Builtin: true}
}

// fromScene is like fromTemplate, but keeps the files' names, which comments and "file.cl:kernel"
// may refer to. It refuses a scene with errors, whose files cannot all be known.
func fromScene(name string) (b *bundle, original scene.File, err error) {
	original = scene.Builtin(name)
	if !slices.Contains(scene.Builtins(), name) {
		original, err = scene.Find(name)
		if err != nil {
			return nil, original, err
		}
	}
	// Copying needs no device, so any type that is no scalar or vector is taken for a struct.
	unmeasured := func(_ []*scene.Source, name string) (*elem.Struct, []string, error) {
		return scene.Unmeasured(name), nil, nil
	}
	s, err := scene.Load(original, scene.Options{Measure: unmeasured})
	if err != nil {
		return nil, original, err
	}
	return &bundle{read: scene.File.Read, rename: func(file string) string { return file }, sources: s.Program.Sources}, original, nil
}
