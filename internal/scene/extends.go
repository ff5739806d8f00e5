package scene

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/scene/inherit"
	"tandem/internal/scene/tomldoc"
)

// lineage is the files of one scene: its own, then the one that it extends, and so on.
type lineage []File

// fileAt returns the file that a position is in. For that of a flag it is the scene's own.
func (files lineage) fileAt(pos fault.Pos) File { return files[files.generationAt(pos)] }

func (files lineage) generationAt(pos fault.Pos) int {
	return max(0, slices.IndexFunc(files, func(f File) bool { return f.String() == pos.File }))
}

// path resolves the path that n holds, which is relative to the file that n is written in.
func (l *loader) path(n *tomldoc.Node) File { return l.lineage.fileAt(n.Pos).Beside(n.Text("")) }

// inherit gives the scene's document all that it inherits. It reports false if a parent cannot be read.
func (l *loader) inherit(root *tomldoc.Node) bool {
	l.lineage = lineage{l.scene.File}
	ok := l.lineage.extend(root, &l.errs)
	l.scene.Files = slices.Clone(l.lineage)
	return ok
}

// extend merges root, the document of the last of the files, with those of its parents. It adds each
// parent to the files, even one that cannot be read, and then reports false.
func (files *lineage) extend(root *tomldoc.Node, errs *fault.List) bool {
	if format := root.Get("format"); format.Int(1, 1) > newestFormat {
		format.Errorf("this scene has format %v, and this Tandem reads up to %d", format.Value, newestFormat).Try("Update Tandem.")
		return false
	}
	key, remove := root.Get("extends"), root.Get("remove")
	if key == nil {
		if remove != nil {
			remove.Errorf("remove is for a scene that extends another").Try(`Add extends = "SCENE", or leave remove out.`)
		}
		return true
	}
	parent := files.readParent(key, errs)
	if parent == nil || !files.extend(parent, errs) {
		return false
	}
	var actions []string
	for _, kind := range passKinds() {
		actions = append(actions, kind.key)
	}
	inherit.Merge(parent, root, actions)
	return true
}

// readParent parses the scene that the key extends names. It returns nil after an error.
func (files *lineage) readParent(key *tomldoc.Node, errs *fault.List) *tomldoc.Node {
	if !key.NeedText() {
		return nil
	}
	name := key.Text("")
	file := (*files)[len(*files)-1].Parent(name)
	if slices.ContainsFunc(*files, file.isSame) {
		var chain []string
		for _, link := range *files {
			chain = append(chain, link.String())
		}
		e := key.Errorf("a cycle: %s extends %s", strings.Join(chain, " extends "), file).Try("Make one of them extend another scene, or none.")
		if slices.Contains(Builtins(), file.Name()) {
			e.Fix += "\nFor the built-in scene, write: extends = " + tomldoc.Quote(file.Name())
		}
		return nil
	}
	*files = append(*files, file)
	if !file.Exists() {
		e := key.Errorf("there is no file %s, and no built-in scene named %q", file, name).Suggest(name, "built-in scenes", Builtins())
		e.Fix += "\nA path is relative to the file that it is written in."
		return nil
	}
	text, err := file.read(tomldoc.ReadAll)
	if err != nil {
		errs.Add(fault.Locate(err, key.Pos))
		return nil
	}
	if file.OtherUse() != "" && !holdsScene(file) {
		key.Errorf("%s is not a scene", file).Try("Name a .toml file, or a built-in scene.")
		return nil
	}
	root := tomldoc.Parse(file.String(), string(text), errs)
	if root != nil && len(root.Items) == 0 { // An editor may be in the middle of saving it.
		key.Errorf("the scene %s is empty", file).Try("Save it again.")
		return nil
	}
	return root
}

