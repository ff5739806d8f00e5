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
			sym := l.findKind(value.Key, paramKind, value.Pos)
			if sym == nil || sym.param == nil {
				continue
			}
			l.readSetting(value, sym.value) // The value is only checked here. It applies as an edit of the text.
			preset.Edits = append(preset.Edits, tomldoc.Edit{Path: sym.param.Path, Value: value.Source()})
		}
		l.scene.Presets = append(l.scene.Presets, preset)
	}
}
