package plan_test

import (
	"slices"
	"testing"

	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/render"
)

// A step uses the index of refraction too, so only new starting contents make a window restart.
func TestMaxwellRebuildsItsGlassForAnotherIndex(t *testing.T) {
	options := plan.Options{Layers: render.LayerTypes(), Blind: true}
	before, err := plan.Load(scene.Builtin("maxwell"), options)
	if err != nil {
		t.Fatal(err)
	}
	options.Set = []scene.Setting{{Name: "index", Value: "1.9"}}
	after, err := plan.Load(scene.Builtin("maxwell"), options)
	if err != nil {
		t.Fatal(err)
	}
	if slices.EqualFunc(before.Buffers, after.Buffers, (*scene.Buffer).StartsLike) {
		t.Error("it starts alike")
	}
}
