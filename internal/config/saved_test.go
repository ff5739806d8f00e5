package config

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"tandem/internal/fault"
	"tandem/internal/scene/tomldoc"
)

const clean = "device = 1\n[window]\nsize = [640, 480]\nsamples = 2\n[folders]\nscreenshots = 'Mes vidéos'\n[limits]\nkernel = 3.0\n"

func TestSettingsAsPeopleSaveThem(t *testing.T) {
	want, err := load(t, write(t, clean))
	if err != nil || want.Screenshots != "Mes vidéos" || want.Limits.Kernel.Seconds() != 3 || want.Device != "1" {
		t.Fatalf("got %+v, %v", want, err)
	}
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, text := range map[string]string{
		"BOM and CRLF": "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"), "UTF-16": wide,
		"1 for 1.0": strings.Replace(clean, "3.0", "3", 1), "1.0 for 1": strings.NewReplacer("640", "640.0", "= 2", "= 2.0").Replace(clean),
	} {
		path := filepath.Join(t.TempDir(), "mes réglages.toml")
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		if got, err := load(t, path); err != nil || got != want {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

// FuzzRead holds that any text is refused as bad input, or gives settings that can be used.
func FuzzRead(f *testing.F) {
	defaults, err := os.ReadFile("../../config.toml")
	if err != nil {
		f.Fatal(err)
	}
	base, err := Load(string(defaults), "testdata/first.toml")
	if err != nil {
		f.Fatal(err)
	}
	for _, text := range []string{string(defaults), clean, "limits = { kernel = inf, trial = 1e-9 }\nwindow.size = [1e18, 1]\ninterop = 'copy'"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var errs fault.List
		c := base
		c.read(tomldoc.Parse("config.toml", text, &errs))
		if errs.Len() > 0 {
			if err := errs.Err(); fault.ExitCode(err) != 2 || !strings.HasPrefix(err.Error(), "config.toml") {
				t.Fatalf("refused with %v", err)
			}
			return
		}
		l := c.Limits
		if min(c.Size[0], c.Size[1], c.Samples) < 1 || min(l.Kernel, l.Driver, l.Trial, l.Replay) < 0 || !slices.Contains(InteropModes(), c.Interop) {
			t.Errorf("accepted %+v", c)
		}
	})
}
