package scene_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tandem/internal/fault"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/render"
)

// FuzzLoad holds that any text either loads or is refused as bad input, with a place and a remedy.
func FuzzLoad(f *testing.F) {
	for _, text := range scene.Seeds() {
		f.Add(text)
	}
	paths, _ := filepath.Glob("../../scenes/*.toml")
	for _, path := range append(paths, "schema/testdata/every.toml") {
		text, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(string(text))
	}
	f.Fuzz(func(t *testing.T, text string) {
		if strings.Contains(text, `"/`) || strings.Contains(text, `'/`) {
			return // An absolute path could name any of this machine's files.
		}
		s, err := scene.Parse(scene.Builtin("fuzz"), text, scene.Options{})
		if s != nil {
			_, err = plan.New(s, plan.Options{Layers: render.LayerTypes()})
		}
		joined, _ := err.(interface{ Unwrap() []error })
		if joined == nil {
			if err != nil {
				t.Fatal(err)
			}
			return
		}
		for _, err := range joined.Unwrap() {
			if e, ok := errors.AsType[*fault.Error](err); !ok || e.Kind != fault.Input || e.Pos.File == "" || e.Fix == "" {
				t.Errorf("%#v", err)
			}
		}
	})
}
