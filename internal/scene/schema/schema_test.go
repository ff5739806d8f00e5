package schema

import (
	"bytes"
	"encoding/json"
	"io/fs"
	"math"
	"os"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"
	"github.com/santhosh-tekuri/jsonschema/v6"
)

const schemaName = "urn:tandem:scene"

func compile(t *testing.T) *jsonschema.Schema {
	t.Helper()
	compiler := jsonschema.NewCompiler()
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(JSON()))
	if err == nil {
		err = compiler.AddResource(schemaName, document)
	}
	if err != nil {
		t.Fatal(err)
	}
	compiled, err := compiler.Compile(schemaName)
	if err != nil {
		t.Fatal(err)
	}
	return compiled
}

// withNulls replaces inf and nan as Taplo does, since JSON has neither.
func withNulls(value any) any {
	switch v := value.(type) {
	case map[string]any:
		for key, item := range v {
			v[key] = withNulls(item)
		}
	case []map[string]any:
		for _, item := range v {
			withNulls(item)
		}
	case []any:
		for i, item := range v {
			v[i] = withNulls(item)
		}
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return nil
		}
	}
	return value
}

// asJSON is a scene as a validator sees it.
func asJSON(t *testing.T, text string) any {
	t.Helper()
	var values map[string]any
	if _, err := toml.Decode(text, &values); err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	encoded, err := json.Marshal(withNulls(values))
	if err != nil {
		t.Fatal(err)
	}
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(encoded))
	if err != nil {
		t.Fatal(err)
	}
	return document
}

func TestEverySceneIsValid(t *testing.T) {
	schema, repository := compile(t), os.DirFS("../../..")
	block := regexp.MustCompile("(?s)```toml\n(.*?)```")
	pages := regexp.MustCompile(`/(blocks|data|extends|kernels|layers|scenes|stencils|testing|tutorial|windows)\.md$`) // the others may show settings
	for _, dir := range []string{"scenes", "docs", "e2e/format/testdata/format1", "internal/scene/starter/template", "internal/scene/schema/testdata"} {
		count := 0
		check := func(file, text string) {
			count++
			if err := schema.Validate(asJSON(t, text)); err != nil {
				t.Errorf("%s: %v", file, err)
			}
		}
		err := fs.WalkDir(repository, dir, func(file string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(file, ".toml") && !pages.MatchString(file) {
				return err
			}
			text, err := fs.ReadFile(repository, file)
			if strings.HasSuffix(file, ".toml") {
				check(file, string(text))
			}
			if pages.MatchString(file) {
				for _, match := range block.FindAllStringSubmatch(string(text), -1) {
					check(file, match[1])
				}
			}
			return err
		})
		if err != nil || count == 0 {
			t.Errorf("%s has %d scenes: %v", dir, count, err)
		}
	}
}

func TestWrongScenesAreNot(t *testing.T) {
	schema := compile(t)
	for _, c := range []struct{ scene, right, wrong string }{
		{`@ = "t"`, "title", "titel"},
		{`format = @`, "1", "2"},
		{`params.n = { @ = 1 }`, "value", "min"},
		{`buffers.u = { type = "@" }`, "float4", "float5"},
		{`buffers.u = { type = "unsigned int", size = [@] }`, `1, 2, "n"`, "1, 2, 3, 4"},
		{`images.u = { format = "r8", @ = 2 }`, "size", "planes"},
		{`step = [{ kernel = "k", @ = "u" }]`, "over", "when"},
		{`step = [{ swap = ["a", "b"]@ }]`, "", `, copy = ["a", "b"]`},
		{`@ = [{ kernel = "k", over = 1, writes = "u" }]`, "derive", "step"},
		{`init = { kernel = "k", over = 1, args = [{ @ = 1 }] }`, "local", "value"},
		{`layers = [{ type = "@", position = "p", strip = true }]`, "lines", "points"},
		{`layers = [{ type = "image", source = "u", color.map = "@" }]`, "gray", "lava"},
		{`probes.p = { of = "u", at = 1@ }`, "", `, reduce = "sum"`},
		{`tests = [{ expect.p = [7, inf], name = @ }]`, `"n"`, "inf"},
		{`params.p = { value = nan, max = inf, log = @ }`, "true", "nan"},
		{`buffers.u = { type = "float", values = [[1, nan], [-inf, 2]], size = @ }`, "[2, 2]", "{}"},
		{`tests = [{ @ = "t.png" }]`, "image", "name"},
	} {
		right, wrong := strings.Replace(c.scene, "@", c.right, 1), strings.Replace(c.scene, "@", c.wrong, 1)
		if err := schema.Validate(asJSON(t, right)); err != nil {
			t.Errorf("%s: %v", right, err)
		}
		if schema.Validate(asJSON(t, wrong)) == nil {
			t.Errorf("%s passes", wrong)
		}
	}
}

// walkJSON visits each object of the schema's text, with its JSON pointer.
func walkJSON(value any, pointer string, visit func(pointer string, object map[string]any)) {
	switch v := value.(type) {
	case map[string]any:
		visit(pointer, v)
		for key, item := range v {
			walkJSON(item, pointer+"/"+key, visit)
		}
	case []any:
		for i, item := range v {
			walkJSON(item, pointer+"/"+strconv.Itoa(i), visit)
		}
	}
}

// objects are all of the schema's, by pointer.
func objects(t *testing.T) map[string]map[string]any {
	t.Helper()
	var document any
	if err := json.Unmarshal([]byte(JSON()), &document); err != nil {
		t.Fatal(err)
	}
	all := map[string]map[string]any{}
	walkJSON(document, "#", func(pointer string, object map[string]any) { all[pointer] = object })
	return all
}

func TestEveryKeyIsDescribed(t *testing.T) {
	all := objects(t)
	for pointer, object := range all {
		if !strings.HasSuffix(path.Dir(pointer), "/properties") || strings.Contains(pointer, "/if/") {
			continue
		}
		// A bare reference has its target's description, unless that is only of a kind of value.
		for object["description"] == nil && object["$ref"] != nil && !slices.Contains([]string{"number", "value", "sizes", "texts", "tint"}, path.Base(object["$ref"].(string))) {
			object = all[object["$ref"].(string)]
		}
		if text, _ := object["description"].(string); text == "" {
			t.Errorf("%s has no description", pointer)
		}
	}
}
