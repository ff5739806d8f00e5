package scene

import (
	"maps"
	"slices"

	"tandem/internal/fault"
	"tandem/internal/scene/tomldoc"
)

// Migration is an entry of [[migrate]]. It brings a checkpoint of an earlier version of the scene to
// the present buffers.
type Migration struct {
	Pos    fault.Pos
	Old    []OldBuffer
	Passes []*Pass
}

// OldBuffer is a buffer or an image of a checkpoint that the scene lacks, or has in another form.
type OldBuffer struct {
	*Buffer
	Was string // This is its name in the checkpoint.
}

func (l *loader) readMigrations(list *tomldoc.Node) {
	for _, n := range list.List() {
		if n.Table() == nil {
			continue
		}
		// Each entry has a loader of its own, so that no other part of the scene sees its names.
		entry := &loader{scene: l.scene, options: l.options, lineage: l.lineage, symbols: slices.Clone(l.symbols), byName: maps.Clone(l.byName)}
		l.scene.Migrations = append(l.scene.Migrations, entry.readMigration(n))
		l.errs.Add(entry.errs.Err())
	}
}

func (l *loader) readMigration(n *tomldoc.Node) *Migration {
	m := &Migration{Pos: n.Pos}
	for _, item := range n.Get("buffers").Entries() {
		l.declareOldBuffer(m, item, false)
	}
	for _, item := range n.Get("images").Entries() {
		l.declareOldBuffer(m, item, true)
	}
	l.resolveAll(bufferKind)
	for _, sym := range l.symbols {
		l.settle(sym)
	}
	m.Passes = l.perStep().readPasses(n.Get("passes"), false)
	n.Done()
	return m
}

func (l *loader) declareOldBuffer(m *Migration, n *tomldoc.Node, image bool) {
	if other := l.find(n.Key); other != nil {
		n.Errorf("%q is already the name of a %s, on %s", n.Key, other.kind, other.pos.From(n.Pos)).
			Try("Give the checkpoint's buffer another name here, as in: old_%s = { was = %[1]q, ... }", n.Key)
		return
	}
	sym := l.declare(n, bufferKind)
	if sym == nil {
		return
	}
	d := newEmptyDraft(n, image)
	d.size = n.Table().Need("size", `["n", "n"]`)
	if !image {
		d.planes = n.Get("planes")
	}
	old := OldBuffer{Buffer: d.Buffer, Was: n.Get("was").Text(n.Key)}
	n.Done()
	d.isOld = true
	sym.draft = d
	sym.read = func() {
		if l.readSize(d) && d.Size != nil && !d.broken && l.checkOldBuffer(m, old) {
			sym.buffer = d.Buffer
			m.Old = append(m.Old, old)
		}
	}
}

// checkOldBuffer reports whether a checkpoint could hold old beside the entry's other buffers.
func (l *loader) checkOldBuffer(m *Migration, old OldBuffer) bool {
	switch {
	case old.PerView():
		l.errs.Inputf(old.Pos, "%s is window-sized, and no checkpoint holds such a buffer", old.Name).Try("Leave it out.")
	case slices.ContainsFunc(m.Old, func(other OldBuffer) bool { return other.Was == old.Was }):
		l.errs.Inputf(old.Pos, "this entry lists the checkpoint's %s twice", old.Was).Try("List each buffer once. For another layout, write another [[migrate]] entry.")
	default:
		return true
	}
	return false
}
