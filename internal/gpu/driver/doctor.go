package driver

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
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

	OK      bool   `json:"ok"` // This says whether Tandem can run.
	Device  string `json:"device"`
	Interop string `json:"interop"`
	Verdict string `json:"verdict"`
	Fix     string `json:"fix"`
}

// Check is the result of one test on one device.
type Check struct {
	Device int    `json:"device"`
	Name   string `json:"name"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
	Log    string `json:"log,omitempty"` // This is what a compiler said of a failure.
}

// Examine tries every driver and device, each in a child process, and renews the cached verdicts
// on sharing. The device is the user's choice, or "auto".
func (t Trials) Examine(ctx context.Context, device string) (*Examination, error) {
	e := &Examination{BrokenDrivers: []string{}, Platforms: []*cl.Platform{}, Checks: []Check{}}
	listing := t.ask(ctx, request{List: true})
	if listing.startError != nil {
		return nil, listing.startError
	}
	if WhileListing(listing.crash) {
		vendors, err := t.TryVendors(ctx)
		if err != nil {
			return nil, err
		}
		defer vendors.Close()
		e.BrokenDrivers = append(e.BrokenDrivers, vendors.Broken...)
		if vendors.Env != nil {
			t.Env = slices.Concat(t.Env, vendors.Env)
			listing = t.ask(ctx, request{List: true})
		}
	}
	graphics := t.ask(ctx, request{GL: true})
	e.Loader = listing.Library
	e.Platforms = append(e.Platforms, listing.Platforms...)
	e.GL = graphics.GL
	if listing.Failure != "" {
		return e.cannotRun(listing.Failure, cmp.Or(listing.Fix, "Update or remove that driver.")), nil
	}
	usable, err := Usable(e.Platforms)
	if err != nil {
		return e.cannotRunBecause(err), nil
	}
	verdicts := e.checkDevices(ctx, t, usable)

	devices, err := candidates(e.Platforms, device)
	if fault.ExitCode(err) == int(fault.Input) {
		return nil, err
	}
	if err != nil {
		return e.cannotRunBecause(err), nil
	}
	if e.GL == nil {
		return e.cannotRun(graphics.Failure+"; only `tandem render` without -o can run", graphics.Fix), nil
	}
	choice := decide(devices, e.GL, func(p *cl.Platform) verdict { return verdicts[p] })
	if e.failed(choice.Device, vectorAdd, bufferFill) == nil {
		choice = e.checkFrame(ctx, t, choice, verdicts[choice.Device.Platform])
	}
	return e.judge(choice, verdicts[choice.Device.Platform]), nil
}

// checkFrame draws a frame as a run would, on the chosen device, whose platform has the verdict v.
// If it comes out right only by copying, runs will copy from now on.
func (e *Examination) checkFrame(ctx context.Context, t Trials, c Choice, v verdict) Choice {
	if e.needsFromType(c.Device) {
		t.Env = append(slices.Clone(t.Env), FromTypeVariable+"=1")
	}
	a := t.ask(ctx, request{Device: c.Device.Index, Frame: c.Interop})
	if a.Failure != "" && c.Interop == "shared" {
		if copied := t.ask(ctx, request{Device: c.Device.Index, Frame: "copy"}); copied.Failure == "" {
			v.Failure, v.transient = "in a frame, "+a.Failure, a.transient
			v.save(verdictPath(e.Loader, c.Device.Platform, e.GL))
			c = decide([]*cl.Device{c.Device}, e.GL, func(*cl.Platform) verdict { return v })
			a = copied
		}
	}
	e.record(c.Device, wholeFrame, verdict{Failure: a.Failure, log: a.Fix}) // The remedy holds a compiler's log.
	return c
}

// needsFromType reports whether a plain context on d could be made only by clCreateContextFromType.
func (e *Examination) needsFromType(d *cl.Device) bool {
	return slices.ContainsFunc(e.Checks, func(c Check) bool { return c.Device == d.Index && c.Name == vectorAdd && c.Detail == byFromType })
}

// failed gives the first of the named checks that a device has failed, or nil.
func (e *Examination) failed(d *cl.Device, names ...string) *Check {
	for _, check := range e.Checks {
		if check.Device == d.Index && !check.OK && slices.Contains(names, check.Name) {
			return &check
		}
	}
	return nil
}

// checkDevices runs every check on each device, in the order of their indices. It gives the verdicts on sharing.
func (e *Examination) checkDevices(ctx context.Context, t Trials, devices []*cl.Device) map[*cl.Platform]verdict {
	verdicts := map[*cl.Platform]verdict{}
	for _, d := range slices.SortedFunc(slices.Values(devices), func(a, b *cl.Device) int { return a.Index - b.Index }) {
		for _, name := range []string{vectorAdd, bufferFill, imageWrite} {
			a := t.runChecks(ctx, request{Device: d.Index, Checks: []string{name}})
			e.record(d, name, verdict{Failure: a.Failure, FromType: a.FromType, log: a.Log})
			if a.LargestGroup > 0 { // Some drivers claim more for the device than any kernel gets.
				d.LargestGroup = min(d.LargestGroup, a.LargestGroup)
			}
		}
		if e.GL != nil {
			verdicts[d.Platform] = e.checkSharing(ctx, t, d)
		}
	}
	return verdicts
}

const byFromType = "by clCreateContextFromType, since clCreateContext fails"

func (e *Examination) record(d *cl.Device, name string, v verdict) {
	check := Check{Device: d.Index, Name: name, OK: v.Failure == "", Detail: v.Failure, Log: v.log}
	if v.FromType && check.OK {
		check.Detail = byFromType
	}
	e.Checks = append(e.Checks, check)
}

// checkSharing tries buffers and textures apart. It caches and gives the verdict on both, which is the first failure.
func (e *Examination) checkSharing(ctx context.Context, t Trials, d *cl.Device) (both verdict) {
	for _, name := range []string{bufferSharing, textureSharing} {
		v := t.trySharing(ctx, d.Platform, name)
		if both.Failure == "" {
			both = v
		}
		if v.Behind != noDevice && v.Behind != d.Index {
			v.Failure = "OpenGL runs on another device"
		}
		e.record(d, name, v)
	}
	both.save(verdictPath(e.Loader, d.Platform, e.GL))
	return both
}

// judge concludes the examination for the device that a run would choose, whose platform has the verdict v.
func (e *Examination) judge(c Choice, v verdict) *Examination {
	e.Device = c.Device.Name
	if check := e.failed(c.Device, vectorAdd, bufferFill, wholeFrame); check != nil {
		tasks := map[string]string{vectorAdd: "add two vectors", bufferFill: "fill and copy a buffer", wholeFrame: "draw a frame"}
		return e.cannotRun(fmt.Sprintf("%s cannot %s: %s", c.Device.Name, tasks[check.Name], check.Detail), "Update its driver, or choose another device with --device.")
	}
	e.OK, e.Interop = true, c.Interop
	if c.Interop == "shared" {
		e.Verdict = fmt.Sprintf("Tandem can run on %s, and shares memory with OpenGL.", c.Device.Name)
		return e
	}
	e.Verdict = fmt.Sprintf("Tandem can run on %s, and copies what it draws through the host: %s.", c.Device.Name, c.Reason)
	switch {
	case c.Device.Type != "GPU" && !v.Elsewhere:
		e.Fix = "Copies cost little on a CPU. If this machine has a GPU, install its OpenCL driver (on Debian: intel-opencl-icd, nvidia-opencl-icd, or mesa-opencl-icd or ROCm for AMD)."
	case e.GL.Windows == "headless (EGL)" && !v.Elsewhere:
		e.Fix = "Some drivers share only with a window's context: run under an X display."
	case v.glOnOtherDevice(c.Device):
		e.Fix = "Run both on one GPU: choose it with --device, or " + howToMoveGL()
	default:
		e.Fix = "A newer driver may share."
	}
	return e
}

// howToMoveGL ends a sentence with this system's way to put OpenGL on another GPU.
func howToMoveGL() string {
	switch runtime.GOOS {
	case "windows":
		return "move OpenGL to it, under Settings, System, Display, Graphics."
	case "darwin":
		return "put the window on a display that it drives."
	}
	return "move OpenGL to it (NVIDIA: __NV_PRIME_RENDER_OFFLOAD=1 __GLX_VENDOR_LIBRARY_NAME=nvidia; Mesa: DRI_PRIME=1)."
}

func (e *Examination) cannotRun(why, fix string) *Examination {
	e.Verdict, e.Fix = "Tandem cannot run: "+why+".", fix
	return e
}

func (e *Examination) cannotRunBecause(err error) *Examination {
	cause := fault.Locate(err, fault.Pos{})
	return e.cannotRun(cause.What, cause.Fix)
}
