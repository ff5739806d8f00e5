package schema

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"slices"
	"sync"
)

// Key describes a key of a table, as much as a control for it needs.
type Key struct {
	Name, Help string
	Required   bool
	Default    string // It is empty if the schema gives none.

	// These say what its value may be.
	Numbers bool // It takes numbers or expressions, or lists of them.
	Choices []string
	Truth   bool
	Text    bool
	Colour  bool
	Buffer  string // It is "positions", "2d", "3d", "vectors" or "any" for a key that names a buffer.
	Keys    []Key  // These are those of a table.
	List    bool   // It holds a list of such tables.

	// Start is its value in a new layer, as TOML. Words in braces stand for what depends on the data.
	Start string
}

// Form is a kind of table.
type Form struct {
	Name, Help string
	Keys       []Key
}

// node is a part of the schema.
type node struct {
	Ref         string `json:"$ref"`
	Description string
	Type        any
	Enum        []string
	Default     any
	Required    []string
	OneOf       []node
	AnyOf       []node
	Items       json.RawMessage
	Properties  properties
	Buffer      string `json:"x-buffer"`
	Start       string `json:"x-start"`
}

// properties keeps the order in which the schema lists the keys, which is that of their controls.
type properties []property

type property struct {
	name string
	node
}

func (p *properties) UnmarshalJSON(text []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	if _, err := decoder.Token(); err != nil {
		return err
	}
	for decoder.More() {
		name, err := decoder.Token()
		if err != nil {
			return err
		}
		*p = append(*p, property{name: fmt.Sprint(name)})
		if err := decoder.Decode(&(*p)[len(*p)-1].node); err != nil {
			return err
		}
	}
	return nil
}

// statedDefault matches a description's last words, if they give a plain default.
var statedDefault = regexp.MustCompile(`The default is ([\w.-]+)\.$`)

type definitions map[string]json.RawMessage

// Layers describes each type of layer. Nobody may change the result.
var Layers = sync.OnceValue(func() (forms []Form) {
	var root struct{ Definitions definitions }
	mustDecode([]byte(text), &root)
	d := root.Definitions
	for _, name := range d.named("layer").Properties[0].Enum {
		layer := d.named(name + "Layer")
		forms = append(forms, Form{name, layer.Description, d.keysOf(layer)})
	}
	return forms
})

// Layer describes one type of layer.
func Layer(name string) Form {
	for _, form := range Layers() {
		if form.Name == name {
			return form
		}
	}
	return Form{Name: name}
}

func mustDecode(text []byte, into any) {
	if err := json.Unmarshal(text, into); err != nil {
		panic(fmt.Sprint("the built-in schema is damaged: ", err))
	}
}

func (d definitions) named(name string) (n node) {
	mustDecode(d[name], &n)
	return n
}

func (d definitions) keysOf(table node) (keys []Key) {
	required := table.Required
	if table.OneOf != nil {
		required = slices.Concat(required, table.OneOf[0].Required)
	}
	for _, p := range table.Properties {
		key := Key{Name: p.name, Required: slices.Contains(required, p.name)}
		d.describe(&key, p.node)
		keys = append(keys, key)
	}
	return keys
}

// describe adds to a key all that a part of the schema allows.
func (d definitions) describe(key *Key, n node) {
	key.Help = cmp.Or(key.Help, n.Description)
	key.Buffer = cmp.Or(key.Buffer, n.Buffer)
	key.Start = cmp.Or(key.Start, n.Start)
	key.Choices = append(key.Choices, n.Enum...)
	key.Truth = key.Truth || n.Type == "boolean"
	key.Text = key.Text || n.Type == "string"
	if stated := statedDefault.FindStringSubmatch(n.Description); stated != nil {
		key.Default = cmp.Or(key.Default, stated[1])
	}
	if n.Default != nil {
		key.Default = fmt.Sprint(n.Default)
	}
	if n.Properties != nil {
		key.Keys = d.keysOf(n)
	}
	switch name := path.Base(n.Ref); name {
	case ".":
		key.Numbers = key.Numbers || n.Type == "array"
	case "number", "value":
		key.Numbers = true
	case "tint":
		key.Colour = true
	default:
		d.describe(key, d.named(name))
	}
	for _, other := range n.AnyOf {
		d.describe(key, other)
	}
	if _, isEither := n.Type.([]any); isEither && n.Items != nil { // A list of one table may be written as that table.
		var item node
		mustDecode(n.Items, &item)
		key.List = true
		d.describe(key, item)
	}
}
