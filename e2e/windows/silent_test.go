//go:build linux

package windows

import (
	"image/color"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"tandem/e2e/internal/harness"
)

// editSilently writes through a hard link in another folder. As on a network drive, the file's own folder gets no event.
func (b *bench) editSilently(name, from, to string) {
	b.t.Helper()
	link := filepath.Join(b.t.TempDir(), name)
	b.must(os.Link(b.Path(name), link))
	b.edit(link, from, to)
}

func TestASaveWithoutAnEventReloads(t *testing.T) {
	b := openBench(t)
	b.editSilently("bench.toml", "value = 0.25", "value = 1.00")
	b.awaitCell(7, 0, color.NRGBA{255, 0, 0, 255})
	b.editSilently("shade.h", "#define", "#definitely")
	b.awaitAlarm(true)
	b.editSilently("shade.h", "#definitely", "#define")
	b.awaitAlarm(false)
	b.close()
}

func TestOneSaveIsOneReloadAndTandemsOwnIsNone(t *testing.T) {
	b := openBench(t)
	b.slide()
	b.w.Press("Save")
	b.awaitSaid("saved bench.toml", 1)
	harness.Sleep(time.Second)
	b.Write("shade.h~", string(b.Read("shade.h")))
	b.rename("shade.h~", "shade.h")
	b.awaitSaid("reloaded", 1)
	harness.Sleep(time.Second)
	b.close()
	if n := strings.Count(b.p.Stderr(), "reloaded"); n != 1 {
		t.Errorf("%d reloads, want 1:\n%s", n, b.p.Stderr())
	}
}

func TestSavesReloadWhenInotifyHasRunOut(t *testing.T) {
	for _, limit := range []string{"max_inotify_instances", "max_inotify_watches"} {
		t.Run(limit, func(t *testing.T) {
			b := newBench(t)
			// The limit is that of a new user namespace, so it binds no other process.
			exhaust := "echo 0 >/proc/sys/user/" + limit
			if out, err := exec.Command("unshare", "-r", "sh", "-c", exhaust).CombinedOutput(); err != nil {
				t.Skipf("this machine has no user namespaces with limits of their own: %v: %s", err, out)
			}
			b.Under("unshare", "-r", "sh", "-c", exhaust+` && exec "$@"`, "sh")
			b.open("bench.toml", "Bench").awaitCell(7, 0, quarterRed)
			b.edit("bench.toml", "value = 0.25", "value = 1.0")
			b.awaitCell(7, 0, color.NRGBA{255, 0, 0, 255})
			b.close()
		})
	}
}
