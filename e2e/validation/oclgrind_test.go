//go:build linux

package validation

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/BurntSushi/toml"

	"tandem/scenes"
)

// grind runs and draws a scene under Oclgrind, and gives what that reports: races, accesses out of
// bounds, divergent barriers and misuse of the API. Its check for uninitialised values is left off,
// since that takes a filled buffer for an unset one, and crashes on sound kernels.
func (l *lab) grind(scene string, set map[string]any) string {
	l.t.Helper()
	l.Under("oclgrind", "--data-races", "--check-api", "--max-errors", "5", "--log", "oclgrind.log")
	l.MustRun(append([]string{
		"render", scene, "--steps", sized("2", "5"), "--interop", "copy", "--size", sized("21x13", "43x27"), "-o", "{window}.png", "--report", "report.json",
	}, pairs("--set", set)...)...)
	if device := l.report().Device; !strings.Contains(device, "Oclgrind") {
		l.t.Fatalf("it ran on %s", device)
	}
	return string(l.Read("oclgrind.log"))
}

func (l *lab) clean(scene string, set map[string]any) {
	l.t.Helper()
	if said := l.grind(scene, set); said != "" {
		l.t.Errorf("Oclgrind reports:\n%s", said)
	}
}

// A scene's first test has its smallest settings.
func TestOclgrindScenes(t *testing.T) {
	files, err := scenes.FS.ReadDir(".")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		name, isScene := strings.CutSuffix(file.Name(), ".toml")
		if !isScene {
			continue
		}
		t.Run(name, func(t *testing.T) {
			var scene struct {
				Tests []struct{ Set map[string]any }
			}
			if _, err := toml.DecodeFS(scenes.FS, file.Name(), &scene); err != nil || len(scene.Tests) == 0 {
				t.Fatalf("it has %d tests: %v", len(scene.Tests), err)
			}
			set := scene.Tests[0].Set
			for param, value := range set {
				if list, isList := value.([]any); isList {
					set[param] = strings.ReplaceAll(fmt.Sprint(list), " ", ",")
				}
			}
			newLab(t).clean(name, set)
		})
	}
}

func TestOclgrindEngine(t *testing.T) {
	paths := []string{"testdata/engine.toml"}
	for _, layer := range sized(nil, []string{"points", "trails", "spheres", "mesh", "instances", "streamlines", "lic", "slice", "volume", "isosurface", "together"}) {
		paths = append(paths, "../../docs/layers/"+layer+".toml")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			scene, err := filepath.Abs(path)
			if err != nil {
				t.Fatal(err)
			}
			newLab(t).clean(scene, nil)
		})
	}
}

func TestOclgrindFindsFaults(t *testing.T) {
	for racing, want := range map[bool]string{true: "data race", false: "Invalid write"} {
		t.Run(want, func(t *testing.T) {
			l := newLab(t)
			if said := l.grind(l.Fixture("faults.toml"), map[string]any{"racing": racing}); !strings.Contains(said, want) {
				t.Errorf("Oclgrind reports:\n%s", said)
			}
		})
	}
}
