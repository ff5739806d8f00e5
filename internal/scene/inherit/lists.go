package inherit

import (
	"fmt"
	"slices"

	"tandem/internal/scene/tomldoc"
)

// merger adds a child's passes or layers to those of its parent.
type merger struct {
	list *tomldoc.Node // It starts with the parent's entries.
	// what and plural name the entries in messages.
	what, plural string
	// An entry with one of these keys is whole. Any other only changes some keys of an inherited one.
	defining []string

	own []*tomldoc.Node // These are the child's entries.
	// last has the latest entry that was put after the one of each name, so that the next can follow it.
	last map[string]place
}

// newMerger puts the entries of old, which may be nil, into the list own.
func newMerger(old, own *tomldoc.Node) *merger {
	own.MakeList()
	m := &merger{list: own, own: own.Items, last: map[string]place{}}
	own.SetItems(slices.Clone(old.List()))
	return m
}

func mergeLayers(old, own *tomldoc.Node) {
	m := newMerger(old, own)
	m.what, m.plural, m.defining = "layer", "layers", []string{"type"}
	for _, layer := range m.own {
		m.add(layer)
	}
}

func mergePasses(old, own *tomldoc.Node, actions []string) {
	m := newMerger(old, own)
	m.what, m.plural, m.defining = "pass of [["+own.Key+"]]", "passes there", actions
	for _, pass := range m.own {
		before, after := pass.Delete("before"), pass.Delete("after")
		p, added := m.add(pass)
		switch {
		case !added:
		case before != nil && after != nil:
			after.Errorf("this pass has both before and after").Try("Keep one of the two.")
		case before != nil:
			m.move(p, before)
		case after != nil:
			m.move(p, after)
		}
	}
}

// add puts an entry in the place of the inherited one of its name, or else at the end.
func (m *merger) add(entry *tomldoc.Node) (p place, added bool) {
	name, isWhole := nameOf(entry), hasAny(entry, m.defining)
	p, found := findNamed(m.list, name)
	switch {
	case found && entry.Peek("remove") != nil:
		entry.Peek("remove").Errorf("remove is a key of the whole scene").Try("Write this at the top of the file: remove = [%s]", tomldoc.Quote(m.list.Key+"."+name))
		return place{}, false
	case found && !slices.Contains(m.own, p.entry): // Two of the child's own with one name are an error of the scene.
		if !isWhole {
			mergeTables(p.entry, entry)
		}
		p.list.Items[p.index()] = entry
		return place{p.list, entry}, true
	case name != "" && !isWhole && !found:
		e := entry.Peek("name").Errorf("the parent has no %s named %q", m.what, name).Suggest(name, m.plural, namesIn(m.list))
		e.Fix += fmt.Sprintf("\nA new one needs a key that says what it is, such as %s.", m.defining[0])
		return place{}, false
	}
	m.list.SetItems(append(m.list.Items, entry))
	return place{m.list, entry}, true
}

// move puts a pass next to the one that is named under the key before or after.
func (m *merger) move(p place, key *tomldoc.Node) {
	if !key.NeedText() {
		return
	}
	name, from := key.Text(""), p.index()
	p.delete()
	neighbour, found := findNamed(m.list, name)
	if !found {
		key.Errorf("no other %s is named %q", m.what, name).Suggest(name, m.plural, namesIn(m.list))
		p.list.SetItems(slices.Insert(p.list.Items, from, p.entry))
		return
	}
	to := neighbour.index()
	if key.Key == "after" {
		if last, has := m.last[name]; has && last.list == neighbour.list {
			to = max(to, last.index())
		}
		to++
		m.last[name] = place{neighbour.list, p.entry}
	}
	neighbour.list.SetItems(slices.Insert(neighbour.list.Items, to, p.entry))
}
