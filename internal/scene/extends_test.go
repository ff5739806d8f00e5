package scene

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tandem/internal/scene/tomldoc"
)

const parentScene = `title = "Parent"
dt = { value = 0.5, min = 0.1, max = 1 }
[program]
sources = ["k.cl"]
defines = { N = "n", RATE = "rate" }
options = "-I inc -w"
[params]
n = { value = 8, cpu = 4, help = "Cells" }
rate = { value = 0.25, min = 0, max = 2 }
gain = 2
[presets]
slow = { rate = 0.125 }
[buffers]
u = { type = "float", size = "n", fill = 1 }
v = { type = "float", size = "n" }
table = { type = "float", file = "table.csv" }
[[step]]
name = "solve"
passes = [{ kernel = "a", over = "u" }, { swap = ["u", "v"] }, { kernel = "k.cl:a", over = "u", args.name = 1 }]
[[step]]
kernel = "b"
over = "u"
[[layers]]
name = "field"
type = "image"
color = { map = "magma", range = [0, 1] }
[[layers]]
type = "points"
visible = false
[[windows]]
layers = ["field"]
[[windows]]
title = "Second"
[probes]
total = { of = "u", reduce = "sum" }
peak = { of = "u", reduce = "max" }
[[tests]]
expect.total = 8
`

// inFamily changes to a folder with base/base.toml and its files, and any others.
func inFamily(t *testing.T, others map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	files := map[string]string{"base/base.toml": parentScene, "base/k.cl": "", "base/table.csv": "1\n2\n3\n", "mine.cl": ""}
	for _, set := range []map[string]string{files, others} {
		for name, text := range set {
			if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
				t.Fatal(err)
			}
		}
	}
}

const extendsBase = "extends = \"base\"\n"

func loadChild(t *testing.T, text string, options Options) *Scene {
	t.Helper()
	s, err := parseEdited(File{Path: "child.toml"}, text, options)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return s
}

func outlineOf(passes []*Pass) string {
	var words []string
	for _, p := range passes {
		switch action := p.Action.(type) {
		case Group:
			words = append(words, "("+outlineOf(action)+")")
		case *Launch:
			words = append(words, action.Kernel)
		default:
			words = append(words, p.Kind)
		}
		if p.When != nil {
			words[len(words)-1] += "?"
		}
	}
	return strings.Join(words, " ")
}

func TestChildArrangesPasses(t *testing.T) {
	inFamily(t, nil)
	for text, want := range map[string]string{
		``:                                    "(a swap k.cl:a) b",
		`step = { kernel = "x", over = 1 }`:   "(a swap k.cl:a) b x",
		`remove = ["step.swap", "step.a 2"]`:  "(a) b",
		`remove = "step"`:                     "",
		`step = [{ name = "b", when = "1" }]`: "(a swap k.cl:a) b?",
		`step = [{ name = "solve", kernel = "x", over = 1 }]`:                                       "x b",
		`step = [{ name = "b", before = "swap" }]`:                                                  "(a b swap k.cl:a)",
		`step = [{ kernel = "x", over = 1, before = "solve" }]`:                                     "x (a swap k.cl:a) b",
		`step = [{ kernel = "x", over = 1, after = "a" }, { kernel = "y", over = 1, after = "a" }]`: "(a x y swap k.cl:a) b",
		`step = [{ name = "x", kernel = "x", over = 1 }, { kernel = "y", over = 1, before = "x" }]`: "(a swap k.cl:a) b y x",
	} {
		if got := outlineOf(loadChild(t, extendsBase+text, Options{}).Step); got != want {
			t.Errorf("%s gives %s, want %s", text, got, want)
		}
	}
}

func TestNamesLeaveTheStepTextAlone(t *testing.T) {
	inFamily(t, nil)
	want := loadChild(t, strings.NewReplacer("name = \"solve\"\n", "", `"k.cl"`, `"base/k.cl"`, "table.csv", "base/table.csv").Replace(parentScene), Options{}).StepText
	if got := loadChild(t, extendsBase, Options{}).StepText; got != want || !strings.Contains(got, "name = 1") {
		t.Errorf("the child's steps are\n%s\nwant\n%s", got, want)
	}
}

