package scene

import (
	"strings"

	"tandem/internal/formula"
	"tandem/internal/tomldoc"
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

// Form is how a param's value is written, which decides what edits it.
type Form int

// The forms.
const (
	Numbers Form = iota
	Truth
	Colour
	Expression // of other names, which a slider would overwrite
)

func formOf(n *tomldoc.Node) Form {
	for _, item := range n.List() {
		text, isText := item.AsText()
		if _, isBool := item.Value.(bool); isBool && !n.IsArray() {
			return Truth
		}
		if strings.HasPrefix(text, "#") {
			return Colour
		}
		for _, word := range formula.Names(text) {
			if isText && identifier.MatchString(word) && word != "pi" {
				return Expression
			}
		}
	}
	return Numbers
}