// Parent returns the scene that `extends = name` in f stands for. The name of a built-in scene always
// means that one, whatever files lie beside f, so f may have the same name.
func (f File) Parent(name string) File {
	if slices.Contains(Builtins(), name) {
		return Builtin(name)
	}
	written := f.Beside(name)
	if filepath.Ext(name) == ".toml" {
		return written
	}
	inFolder := f.Beside(name + "/" + filepath.Base(written.Path) + ".toml")
	for _, other := range []File{inFolder, f.Beside(name + ".toml")} {
		if other.Exists() {
			return other
		}
	}
	return written
}

// isSame reports whether two paths lead to one file, also through a link.
func (f File) isSame(other File) bool {
	if f == other || f.Builtin || other.Builtin {
		return f == other
	}
	a, errA := os.Stat(f.Path)
	b, errB := os.Stat(other.Path)
	return errA == nil && errB == nil && os.SameFile(a, b)
}

// Merged is a scene's text with all that it inherits.
type Merged struct {
	// Text is one TOML document. If the scene extends none it is the file's own text, and if a file
	// cannot be read or parsed it is empty.
	Text string
	// Files are the scene's own file and its parents, as far as they could be followed.
	Files []File
}

// Merge reads the parents of a scene whose own file has that text.
func Merge(file File, text string) Merged {
	files := lineage{file}
	var errs fault.List // Load reports them.
	root := tomldoc.Parse(file.String(), text, &errs)
	switch {
	case root == nil || !files.extend(root, &errs):
		return Merged{Files: files}
	case len(files) == 1:
		return Merged{Text: text, Files: files}
	}
	return Merged{Text: root.Document(), Files: files}
}

// ApplyEdits is tomldoc.Apply for the text of a scene's own file. The paths are those of Merged.Text,
// so an edit may change what the scene inherits. It then goes into the scene's own text too.
func ApplyEdits(file File, text string, edits ...tomldoc.Edit) (string, error) {
	for _, edit := range edits {
		var err error
		text, err = applyEdit(file, text, edit)
		if err != nil {
			return "", err
		}
	}
	return text, nil
}

func applyEdit(file File, text string, edit tomldoc.Edit) (string, error) {
	if own := tomldoc.Parse("", text, new(fault.List)); own.Peek("extends") == nil {
		if len(edit.Path) > 1 && edit.Path[1] == "0" && own.Peek(edit.Path[0]).IsTable() { // A list of one may be written as a plain table.
			edit.Path = slices.Concat(edit.Path[:1], edit.Path[2:])
		}
		return tomldoc.Apply(text, edit)
	}
	read := func(text string, beforeMerge func(*tomldoc.Node)) (*tomldoc.Node, error) {
		var errs fault.List
		root := tomldoc.Parse(file.String(), text, &errs)
		if root != nil {
			beforeMerge(root)
			(&lineage{file}).extend(root, &errs)
		}
		return root, errs.Err()
	}
	return inherit.Apply(text, read, edit)
}

// readPassName checks the keys by which a scene that extends another refers to a pass.
func (l *loader) readPassName(pass *tomldoc.Node) {
	pass.Get("name").NeedText()
	for _, key := range []string{"before", "after"} { // The merge has taken out those that it could follow.
		if n := pass.Get(key); n != nil {
			n.Errorf("%s is for a pass that is added to those of a parent", key).
				Try("Use it in a scene with extends, on a pass that is in no group. Otherwise, write the passes in their order.")
		}
	}
}

// dropPassNames checks that no two passes of a stage have one name. It then takes the names out, since
// naming a pass must not change the text by which checkpoints and reloads know the stage.
func dropPassNames(stage *tomldoc.Node) {
	seen := map[string]fault.Pos{}
	var visit func(list *tomldoc.Node)
	visit = func(list *tomldoc.Node) {
		for _, pass := range list.List() {
			n := pass.Delete("name")
			if name, isText := n.AsText(); isText {
				if other, taken := seen[name]; taken {
					n.Errorf("the pass on %s is named %q too", other.From(n.Pos), name).Try("Rename one of them.")
				}
				seen[name] = n.Pos
			}
			visit(pass.Peek("passes"))
		}
	}
	visit(stage)
}