func TestChildMergesTables(t *testing.T) {
	inFamily(t, nil)
	s := loadChild(t, extendsBase+`dt = 1
remove = ["probes.peak", "buffers.u.fill", "layers.field"]
program.defines = ["N=3", "MORE"]
params = { own = 1, rate = 1, n = 16, gain = { min = 0, max = 4 } }
buffers.table.values = [5, 6]
probes = { first = "total", total = { at = 0 } }
layers = [{ type = "points" }]`, Options{Sizes: CPUSizes})
	params := map[string]string{}
	for _, p := range s.Params {
		params[p.Name] = fmt.Sprint(p.Source, " ", p.Max != nil, " ", p.Help)
	}
	var defines, probes, layers []string
	for _, d := range s.Program.Sources[0].Defines {
		defines = append(defines, d.Name+"="+d.Text)
	}
	for _, p := range s.ListedProbes() {
		probes = append(probes, fmt.Sprint(p.Name, " ", p.Cell != nil))
	}
	for _, layer := range s.Layers {
		layers = append(layers, layer.Name)
	}
	for _, c := range []struct {
		got  any
		want string
	}{
		{s.Title, "Parent"}, {len(s.Tests), "0"}, {len(s.Presets), "1"},
		{params["n"], "16 false Cells"}, {params["rate"], "1.0 true "}, {params["dt"], "1.0 true "}, {params["gain"], "2 true "},
		{s.Order("n") < s.Order("rate") && s.Order("gain") < s.Order("own"), "true"},
		{defines, "[N=3 RATE=1e+00f MORE=1]"}, {probes, "[total true first false]"},
		{s.Buffers[0].Fill, "[0 0 0 0]"}, {s.Describe(s.Buffers[2]), s.Describe(loadChild(t, `buffers.b = { type = "float", size = 2 }`, Options{}).Buffers[0])},
		{layers, "[points points 2]"}, {s.Windows[0].Views[0].LayerIndices, "[1]"}, {s.Windows[1].Views[0].LayerIndices, "[0 1]"},
	} {
		if got := fmt.Sprint(c.got); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestPathsFollowTheirFiles(t *testing.T) {
	inFamily(t, map[string]string{"sub/middle.toml": "extends = '../base/base.toml'\nprogram = { code = '', options = ['-I', 'm'] }"})
	s := loadChild(t, "extends = 'sub/middle'\nprogram = { sources = 'mine.cl', options = '-cl-mad-enable' }", Options{})
	var got []string
	for _, source := range s.Program.Sources {
		got = append(got, filepath.ToSlash(fmt.Sprint(source.File, source.IncludeDirs, source.Options)))
	}
	want := []string{
		"base/k.cl [base/inc base sub/m sub .] [-w -cl-mad-enable]",
		"sub/middle.toml [sub/m sub base/inc base .] [-w -cl-mad-enable]",
		"mine.cl [. sub/m sub base/inc base] [-w -cl-mad-enable]",
	}
	if !slices.Equal(got, want) {
		t.Errorf("the sources are %q", got)
	}
	if got := filepath.ToSlash(fmt.Sprint(s.Files)); got != "[child.toml sub/middle.toml base/base.toml base/table.csv base/k.cl mine.cl]" {
		t.Errorf("the files are %s", got)
	}
	s = loadChild(t, extendsBase+"remove = 'program.sources.k.cl'\nprogram.sources = 'mine.cl'", Options{})
	if len(s.Program.Sources) != 1 || s.Program.Sources[0].Name != "mine.cl" {
		t.Errorf("the parent's source is still among %d", len(s.Program.Sources))
	}
}

func TestEveryBuiltinCanBeExtendedUnderItsOwnName(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range Builtins() {
		if err := os.WriteFile(name+".toml", []byte("extends = "+tomldoc.Quote(name)), 0o666); err != nil {
			t.Fatal(err)
		}
		child, err := Load(File{Path: name + ".toml"}, Options{})
		parent, _ := Load(Builtin(name), Options{})
		if err != nil || child.StepText != parent.StepText || child.StartText != parent.StartText || len(child.Layers) != len(parent.Layers) {
			t.Fatalf("the child of %s differs from it: %v", name, err)
		}
		if got, want := fmt.Sprint(StatedParams(child.Text)), fmt.Sprint(StatedParams(parent.Text)); got != want {
			t.Errorf("the child of %s states %s, want %s", name, got, want)
		}
	}
}

func TestErrorsOfChildrenNameTheirFiles(t *testing.T) {
	inFamily(t, map[string]string{
		"a.toml": "extends = 'b.toml'", "b.toml": "\nextends = './a.toml'", "empty.toml": "", "syntax.toml": "\nn = ", "new.toml": "format = 2",
		"typo.toml": "\n\ntitel = 'x'",
	})
	for text, want := range map[string]string{
		`extends = "a.toml"`:      "b.toml:2: a cycle: child.toml extends a.toml extends b.toml extends a.toml",
		`extends = "child.toml"`:  "child.toml:1: a cycle: child.toml extends child.toml",
		`extends = "grey-scott"`:  `Did you mean "gray-scott"?`,
		`extends = "empty.toml"`:  "child.toml:1: the scene empty.toml is empty",
		`extends = "syntax.toml"`: "syntax.toml:2: not valid TOML",
		`extends = "new.toml"`:    "new.toml:1: this scene has format 2",
		`extends = "typo.toml"`:   `typo.toml:3: unknown key "titel"`,
		`extends = "mine.cl"`:     "mine.cl is not a scene",
		`extends = ["a", "b"]`:    "extends must be text",
		`remove = "step.a"`:       "remove is for a scene that extends another",

		`step = [{ kernel = "k", over = 1, after = "a" }]`:                                        "after is for a pass that is added",
		`step = [{ name = "a", kernel = "k", over = 1 }, { name = "a", kernel = "k", over = 1 }]`: `the pass on line 1 is named "a" too`,
		extendsBase + `step = [{ kernel = "k", over = 1, after = "slove" }]`:                      `child.toml:2: no other pass of [[step]] is named "slove"` + "\n  Did you mean \"solve\"?",
		extendsBase + `init = [{ kernel = "k", over = 1, before = "solve" }]`:                     `no other pass of [[init]] is named "solve"`,
		extendsBase + `step = [{ kernel = "k", over = 1, before = "a", after = "b" }]`:            "both before and after",
		extendsBase + `step = [{ name = "b", remove = true }]`:                                    `remove = ["step.b"]`,
		extendsBase + `layers = [{ name = "feild", visible = false }]`:                            `Did you mean "field"?`,
		extendsBase + `layers = [{ name = "x", type = "text" }, { name = "x", type = "text" }]`:   `two layers are named "x"`,
		extendsBase + `remove = ["probes.totl"]`:                                                  `Did you mean "total"?`,
		extendsBase + `remove = ["solve"]`:                                                        "Give the whole path",
		extendsBase + `remove = ["buffers.v"]`:                                                    `base/base.toml:19: unknown buffer "v"`,
		extendsBase + `params.rate = "nope"`:                                                      "child.toml:2: ",
		extendsBase + `probes.u = "1"`:                                                            "on line 14 of base/base.toml",
		"extends = 'gray-scott'\nparams.Du = 1":                                                   "builtin:scenes/gray-scott.toml:",
	} {
		if _, err := parse(File{Path: "child.toml"}, text, Options{}); err == nil || !strings.Contains(filepath.ToSlash(err.Error()), want) {
			t.Errorf("%s gives\n%v\nwant %s", text, err, want)
		}
	}
}

func TestEditsGoIntoTheChild(t *testing.T) {
	inFamily(t, nil)
	for _, c := range []struct{ own, edits, want string }{
		{"", "params.rate.value=0.5 dt.value=0.25", "dt = 0.25\n\n[params]\nrate = 0.5\n"},
		{"", "params.rate.value=0.25", ""},
		{"params.rate = 1.0 # mine\n", "params.rate.value=0.5", "params.rate = 0.5 # mine\n"},
		{"params.rate = { max = 9 }\n", "params.rate.value=0.5", "params.rate = { max = 9, value = 0.5 }\n"},
		{"", "params.n.cpu=2 params.gain=3", "\n[params]\nn = { cpu = 2 }\ngain = 3\n"},
		{"", "layers.1.visible= layers.0.visible=false layers.0.visible=", "\n[[layers]]\nname = \"points\"\nvisible = true\n\n[[layers]]\nname = \"field\"\n"},
		{"", `layers.0.color.map="turbo" layers.0.color.range=`, "remove = [\"layers.field.color.range\"]\n\n[[layers]]\nname = \"field\"\ncolor = { map = \"turbo\" }\n"},
		{"layers = [{ type = 'text' }]\n", "layers.2.visible=false layers.0.visible=false", "layers = [{ type = 'text', visible = false }, { name = \"field\", visible = false }]\n"},
		{"layers = { type = 'text' }\n", "layers.2.visible=false layers.0.visible=false", "layers = [{ type = \"text\", visible = false }, { name = \"field\", visible = false }]\n"},
		{"", "camera.fov=30", "\n[camera]\nfov = 30\n"},
		{"", "windows.1.camera.fov=30", "\n[[windows]]\nlayers = [\"field\"]\n\n[[windows]]\ntitle = \"Second\"\ncamera = { fov = 30 }\n"},
	} {
		var edits []tomldoc.Edit
		for edit := range strings.FieldsSeq(c.edits) {
			path, value, _ := strings.Cut(edit, "=")
			edits = append(edits, tomldoc.Edit{Path: strings.Split(path, "."), Value: value})
		}
		file := File{Path: "child.toml"}
		got, err := ApplyEdits(file, extendsBase+c.own, edits...)
		if err != nil || got != extendsBase+c.want {
			t.Errorf("%s gives %v:\n%s", c.edits, err, got)
		}
		loadChild(t, got, Options{})
		last := edits[len(edits)-1]
		if now, _ := tomldoc.Lookup(Merge(file, got).Text, last.Path); now != last.Value {
			t.Errorf("after %s the value is %q", c.edits, now)
		}
	}
}
