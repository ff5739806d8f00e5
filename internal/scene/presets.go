package scene

import (
	"tandem/internal/scene/tomldoc"
)

// Preset is a named set of values for params.
type Preset struct {
	Name  string
	Edits []tomldoc.Edit
}

func (l *loader) readPresets(table *tomldoc.Node) {
	for _, n := range table.Entries() {
		preset := Preset{Name: n.Key}
		for _, value := range n.Entries() {
			if sym := l.named(value.Key, paramKind, value.Pos); sym != nil && sym.param != nil {
				l.perFrame().vector(value, sym.value.Width(), sym.value.Width())
				preset.Edits = append(preset.Edits, tomldoc.Edit{Path: sym.param.Path, Value: value.Source()})
			}
		}
		l.scene.Presets = append(l.scene.Presets, preset)
	}
}
