package tomldoc

import (
	"strings"
	"testing"

	"tandem/internal/fault"
)

func TestLimits(t *testing.T) {
	const many = 1 << 20
	for text, want := range map[string]string{
		"\na = " + strings.Repeat("[", many):                  "a.toml:2: tables or lists are nested more than 32 deep",
		"#\na = " + strings.Repeat("{a=", many):               "a.toml:2: tables or lists are nested",
		strings.Repeat("'a'.", many/2) + "a = 1":              "a.toml:1: tables or lists are nested",
		strings.Repeat("# a comment\n", many):                 "larger than 4.0 MiB",
		"a = '" + strings.Repeat("[.", 99) + "'":              "",
		"a = 1 # " + strings.Repeat("[.", 99):                 "",
		"a = [" + strings.Repeat("[0.5], {b.c=1},", 99) + "]": "",
	} {
		var errs fault.List
		read, _ := ReadAll(strings.NewReader(text))
		Parse("a.toml", string(read), &errs)
		if err := errs.Err(); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q gives %v, want %q", text, err, want)
		}
	}
}

// FuzzParse holds that any text is refused with a remedy, or gives a tree that knows its lines
// and in which an edit is found again.
func FuzzParse(f *testing.F) {
	for _, text := range []string{
		"a = 1 # c\r\n[t.'u v']\nb.c = [1.5, { d = \"\\u00e9\" }]\n", "\uFEFF[[l]]\na = '''\nx'''\n[l.m]\n[[l]]\n", "\xFF\xFEa\x00=\x001\x00",
		"a = { b = 1979-05-27 07:32:00Z,\n c = -inf }\n\"\" = \"\"\"a\\\n\"\"\"\"",
	} {
		f.Add(text, "a.b", "2")
		f.Add(text, "l.0", "")
	}
	f.Fuzz(func(t *testing.T, text, path, value string) {
		var errs fault.List
		ParseValue("--set", "a", value, &errs).Source()
		root := Parse("a.toml", text, &errs)
		if root == nil {
			if err := errs.Err(); fault.ExitCode(err) != 2 || !strings.Contains(err.Error(), "\n  ") {
				t.Fatalf("refused with %v", err)
			}
			return
		}
		checkLines(t, root, 1+strings.Count(Decode(text), "\n"))
		keys := strings.Split(path, ".")
		edited, err := Apply(text, Edit{Path: keys, Value: value})
		if _, found := Lookup(edited, keys); err == nil && strings.TrimSpace(value) != "" && !found {
			t.Errorf("%s is missing from %q", path, edited)
		}
	})
}

func checkLines(t *testing.T, n *Node, last int) {
	if n.Pos.Line < 1 || n.Pos.Line > last {
		t.Errorf("%q is on line %d of %d", n.Key, n.Pos.Line, last)
	}
	for _, item := range n.Items {
		checkLines(t, item, last)
	}
}
