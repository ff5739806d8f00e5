package scene

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tandem/internal/scene/tomldoc"
)

// sizeEntries are the nodes of a stated size, planes included, slowest first.
func (d *bufferDraft) sizeEntries() []*tomldoc.Node {
	entries := slices.Clone(d.size.List())
	if d.planes != nil && entries != nil {
		entries = append(entries, d.planes)
	}
	slices.Reverse(entries)
	return entries
}

// applyLoads opens the files of a test's load and of --load, before any param is evaluated,
// since a size that is a bare param follows its file.
func (l *loader) applyLoads() {
	loads := slices.Clone(l.options.Load)
	slices.Reverse(loads) // of several for one buffer the last flag wins, as with --set
	if l.options.Test != nil {
		loads = slices.Concat(loads, l.options.Test.load)
	}
	l.applyReads(loads)
	for _, pick := range l.options.Columns {
		if !slices.ContainsFunc(loads, func(load Setting) bool { return load.Name == pick.Name }) {
			l.errs.Inputf(pick.Pos, "nothing is loaded into %q", pick.Name).Try("Add --load %s=FILE.", pick.Name)
		}
	}
	for _, load := range loads {
		sym := l.named(load.Name, bufferKind, load.Pos)
		if sym == nil || sym.draft.broken || sym.draft.Load != nil {
			continue
		}
		d := sym.draft
		columns := l.readColumns(d.columns)
		for _, pick := range l.options.Columns {
			if pick.Name == load.Name {
				columns = strings.Split(strings.ReplaceAll(pick.Value, ", ", ","), ",")
			}
		}
		file := File{Path: load.Value}
		if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(load.Value, "~/") { // which not every shell expands after NAME=
			file.Path = filepath.Join(home, load.Value[2:])
		}
		if load.Pos.Line != 0 { // from a test, not from a flag
			file = l.scene.File.Beside(load.Value)
		}
		if d.Load = l.openData(d, file, load.Pos, columns); d.Load != nil {
			l.followFile(d)
		}
	}
}

func (l *loader) followFile(d *bufferDraft) {
	entries := d.sizeEntries()
	if len(entries) != len(d.Load.axes) || d.read.resamples() {
		return
	}
	for i, entry := range entries {
		name, _ := entry.AsText()
		if sym := l.find(strings.TrimSpace(name)); sym != nil && sym.kind == paramKind && sym.setting == nil {
			sym.setting = tomldoc.ParseValue(d.Load.pos.String(), sym.name, fmt.Sprint(d.Load.axes[i]), &l.errs)
		}
	}
}
