package driver

import (
	"context"
	"fmt"
	"os"

	"tandem/internal/fault"
	"tandem/internal/gpu/cl"
	"tandem/internal/gpu/display"
)

// Choice is a device, and how it is joined to OpenGL.
type Choice struct {
	Device  *cl.Device
	Interop string // This is shared or copy, or none where nothing is drawn.
	Reason  string

	fromType bool // The context must be made by clCreateContextFromType.
}

// Choose settles the device and the interop mode for a GL context, which may be nil.
func (h *Host) Choose(ctx context.Context, device, interop string, gl *display.Info) (Choice, error) {
	devices, err := candidates(h.Platforms, device)
	if err != nil {
		return Choice{}, err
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

// decide takes the device behind the GL context, or else the first. It asks try for the verdicts that it needs.
func decide(devices []*cl.Device, gl *display.Info, try func(*cl.Platform) verdict) Choice {
	var chosen *Choice
	for _, d := range devices {
		v := try(d.Platform)
		c := Choice{Device: d, Interop: "copy", Reason: fmt.Sprintf("%s does not share with %s: %s", d.Name, gl.Renderer, v.Failure)}
		switch {
		case v.Behind == d.Index && v.Failure == "":
			return Choice{Device: d, Interop: "shared", Reason: fmt.Sprintf("%s passed the sharing trial with %s", d.Name, gl.Renderer), fromType: v.FromType}
		case v.glOnOtherDevice(d):
			c.Reason = fmt.Sprintf("OpenGL runs on %s and OpenCL on %s, which is another device", gl.Renderer, d.Name)
		}
		if chosen == nil || v.Behind == d.Index {
			chosen = &c
		}
	}
	return *chosen
}

// require fails if the user has asked for sharing and the choice copies.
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
		c.Interop, c.Reason = "copy", fmt.Sprintf("a sharing context could not be made: %v", err)
		options.GL = nil
		if err := c.require(interop); err != nil {
			return nil, err
		}
	}
	return plainContext(c.Device, options)
}

// plainContext makes a context that shares nothing, by either call. If both fail, it reports the first.
func plainContext(device *cl.Device, options cl.ContextOptions) (*cl.Context, error) {
	plain, err := device.NewContext(options)
	if err == nil {
		return plain, nil
	}
	options.FromType = true
	plain, fromTypeErr := device.NewContext(options)
	if fromTypeErr != nil {
		return nil, fault.Machinef("cannot use %s: %v", device.Name, err).Try("Choose another with --device. `tandem doctor` checks each.")
	}
	return plain, nil
}
