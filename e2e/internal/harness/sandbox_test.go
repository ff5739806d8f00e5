//go:build linux

package harness

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"os"
	"strings"
	"syscall"
	"testing"
)

func TestMain(m *testing.M) { os.Exit(runTests(m, "./testdata/subject", "", true)) }

func TestEnvironment(t *testing.T) {
	t.Setenv("DISPLAY", "unusable")
	s := New(t)
	s.Config("config ")
	s.Write("deep/file", "file ")
	s.Setenv("WORD", "first")
	s.Setenv("WORD", "last")
	got := s.Run("shell", `cat "$XDG_CONFIG_HOME/tandem/config.toml" deep/file; echo $WORD ${DISPLAY-none}; ls >&2; exit 3`)
	if want := (Result{3, "config " + NoLimits + "file last none\n", "deep\n"}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	for name, shared := range map[string]bool{"XDG_CACHE_HOME": false, "POCL_CACHE_DIR": true, "MESA_SHADER_CACHE_DIR": true} {
		if same := s.MustRun("shell", "printenv "+name) == New(t).MustRun("shell", "printenv "+name); same != shared {
			t.Errorf("%s shared between sandboxes: %v", name, same)
		}
	}
}

func TestTimeLimitsAreOffUnlessATestSetsThem(t *testing.T) {
	s := New(t)
	const show = `cat "$XDG_CONFIG_HOME/tandem/config.toml"`
	if got := s.MustRun("shell", show).Stdout; got != NoLimits {
		t.Errorf("a new sandbox has the settings %q", got)
	}
	s.Config("limits.kernel = 2")
	if got := s.MustRun("shell", show).Stdout; got != "limits.kernel = 2" {
		t.Errorf("a test's own limits became %q", got)
	}
}

func TestNearRefusesNaN(t *testing.T) {
	nan := math.NaN()
	if !Near(1, 1.5, 0.5) || Near(1, 1.5, 0.4) || Near(1.5, 1, 0.4) {
		t.Error("Near misjudges plain numbers")
	}
	if Near(nan, 1, 1) || Near(1, nan, 1) || Near(1, 1, nan) {
		t.Error("Near accepts NaN")
	}
}

func TestDecoding(t *testing.T) {
	s := New(t)
	var encoded bytes.Buffer
	s.check(png.Encode(&encoded, &image.Gray{Pix: []byte{0, 90}, Stride: 2, Rect: image.Rect(0, 0, 2, 1)}))
	s.Write("a.png", encoded.String())
	if got := s.Picture("a.png").NRGBAAt(1, 0); got != (color.NRGBA{90, 90, 90, 255}) {
		t.Errorf("pixel is %v", got)
	}
	var report struct{ Steps int }
	s.JSON(s.Write("a.json", `{"steps": 7}`), &report)
	if report.Steps != 7 {
		t.Errorf("report is %+v", report)
	}
}

// recorder collects the errors that would fail a test.
type recorder struct {
	testing.TB
	errors string
}

func (r *recorder) Errorf(format string, args ...any) { r.errors += fmt.Sprintf(format, args...) }

func TestHiddenTroubleFailsTheTest(t *testing.T) {
	for child, want := range map[string]string{"race 2>/dev/null": "DATA RACE", "panic": "Go stack trace"} {
		var r recorder
		t.Run(want, func(t *testing.T) {
			r.TB = t
			New(&r).MustRun("shell", `"$0" `+child+"; true")
		})
		if !strings.Contains(r.errors, want) {
			t.Errorf("a child's %s gave the errors %q", child, r.errors)
		}
	}
}

func TestSignalAndCleanup(t *testing.T) {
	var orphan string
	t.Run("signal", func(t *testing.T) {
		p := New(t).Start("shell", "echo $$ >&2; exec sleep 1000")
		Eventually(t, "the child's id", func() bool { return strings.HasSuffix(p.Stderr(), "\n") })
		p.Signal(syscall.SIGTERM)
		r := p.Wait()
		if r.Code != 128+int(syscall.SIGTERM) {
			t.Errorf("exit %d", r.Code)
		}
		orphan = strings.TrimSpace(r.Stderr)
	})
	Eventually(t, "the orphan to be killed", func() bool {
		command, _ := os.ReadFile("/proc/" + orphan + "/cmdline")
		return len(command) == 0
	})
}
