package plan

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"tandem/internal/scene"
)

func loadText(t *testing.T, text string, options Options) (*Plan, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "s.toml")
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return Load(scene.File{Path: path}, options)
}

func TestPlanningLeavesTheDeclaredPassesAndBuffers(t *testing.T) {
	p, err := loadText(t, `buffers.pos = { type = "float2", size = 8 }
buffers.keys = { type = "uint", size = 8 }
step = [
  { sort = { keys = "keys", values = ["pos"] } },
  { grid = { position = "pos", radius = 1, into = "near" } },
  { grid = { position = "pos", radius = 2, into = "near" } },
]`, Options{})
	if err != nil {
		t.Fatal(err)
	}
	if _, isSort := p.Scene.Step[0].Action.(scene.Sort); !isSort || len(p.Scene.Buffers) != 2 {
		t.Errorf("the scene has a %T and %d buffers, want its sort and its 2 buffers", p.Scene.Step[0].Action, len(p.Scene.Buffers))
	}
	var named []string
	for i, b := range p.Buffers {
		if b.Index != i {
			t.Errorf("%s is buffer %d, and has the index %d", b.Name, i, b.Index)
		}
		if !b.Private {
			named = append(named, b.Name)
		}
	}
	if want := []string{"pos", "keys", "near"}; !slices.Equal(named, want) {
		t.Errorf("the named buffers are %v, want %v", named, want)
	}
	if got, want := p.Purpose(p.Buffers[2]), "the sort on line 4"; got != want {
		t.Errorf("the first private buffer is for %q, want %q", got, want)
	}
}

func TestErrorsOfTheSceneAndItsLayersComeTogether(t *testing.T) {
	dots := func(r *LayerReader) any { return r.Buffer("position", Positions()) }
	p, err := loadText(t, `params.a = "absent"
layers = [{ type = "dots", position = "absent" }]
probes.bad = "absent"
buffers.u = { type = "float", size = 4 }
probes.good = { of = "u", reduce = "sum" }`, Options{Layers: LayerTypes{ByName: map[string]LayerType{"dots": dots}}})
	if err == nil || p == nil {
		t.Fatalf("got %v and %v, want both a plan and errors", p, err)
	}
	places := regexp.MustCompile(`s\.toml:\d+`).FindAllString(err.Error(), -1)
	if want := []string{"s.toml:1", "s.toml:2", "s.toml:3"}; !slices.Equal(places, want) {
		t.Errorf("the errors are at %v, want %v:\n%v", places, want, err)
	}
	if len(p.Probes) != 1 || p.Summary(p.Probes[0]) == nil {
		t.Error("the sound probe is not planned")
	}
}
