package tomldoc

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"

	"tandem/internal/fault"
)

// Every integer is the number of its line.
const everyForm = `plain = 1 # [comment] "open
"quoted.key" = 2
'literal "key' = 3
dotted . "in\u0020two" = 4
text = "] } # \" \\"
long = """
not = "a key" \"""
[nor.a.table]"""""
raw = '''C:\
''''
date = 1979-05-27 07:32:00Z
list = [12, # ]
  [13, { a = 13 }],

  15,
]
inline = { a = 17, b.c = [17,
  18] }
[ table . sub ] # comment
key = 20
[[array]]
key = 22
[array.table]
key = 24
[[array.inner]]
key = 26
[[ array ]]
key = 28
[[array.inner]]
key = 30
[table]
"" = 32
1.2 = 33
last = 34`

// misplaced lists the integers below n that are not their line's number, and counts all.
func misplaced(n *Node) (wrong []string, count int) {
	if v, ok := n.Value.(int64); ok {
		count = 1
		if int(v) != n.Pos.Line {
			wrong = append(wrong, fmt.Sprintf("%s = %d at %s", n.Key, v, n.Pos))
		}
	}
	for _, item := range n.Items {
		w, c := misplaced(item)
		wrong, count = append(wrong, w...), count+c
	}
	return wrong, count
}

func parse(t rapid.TB, text string) (*Node, *fault.List) {
	t.Helper()
	errs := &fault.List{}
	root := Parse("f", text, errs)
	if root == nil {
		t.Fatalf("%v\n%s", errs.Err(), text)
	}
	return root, errs
}

func TestLinesOfEveryForm(t *testing.T) {
	var wide []byte
	for _, unit := range utf16.Encode([]rune("\uFEFF" + everyForm)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for name, text := range map[string]string{"LF": everyForm, "CRLF": strings.ReplaceAll(everyForm, "\n", "\r\n"), "BOM": "\uFEFF" + everyForm, "UTF-16": string(wide)} {
		root, _ := parse(t, text)
		if wrong, count := misplaced(root); wrong != nil || count != 20 {
			t.Errorf("%s: of %d integers these are misplaced: %v", name, count, wrong)
		}
		got := fmt.Sprint(root.Get("long").TextLines()[0], root.Get("raw").TextLines()[0], root.Get("array").Items[1].Pos.Line)
		if want := "7 9 27"; got != want {
			t.Errorf("%s: the two texts and the second [[array]] start on %s, want %s", name, got, want)
		}
	}
}

func TestLinesOfRandomDocuments(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pick := func(options ...string) string { return rapid.SampledFrom(options).Draw(t, "form") }
		keys := 0
		key := func() string {
			keys++
			return fmt.Sprintf(pick("k%d", `"k.%d]"`, `'#%d='`, `a%d . b`, `"\"\u00e9%d"`, `"\e%d"`), keys)
		}
		var value func(depth int) string
		value = func(depth int) string {
			gap := pick("", " ", "\n", " # ] '\n")
			switch form := pick("scalar", "list", "table"); {
			case depth > 0 && form == "list":
				return "[" + gap + value(depth-1) + "," + gap + value(depth-1) + pick("", ",") + gap + "]"
			case depth > 0 && form == "table":
				return "{" + gap + key() + " = " + value(depth-1) + "," + gap + key() + "=" + value(depth-1) + "}"
			}
			return pick("@", "@", "@", "1.5", "true", `""`, `'\'`, `"\\"`, `"#]}"`, "\"\"\"\n\"\\\n\"\"\"\"", "'''\n'' '''", "07:32:00")
		}
		text := ""
		for range rapid.IntRange(1, 12).Draw(t, "entries") {
			text += pick("", "\n", "# \"\n", "[[list]]\n", "["+key()+"]\n") + key() + " = " + value(3) + pick("\n", "\r\n", " #\n")
		}
		lines := strings.Split(text, "\n")
		for i := range lines {
			lines[i] = strings.ReplaceAll(lines[i], "@", fmt.Sprint(i+1))
		}
		root, _ := parse(t, strings.Join(lines, "\n"))
		if wrong, count := misplaced(root); wrong != nil || count != strings.Count(text, "@") {
			t.Fatalf("of %d integers these are misplaced: %v\n%s", count, wrong, text)
		}
	})
}

func TestSyntaxErrorsNameTheirCause(t *testing.T) {
	for line, want := range map[string]string{
		"b = n * 2": "in quotes", "a = 2": "only once", `b = "C:\Users"`: "backslash", `b = "k\heat.cl"`: "backslash", "```toml": "Markdown", "b = 1\rc = 2": "CR alone",
		"b = “x”": "curly", "b = '\xe9'": "UTF-8",
	} {
		var errs fault.List
		if Parse("f", "a = 1\n"+line+"\n", &errs) != nil || !regexp.MustCompile(`(?s)^f:2: .*\n.*`+want).MatchString(errs.Err().Error()) {
			t.Errorf("%q gives %v, want %q", line, errs.Err(), want)
		}
	}
}

