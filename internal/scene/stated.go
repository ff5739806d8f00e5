package scene

import (
	"tandem/internal/fault"
	"tandem/internal/scene/tomldoc"
)

// StatedParams gives each param as a scene's text states it, in a normal form and whatever flags or
// a panel make of it. Two texts that differ in it have had that param's value edited.
func StatedParams(text string) map[string]string {
	root := tomldoc.Parse("", text, new(fault.List))
	stated := map[string]string{}
	state := func(n *tomldoc.Node) {
		if !n.IsTable() {
			stated[n.Key] = n.Source()
			return
		}
		stated[n.Key] = n.Get("value").Source()
		for _, key := range []string{string(CPUSizes), string(IntegratedSizes)} {
			if value := n.Get(key); value != nil {
				stated[n.Key] += ", " + key + " = " + value.Source()
			}
		}
	}
	for _, n := range root.Entries() {
		if reserved(n.Key) {
			state(n)
		}
	}
	for _, n := range root.Get("params").Entries() {
		state(n)
	}
	return stated
}
