package edits_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"pgregory.net/rapid"

	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/camera"
	"tandem/internal/scene/edits"
	"tandem/internal/scene/schema"
	"tandem/internal/scene/tomldoc"
	"tandem/render"
)

const buffers = `[buffers]
flat = { type = "float2", size = [4, 4] }
cube = { type = "float4", size = [4, 4, 4] }
pos = { type = "float4", size = 6 }
`

func write(t *testing.T, folder, name, text string) scene.File {
	path := filepath.Join(folder, name)
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return scene.File{Path: path}
}

func load(t rapid.TB, file scene.File, all []tomldoc.Edit) *plan.Plan {
	t.Helper()
	p, err := plan.Load(file, plan.Options{Options: scene.Options{Edits: all}, Layers: render.LayerTypes()})
	if err != nil {
		t.Fatalf("%v\nafter %+v", err, all)
	}
	return p
}

func TestEveryTypeOfLayerCanBeAdded(t *testing.T) {
	file := write(t, t.TempDir(), "s.toml", "layers = [{ type = 'slice', source = 'cube', color.map = 'grey', bounds = [[0, 0, 0], [1, 2, 3]] }]\n"+buffers)
	p := load(t, file, nil)
	data := edits.Data{Box: camera.Box{High: mgl64.Vec3{1, 2, 3}}, Range: func(*scene.Buffer) (float64, float64) { return 2, 4 }}
	if len(schema.Layers()) != len(render.LayerTypes().ByName) {
		t.Errorf("the schema has %d types", len(schema.Layers()))
	}
	for _, form := range schema.Layers() {
		if lack := edits.Lacks(p, form); (lack != "") != (form.Name == "shader" || form.Name == "post") {
			t.Errorf("for %s: %q", form.Name, lack)
		} else if lack == "" {
			added := load(t, file, edits.AddLayers(p, p.Windows[0].Views[0], edits.NewLayer(p, form, data))).Layers[1]
			if added.Type != form.Name || added.Extent.Field == p.Layers[0].Extent.Field && added.Node.Under("bounds") == nil {
				t.Errorf("%s has been added as %s", form.Name, added.Node.Inline())
			}
		}
	}
}

// The same acts must give the same layers, however the scene writes them.
func TestLayersEndInTheOrderThatWasAskedFor(t *testing.T) {
	folder := t.TempDir()
	const sections = "[[layers]]\n# About a.\ntype = 'text'\nname = 'a'\ntext = 'a'\n\n# Above b.\n[[layers]]\ntype = 'text'\nname = 'b'\ntext = 'b'  # Beside b.\n\n" +
		"[light]\nbloom = 0\n\n[[layers]]\ntype = 'text'\nname = 'c'\ntext = 'c'\n"
	files := []scene.File{
		write(t, folder, "sections.toml", sections),
		write(t, folder, "windows.toml", strings.ReplaceAll(sections, "\n", "\r\n")),
		write(t, folder, "inline.toml", "layers = [\n  { type = 'text', name = 'a', text = 'a' },\n  { type = 'text', name = 'b', text = 'b' }, { type = 'text', name = 'c', text = 'c' }]"),
		write(t, folder, "listed.toml", "views = [{ layers = ['a', 'b', 'c'] }]\n"+sections),
		write(t, folder, "child.toml", "extends = 'sections.toml'\n"),
		write(t, folder, "listed-child.toml", "extends = 'listed.toml'\n"),
	}
	rapid.Check(t, func(t *rapid.T) {
		file := rapid.SampledFrom(files).Draw(t, "file")
		var all []tomldoc.Edit
		want := []string{"a", "b", "c"}
		for i := range rapid.IntRange(1, 8).Draw(t, "acts") {
			p := load(t, file, all)
			view := p.Windows[0].Views[0]
			at := rapid.IntRange(0, len(want)-1).Draw(t, "at")
			switch act := rapid.IntRange(0, 3).Draw(t, "act"); {
			case act == 0 && len(want) > 1:
				all = append(all, edits.RemoveLayer(p, view.Listed[at])...)
				want = slices.Delete(want, at, at+1)
			case act > 1 && at > 0:
				all = append(all, edits.RaiseLayer(p, view, view.Listed[at])...)
				want[at-1], want[at] = want[at], want[at-1]
			default:
				want = append(want, tomldoc.Index(i))
				all = append(all, edits.AddLayers(p, view, edits.Table("type = 'text'", "text = "+tomldoc.Quote(tomldoc.Index(i))))...)
			}
		}
		var got []string
		for _, layer := range load(t, file, all).Windows[0].Views[0].Listed {
			got = append(got, layer.Node.Under("text").Text(""))
		}
		original, _ := file.Read()
		text, _ := scene.ApplyEdits(file, string(original), all...)
		keepsB := slices.Contains(want, "b") && strings.Contains(string(original), "# Above b.")
		if !slices.Equal(got, want) || keepsB != (strings.Contains(text, "# Above b.") && strings.Contains(text, "# Beside b.")) || strings.Contains(text, "\n\n\n") {
			t.Fatalf("the layers are %v, want %v, in:\n%s", got, want, text)
		}
	})
}

