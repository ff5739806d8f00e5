package starter

import (
	"bytes"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/scene"
	"tandem/internal/scene/tomldoc"
)

// These match dotted keys. A list of one may be written without brackets, and so lack an index.
var (
	sourceKeys = regexp.MustCompile(`^program\.sources(\.\d+)?$`)
	imageKeys  = regexp.MustCompile(`^tests(\.\d+)?\.image$`)
	// fileKeys are those under which a scene names any other file.
	fileKeys   = regexp.MustCompile(`^(program\.binary(\.\d+)?|(buffers|images)\.\w+\.file|layers(\.\d+)?\.(file|fragment|vertex|series(\.\d+)?\.file)|tests(\.\d+)?\.load\.\w+)$`)
	kernelKeys = regexp.MustCompile(`\.(kernel|stencil\.function)$`)
)

// bundle gathers the files that a scene needs, for one folder. The paths in that have slashes.
type bundle struct {
	read   func(scene.File) ([]byte, error)
	rename func(file string) string
	// sources are those of the whole scene, which know where their headers are looked for.
	sources []*scene.Source

	files map[string][]byte
	names []string // These are the keys of files, in the order in which they were found.
	// headers has the path of each header that has been copied.
	headers map[scene.File]string
	errs    fault.List
}

// gather reads the files that the scene names, and returns the scene's text with their new paths.
func (b *bundle) gather(original scene.File) (string, error) {
	b.files = map[string][]byte{}
	b.headers = map[scene.File]string{}
	text := b.copyScene(original, ".")
	return text, b.errs.Err()
}

// copyScene adds the files of a scene whose copy will lie in a folder, and returns the text of that copy.
func (b *bundle) copyScene(file scene.File, folder string) string {
	text, err := b.read(file)
	if err != nil {
		b.errs.Add(err)
		return ""
	}
	var edits []tomldoc.Edit
	walk(tomldoc.Parse(file.String(), string(text), &b.errs), nil, func(keys []string, n *tomldoc.Node) {
		old, isText := n.AsText()
		if !isText {
			return
		}
		if value := b.copyValue(strings.Join(keys, "."), n, file, folder); value != old {
			edits = append(edits, tomldoc.Edit{Path: keys, Value: tomldoc.Quote(value)})
		}
	})
	edited, err := tomldoc.Apply(tomldoc.Decode(string(text)), edits...)
	if err != nil {
		b.errs.Add(fault.Locate(err, fault.Pos{File: file.String()}))
	}
	return edited
}

// copyValue adds the files that the text under a dotted key needs, and returns the text for the copy.
func (b *bundle) copyValue(key string, n *tomldoc.Node, file scene.File, folder string) string {
	old := n.Text("")
	switch {
	case key == "extends":
		parent := file.Parent(old)
		name := path.Join(parent.Name(), parent.Name()+".toml")
		to := path.Join(folder, name)
		b.add(parent, to, []byte(b.copyScene(parent, path.Dir(to))), n)
		return name
	case key == "program.code":
		return b.copyHeaders(old, file, folder, n)
	case kernelKeys.MatchString(key) && strings.Contains(old, ":"):
		source, kernel := old[:strings.LastIndex(old, ":")], old[strings.LastIndex(old, ":"):]
		return b.inFolder(source) + kernel
	case !sourceKeys.MatchString(key) && !imageKeys.MatchString(key) && !fileKeys.MatchString(key):
		return old
	}
	from, name := file.Beside(old), b.inFolder(old)
	to := path.Join(folder, name)
	contents, err := b.read(from)
	switch {
	case err != nil && imageKeys.MatchString(key): // The test's first run writes it.
	case err != nil:
		b.errs.Add(fault.Locate(err, n.Pos))
	case sourceKeys.MatchString(key):
		b.headers[from] = to  // It may be included too.
		place := len(b.names) // A source is listed ahead of its headers.
		text := b.copyHeaders(tomldoc.Decode(string(contents)), from, path.Dir(to), n)
		if b.add(from, to, []byte(text), n) {
			b.names = slices.Insert(b.names[:len(b.names)-1], place, to)
		}
	default:
		b.add(from, to, contents, n)
	}
	return name
}

// inFolder returns the path in the copy for one that a scene has written.
func (b *bundle) inFolder(written string) string {
	name := path.Clean(filepath.ToSlash(written))
	if !fs.ValidPath(name) || filepath.IsAbs(written) { // The file lies outside the scene's folder.
		name = path.Base(name)
	}
	return b.rename(name)
}

// add puts a file that n needs into the copy, and reports whether it is new there.
func (b *bundle) add(from scene.File, to string, contents []byte, n *tomldoc.Node) bool {
	if other, taken := b.files[to]; taken {
		if !bytes.Equal(other, contents) {
			n.Errorf("the copy has no room for %s at %s", from, to).Try("Another file goes there. Rename one of the two.")
		}
		return false
	}
	b.files[to] = contents
	b.names = append(b.names, to)
	return true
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
