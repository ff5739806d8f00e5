// Package driver finds the OpenCL devices, chooses one, and decides by trial whether it can
// share with OpenGL. Whatever a driver might not survive is tried in a child process.
package driver

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"tandem/internal/fault"
	"tandem/internal/gpu/cl"
	"tandem/internal/gpu/display"
	"tandem/internal/gpu/guard"
)

// FromTypeVariable has contexts made by clCreateContextFromType when it is set, which the
// supervisor does after a crash in clCreateContext.
const FromTypeVariable = "TANDEM_CONTEXT_FROM_TYPE"

const installDriver = "Install your GPU's OpenCL driver (nvidia-opencl-icd, intel-opencl-icd, mesa-opencl-icd or ROCm), or one for the CPU: sudo apt install pocl-opencl-icd"

// Host is this machine's OpenCL. Any thread may use it.
type Host struct {
	Library   *cl.Library
	Platforms []*cl.Platform

	trials   Trials
	mu       sync.Mutex // scenes start together, and one trial serves them all
	verdicts map[string]verdict
}

// Open loads OpenCL and lists its platforms. Trace may be nil.
func Open(board *guard.Board, trace io.Writer, trialLimit time.Duration) (*Host, error) {
	library, err := cl.Load(cl.Options{Trace: trace, Watch: board.Slot()})
	if err != nil {
		return nil, err
	}
	h := &Host{Library: library, trials: Trials{Limit: trialLimit, Trace: trace}, verdicts: map[string]verdict{}}
	if h.Platforms, err = library.Platforms(); err != nil {
		return nil, fault.Machinef("cannot list the OpenCL platforms: %v", err).Try(installDriver)
	}
	return h, nil
}

// Usable lists the devices that can run Tandem, best first, or says why there is none.
func Usable(platforms []*cl.Platform) ([]*cl.Device, error) {
	var usable []*cl.Device
	var reasons []string
	for _, p := range platforms {
		for _, d := range p.Devices {
			if d.Platform = p; d.Supported() {
				usable = append(usable, d)
			} else {
				reasons = append(reasons, tooOld(d))
			}
		}
		if len(p.Devices) == 0 {
			reasons = append(reasons, cmp.Or(p.Name, "a platform")+" "+cmp.Or(prefixed("fails: ", p.Problem), "has no device"))
		}
	}
	switch {
	case len(platforms) == 0:
		return nil, fault.Machinef("the OpenCL loader finds no platform: no driver is installed").Try(installDriver)
	case usable == nil:
		return nil, fault.Machinef("no OpenCL device can be used: %s", strings.Join(reasons, "; ")).Try(installDriver)
	}
	rank := func(d *cl.Device) []int64 {
		discrete := int64(1)
		if d.HostMemory {
			discrete = 0
		}
		return []int64{int64(slices.Index([]string{"other", "CPU", "accelerator", "GPU"}, d.Type)), discrete, d.Units}
	}
	slices.SortStableFunc(usable, func(a, b *cl.Device) int { return slices.Compare(rank(b), rank(a)) })
	return usable, nil
}

func tooOld(d *cl.Device) string {
	return fmt.Sprintf("%s has %s on a platform of %s, and Tandem needs 1.2, whatever the loader offers", d.Name, d.Version, d.Platform.Version)
}

func prefixed(prefix, text string) string {
	if text == "" {
		return ""
	}
	return prefix + text
}

// named finds the device that the user asked for, by index or by part of its name, type or platform.
func named(platforms []*cl.Platform, name string) (*cl.Device, error) {
	var list []string
	var found *cl.Device
	index, notNumber := strconv.Atoi(name)
	for _, p := range platforms {
		for _, d := range p.Devices {
			label := fmt.Sprintf("%s (%s, %s)", d.Name, d.Type, p.Name)
			list = append(list, fmt.Sprintf("%d: %s", d.Index, label))
			if found == nil && (notNumber == nil && d.Index == index || notNumber != nil && strings.Contains(strings.ToLower(label), strings.ToLower(name))) {
				found = d
			}
		}
	}
	switch {
	case found == nil:
		return nil, fault.Inputf(fault.Pos{File: "--device " + name}, "no such device").Try("Give an index, or part of a name:\n%s", strings.Join(list, "\n"))
	case !found.Supported():
		return nil, fault.Machinef("%s", tooOld(found)).Try("Update its driver, or choose another device.")
	}
	return found, nil
}

