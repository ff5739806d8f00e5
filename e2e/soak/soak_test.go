//go:build linux && soak

// Package soak looks for leaks in long runs. It takes minutes, so `make soak` runs it and
// `make test` does not. The scenes run in this process, where their objects can be counted.
package soak

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"tandem/app"
	"tandem/e2e/internal/standin"
	"tandem/internal/config"
	"tandem/internal/engine"
	"tandem/internal/files/output"
	"tandem/internal/front/window"
	"tandem/internal/gpu/display"
	"tandem/internal/gpu/driver"
	"tandem/internal/gpu/guard"
	"tandem/internal/scene"
)

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == driver.Command { // the sharing trial runs this binary again
		runtime.LockOSThread()
		os.Exit(app.Main(os.Args[1:], ""))
	}
	os.Exit(m.Run())
}

func TestFrames(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *engine.Machine) []usage {
		ended, samples := make(chan struct{}), make(chan []usage)
		go func() {
			var all []usage
			for {
				select {
				case <-time.After(time.Second):
					all = append(all, measure(m))
				case <-ended:
					samples <- all
					return
				}
			}
		}()
		func() {
			defer close(ended)
			show(t, m, 100_000)
		}()
		return <-samples
	})
}

func TestCycles(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *engine.Machine) (all []usage) {
		for range 500 {
			show(t, m, 2)
			all = append(all, measure(m))
		}
		return all
	})
}

// Each edit is to the scene and to a kernel, and every tenth changes a shape. The kernel goes round
// eight versions, since PoCL itself keeps memory for every new source that it compiles.
func TestReloads(t *testing.T) {
	inBothModes(t, func(t *testing.T, m *engine.Machine) (all []usage) {
		dir, said := t.TempDir(), make(lines, 16)
		save := func(i int) {
			for _, name := range []string{"soak.cl", "soak.toml"} {
				text, err := os.ReadFile(filepath.Join("testdata", name))
				edited := strings.NewReplacer("EDITS 0", fmt.Sprint("EDITS ", i%8), "extra = 0", fmt.Sprint("extra = ", i/10%2)).Replace(string(text))
				path := filepath.Join(dir, name)
				err = cmp.Or(err, os.WriteFile(path+"~", []byte(edited), 0o644), os.Rename(path+"~", path))
				if err != nil {
					t.Error(err)
				}
			}
		}
		save(0)
		ctx, stop := context.WithCancel(t.Context())
		go func() {
			defer stop()
			<-said // the interop mode
			// The files may not be watched yet, so the first edit is saved until it has been noticed.
			for len(said) == 0 {
				save(1)
				time.Sleep(time.Second)
			}
			for i := 2; i <= 200; i++ {
				for len(said) > 0 {
					<-said
				}
				save(i)
				if line := <-said; !strings.HasPrefix(line, "re") {
					t.Errorf("edit %d: %s", i, line)
				}
				time.Sleep(500 * time.Millisecond)
				all = append(all, measure(m))
			}
		}()
		m.Log, m.Config.Panel = said, true
		job := engine.Job{File: scene.File{Path: filepath.Join(dir, "soak.toml")}, Live: true, AllWindows: true}
		if _, err := window.Run(ctx, m, window.Options{Files: &output.Owner{}, Jobs: []engine.Job{job}}); err != nil || m.LiveObjects() != 0 {
			t.Fatalf("%d objects are left: %v", m.LiveObjects(), err)
		}
		return all
	})
}

type lines chan string

func (l lines) Write(text []byte) (int, error) {
	l <- string(text)
	return len(text), nil
}

// show opens a scene of two windows, and closes it when each has drawn so many frames.
func show(t *testing.T, m *engine.Machine, frames int) {
	job := engine.Job{File: scene.File{Path: "testdata/soak.toml"}, Live: true, AllWindows: true}
	reports, err := window.Run(t.Context(), m, window.Options{Files: &output.Owner{}, Jobs: []engine.Job{job}, Frames: frames, Probes: true})
	if err != nil {
		t.Fatal(err)
	}
	if r := reports[0]; r.Windows[0].Frames+r.Windows[1].Frames != 2*frames || r.Interop != m.Config.Interop || m.LiveObjects() != 0 {
		t.Fatalf("%d objects are left after %+v", m.LiveObjects(), r)
	}
}

func inBothModes(t *testing.T, soak func(*testing.T, *engine.Machine) []usage) {
	for _, interop := range []string{"copy", "shared"} {
		t.Run(interop, func(t *testing.T) {
			runtime.LockOSThread() // on X11, GLFW needs one thread, though not the first
			defer runtime.UnlockOSThread()
			defer display.Close()
			if interop == "shared" {
				standin.Use(t, t)
			}
			t.Setenv("OCL_ICD_VENDORS", "pocl.icd")
			settings := config.Config{Device: "auto", Interop: interop, Samples: 4}
			expectFlat(t, soak(t, engine.NewMachine(settings, guard.NewBoard(), io.Discard, false)))
		})
	}
}

// usage is what the process holds, in the order of quantities.
type usage [6]int64

// Caches and thread pools fill for a while, so each quantity may grow a little.
var quantities = [len(usage{})]struct {
	name  string
	slack int64
}{{"resident KiB", 4 << 10}, {"Go heap KiB", 256}, {"C heap KiB", 1024}, {"threads", 3}, {"open files", 0}, {"OpenCL objects", 0}}

func measure(m *engine.Machine) usage {
	debug.FreeOSMemory()
	malloced := trimC()
	var heap runtime.MemStats
	runtime.ReadMemStats(&heap)
	status, _ := os.ReadFile("/proc/self/status") // expectFlat refuses a zero
	field := func(name string) (value int64) {
		_, rest, _ := strings.Cut(string(status), name+":")
		_, _ = fmt.Sscan(rest, &value)
		return value
	}
	files, _ := os.ReadDir("/proc/self/fd")
	return usage{field("VmRSS"), int64(heap.HeapAlloc >> 10), malloced >> 10, field("Threads"), int64(len(files)), m.LiveObjects()}
}

// expectFlat compares the medians of the second and the last fifth of the samples.
func expectFlat(t *testing.T, all []usage) {
	fifth := len(all) / 5
	if fifth == 0 || slices.Contains(all[fifth][:5], 0) {
		t.Fatalf("these samples show nothing: %v", all)
	}
	for i, q := range quantities {
		median := func(part []usage) int64 {
			return slices.SortedFunc(slices.Values(part), func(a, b usage) int { return int(a[i] - b[i]) })[len(part)/2][i]
		}
		early, late := median(all[fifth:2*fifth]), median(all[len(all)-fifth:])
		t.Logf("%-15s %7d early, %7d late", q.name, early, late)
		if late > early+q.slack {
			t.Errorf("%s grew by %d", q.name, late-early)
		}
	}
}