func TestANewColourTakesThePlaceOfAnInheritedOne(t *testing.T) {
	folder := t.TempDir()
	write(t, folder, "parent.toml", "layers = [{ type = 'points', position = 'pos', color = { component = 'x', range = [0, 9], map = 'grey' } }]\n"+buffers+"mass = { type = 'float', size = 6 }")
	file := write(t, folder, "child.toml", "extends = 'parent.toml'\n")
	p := load(t, file, nil)
	if c := load(t, file, edits.ColorBy(p, p.Windows[0].Views[0], p.Layers[0], "mass")).Layers[0].Color; c.By.Name != "mass" || c.Range != nil || c.Map != "grey" {
		t.Errorf("the colour is %+v", c)
	}
}

func TestANewLayerTakesNoOthersPlaceOrName(t *testing.T) {
	folder := t.TempDir()
	parent := write(t, folder, "parent.toml", "layers = [{ type = 'text', text = 'a' }, { type = 'text', text = 'b' }]")
	for _, file := range []scene.File{parent, write(t, folder, "child.toml", "extends = 'parent.toml'\n")} {
		p := load(t, file, nil)
		layers := load(t, file, edits.AddLayers(p, p.Windows[0].Views[0], edits.Table("type = 'text'", "text = 'c'"))).Layers
		if len(layers) != 3 || layers[2].Name != "text 3" {
			t.Errorf("%s has %d layers, and the last is %q", file, len(layers), layers[len(layers)-1].Name)
		}
	}
}

func TestAnEditThatNamesAnotherFileIsFound(t *testing.T) {
	folder := t.TempDir()
	write(t, folder, "own.csv", "a,b\n1,2\n3,4\n")
	p := load(t, write(t, folder, "s.toml", "layers = [{ type = 'plot', series = [{ file = 'own.csv', x = 'a', y = 'b' }] }]\n"), nil)
	for _, c := range []struct {
		path, value string
		isOther     bool
	}{
		{"layers.0.series.0.file", "'other.csv'", true},
		{"layers.0.series", "[{ y = 'b', file = '../other.csv' }]", true},
		{"layers.0.series", "[{ y = 'b', file = 'own.csv' }, { y = 'b', 'file' = 'other.csv' }]", true},
		{"layers", "{ type = 'shader', fragment = ['other.glsl'] }", true},
		{"buffers.b", "{ file = 'other.npy' }", true},
		{"layers.0.series", "[{ y = 'a', file = 'own.csv' }]", false},
		{"buffers.b", "{ file = " + tomldoc.Quote(filepath.Join(folder, "own.csv")) + " }", false},
		{"layers.0.series.0.label", "'file = other.csv'", false},
		{"layers.0.series.0.file", "", false},
		{"params.file", "'2 * pi'", false},
	} {
		if got := edits.NameOtherFile(p, []tomldoc.Edit{{Path: strings.Split(c.path, "."), Value: c.value}}); got != c.isOther {
			t.Errorf("%s = %s gave %v", c.path, c.value, got)
		}
	}
}

// A new key that takes a path must be kept from a browser's page too.
func TestEveryPathOfALayerIsKnown(t *testing.T) {
	speaksOfFile := regexp.MustCompile(`\bfile\b`)
	var check func(layer string, keys []schema.Key)
	check = func(layer string, keys []schema.Key) {
		for _, key := range keys {
			if isPath := key.Text && !key.Numbers && speaksOfFile.MatchString(key.Help); isPath != edits.NamesFile(key.Name) {
				t.Errorf("%s of %s: %s", key.Name, layer, key.Help)
			}
			check(layer, key.Keys)
		}
	}
	for _, form := range schema.Layers() {
		check(form.Name, form.Keys)
	}
}