func TestReadersRecordAndGoOn(t *testing.T) {
	root, errs := parse(t, "text = 1\nflag = 'yes'\nn = 1.5\nlow = -1\nmode = 'fsat'\ntable = 1\nsise = 1")
	got := fmt.Sprintln(root.Get("text").Text("t"), root.Get("flag").Bool(true), root.Get("n").Int(7, 0), root.Get("low").Number(8, 0),
		root.Get("mode").Choice("slow", "fast"), root.Get("table").Table().Get("x").Text("x"), root.Get("size").Int(9, 0))
	if want := "t true 7 8 slow x 9\n"; got != want {
		t.Errorf("the fallbacks are %q, want %q", got, want)
	}
	root.Done()
	if want := `(?s)^f:1: .*f:2: .*f:3: .*f:4: .*f:5: .*mean "fast".*f:6: .*f:7: .*mean "size"`; errs.Len() != 7 || !regexp.MustCompile(want).MatchString(errs.Err().Error()) {
		t.Errorf("the errors are:\n%v", errs.Err())
	}
}

func TestParseValue(t *testing.T) {
	for text, want := range map[string]any{"3": int64(3), "1e3": 1000.0, "true": true, "n / 2": "n / 2", `"n"`: "n", "n,.5": "[n,.5]", "1\nw = 2": "1\nw = 2"} {
		if got := ParseValue("--set", "k", text, &fault.List{}).Value; got != want {
			t.Errorf("%q is %#v, want %#v", text, got, want)
		}
	}
	if list := ParseValue("--set", "k", "1,2", &fault.List{}); len(list.Items) != 2 || list.Items[1].Value != int64(2) || list.Items[1].Pos.File != "--set" {
		t.Errorf("1,2 is %+v", list)
	}
}

func TestALineThatEndsEarlyIsTheOneNamed(t *testing.T) {
	for _, line := range []string{"[table", "[[list]", "[a.", "key", "key =", "key = 'text", `key = "2 * 3`, `key = "a\`, `"key`, "key = 1e", "a.b"} {
		for _, end := range []string{"\n", "\r\n"} {
			var errs fault.List
			Parse("f", strings.Join([]string{"x = 1", "", line, "y = 2", ""}, end), &errs)
			if !strings.HasPrefix(errs.Err().Error(), "f:3: ") {
				t.Errorf("%q: %v", line+end, errs.Err())
			}
		}
	}
}

// In these documents a semicolon ends a line. The last line of each refused one defines again what its first did.
func TestNothingIsDefinedTwice(t *testing.T) {
	for _, text := range []string{
		"a = 1; a = 2", "a.b = 1; a = [2]", "a.b = 1; a = 2", "a.b = 1; a = {}", "a = [1]; a = [2]", "a = [1]; a = 2", `a = []; "a" = []`, "a = 1; a.b = 2",
		"a = {}; a.b = 1", "a = { b = 1 }; [a]", "a = { b = {} }; [a.b.c]", "a = [{}]; [[a]]", "a = [{}]; [a.b]", "a.b = 1; [a]", "a.b.c = 1; [a.b]",
		"[a]; [a]", "[a]; [[a]]", "[[a]]; [a]", "[a.b]; [a]; b.c = 1", "[a.b]; [a]; b = [1]", "[[a.b]]; [a]; b.c = 1", "[a.b]; [[a]]",
		"t = { a.b = 1, a = [2] }", "t = [{ a = {}, a.b = 1 }]",
	} {
		var errs fault.List
		want := fmt.Sprintf("f:%d: not valid TOML", 1+strings.Count(text, ";"))
		if Parse("f", strings.ReplaceAll(text, ";", "\n"), &errs) != nil || !strings.HasPrefix(errs.Err().Error(), want) {
			t.Errorf("%s gives %v, want %s", text, errs.Err(), want)
		}
	}
	for _, text := range []string{"a.b = 1; a.c = 2", "[a.b]; [a]; c = 1", "a.b = 1; [a.c]", "[[a]]; b.c = 1; [a.d]; [[a]]; b.c = 1; [a.d]", "t = [{ a = 1 }, { a = 1 }]"} {
		parse(t, strings.ReplaceAll(text, ";", "\n"))
	}
	var errs fault.List
	if ParseValue("--set", "k", "{ a.b = 1, a = [2] }", &errs); errs.Len() != 1 {
		t.Errorf("a flag's value gives %v", errs.Err())
	}
}

// Each line of each value starts with the number of its line in the file.
func TestLinesOfAString(t *testing.T) {
	for _, text := range []string{
		`a = "1\n1\r\n1\u000A1\r1 \\n"`, "a = '''\n2 \\\n3 \\n'''", "a = \"\"\"1\n2 \\\n  x \\ \n\n y\n6 \\\\\n7\\n7\"\"\"", "\na = \"\"\"\\\n\n  4\\n\\\n5\"\"\"",
	} {
		for _, end := range []string{"\n", "\r\n"} {
			root, _ := parse(t, strings.ReplaceAll(text, "\n", end))
			var want []string
			for _, line := range regexp.MustCompile(`\r\n|\r|\n`).Split(root.Get("a").Text(""), -1) {
				want = append(want, line[:1])
			}
			if got := root.Get("a").TextLines(); fmt.Sprint(got) != fmt.Sprint(want) {
				t.Errorf("%q has the lines %v, want %v", text, got, want)
			}
		}
	}
}

func TestALargeTableIsReadAndEdited(t *testing.T) {
	text := ""
	for i := range 100 {
		text += fmt.Sprintf("k%d = %d\n", i, i+1)
	}
	text, err := Apply(text, Edit{Path: []string{"k99"}, Value: ""}, Edit{Path: []string{"last"}, Value: "100"})
	root, _ := parse(t, text)
	if wrong, count := misplaced(root); err != nil || wrong != nil || count != 100 || root.Get("k99") != nil || root.Get("k70").Value != int64(71) {
		t.Errorf("%v, and of %d integers these are misplaced: %v", err, count, wrong)
	}
}
