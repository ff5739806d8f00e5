//go:build linux

package manual

import (
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"tandem/e2e/internal/harness"
	"tandem/internal/scene"
)

func TestEveryPictureCanBeDrawnAgain(t *testing.T) {
	var shown, drawn []string
	for _, page := range pages(t) {
		shown = append(shown, targets(page, prose(t, page))...)
	}
	for _, name := range all(regexp.MustCompile(`(?m)^([^#\s]+)`), read(t, "docs/pictures.txt")) {
		drawn = append(drawn, "docs/"+name+".png")
		if !slices.Contains(shown, "docs/"+name+".png") {
			t.Errorf("no page shows the picture %s of docs/pictures.txt", name)
		}
	}
	for _, file := range shown {
		// The layers' pictures are references of tests, and charts come from measurements.
		elsewhere := path.Dir(file) == "docs/layers" || strings.HasPrefix(file, "docs/performance")
		if path.Ext(file) == ".png" && !elsewhere && !slices.Contains(drawn, file) {
			t.Errorf("docs/pictures.txt lacks %s", file)
		}
	}
}

func TestGalleryHasEveryScene(t *testing.T) {
	gallery := prose(t, "docs/gallery.md")
	for _, name := range scene.Builtins() {
		if !strings.Contains(gallery, "(gallery/"+name+".png) | `"+name+"`") {
			t.Errorf("docs/gallery.md has no row for %s", name)
		}
	}
}

func TestScriptDrawsOnlyThePicturesNamed(t *testing.T) {
	t.Parallel()
	s := harness.New(t)
	script, err := filepath.Abs(root + "/scripts/draw-pictures")
	if err != nil {
		t.Fatal(err)
	}
	s.Setenv("SCRIPT", script)
	s.Setenv("TANDEM", "tandem")
	s.Shell(`"$SCRIPT" out gallery/life lfie`).Expect(t, 2, "has no lfie")
	s.Shell(`"$SCRIPT" out gallery/life 2>/dev/null && find out -type f`).Expect(t, 0, `\Aout/gallery/life.png\n\z`)
}
