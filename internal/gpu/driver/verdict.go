package driver

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tandem/internal/files/output"
	"tandem/internal/gpu/cl"
	"tandem/internal/gpu/display"
)

// noDevice is the index of no device.
const noDevice = -1

// trialVersion goes up whenever the trial tries more, so that no earlier verdict stands in for it.
const trialVersion = 2

// verdict is what the sharing trial showed for one platform. The extension string proves nothing
// either way, and some drivers end the process when they are asked to share. Verdicts are cached as JSON.
type verdict struct {
	Behind    int    // This is the index of the device that runs the GL context, or noDevice.
	Elsewhere bool   // The platform has GPUs, and the GL context is on none of them.
	FromType  bool   // Only clCreateContextFromType works.
	Failure   string // This is empty if sharing works.

	log       string // This is what the compiler said of the failure.
	transient bool   // The failure may not be the driver's, so the verdict is not cached.
}

// glOnOtherDevice reports whether OpenGL is known to run on another device than d.
func (v verdict) glOnOtherDevice(d *cl.Device) bool {
	return v.Elsewhere || v.Behind != noDevice && v.Behind != d.Index
}

// verdict runs the sharing trial, unless this or an earlier process has done so for the same drivers.
func (h *Host) verdict(ctx context.Context, p *cl.Platform, gl *display.Info) verdict {
	h.mu.Lock()
	defer h.mu.Unlock()
	path := verdictPath(h.Library.Path, p, gl)
	if v, known := h.verdicts[path]; known {
		return v
	}
	v, err := loadVerdict(path)
	if err != nil {
		v = h.trials.trySharing(ctx, p, bufferSharing, textureSharing)
		v.save(path)
	}
	h.verdicts[path] = v
	return v
}

// trySharing runs sharing checks on a platform, which must have a device that Tandem supports.
func (t Trials) trySharing(ctx context.Context, p *cl.Platform, checks ...string) verdict {
	device := p.Devices[slices.IndexFunc(p.Devices, (*cl.Device).Supported)]
	a := t.runChecks(ctx, request{Device: device.Index, Checks: checks})
	transient := a.transient || a.NoGL || ctx.Err() != nil
	return verdict{Behind: a.Behind, Elsewhere: a.Elsewhere, FromType: a.FromType, Failure: a.Failure, log: a.Log, transient: transient}
}

// runChecks runs checks in a child process. If clCreateContext failed, it tries clCreateContextFromType in another.
func (t Trials) runChecks(ctx context.Context, r request) answer {
	first := t.ask(ctx, r)
	if !first.failedAtContext() {
		return first
	}
	r.FromType = true
	second := t.ask(ctx, r)
	if second.failedAtContext() {
		return first
	}
	second.FromType = true
	return second
}

// failedAtContext reports whether either call that makes a context failed or crashed.
func (a answer) failedAtContext() bool { return strings.Contains(a.Failure, "clCreateContext") }

func loadVerdict(path string) (v verdict, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return v, err
	}
	err = json.Unmarshal(text, &v)
	return v, err
}

// save ignores a failure, because without the cache the trial only runs again.
func (v verdict) save(path string) {
	if !v.transient {
		_ = output.Write(path, func(w io.Writer) error { return json.NewEncoder(w).Encode(v) })
	}
}

// verdictPath names the cache file after everything that could change the verdict.
func verdictPath(library string, p *cl.Platform, gl *display.Info) string {
	key := sha256.New()
	fmt.Fprintln(key, trialVersion, library, p.Name, p.Version, gl.Renderer, gl.Version, gl.Windows)
	for _, d := range p.Devices {
		fmt.Fprintln(key, d.Index, d.Name, d.Driver)
	}
	return filepath.Join(CacheDir(), fmt.Sprintf("sharing-%x.json", key.Sum(nil)[:8]))
}
