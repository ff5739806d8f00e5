package inherit

import (
	"fmt"
	"slices"
	"strings"

	"tandem/internal/scene/tomldoc"
)

func nameOf(entry *tomldoc.Node) string {
	name, _ := entry.Peek("name").AsText()
	return name
}

// place is where a pass or a layer stands: in a stage, in a group of passes, or among the layers.
type place struct {
	list, entry *tomldoc.Node
}

func (p place) index() int { return slices.Index(p.list.Items, p.entry) }

func (p place) delete() {
	i := p.index()
	p.list.SetItems(slices.Delete(p.list.Items, i, i+1))
}

// placesIn returns those of a list's entries, and of the passes in its groups. It makes a list of a lone table.
func placesIn(list *tomldoc.Node) (places []place) {
	list.MakeList()
	for _, entry := range list.List() {
		places = append(places, place{list, entry})
		places = append(places, placesIn(entry.Peek("passes"))...)
	}
	return places
}

func named(list *tomldoc.Node) []place {
	return slices.DeleteFunc(placesIn(list), func(p place) bool { return nameOf(p.entry) == "" })
}

func findNamed(list *tomldoc.Node, name string) (place, bool) {
	for _, p := range named(list) {
		if nameOf(p.entry) == name {
			return p, true
		}
	}
	return place{}, false
}

func namesIn(list *tomldoc.Node) (names []string) {
	for _, p := range named(list) {
		names = append(names, nameOf(p.entry))
	}
	return names
}

// nameLayers names each layer that has no name after its type, as the panel does. So the panel can
// change any inherited layer, and a view can list any new one.
func nameLayers(list *tomldoc.Node) {
	nameEntries(list, func(layer *tomldoc.Node) string {
		kind, _ := layer.Peek("type").AsText()
		return kind
	})
}

// namePasses names each pass that has no name after its kernel or function, or else after its action,
// as in "swap". A group stays without one.
func namePasses(list *tomldoc.Node, actions []string) {
	nameEntries(list, func(pass *tomldoc.Node) string {
		for _, n := range []*tomldoc.Node{pass.Peek("kernel"), pass.Peek("stencil").Peek("function")} {
			if name, isText := n.AsText(); isText {
				return name[strings.LastIndex(name, ":")+1:]
			}
		}
		for _, action := range actions {
			if action != "passes" && pass.Peek(action) != nil {
				return action
			}
		}
		return ""
	})
}

// nameEntries gives each entry without a name its usual one, with a number from 2 on if that is taken.
func nameEntries(list *tomldoc.Node, usual func(entry *tomldoc.Node) string) {
	taken := map[string]bool{}
	for _, name := range namesIn(list) {
		taken[name] = true
	}
	counts := map[string]int{}
	for _, p := range placesIn(list) {
		word := usual(p.entry)
		if word == "" || p.entry.Peek("name") != nil {
			continue
		}
		name := word
		for taken[name] {
			counts[word]++
			name = fmt.Sprint(word, " ", counts[word]+1)
		}
		taken[name] = true
		p.entry.Set(p.entry.NewText("name", name))
	}
}
