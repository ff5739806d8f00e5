package inherit

import (
	"path"
	"strings"

	"tandem/internal/scene/tomldoc"
)

// member is something that a path of the key remove can name: a key of a table, a named pass or
// layer, or a file in a list.
type member struct {
	name   string
	node   *tomldoc.Node
	delete func()
}

// membersOf returns those of a table or a list, and of the earlier ones that it adds to.
func membersOf(holder *tomldoc.Node, isTopLevel bool) (members []member) {
	for _, n := range holder.Generations() {
		switch {
		case isTopLevel && (n.Key == "layers" || isStage(n.Key)):
			for _, p := range named(n) {
				members = append(members, member{nameOf(p.entry), p.entry, p.delete})
			}
		case n.Key == "sources" || n.Key == "binary":
			n.MakeList()
			for _, item := range n.Items {
				file, _ := item.AsText()
				members = append(members, member{path.Base(file), item, place{n, item}.delete})
			}
		case n.IsTable():
			for _, item := range n.Items {
				members = append(members, member{item.Key, item, func() { n.Delete(item.Key) }})
			}
		}
	}
	return members
}

// remove takes out of the parent what an item of the key remove names, as in "step.brush".
func remove(parent, item *tomldoc.Node) {
	if !item.NeedText() {
		return
	}
	whole := item.Text("")
	rest, members := whole, membersOf(parent, false)
	for depth := 0; ; depth++ {
		// A name may have dots in it, so the path is matched with the names and is not split.
		var names []string
		var inner []member
		var matched string
		removed := false
		for _, m := range members {
			names = append(names, m.name)
			if m.name == rest {
				m.delete()
				removed = true
			} else if strings.HasPrefix(rest, m.name+".") && (matched == "" || matched == m.name) {
				matched = m.name
				inner = append(inner, membersOf(m.node, depth == 0)...)
			}
		}
		if removed {
			return
		}
		if matched == "" {
			e := item.Errorf("the parent has no %q to remove", whole).Suggest(rest, "names there", names)
			if depth == 0 {
				e.Fix += "\nGive the whole path, as in: remove = [\"step.NAME\", \"layers.NAME\", \"probes.NAME\"]"
			}
			return
		}
		rest, members = rest[len(matched)+1:], inner
	}
}
