package render

import (
	"path/filepath"
	"testing"

	"tandem/internal/plan"
	"tandem/internal/scene"
)

// ownBytes returns what a scene's first view needs at 1080p, besides the scene's buffers and its passes' scratch space.
func ownBytes(t *testing.T, file scene.File, hopper bool, set ...scene.Setting) int64 {
	return viewBytes(planned(t, file, hopper, set...))
}

func planned(t *testing.T, file scene.File, hopper bool, set ...scene.Setting) *plan.Plan {
	s, err := plan.Load(file, plan.Options{Layers: LayerTypes(), Hopper: hopper, Options: scene.Options{Set: set}})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func viewBytes(s *plan.Plan) int64 {
	vars, view := s.TypicalVars(), s.Windows[0].Views[0]
	total := Bytes(s, view, [2]int{1920, 1080}, [2]int{1920, 1080}, 4)
	for _, b := range s.Buffers {
		if shape, _ := b.Shape(vars); s.ForLayers(b) && view.Has(b) {
			total += shape.Bytes
		}
	}
	return total
}

// The manual allows more to a view that has shadows or occlusion, and to one that orders translucent layers.
func TestAViewNeedsUnder256MB(t *testing.T) {
	var files []scene.File
	for _, name := range scene.Builtins() {
		files = append(files, scene.Builtin(name))
	}
	paths, _ := filepath.Glob("../docs/layers/*.toml")
	for _, path := range paths {
		files = append(files, scene.File{Path: path})
	}
	for _, file := range files {
		s := planned(t, file, true)
		view, limit := viewPlanOf(s.Windows[0].Views[0]), int64(256e6)
		if view.lighting != nil {
			limit += 256e6
		}
		if hasPart(view.parts, func(p part) bool { return p.traits().refracts }) {
			limit += 256e6
		}
		if view.ordering != nil {
			limit += 512e6
		}
		if bytes := viewBytes(s); bytes > limit {
			t.Errorf("%s needs %d MB", file, bytes/1e6)
		} else {
			t.Log(file, bytes/1e6, "MB")
		}
	}
}

func TestAViewsMemoryIgnoresTheCount(t *testing.T) {
	for _, name := range []string{"swirl", "fountain", "spheres", "cosmos"} {
		at := func(n string) int64 {
			return ownBytes(t, scene.Builtin(name), false, scene.Setting{Name: "n", Value: n})
		}
		if few, many := at("1_000_000"), at("100_000_000"); few != many {
			t.Errorf("%s needs %d bytes for a million, and %d for a hundred million", name, few, many)
		}
	}
}

func TestAViewWithBinsNeedsUnder256MB(t *testing.T) {
	billion := scene.Setting{Name: "n", Value: "2^30"}
	direct, binned := ownBytes(t, scene.Builtin("swirl"), false, billion), ownBytes(t, scene.Builtin("swirl"), true, billion)
	t.Log(direct/1e6, "MB without bins, and", binned/1e6, "MB with them")
	if binned <= direct || binned > 256e6 {
		t.Errorf("a billion points need %d MB with bins, and %d MB without", binned/1e6, direct/1e6)
	}
}
