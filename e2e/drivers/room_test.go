//go:build linux

package drivers

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

// smallDisk has the runs that start after it see a file system of their own in the folder that it
// gives. The options are those of tmpfs, and prepare is a shell command that runs in that folder.
// The runs lack the environment variables in unset.
func (r rig) smallDisk(options, prepare string, unset ...string) string {
	r.t.Helper()
	dir := r.Path("disk")
	if err := os.Mkdir(dir, 0o755); err != nil {
		r.t.Fatal(err)
	}
	if out, err := exec.Command("unshare", "-rm", "mount", "-t", "tmpfs", "none", dir).CombinedOutput(); err != nil {
		r.t.Skipf("this machine allows no user namespace in which to mount a small disk: %v\n%s", err, out)
	}
	r.Under("unshare", "-rm", "sh", "-c", fmt.Sprintf(`mount -t tmpfs -o %s none disk && (cd disk; %s) 2>/dev/null; unset %s; exec "$@"`, options, prepare, strings.Join(unset, " ")), "sh")
	return dir
}

const fillUp = "cat /dev/zero >filler"

func TestFullTemporaryFolderIsNamed(t *testing.T) {
	r := newRig(t)
	dir := r.smallDisk("size=1m", fillUp)
	r.Setenv("TMPDIR", dir)
	said := `cannot write in the folder for temporary files, ` + regexp.QuoteMeta(dir) + `: no space left on device\n +Make room there`
	r.render("count").Expect(t, 3, `\A`+said)
	r.Run("doctor").Expect(t, 3, `\A`+said)
	r.Run("test", r.scene("crash")).Expect(t, 3, said)
}

func TestCacheThatCannotBeWrittenIsDoneWithout(t *testing.T) {
	for name, c := range map[string]struct{ variable, unset, options, prepare, why string }{
		"read-only home":    {"HOME", "XDG_CACHE_HOME POCL_CACHE_DIR", "ro", "true", "read-only file system"},
		"full cache":        {"XDG_CACHE_HOME", "POCL_CACHE_DIR", "size=1m", fillUp, "no space left on device"},
		"nearly full cache": {"POCL_CACHE_DIR", "", "size=200k", "true", "no space left on device"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			want := r.copied("vbo")
			dir, temporary := r.smallDisk(c.options, c.prepare, c.unset, "MESA_SHADER_CACHE_DIR"), t.TempDir()
			r.Setenv("TMPDIR", temporary)
			r.Setenv(c.variable, dir)
			r.render("vbo").Expect(t, 0, `\Awarning: cannot keep compiled kernels in `+regexp.QuoteMeta(dir)+`: `+c.why+`.*\n.*\ninterop: .*\n\z`)
			r.expectPicture(want)
			if left, err := os.ReadDir(temporary); err != nil || len(left) > 0 {
				t.Errorf("the temporary folder holds %v (%v)", left, err)
			}
		})
	}
}

// The small disk has room for the supervisor's own file, and not for a build.
func TestCacheThatCannotBeReplacedIsNamed(t *testing.T) {
	r := newRig(t)
	dir := r.smallDisk("size=300k", "true")
	r.Setenv("POCL_CACHE_DIR", dir)
	r.Setenv("TMPDIR", dir)
	r.Run("render", r.scene("count")).Expect(t, 3, `^cannot keep compiled kernels in `+regexp.QuoteMeta(dir)+`: no space left on device\n +Make room`)
}
