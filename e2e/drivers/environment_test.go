//go:build linux

package drivers

import (
	"os"
	"path/filepath"
	"testing"

	"tandem/e2e/internal/harness"
)

func TestRelativeXDGFoldersAreIgnored(t *testing.T) {
	r := newRig(t)
	home, temporary := t.TempDir(), t.TempDir()
	r.Write(filepath.Join(home, ".config/tandem/config.toml"), "interop = 'copy'"+harness.NoLimits)
	r.Setenv("HOME", home)
	r.Setenv("TMPDIR", temporary)
	r.Setenv("XDG_CONFIG_HOME", "config")
	r.Setenv("XDG_CACHE_HOME", "cache")
	// Mesa finds its home in the list of users, not in HOME, so only the working folder shows where its cache went.
	r.Under("env", "-u", "POCL_CACHE_DIR", "-u", "MESA_SHADER_CACHE_DIR")

	picture := filepath.Join(home, "out.png")
	r.Run("render", r.scene("vbo"), "-o", picture).Expect(t, 0, `\Ainterop: copy \(as asked\)\n\z`)
	r.MustRun("render", r.scene("vbo"), "-o", picture, "--interop=auto") // This has the verdict on sharing cached.
	for _, cached := range []string{"pocl", "tandem/sharing-*"} {
		if found, _ := filepath.Glob(filepath.Join(home, ".cache", cached)); found == nil {
			t.Errorf("~/.cache has no %s", cached)
		}
	}
	for _, folder := range []string{r.Path("."), temporary} {
		if left, err := os.ReadDir(folder); err != nil || len(left) > 0 {
			t.Errorf("%s holds %v (%v)", folder, left, err)
		}
	}
}
