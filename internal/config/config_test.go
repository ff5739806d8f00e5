package config

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"tandem/internal/fault"
)

func load(t *testing.T, path string) (Config, error) {
	t.Helper()
	defaults, err := os.ReadFile("../../config.toml")
	if err != nil {
		t.Fatal(err)
	}
	return Load(string(defaults), path)
}

func write(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "config.toml")
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestFirstFormatStillReads(t *testing.T) {
	want := Config{
		Scene: "julia", Device: "1", Interop: "copy", Size: [2]int{640, 480}, Sizes: "auto", Samples: 1, Screenshots: "shots", TestResults: "failures",
		Video:  Video{FFmpeg: "bin/ffmpeg", FPS: 12.5, WindowFPS: 25, WindowFormat: "gif"},
		Limits: Limits{Driver: 1500 * time.Millisecond, Trial: 3 * time.Second, Replay: 4 * time.Second, History: 2048 << 20},
	}
	if got, err := load(t, "testdata/first.toml"); err != nil || got != want {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
}

func TestSettingsThatAreLeftOutKeepTheirDefaults(t *testing.T) {
	for _, name := range []string{"XDG_CONFIG_HOME", "HOME", "AppData"} {
		t.Setenv(name, t.TempDir())
	}
	want, err := load(t, "")
	if err != nil || want.Scene != "nbody" || want.Interop != "auto" || !want.VSync || want.Samples != 4 {
		t.Fatalf("the defaults are %+v, %v", want, err)
	}
	want.Samples = 2
	if got, err := load(t, write(t, "window.samples = 2")); err != nil || got != want {
		t.Errorf("got %+v, %v\nwant %+v", got, err, want)
	}
}

func TestEveryErrorInOneGo(t *testing.T) {
	_, err := load(t, write(t, "interop = 'cpy'\nlimits.kernel = -1\n[window]\nsize = 800\nsamples = 0\ndevice = 1"))
	want := regexp.MustCompile(`(?s):1: .*mean "copy".*:2: .*at least 0.*:4: .*a width and a height.*:5: .*at least 1.*:6: .*move it to the top`)
	if fault.ExitCode(err) != 2 || !want.MatchString(err.Error()) {
		t.Errorf("the errors are:\n%v", err)
	}
}

func setHome(t *testing.T, home string) {
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
}

func TestTildeIsTheHomeFolderInEveryPath(t *testing.T) {
	home := t.TempDir()
	setHome(t, home)
	const settings = "scene = 'PATH'\nfolders = { screenshots = 'PATH', test_results = 'PATH' }\nvideo.ffmpeg = 'PATH'"
	for written, want := range map[string]string{
		"~":       home,
		"~/":      home,
		"~/a/b":   filepath.Join(home, "a", "b"),
		"~backup": "~backup",
		"a/~/b":   "a/~/b",
		"./~":     "./~",
	} {
		c, err := load(t, write(t, strings.ReplaceAll(settings, "PATH", written)))
		got := [4]string{c.Scene, c.Screenshots, c.TestResults, c.Video.FFmpeg}
		if err != nil || got != [4]string{want, want, want, want} {
			t.Errorf("%s gives %q, %v; want %q", written, got, err, want)
		}
	}
}

func TestTildeWithoutAHomeFolderIsRefused(t *testing.T) {
	setHome(t, "")
	_, err := load(t, write(t, "[folders]\nscreenshots = '~/Pictures'"))
	if fault.ExitCode(err) != 2 || !strings.Contains(err.Error(), ":2: screenshots starts with ~") {
		t.Errorf("got %v", err)
	}
}
