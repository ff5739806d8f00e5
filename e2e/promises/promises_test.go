//go:build linux

// Package promises checks that what the manual shows, and what users have stored, keeps working.
package promises

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tandem/e2e/internal/harness"
	"tandem/internal/engine"
	"tandem/internal/front/bench"
	"tandem/internal/gpu/driver"
	"tandem/internal/scene/schema"
)

func TestMain(m *testing.M) { harness.Main(m) }

// names are words by what they belong to. A list has a line of "owner: word word" for each, with _ for a blank.
type names map[string][]string

func (n names) add(owner string, words ...string) {
	for _, word := range words {
		n[owner] = append(n[owner], strings.ReplaceAll(word, " ", "_"))
	}
}

// lacking are the lines of n that other does not have.
func (n names) lacking(other names) (lines string) {
	for _, owner := range slices.Sorted(maps.Keys(n)) {
		words := slices.DeleteFunc(slices.Clone(n[owner]), func(word string) bool { return slices.Contains(other[owner], word) })
		slices.Sort(words)
		if len(words) > 0 {
			lines += "\n" + owner + ": " + strings.Join(slices.Compact(words), " ")
		}
	}
	return lines
}

// hold checks that every name in a list exists, and that every name that the manual shows is in the
// list. Otherwise the next release would promise a name with no test to guard it.
func hold(t *testing.T, list string, existing, shown names) {
	t.Helper()
	promised := names{}
	for line := range strings.Lines(read(t, list)) {
		if owner, words, _ := strings.Cut(line, ": "); !strings.HasPrefix(line, "#") {
			promised.add(owner, strings.Fields(words)...)
		}
	}
	if gone := promised.lacking(existing); gone != "" {
		t.Errorf("%s promises these, which are gone. Bring back any that a release has had:%s", list, gone)
	}
	if fresh := shown.lacking(promised); fresh != "" {
		t.Errorf("these are new. Add them to %s:%s", list, fresh)
	}
}

func TestCommandsAndFlags(t *testing.T) {
	s, today := harness.New(t), names{}
	command, flag := regexp.MustCompile(`(?m)^  ([a-z]+) `), regexp.MustCompile(`(?m)^ +(?:(-\w), )?(--[\w-]+)( \S)?`)
	var visit func(path []string)
	visit = func(path []string) {
		owner, help := strings.Join(append([]string{"tandem"}, path...), " "), s.MustRun(append(path, "--help")...).Stdout
		for _, match := range flag.FindAllStringSubmatch(help, -1) {
			if match[3] != "" {
				match[2] += "="
			}
			today.add(owner, strings.Fields(match[1]+" "+match[2])...)
		}
		_, list, _ := strings.Cut(help, "Available Commands:")
		list, _, _ = strings.Cut(list, "\n\n")
		for _, match := range command.FindAllStringSubmatch(list, -1) {
			visit(append(slices.Clip(path), match[1]))
		}
	}
	visit(nil)
	rows, err := bench.Rows()
	if err != nil {
		t.Fatal(err)
	}
	for _, row := range rows {
		today.add("tandem bench ROW", row.Name)
	}
	hold(t, "testdata/commands.txt", today, today)
}

// It goes by the types, since no one run writes every field.
func TestJSONFields(t *testing.T) {
	today := names{}
	today.addFields("--report scenes[]", reflect.TypeFor[engine.Report]())
	today.addFields("doctor --json", reflect.TypeFor[driver.Examination]())
	today.addFields("bench --json", reflect.TypeFor[bench.Report]())
	hold(t, "testdata/json.txt", today, today)
}

func (n names) addFields(owner string, object reflect.Type) {
	for field := range object.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "-" || !field.IsExported() {
			continue
		}
		inner := field.Type
		for ; slices.Contains([]reflect.Kind{reflect.Pointer, reflect.Slice, reflect.Array, reflect.Map}, inner.Kind()); inner = inner.Elem() {
			name += map[reflect.Kind]string{reflect.Slice: "[]", reflect.Array: "[]", reflect.Map: "{}"}[inner.Kind()]
		}
		switch inner.Kind() {
		case reflect.Struct:
			n.addFields(owner+" "+name, inner)
		case reflect.String, reflect.Bool:
			n.add(owner, name+"="+inner.Kind().String())
		default:
			n.add(owner, name+"=number")
		}
	}
}

// The schema's own tests hold it to the parser.
func TestSceneKeysAndChoices(t *testing.T) {
	var document map[string]any
	if err := json.Unmarshal([]byte(schema.JSON()), &document); err != nil {
		t.Fatal(err)
	}
	today := names{}
	for name, part := range document["definitions"].(map[string]any) {
		today.addKeys(name, "", part)
	}
	delete(document, "definitions")
	today.addKeys("scene", "", document)
	hold(t, "testdata/keys.txt", today, today)
}

func (n names) addKeys(owner, key string, part any) {
	switch v := part.(type) {
	case []any:
		for _, item := range v {
			n.addKeys(owner, key, item)
		}
	case map[string]any:
		keys, _ := v["properties"].(map[string]any)
		for name, value := range keys {
			n.add(owner, name)
			n.addKeys(owner, name, value)
		}
		choices, _ := v["enum"].([]any)
		for _, choice := range choices {
			n.add(owner, fmt.Sprint(key, "=", choice))
		}
		for keyword, value := range v {
			if keyword != "properties" {
				n.addKeys(owner, key, value)
			}
		}
	}
}
