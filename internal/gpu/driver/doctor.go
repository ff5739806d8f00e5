package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"tandem/internal/fault"
	"tandem/internal/gpu/cl"
	"tandem/internal/gpu/display"
)

// Examination is all that `tandem doctor` finds. Its JSON fields are a promise.
type Examination struct {
	Loader        string         `json:"loader"`
	BrokenDrivers []string       `json:"broken_drivers"`
	Platforms     []*cl.Platform `json:"platforms"`
	GL            *display.Info  `json:"gl"`
	Checks        []Check        `json:"checks"`

	OK      bool   `json:"ok"` // Tandem can run
	Device  string `json:"device"`
	Interop string `json:"interop"`
	Verdict string `json:"verdict"`
	Fix     string `json:"fix"`
}

// Check is one thing tried on one device.
type Check struct {
	Device int    `json:"device"`
	Name   string `json:"name"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
}

// Examine tries everything, each in a child process, and renews the cached verdicts on sharing.
// device is the user's choice of one.
func (t Trials) Examine(ctx context.Context, device string) (*Examination, error) {
	e := &Examination{BrokenDrivers: []string{}, Platforms: []*cl.Platform{}, Checks: []Check{}}
	listing := t.ask(ctx, request{List: true})
	if listing.notRun != nil {
		return nil, listing.notRun
	}
	if WhileListing(listing.crash) {
		vendors, err := t.TryVendors(ctx)
		if err != nil {
			return nil, err
		}
		defer vendors.Close()
		if e.BrokenDrivers = append(e.BrokenDrivers, vendors.Broken...); vendors.Env != nil {
			t.Env = slices.Concat(t.Env, vendors.Env)
			listing = t.ask(ctx, request{List: true})
		}
	}
	graphics := t.ask(ctx, request{GL: true})
	e.Loader, e.Platforms, e.GL = listing.Library, append(e.Platforms, listing.Platforms...), graphics.GL
	if listing.Failure != "" {
		return e.conclude(listing.Failure, cmp.Or(listing.Fix, "Update or remove that driver.")), nil
	}
	devices, err := Usable(e.Platforms)
	if err != nil {
		return e.fail(err), nil
	}

	verdicts := map[*cl.Platform]verdict{}
	for _, d := range slices.SortedFunc(slices.Values(devices), func(a, b *cl.Device) int { return a.Index - b.Index }) {
		for _, name := range []string{vectorAdd, imageWrite} {
			a := t.checks(ctx, request{Device: d.Index, Checks: []string{name}})
			e.record(d, name, a.Failure, a.FromType)
		}
		if e.GL != nil {
			verdicts[d.Platform] = e.trySharing(ctx, t, d)
		}
	}
	if device != "auto" {
		devices = devices[:1]
		if devices[0], err = named(e.Platforms, device); fault.ExitCode(err) == int(fault.Input) {
			return nil, err
		} else if err != nil {
			return e.fail(err), nil
		}
	}
	if e.GL == nil {
		return e.conclude(graphics.Failure+"; only `tandem render` without -o can run", graphics.Fix), nil
	}
	return e.judge(decide(devices, e.GL, func(p *cl.Platform) verdict { return verdicts[p] }), verdicts), nil
}

func (e *Examination) record(d *cl.Device, name, failure string, fromType bool) {
	check := Check{d.Index, name, failure == "", failure}
	if fromType && check.OK {
		check.Detail = "by clCreateContextFromType, since clCreateContext fails"
	}
	e.Checks = append(e.Checks, check)
}

func (e *Examination) trySharing(ctx context.Context, t Trials, d *cl.Device) (both verdict) {
	for i, name := range []string{bufferSharing, textureSharing} {
		v := t.sharing(ctx, d.Platform, name)
		if i == 0 || both.Failure == "" {
			both = v
		}
		if v.Behind >= 0 && v.Behind != d.Index {
			v.Failure = "OpenGL runs on another device"
		}
		e.record(d, name, v.Failure, v.FromType)
	}
	both.keep(verdictPath(e.Loader, d.Platform, e.GL))
	return both
}

func (e *Examination) judge(c Choice, verdicts map[*cl.Platform]verdict) *Examination {
	e.Device = c.Device.Name
	for _, check := range e.Checks {
		if check.Device == c.Device.Index && check.Name == vectorAdd && !check.OK {
			return e.conclude(fmt.Sprintf("%s cannot add two vectors: %s", c.Device.Name, check.Detail), "Update its driver, or choose another device with --device.")
		}
	}
	e.OK, e.Interop = true, c.Interop
	if c.Interop == "shared" {
		e.Verdict = fmt.Sprintf("Tandem can run on %s, and shares memory with OpenGL.", c.Device.Name)
		return e
	}
	e.Verdict = fmt.Sprintf("Tandem can run on %s, and copies what it draws through the host: %s.", c.Device.Name, c.Reason)
	switch v := verdicts[c.Device.Platform]; {
	case c.Device.Type != "GPU" && !v.Elsewhere:
		e.Fix = "Copies cost little on a CPU. If this machine has a GPU, install its OpenCL driver."
	case e.GL.Windows == "headless (EGL)" && !v.Elsewhere:
		e.Fix = "Some drivers share only with a window's context: run under an X display."
	case v.Elsewhere || v.Behind >= 0 && v.Behind != c.Device.Index:
		e.Fix = "Run both on one GPU: choose it with --device, or move OpenGL to it (NVIDIA: __NV_PRIME_RENDER_OFFLOAD=1 __GLX_VENDOR_LIBRARY_NAME=nvidia; Mesa: DRI_PRIME=1)."
	default:
		e.Fix = "A newer driver may share."
	}
	return e
}

func (e *Examination) conclude(why, fix string) *Examination {
	e.Verdict, e.Fix = "Tandem cannot run: "+why+".", fix
	return e
}

func (e *Examination) fail(err error) *Examination {
	cause, _ := errors.AsType[*fault.Error](err)
	return e.conclude(cause.What, cause.Fix)
}
