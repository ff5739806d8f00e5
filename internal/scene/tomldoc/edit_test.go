package tomldoc

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"
)

func TestApplyWritesWhereAPersonWould(t *testing.T) {
	for _, c := range []struct{ text, path, value, want string }{
		{"a   = 1  # why\n", "a", "0.25", "a   = 0.25  # why\n"},
		{"a = [1, 2 ]\n", "a.1", "'x'", "a = [1, 'x' ]\n"},
		{"a = { b = 1 } # c\n", "a.c.d", "2", "a = { b = 1, c = { d = 2 } } # c\n"},
		{"a = {}\n", "a.b c", "2", "a = { \"b c\" = 2 }\n"},
		{"a = {\n  b = 1 # c\n}\n", "a.c", "2", "a = {\n  b = 1, # c\n  c = 2\n}\n"},
		{"[[l]]\n  a = 1 # c\n\n# next\n[[l]]\n", "l.0.b", "2", "[[l]]\n  a = 1 # c\n  b = 2\n\n# next\n[[l]]\n"},
		{"[[l]]\n[l.c]\nx = 1\n", "l.0.b", "2", "[[l]]\nb = 2\n[l.c]\nx = 1\n"},
		{"[t]\nc.map = 1\nz = 1\n", "t.c.log", "true", "[t]\nc.map = 1\nc.log = true\nz = 1\n"},
		{"a = 1\n\n[t]\n", "b", "2", "a = 1\nb = 2\n\n[t]\n"},
		{"#:schema s\n# on t\n[t]\n", "b", "2", "#:schema s\nb = 2\n\n# on t\n[t]\n"},
		{"a = 1\n# end\n", "camera.eye", "[\n1]", "a = 1\n# end\n\n[camera]\neye = [\n1]\n"},
		{"a = 1", "b", "2", "a = 1\nb = 2"},
		{"[p.a]\nx = 1\n[q]\n", "p.b.x", "2", "[p.a]\nx = 1\n\n[p.b]\nx = 2\n[q]\n"},
		{"[t]\na = 1 # c\nb = 2\n", "t", "{ a = 3, c = 4 }", "[t]\na = 3 # c\nc = 4\n"},
		{"a = 1 # c\nb = 2\n", "a", "", "b = 2\n"},
		{"a = 1\n", "b.c", "", "a = 1\n"},
		{"a = { b = 1, c = 2 }\n", "a.b", "", "a = { c = 2 }\n"},
		{"a = { b = 1, c = 2 }\n", "a.c", "", "a = { b = 1 }\n"},
		{"a.b = 1\n", "a.b", "", "a = {}\n"},
		{"[[l]]\na = 1\n[[l]]\na = 2\n", "l.0", "", "[[l]]\na = 2\n"},
	} {
		for _, saved := range []struct {
			encoding encoding.Encoding
			lineEnd  string
		}{
			{unicode.UTF8, "\n"},
			{unicode.UTF8BOM, "\r\n"},
			{unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "\r\n"},
			{unicode.UTF16(unicode.BigEndian, unicode.UseBOM), "\r\n"},
		} {
			raw, err := saved.encoding.NewEncoder().String(strings.ReplaceAll(c.text, "\n", saved.lineEnd))
			if err != nil {
				t.Fatal(err)
			}
			want := c.want
			if c.want == c.text {
				want = raw
			} else if strings.Contains(c.text, "\n") {
				want = strings.ReplaceAll(want, "\n", saved.lineEnd)
			}
			if got, err := Apply(raw, Edit{Path: strings.Split(c.path, "."), Value: c.value}); err != nil || got != want {
				t.Errorf("%s = %s in %q gives %q, %v; want %q", c.path, c.value, raw, got, err, want)
			}
		}
	}
}

func TestApplyRefuses(t *testing.T) {
	for _, c := range []struct{ text, path, value, want string }{
		{"a = ", "a", "1", "not valid TOML"},
		{"a = 1", "a", "magma", "not one TOML value"},
		{"a = 1", "a", "1\nb = 2", "not one TOML value"},
		{"a = 1", "a", "1 # c", "not one TOML value"},
		{"", "\xeb", "0", "not UTF-8"},
		{"a = 1", "a.b", "1", "a has no entry b"},
		{"[[l]]", "l.1.b", "1", "l has no entry 1"},
		{"[[l]]", "l.0", "1", "layout"},
	} {
		if got, err := Apply(c.text, Edit{Path: strings.Split(c.path, "."), Value: c.value}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s = %s in %q gives %q, %v; want %q", c.path, c.value, c.text, got, err, c.want)
		}
	}
}