// Choice is a device, and how it is joined to OpenGL.
type Choice struct {
	Device  *cl.Device
	Interop string // shared, copy, or none where nothing is drawn
	Reason  string

	fromType bool
}

// Choose settles the device and the interop mode for a GL context, which may be nil.
func (h *Host) Choose(ctx context.Context, device, interop string, gl *display.Info) (Choice, error) {
	devices, err := Usable(h.Platforms)
	if err != nil {
		return Choice{}, err
	}
	if device != "auto" {
		devices = devices[:1]
		if devices[0], err = named(h.Platforms, device); err != nil {
			return Choice{}, err
		}
	}
	if gl == nil {
		return Choice{Device: devices[0], Interop: "none", Reason: "nothing is drawn"}, nil
	}
	c := Choice{Device: devices[0]}
	// With one GPU or none, a user who wants copies needs no trial to find the device.
	if interop != "copy" || len(devices) > 1 && devices[1].Type == "GPU" {
		c = decide(devices, gl, func(p *cl.Platform) verdict { return h.verdict(ctx, p, gl) })
	}
	if interop == "copy" {
		return Choice{Device: c.Device, Interop: "copy", Reason: "as asked"}, nil
	}
	return c, c.require(interop)
}

// decide takes the device behind the GL context, else the best one.
func decide(devices []*cl.Device, gl *display.Info, try func(*cl.Platform) verdict) Choice {
	var chosen *Choice
	for _, d := range devices {
		v := try(d.Platform)
		c := Choice{Device: d, Interop: "copy", Reason: fmt.Sprintf("%s does not share with %s: %s", d.Name, gl.Renderer, v.Failure)}
		switch {
		case v.Behind == d.Index && v.Failure == "":
			return Choice{d, "shared", fmt.Sprintf("%s passed the sharing trial with %s", d.Name, gl.Renderer), v.FromType}
		case v.Behind >= 0 && v.Behind != d.Index || v.Elsewhere:
			c.Reason = fmt.Sprintf("OpenGL runs on %s and OpenCL on %s, which is another device", gl.Renderer, d.Name)
		}
		if chosen == nil || v.Behind == d.Index {
			chosen = &c
		}
	}
	return *chosen
}

func (c Choice) require(interop string) error {
	if interop == "shared" && c.Interop != "shared" {
		return fault.Machinef("sharing was required, but %s", c.Reason).Try("Leave out --interop shared to copy through the host. `tandem doctor` says more.")
	}
	return nil
}

// NewContext makes the context for a choice, on the thread where gl is current. If a sharing
// context fails in spite of the trial, the choice turns to copying, unless sharing is required.
func (c *Choice) NewContext(interop string, gl *display.Info, watch cl.Watch) (*cl.Context, error) {
	options := cl.ContextOptions{Watch: watch, FromType: c.fromType || os.Getenv(FromTypeVariable) != ""}
	if c.Interop == "shared" {
		options.GL = (*cl.GL)(&gl.Native)
		shared, err := c.Device.NewContext(options)
		if err == nil {
			return shared, nil
		}
		c.Interop, c.Reason, options.GL = "copy", fmt.Sprintf("a sharing context could not be made: %v", err), nil
		if err := c.require(interop); err != nil {
			return nil, err
		}
	}
	return plainContext(c.Device, options)
}

func plainContext(device *cl.Device, options cl.ContextOptions) (*cl.Context, error) {
	plain, err := device.NewContext(options)
	if err == nil {
		return plain, nil
	}
	options.FromType = true
	if plain, _ = device.NewContext(options); plain == nil {
		return nil, fault.Machinef("cannot use %s: %v", device.Name, err).Try("Choose another with --device. `tandem doctor` checks each.")
	}
	return plain, nil
}
