package starter

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/scene"
	"tandem/internal/scene/tomldoc"
)

var (
	optionKeys = regexp.MustCompile(`^program\.options(\.\d+)?$`)
	// includeOption matches an -I, and the folder that follows it.
	includeOption = regexp.MustCompile(`(^|\s)-I\s*("[^"]*"|\S+)`)
)

// Move returns the text of a user's scene as it must be in another folder, to name the same files.
func Move(text string, from scene.File, folder string) (string, error) {
	m := mover{from, folder}
	var errs fault.List
	root := tomldoc.Parse(from.String(), text, &errs)
	if errs.Len() > 0 || m.path(".") == "." {
		return text, errs.Err()
	}
	var edits []tomldoc.Edit
	afterOption := false
	walk(root, nil, func(keys []string, n *tomldoc.Node) {
		old, isText := n.AsText()
		value := m.value(strings.Join(keys, "."), old)
		if afterOption { // The folder of an -I may be an item of its own.
			value = m.path(old)
		}
		afterOption = old == "-I"
		if isText && value != old {
			edits = append(edits, tomldoc.Edit{Path: keys, Value: tomldoc.Quote(value)})
		}
	})
	text, err := tomldoc.Apply(text, edits...)
	if err != nil {
		return "", err
	}
	return m.keepHeaders(text, root.Peek("program"))
}

type mover struct {
	from   scene.File
	folder string
}

// path turns one that the scene has written into one that leads there from the new folder.
func (m mover) path(written string) string {
	whole, err := filepath.Abs(m.from.Beside(written).Path)
	folder, folderErr := filepath.Abs(m.folder)
	if err != nil || folderErr != nil {
		return written
	}
	// A path that was relative stays so, since the two folders may be parts of one project.
	if relative, err := filepath.Rel(folder, whole); err == nil && !filepath.IsAbs(written) {
		return filepath.ToSlash(relative)
	}
	return scene.PathFrom(folder, whole)
}

func (m mover) value(key, old string) string {
	switch {
	case key == "extends" && !m.from.Parent(old).Builtin:
		parent, _ := filepath.Rel(filepath.Dir(m.from.Path), m.from.Parent(old).Path)
		if filepath.IsAbs(old) {
			parent = m.from.Parent(old).Path
		}
		return m.path(parent)
	case kernelKeys.MatchString(key) && strings.Contains(old, ":"):
		colon := strings.LastIndex(old, ":")
		return m.path(old[:colon]) + old[colon:]
	case optionKeys.MatchString(key):
		return includeOption.ReplaceAllStringFunc(old, func(option string) string {
			parts := includeOption.FindStringSubmatch(option)
			return parts[1] + `-I"` + m.path(strings.Trim(parts[2], `"`)) + `"`
		})
	case sourceKeys.MatchString(key) || imageKeys.MatchString(key) || fileKeys.MatchString(key):
		return m.path(old)
	}
	return old
}

// keepHeaders has the compiler still look in the old folder, if a header lies there that is not beside its source.
func (m mover) keepHeaders(text string, program *tomldoc.Node) (string, error) {
	code, _ := program.Peek("code").AsText()
	elsewhere := slices.ContainsFunc(program.Peek("sources").List(), func(n *tomldoc.Node) bool { return filepath.Dir(n.Text("")) != "." })
	if headers, _ := filepath.Glob(m.from.Beside("*.h").Path); headers == nil || !strings.Contains(code, "#include") && !elsewhere {
		return text, nil
	}
	options := tomldoc.Parse("", text, new(fault.List)).At([]string{"program", "options"})
	var items []string
	for _, n := range options.List() {
		items = append(items, n.Source())
	}
	items = append(items, tomldoc.Quote("-I"+m.path(".")))
	return tomldoc.Apply(text, tomldoc.Edit{Path: []string{"program", "options"}, Value: "[" + strings.Join(items, ", ") + "]"})
}
