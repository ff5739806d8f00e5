package schema

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"tandem/internal/elem"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/tomldoc"
	"tandem/render"
)

// forms are s and all that it refers to or offers, as far as value fits them. A nil value fits all.
func forms(s *jsonschema.Schema, value any) []*jsonschema.Schema {
	if s == nil || value != nil && s.Validate(value) != nil {
		return nil
	}
	all := []*jsonschema.Schema{s}
	for _, form := range slices.Concat(s.AnyOf, s.OneOf, []*jsonschema.Schema{s.Ref}) {
		all = append(all, forms(form, value)...)
	}
	return all
}

// findTables adds the path of each table with fixed keys to places, under its schema.
func findTables(s *jsonschema.Schema, value any, path []string, places map[*jsonschema.Schema][][]string) {
	path = slices.Clip(path)
	for _, form := range forms(s, value) {
		switch v := value.(type) {
		case []any:
			items, _ := form.Items.(*jsonschema.Schema)
			for i, item := range v {
				findTables(items, item, append(path, strconv.Itoa(i)), places)
			}
		case map[string]any:
			if form.AdditionalProperties == false {
				places[form] = append(places[form], path)
			}
			others, _ := form.AdditionalProperties.(*jsonschema.Schema)
			for key, item := range v {
				findTables(cmp.Or(form.Properties[key], others), item, append(path, key), places)
			}
		}
	}
}

// choices are the words that the schema offers for a key.
func choices(s *jsonschema.Schema) (words []string) {
	for _, form := range forms(s, nil) {
		if form.Enum != nil {
			for _, word := range form.Enum.Values {
				words = append(words, word.(string))
			}
		}
	}
	return words
}

// parser asks the real one what it knows, by reading its remedies for a scene with one mistake.
type parser struct {
	t          *testing.T
	file, text string
}

func newParser(t *testing.T) parser {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata")); err != nil {
		t.Fatal(err)
	}
	file := filepath.Join(dir, "every.toml")
	text, err := os.ReadFile(file)
	p := parser{t, file, string(text)}
	err = cmp.Or(err, p.load())
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func (p parser) load(edits ...tomldoc.Edit) error {
	text, err := tomldoc.Apply(p.text, edits...)
	err = cmp.Or(err, os.WriteFile(p.file, []byte(text), 0o666))
	if err != nil {
		p.t.Fatal(err)
	}
	_, err = plan.Load(scene.File{Path: p.file}, plan.Options{Layers: render.LayerTypes()})
	return err
}

// offers is what the remedy lists when key is "zzz", in any of the tables.
func (p parser) offers(tables [][]string, key string, remedy *regexp.Regexp) (words []string) {
	for _, table := range tables {
		if err := p.load(tomldoc.Edit{Path: append(table, key), Value: `"zzz"`}); err != nil {
			if match := remedy.FindStringSubmatch(err.Error()); match != nil {
				words = append(words, strings.Split(match[1], ", ")...)
			}
		}
	}
	return words
}

func agree(t *testing.T, what string, schema, parser []string) {
	t.Helper()
	for _, word := range schema {
		if !slices.Contains(parser, word) {
			t.Errorf("%s: the parser lacks %q", what, word)
		}
	}
	for _, word := range slices.Compact(slices.Sorted(slices.Values(parser))) {
		if !slices.Contains(schema, word) {
			t.Errorf("%s: scene.schema.json lacks %q", what, word)
		}
	}
}

func TestSchemaAndParserKnowTheSame(t *testing.T) {
	knownKeys := regexp.MustCompile(`unknown key "zzz"\n.*The keys here are: ([^.]+)\.`)
	knownChoices := regexp.MustCompile(`unknown .* "zzz"\n.*The (?:choices|maps|formats|types|scalar types) are: ([^.]+)\.`)
	p, places := newParser(t), map[*jsonschema.Schema][][]string{}
	schema := compile(t)
	findTables(schema, asJSON(t, p.text), nil, places)
	unseen := objects(t)
	var layerTypes, elementTypes []string
	for _, element := range elem.Types() {
		elementTypes = append(elementTypes, element.String())
	}
	for table, paths := range places {
		pointer := strings.TrimPrefix(table.Location, schemaName)
		delete(unseen, pointer)
		agree(t, pointer, slices.Collect(maps.Keys(table.Properties)), p.offers(paths, "zzz", knownKeys))
		stray, err := tomldoc.Apply(p.text, tomldoc.Edit{Path: append(paths[0], "zzz"), Value: "1"})
		if err != nil || schema.Validate(asJSON(t, stray)) == nil {
			t.Errorf("%s does not refuse an unknown key: %v", pointer, err)
		}
		for key, property := range table.Properties {
			offered := p.offers(paths, key, knownChoices)
			switch {
			case key == "type" && strings.HasSuffix(pointer, "Layer"):
				layerTypes = append(layerTypes, choices(property)...)
				continue
			case key == "window": // its choices are the scene's own titles
				continue
			case slices.Contains(offered, "float"): // the remedy leaves out the vectors
				offered = elementTypes
			}
			agree(t, pointer+"/properties/"+key, choices(property), offered)
		}
	}
	known := slices.Collect(maps.Keys(render.LayerTypes().ByName))
	agree(t, "the tables of layers", layerTypes, known)
	agree(t, "a layer's type", choices(schema.Properties["layers"].Then.Ref.Properties["type"]), known)
	for pointer, object := range unseen {
		if object["additionalProperties"] == false {
			t.Errorf("testdata/every.toml has no valid table for %s", pointer)
		}
	}
}
