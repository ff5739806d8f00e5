package panel

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tandem/internal/plan"
	"tandem/internal/scene/edits"
	"tandem/internal/scene/schema"
	"tandem/internal/scene/tomldoc"
	"tandem/internal/ui"
)

// table is one of the scene's, for which the schema gives the controls.
type table struct {
	path []string
	node *tomldoc.Node // It is nil if the scene does not have it.
	name string        // The names of its controls start with this.
}

// under is the table that is the value of a key.
func (t table) under(key string) table {
	return table{append(slices.Clone(t.path), key), t.node.Under(key), t.name + key + " "}
}

// put requests that a key of a table be set to a TOML value, or be removed if the value is empty.
func (p *Panel) put(t table, key, value string) { p.edit(edits.Set(t.path, key, value)) }

// inspect lays out a control for each key of a layer.
func (p *Panel) inspect(page *ui.Rect, layer *plan.Layer) {
	t := table{path: edits.LayerPath(p.model.Scene, layer), node: layer.Node}
	if layer.Transfer != nil {
		p.transfer(page, t, layer)
	}
	var last []schema.Key // A table's heading would seem to be that of any plain key after it too.
	for _, key := range schema.Layer(layer.Type).Keys {
		switch {
		case key.Name == "type" || key.Name == "visible" || key.Name == "before":
		case key.Name == "name":
			typed := p.Field("name", p.row(page, "name", key.Help), ui.Value{Shown: layer.Name, Exact: layer.Name, Text: true})
			if name := strings.TrimSpace(typed.Text); typed.Changed && name != "" {
				p.edit(edits.RenameLayer(p.model.Scene, layer, name)...)
			}
		case key.Name == "of" && layer.Describes != nil:
			p.described(page, key, layer)
		case key.Colour && key.Keys != nil || isNested(t, key):
			last = append(last, key)
		default:
			p.control(page, t, key)
		}
	}
	for _, key := range last {
		if key.Colour {
			p.coloring(page, t, key, layer)
		} else {
			p.control(page, t, key)
		}
	}
}

// isNested reports whether a key's value is shown as a table. One that may also be a number is so only if it is a table.
func isNested(t table, key schema.Key) bool {
	return key.Keys != nil && (!key.Numbers || t.node.Under(key.Name).IsTable())
}

// control lays out what suits a key of a table, and its present value.
func (p *Panel) control(page *ui.Rect, t table, key schema.Key) {
	value, name := t.node.Under(key.Name), t.name+key.Name
	text, isText := value.AsText()
	switch {
	case p.Remote && edits.NamesFile(key.Name):
	case key.List:
		p.tables(page, t, key)
	case isNested(t, key):
		p.subheading(page, key.Name)
		p.controls(page, t.under(key.Name), key.Keys)
	case key.Truth:
		on := cmp.Or(value.Source(), key.Default) == "true"
		r := page.CutTop(rowHeight)
		p.Help(r, key.Help)
		if p.Checkbox(name, r, key.Name, on) {
			p.put(t, key.Name, strconv.FormatBool(!on))
		}
	case key.Buffer != "":
		key.Choices = nil
		for _, b := range edits.Suiting(p.model.Scene, key) {
			key.Choices = append(key.Choices, b.Name)
		}
		p.choose(page, t, key)
	case key.Choices != nil && (value == nil || isText) && !p.layers.typing[name]:
		p.choose(page, t, key)
	case key.Colour && (value == nil || strings.HasPrefix(text, "#")):
		p.tint(page, t, key)
	default:
		p.typeIn(page, t, key)
	}
}

func (p *Panel) controls(page *ui.Rect, t table, keys []schema.Key) {
	for _, key := range keys {
		p.control(page, t, key)
	}
}

// choose offers the key's choices, its default, and any other value that it may have.
func (p *Panel) choose(page *ui.Rect, t table, key schema.Key) {
	const unset, other = "default", "other…"
	text, isSet := t.node.Under(key.Name).AsText()
	names := slices.Clone(key.Choices)
	if !key.Required && key.Default == "" {
		names = append(names, unset)
	}
	if key.Numbers {
		names = append(names, other)
	}
	name := t.name + key.Name
	chosen := p.Choice(name, p.row(page, key.Name, key.Help), ui.Value{Shown: cmp.Or(text, key.Default, unset), Dim: !isSet}, func() []ui.Item { return ui.Items(names...) })
	switch {
	case chosen < 0:
	case chosen < len(key.Choices):
		p.put(t, key.Name, tomldoc.Quote(names[chosen]))
	case names[chosen] == unset:
		p.put(t, key.Name, "")
	default:
		p.layers.typing = map[string]bool{name: true}
		p.Focus(name)
	}
}

// tint is for a key that takes one colour.
func (p *Panel) tint(page *ui.Rect, t table, key schema.Key) {
	name := t.name + key.Name
	text, isSet := t.node.Under(key.Name).AsText()
	rgba, isHex := parseHex(text)
	if !isHex {
		rgba = []float64{0.8, 0.8, 0.8, 1}
	}
	copy(rgba, p.pending[name])
	if source, changed := p.colorField(page, name, p.row(page, key.Name, key.Help), rgba, !isSet); changed {
		p.pending[name] = rgba
		p.put(t, key.Name, source)
	}
}

// typeIn is for any value at all, which the user writes as in the scene's file. An empty field removes the key.
func (p *Panel) typeIn(page *ui.Rect, t table, key schema.Key) {
	value, name := t.node.Under(key.Name), t.name+key.Name
	text, isText := value.AsText()
	if !isText {
		text = value.Inline()
	}
	isWords := key.Text && !key.Numbers && !key.Colour
	shown := ui.Value{Shown: text, Exact: text, Text: isWords || len(text) > 16}
	if value == nil {
		shown = ui.Value{Shown: key.Default, Dim: true}
		if _, err := strconv.ParseFloat(key.Default, 64); err == nil {
			shown.Exact = key.Default
		} else if !key.Text {
			shown.Shown = "auto"
		}
	}
	typed := p.Field(name, p.row(page, key.Name, key.Help), shown)
	if typed.Entered || typed.Changed {
		p.layers.typing = nil
	}
	switch {
	case !typed.Changed:
	case isWords && typed.Text != "":
		p.put(t, key.Name, tomldoc.Quote(typed.Text))
	default:
		p.put(t, key.Name, edits.Typed(typed.Text))
	}
}

// tables is for a list of tables, such as the series of a plot.
func (p *Panel) tables(page *ui.Rect, t table, key schema.Key) {
	list := t.under(key.Name)
	var sources []string
	for _, item := range list.node.List() {
		sources = append(sources, item.Inline())
	}
	for i := range sources {
		item := list
		if list.node.IsArray() {
			item = list.under(tomldoc.Index(i))
		}
		title := fmt.Sprint(key.Name, " ", i+1)
		item.name = t.name + title + " "
		p.subheading(page, title)
		p.controls(page, item, key.Keys)
		r := page.CutTop(rowHeight).Inset(0, 3)
		if p.Button("Duplicate "+title, r.Column(0, 2), "Duplicate", ui.Plain) {
			p.put(t, key.Name, edits.List(slices.Insert(slices.Clone(sources), i, sources[i])))
		}
		if p.Button("Remove "+title, r.Column(1, 2), "Remove", ui.StyleIf(len(sources) == 1, ui.Disabled)) {
			p.put(t, key.Name, edits.List(slices.Delete(slices.Clone(sources), i, i+1)))
		}
	}
}
