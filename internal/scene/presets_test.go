package scene_test

import (
	"slices"
	"testing"

	"tandem/internal/scene"
	"tandem/render"
)

// These presets change what a step is given too, so only new starting contents make a window restart.
func TestPresetsThatRebuildTheGlassChangeStartingContents(t *testing.T) {
	for name, preset := range map[string]string{"maxwell": "prism", "maxwell-3d": "lens"} {
		options := scene.Options{Layers: render.LayerTypes(), Blind: true}
		before, err := scene.Load(scene.Builtin(name), options)
		if err != nil {
			t.Fatal(err)
		}
		options.Edits = before.Presets[slices.IndexFunc(before.Presets, func(p scene.Preset) bool { return p.Name == preset })].Edits
		after, err := scene.Load(scene.Builtin(name), options)
		if err != nil {
			t.Fatal(err)
		}
		if slices.EqualFunc(before.Buffers, after.Buffers, (*scene.Buffer).StartsLike) {
			t.Errorf("%s starts alike with the preset %s", name, preset)
		}
	}
}
