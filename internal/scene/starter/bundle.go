package starter

import (
	"bytes"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/scene/tomldoc"
)

// fileKeys matches the dotted keys under which a scene names a file. A list of one may be written
// without brackets, and so lack an index.
var fileKeys = regexp.MustCompile(`^(program\.(sources|binary)(\.\d+)?|(buffers|images)\.\w+\.file|layers(\.\d+)?\.(file|fragment|vertex)|tests(\.\d+)?\.(image|load\.\w+))$`)

var include = regexp.MustCompile(`(?m)^\s*#\s*include\s*"([^"]+)"`)

// bundle gathers the files that a scene needs, for one folder. Its paths have slashes.
type bundle struct {
	read   func(file string) ([]byte, error)
	rename func(file string) string

	files map[string][]byte
	names []string // These are the keys of files, in the order in which they were found.
	errs  fault.List
}

// gather reads the files that the scene names, and returns the scene's text with their new paths.
func (b *bundle) gather(scene string) (string, error) {
	text, err := b.read(scene)
	if err != nil {
		return "", err
	}
	b.files = map[string][]byte{}
	var edits []tomldoc.Edit
	walk(tomldoc.Parse(scene, string(text), &b.errs), nil, func(keys []string, n *tomldoc.Node) {
		old, isText := n.AsText()
		if !isText || !fileKeys.MatchString(strings.Join(keys, ".")) {
			return
		}
		name := path.Clean(old)
		if !fs.ValidPath(name) { // The file lies outside the scene's folder.
			name = path.Base(name)
		}
		name = b.rename(name)
		b.add(path.Join(path.Dir(scene), old), name, n)
		edits = append(edits, tomldoc.Edit{Path: keys, Value: tomldoc.Quote(name)})
	})
	if err := b.errs.Err(); err != nil {
		return "", err
	}
	return tomldoc.Apply(string(text), edits...)
}

// add copies a file that n names, with the headers beside it that it includes.
func (b *bundle) add(from, to string, n *tomldoc.Node) {
	contents, err := b.read(from)
	if err != nil {
		b.errs.Add(fault.Locate(err, n.Pos))
		return
	}
	if other, taken := b.files[to]; taken || !fs.ValidPath(to) {
		if !bytes.Equal(other, contents) {
			n.Errorf("the copy has no room for %s at %s", from, to).Try("Copy this scene from Tandem's source by hand.")
		}
		return
	}
	b.files[to] = contents
	b.names = append(b.names, to)
	for _, match := range include.FindAllSubmatch(contents, -1) {
		header := string(match[1])
		if strings.HasPrefix(header, "tandem/") {
			continue // Tandem's own headers are there for every scene.
		}
		beside := path.Join(path.Dir(from), header)
		if _, err := b.read(beside); err == nil {
			b.add(beside, path.Join(path.Dir(to), header), n)
		}
	}
}

// walk visits n and every node below it, each with its path of keys and indices.
func walk(n *tomldoc.Node, keys []string, visit func([]string, *tomldoc.Node)) {
	if n == nil {
		return
	}
	visit(keys, n)
	for i, item := range n.Items {
		key := item.Key
		if n.IsArray() {
			key = strconv.Itoa(i)
		}
		walk(item, append(slices.Clip(keys), key), visit)
	}
}
