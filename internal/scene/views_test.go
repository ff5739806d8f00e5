package scene

import (
	"strings"
	"testing"
)

func TestWrongViewsAreRefused(t *testing.T) {
	const right = "The right half is [0.5, 0, 1, 1]"
	for text, want := range map[string][2]string{
		"[[views]]\narea = [0, 0, 1]":                            {"s.toml:2: area takes 4 numbers, and has 3", right},
		"[[views]]\narea = [0, 0, 640, 480]":                     {"s.toml:2: the area's right edge is at 640, outside the window", right},
		"[[views]]\narea = [0, nan, 1, 1]":                       {"s.toml:2: the area's bottom edge is at NaN", right},
		"[[views]]\narea = [0.5, 0, 0.5, 1]":                     {"s.toml:2: the area is empty: its left edge is at 0.5, and its right edge at 0.5", right},
		"[[views]]\narea = [0, 1, 1, 0]":                         {"s.toml:2: the area is empty: its bottom edge is at 1", right},
		"[[views]]\narea = [0, 0, 'time', 1]":                    {"s.toml:2: ", "time"},
		"[[views]]\nlayers = ['u']":                              {`s.toml:2: no layer is named "u"`, ""},
		"[[views]]\nsize = [4, 4]":                               {`s.toml:2: unknown key "size"`, "area"},
		"views = [2]":                                            {"s.toml:1: ", "table"},
		"[[windows]]\n[[windows]]\n[[views]]":                    {"s.toml:3: [[views]] splits a scene's only window, and this scene has 2", "Write [[windows.views]]"},
		"[[windows]]\n[[windows.views]]\n[[views]]\nlayers = []": {"s.toml:3: the window is split twice: here, and by [[windows.views]] on line 2", "Write all its views"},
	} {
		_, err := parse(File{Path: "s.toml"}, text, Options{})
		if err == nil || !strings.HasPrefix(err.Error(), want[0]) || !strings.Contains(err.Error(), want[1]) || strings.Contains(err.Error(), "\ns.toml") {
			t.Errorf("%s\ngives %v\nwant one error with %q", text, err, want)
		}
	}
}

func TestWhereEachViewSavesItsCamera(t *testing.T) {
	for text, want := range map[string]string{
		"":                                  "camera",
		"[[views]]":                         "camera",
		"[[views]]\ncamera.fov = 20":        "views.0.camera",
		"[[windows]]\n[[views]]\n[[views]]": "views.0.camera views.1.camera",
		"[[windows]]\ncamera.fov = 20\n[[views]]":                        "windows.0.camera",
		"[[windows]]\n[[windows]]\n[[windows.views]]\n[[windows.views]]": "windows.0.camera windows.1.views.0.camera windows.1.views.1.camera",
	} {
		s, err := parse(File{}, text, Options{})
		if err != nil {
			t.Fatal(err)
		}
		var paths []string
		for _, w := range s.Windows {
			for _, v := range w.Views {
				paths = append(paths, strings.Join(v.CameraPath, "."))
			}
		}
		if got := strings.Join(paths, " "); got != want {
			t.Errorf("%q saves at %s, want %s", text, got, want)
		}
	}
}
