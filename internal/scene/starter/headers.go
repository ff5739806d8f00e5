package starter

import (
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"tandem/internal/scene"
	"tandem/internal/scene/tomldoc"
)

// include matches the name of a header in an #include, or in a macro that an #include may expand.
var include = regexp.MustCompile(`(?m)^([ \t]*#[ \t]*(?:include|define[ \t]+\w+)[ \t]*["<])([^">\n]+)`)

// headerSearch finds the headers of one source.
type headerSearch struct {
	*bundle
	folders []scene.File  // These are searched after that of the including file.
	key     *tomldoc.Node // It names the source.
}

// copyHeaders adds the headers of a source whose copy will lie in a folder. It returns the source's
// text, in which a header has another name only if its own would not lead to its copy.
func (b *bundle) copyHeaders(text string, source scene.File, folder string, key *tomldoc.Node) string {
	search := headerSearch{bundle: b, folders: []scene.File{source.Beside(".")}, key: key}
	for _, s := range b.sources {
		if s.File != source {
			continue
		}
		search.folders = append(search.folders, s.IncludeDirs...)
		for _, define := range s.Defines { // Every source looks in the top folder.
			search.follow("#include "+define.Text, source, ".")
		}
	}
	return search.follow(text, source, folder)
}

func (s headerSearch) follow(text string, from scene.File, folder string) string {
	return include.ReplaceAllStringFunc(text, func(line string) string {
		match := include.FindStringSubmatch(line)
		return match[1] + s.copyHeader(match[2], from, folder)
	})
}

// copyHeader returns the name by which a file in the folder includes the header's copy.
func (s headerSearch) copyHeader(name string, from scene.File, folder string) string {
	if strings.HasPrefix(name, "tandem/") && from.Builtin {
		return name // Tandem's own headers are there for every scene.
	}
	header, contents, found := s.find(name, from)
	if !found {
		return name
	}
	to, copied := s.headers[header]
	if !copied {
		to = path.Join(folder, name)
		if !fs.ValidPath(to) || filepath.IsAbs(name) {
			to = path.Join(folder, path.Base(name))
		}
		s.headers[header] = to
		s.add(header, to, []byte(s.follow(tomldoc.Decode(string(contents)), header, path.Dir(to))), s.key)
	}
	relative, err := filepath.Rel(folder, to)
	if err != nil || to == path.Join(folder, name) {
		return name
	}
	return filepath.ToSlash(relative)
}

func (s headerSearch) find(name string, from scene.File) (header scene.File, contents []byte, found bool) {
	places := []scene.File{from.Beside(name)}
	for _, folder := range s.folders {
		places = append(places, scene.File{Path: folder.Path + "/.", Builtin: folder.Builtin}.Beside(name))
	}
	for _, place := range places {
		if contents, err := s.read(place); err == nil {
			return place, contents, true
		}
	}
	return scene.File{}, nil, false
}
