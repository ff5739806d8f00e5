//go:build linux

package harness

import (
	"encoding/json"
	"image"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Sandbox is a working folder and an environment that one test has to itself.
type Sandbox struct {
	t         testing.TB
	root      string // This folder holds the working folder, and beside it the settings, caches and logs.
	env       []string
	wrapper   []string
	display   *Display
	processes []*Process
}

// New makes a sandbox with no cached verdicts and no display. Its only settings turn off Tandem's time limits.
func New(t testing.TB) *Sandbox {
	t.Helper()
	if program == "" {
		t.Fatal("there is no binary to test: call harness.Main from TestMain")
	}
	dependOnSources()
	s := &Sandbox{t: t, root: t.TempDir()}
	s.env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "DISPLAY=") || strings.HasPrefix(entry, "WAYLAND_DISPLAY=")
	})
	// The compilers' caches outlive the test, so that each kernel and shader is compiled only once.
	userCache, err := os.UserCacheDir()
	s.check(err)
	for name, dir := range map[string]string{
		"PWD":                   s.Path("."),
		"XDG_CONFIG_HOME":       s.private("config"),
		"XDG_CACHE_HOME":        s.private("cache"),
		"XDG_STATE_HOME":        s.private("state"),
		"POCL_CACHE_DIR":        filepath.Join(userCache, "tandem-tests", "pocl"),
		"MESA_SHADER_CACHE_DIR": filepath.Join(userCache, "tandem-tests", "mesa"),
	} {
		s.check(os.MkdirAll(dir, 0o755))
		s.Setenv(name, dir)
	}
	s.Setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:") // No test may open a dialog on the developer's desktop.
	// Child processes inherit this, so their races are caught even where their stderr is dropped.
	s.Setenv("GORACE", `atexit_sleep_ms=0 log_path="`+s.private("race")+`"`)
	t.Cleanup(s.reportRaces)
	s.Config("")
	return s
}

// Path is the absolute path of a file in the working folder. An absolute name stays as it is.
func (s *Sandbox) Path(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(s.root, "work", name)
}

// Write makes a file, and the folders above it, and returns its path.
func (s *Sandbox) Write(name, text string) string {
	s.t.Helper()
	path := s.Path(name)
	s.check(os.MkdirAll(filepath.Dir(path), 0o755))
	s.check(os.WriteFile(path, []byte(text), 0o644))
	return path
}

// Read returns the contents of a file that must exist.
func (s *Sandbox) Read(name string) []byte {
	s.t.Helper()
	contents, err := os.ReadFile(s.Path(name))
	s.check(err)
	return contents
}

// Setenv sets a variable for the processes that start after it.
func (s *Sandbox) Setenv(name, value string) { s.env = append(s.env, name+"="+value) }

// NoLimits is the table of a config.toml that turns off Tandem's time limits, which would take a
// busy machine for a hang. It goes last in the file.
const NoLimits = "\n[limits]\nkernel = 0\ndriver = 0\ntrial = 0\nreplay = 0\n"

// Config writes the user's config.toml. It adds NoLimits, unless the text has limits of its own.
func (s *Sandbox) Config(toml string) {
	s.t.Helper()
	if !strings.Contains(toml, "limits") {
		toml += NoLimits
	}
	s.Write(s.private("config/tandem/config.toml"), toml)
}

// Picture decodes a PNG file.
func (s *Sandbox) Picture(name string) *image.NRGBA {
	s.t.Helper()
	file, err := os.Open(s.Path(name))
	s.check(err)
	defer file.Close()
	decoded, err := png.Decode(file)
	if err != nil {
		s.t.Fatalf("%s: %v", name, err)
	}
	if picture, ok := decoded.(*image.NRGBA); ok {
		return picture
	}
	picture := image.NewNRGBA(decoded.Bounds())
	draw.Draw(picture, picture.Rect, decoded, picture.Rect.Min, draw.Src)
	return picture
}

// JSON decodes a JSON file.
func (s *Sandbox) JSON(name string, into any) {
	s.t.Helper()
	contents := s.Read(name)
	if err := json.Unmarshal(contents, into); err != nil {
		s.t.Fatalf("%s: %v\n%s", name, err, contents)
	}
}

// private is the path of a file beside the working folder, where a test that lists its files will not see it.
func (s *Sandbox) private(name string) string { return filepath.Join(s.root, name) }

func (s *Sandbox) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

// reportRaces fails the test for each log that the race detector has written.
func (s *Sandbox) reportRaces() {
	entries, err := os.ReadDir(s.root)
	s.check(err)
	for _, entry := range entries {
		if pid, ok := strings.CutPrefix(entry.Name(), "race."); ok {
			s.t.Errorf("process %s has a data race:\n%s", pid, s.Read(s.private(entry.Name())))
		}
	}
}
