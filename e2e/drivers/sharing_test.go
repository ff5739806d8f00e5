//go:build linux

package drivers

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tandem/e2e/internal/standin"
)

func TestSharingCopiesNothingAndDrawsTheSame(t *testing.T) {
	for _, scene := range []string{"vbo", "splat", "texture"} {
		t.Run(scene, func(t *testing.T) {
			r := newRig(t)
			r.Display()
			want := r.copied(scene)
			if got := r.reports()[0]; got.Interop != "copy" || got.HostBytesPerFrame == 0 {
				t.Errorf("copying reports %+v", got)
			}
			log := r.play()
			for _, args := range [][]string{{"render", "--steps=5", "-o", "out.png"}, {"run", "--frames=5"}} {
				r.Run(append(args, r.scene(scene), "--report=report.json")...).Expect(t, 0, `^interop: shared \(.* passed the sharing trial with llvmpipe`)
				if got := r.reports()[0]; got.Interop != "shared" || got.HostBytesPerFrame != 0 || got.Steps != 5 {
					t.Errorf("%s reports %+v", args[0], got)
				}
			}
			r.expectPicture(want)
			if l := standin.ReadLog(t, log); l.SharedContexts != 3 || len(l.Open) > 0 || l.Acquires != l.Releases || !l.WatchedGL {
				t.Errorf("want one trial and two runs, all closed and all watched: %+v", l)
			}
		})
	}
}

// Each scene is a test of its own, so that no wait covers them all.
func TestBuiltInScenesPassWhenShared(t *testing.T) {
	t.Parallel()
	files, _ := filepath.Glob("../../scenes/*.toml")
	if len(files) == 0 {
		t.Fatal("there are no scenes")
	}
	for _, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), ".toml")
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			log := r.play()
			r.Run("test", r.Fixture("../"+file), "--interop=shared", "--report=report.json").Expect(t, 0, `^[1-9]\d* passed, 0 failed`)
			text, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			// A plot reads its samples back, and the manual puts those at 100 kB.
			hasPlot := strings.Contains(string(text), `type = "plot"`)
			for _, got := range r.reports() {
				if got.Interop == "copy" || !hasPlot && got.HostBytesPerFrame != 0 || got.HostBytesPerFrame > 100_000 {
					t.Errorf("%s reports %s, and %d bytes a frame", got.Title, got.Interop, got.HostBytesPerFrame)
				}
			}
			// The trial wraps one buffer and one texture, and the scene must wrap something too.
			l := standin.ReadLog(t, log)
			if l.Buffers+l.Textures <= 2 || len(l.Open) > 0 {
				t.Errorf("the stand-in saw %+v", l)
			}
			if name == "sinewave" && l.Buffers < 2 || name == "julia" && l.Textures < 2 {
				t.Errorf("sinewave should share a buffer, and julia a texture: %+v", l)
			}
		})
	}
}

// PoCL's answer to a try at sharing may be to end the process.
func TestPoCLItselfCopies(t *testing.T) {
	r := newRig(t)
	r.Display()
	r.render("vbo").Expect(t, 0, `\Ainterop: copy \(.* does not share with llvmpipe.*\)\n\z`)
	r.render("vbo", "--interop=shared").Expect(t, 3, `^sharing was required, but .* does not share`, "Leave out --interop shared")
}

func TestVerdictIsCached(t *testing.T) {
	r := newRig(t)
	cache := t.TempDir()
	r.Setenv("XDG_CACHE_HOME", cache)
	expect := func(why, interop string, contexts int, faults ...standin.Fault) {
		t.Helper()
		log := r.play(faults...)
		r.render("texture").Expect(t, 0, "^interop: "+interop)
		if got := standin.ReadLog(t, log).Contexts; got != contexts {
			t.Errorf("%s: %d contexts, want %d", why, got, contexts)
		}
	}
	expect("the first run tries", "copy", 2, standin.UnknownError)
	expect("the second remembers, though the driver is mended", "copy", 1)
	r.MustRun("doctor")
	expect("doctor has renewed the verdict", "shared", 1)

	files, _ := filepath.Glob(filepath.Join(cache, "tandem", "sharing-*"))
	if len(files) != 1 || os.Truncate(files[0], 5) != nil {
		t.Fatalf("the cache holds %q", files)
	}
	expect("a damaged verdict is tried again", "shared", 2)
	r.Display()
	expect("another window system is tried anew", "shared", 2)
	r.Setenv("XDG_CACHE_HOME", r.Write("not a folder", ""))
	expect("no cache is needed", "shared", 2)
}

func TestMemoryCountsSharedObjectsOnce(t *testing.T) {
	r := newRig(t)
	r.play()
	account := func() (items []string, total int64) {
		t.Helper()
		m := r.reports()[0].Memory
		for _, item := range m.Items {
			total += item.Bytes
			if strings.HasPrefix(item.Name, "pos") || strings.HasPrefix(item.Name, "next") {
				items = append(items, fmt.Sprint(item.Name, " ", item.Bytes))
			}
		}
		if m.Total != total || m.Peak != total || m.Capacity < 1<<28 {
			t.Errorf("the items sum to %d in %+v", total, m)
		}
		return items, total
	}
	r.render("vbo").Expect(t, 0, "^interop: shared")
	items, shared := account()
	if !slices.Equal(items, []string{"pos 1024", "next 1024"}) {
		t.Errorf("shared: %q", items)
	}
	r.Run("check", r.scene("vbo"), "--report=report.json").Expect(t, 0, `It needs [\d.]+ KiB of the [\d.]+ [MG]iB on `, `KiB +pos$`)
	if _, planned := account(); planned != shared {
		t.Errorf("check plans %d bytes, and the run took %d", planned, shared)
	}
	r.copied("vbo")
	if _, copied := account(); copied != shared+2*1024 {
		t.Errorf("copying takes %d bytes, and sharing %d", copied, shared)
	}
}