func TestLookup(t *testing.T) {
	for path, want := range map[string]string{"date": "1979-05-27 07:32:00Z", "list.1": "[13, { a = 13 }]", "array.1.inner.0": "{ key = 30 }", "list.3": "", "plain.x": ""} {
		if got, found := Lookup("\uFEFF"+everyForm, strings.Split(path, ".")); got != want || found != (want != "") {
			t.Errorf("%s is %q, %v; want %q", path, got, found, want)
		}
	}
}

func TestSourceTellsValuesApart(t *testing.T) {
	seen := map[string]bool{}
	for _, same := range [][]string{
		{"1", "0x1"}, {"1.0", "1e0"}, {"1e30"}, {"'1'", `"\u0031"`}, {"inf", "+inf"}, {"-inf"}, {"nan"}, {"true"}, {"[]"}, {"{}"},
		{`"\u0000\n\\\"é"`}, {"1979-05-27"}, {"1979-05-27T00:00:00"}, {"1979-05-27 00:00:00Z"}, {"07:32:00.5"},
		{"{a.b=1,c=[2, # c\n]}", "{ c = [2], 'a' = { b = 1 } }"}, {"{'a.b'=1,c=[2]}"},
	} {
		source := parseSource(same[0]).Source()
		if source == "" || seen[source] || strings.Contains(source, "\n") {
			t.Errorf("%s gives %q, which is not a line of its own", same[0], source)
		}
		seen[source] = true
		for _, text := range append(same, source) {
			if got := parseSource(text).Source(); got != source {
				t.Errorf("%s gives %s, want %s", text, got, source)
			}
		}
	}
}

// leaves maps the path of each scalar to its source, and lists the path of every node.
func leaves(n *Node, path []string, values map[string]string) (paths [][]string) {
	if n.kind == scalar {
		values[fmt.Sprintf("%q", path)] = n.Source()
	}
	for i, item := range n.Items {
		key := item.Key
		if n.kind == array {
			key = fmt.Sprint(i)
		}
		paths = append(paths, leaves(item, append(slices.Clip(path), key), values)...)
	}
	return append(paths, path)
}

func TestRandomEditsChangeNothingElse(t *testing.T) {
	const extra = "\nm = {\n a.x = 1, # one\n b = { }, a.y = 2\n}\n[deep.er.est]\n[[array.inner]]\n[array.im.plied]\n"
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Replace(everyForm, `"" = 32`, "", 1) + extra // the decoder misreads tables in an array under an empty key
		for range 6 {
			root, _ := parse(t, text)
			before, after := map[string]string{}, map[string]string{}
			path := slices.Clip(rapid.SampledFrom(leaves(root, nil, before)).Draw(t, "path"))
			n := root.At(path)
			if n == root || n.kind == table && rapid.Bool().Draw(t, "add") {
				path = append(path, []string{fmt.Sprint("new ", len(text)), "b", "c"}[:rapid.IntRange(1, 3).Draw(t, "depth")]...)
			}
			old, inArray := root.At(path), root.At(path[:len(path)-1]).IsArray()
			value := rapid.SampledFrom([]string{"{ z = 1 }", "", "0.5", `"# ]"`, "[1,\n 2]"}).Draw(t, "value")
			if inArray && !old.isInline() && value != "" {
				value = "{ z = 1 }"
			}
			edited, err := Apply(text, Edit{Path: path, Value: value})
			if err != nil {
				t.Fatalf("%v\n%s", err, text)
			}
			root, _ = parse(t, edited)
			leaves(root, nil, after)
			if value == "" && inArray {
				path = path[:len(path)-1] // later items move up
			} else if got, _ := Lookup(edited, path); got != value {
				t.Fatalf("the value is %q:\n%s", got, edited)
			}
			for key, source := range before {
				if !strings.HasPrefix(key, strings.TrimSuffix(fmt.Sprintf("%q", path), "]")) && after[key] != source {
					t.Fatalf("%s has changed:\n%s", key, edited)
				}
			}
			rest := edited
			for i := 0; old == nil && i < len(text); i++ { // an addition keeps every byte but blanks
				if text[i] == ' ' {
					continue
				}
				_, after, kept := strings.Cut(rest, text[i:i+1])
				if !kept {
					t.Fatalf("text is lost:\n%s", edited)
				}
				rest = after
			}
			text = edited
		}
	})
}
