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

// verdict is what trying to share with one platform showed. The extension string proves nothing
// either way, and some drivers answer a try by ending the process.
type verdict struct {
	Behind    int    // the device that runs the GL context; -1 for none
	Elsewhere bool   // the platform has GPUs, and the GL context is on none of them
	FromType  bool   // only clCreateContextFromType works
	Failure   string // empty if sharing works

	passing bool // the failure may not be the driver's, so it is not worth keeping
}

// verdict runs the trial, unless this or an earlier process has for the same drivers.
func (h *Host) verdict(ctx context.Context, p *cl.Platform, gl *display.Info) verdict {
	h.mu.Lock()
	defer h.mu.Unlock()
	path := verdictPath(h.Library.Path, p, gl)
	v, known := h.verdicts[path]
	if !known {
		if text, err := os.ReadFile(path); err != nil || json.Unmarshal(text, &v) != nil {
			v = h.trials.sharing(ctx, p, bufferSharing, textureSharing)
			v.keep(path)
		}
		h.verdicts[path] = v
	}
	return v
}

// sharing tries a platform, which must have a device that Tandem supports.
func (t Trials) sharing(ctx context.Context, p *cl.Platform, checks ...string) verdict {
	device := p.Devices[slices.IndexFunc(p.Devices, (*cl.Device).Supported)]
	a := t.checks(ctx, request{Device: device.Index, Checks: checks})
	return verdict{a.Behind, a.Elsewhere, a.FromType, a.Failure, a.unsure || a.NoGL || ctx.Err() != nil}
}

// checks runs checks in a child, and again by the other call if making the context was what failed.
func (t Trials) checks(ctx context.Context, r request) answer {
	a := t.ask(ctx, r)
	if strings.Contains(a.Failure, "clCreateContext") {
		r.FromType = true
		if second := t.ask(ctx, r); !strings.Contains(second.Failure, "clCreateContext") {
			second.FromType = true
			return second
		}
	}
	return a
}

func (v verdict) keep(path string) {
	if !v.passing {
		// Without a cache the trial only runs again.
		_ = output.Write(path, func(w io.Writer) error { return json.NewEncoder(w).Encode(v) })
	}
}

func verdictPath(library string, p *cl.Platform, gl *display.Info) string {
	key := sha256.New()
	fmt.Fprintln(key, library, p.Name, p.Version, gl.Renderer, gl.Version, gl.Windows)
	for _, d := range p.Devices {
		fmt.Fprintln(key, d.Index, d.Name, d.Driver)
	}
	return filepath.Join(CacheDir(), fmt.Sprintf("sharing-%x.json", key.Sum(nil)[:8]))
}
