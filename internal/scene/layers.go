package scene

import (
	"slices"

	"tandem/internal/fault"
	"tandem/internal/scene/tomldoc"
)

// Layer is one entry of [[layers]], with the keys that all layers have.
type Layer struct {
	Name, Type string
	Pos        fault.Pos
	Hidden     bool // No window draws it.

	// Node is the layer's table. Its other keys depend on its type, so the code of that type reads
	// them, through a Reader, when the scene is planned.
	Node *tomldoc.Node
}

func (l *loader) readLayers(list *tomldoc.Node) {
	for _, n := range list.List() {
		layer := &Layer{
			Type:   n.Table().Need("type", `"points"`).Text(""),
			Name:   n.Get("name").Text(""),
			Hidden: !n.Get("visible").Bool(true),
			Pos:    n.Pos,
			Node:   n,
		}
		if before := n.Get("before"); before != nil { // A merge has taken out those that it could follow.
			before.Errorf("before is for a scene that extends another").Try("Write the layers in their order.")
		}
		if l.layerIndex(layer.Name) >= 0 {
			n.Get("name").Errorf("two layers are named %q", layer.Name).Try("Rename one of them.")
		}
		l.scene.Layers = append(l.scene.Layers, layer)
	}
}

// layerIndex returns the index of the layer that has a name, or -1. The empty name is no layer's.
func (l *loader) layerIndex(name string) int {
	if name == "" {
		return -1
	}
	return slices.IndexFunc(l.scene.Layers, func(layer *Layer) bool { return layer.Name == name })
}
