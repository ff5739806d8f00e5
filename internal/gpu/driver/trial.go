package driver

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"tandem/internal/gpu/cl"
	"tandem/internal/gpu/display"
	"tandem/internal/gpu/guard"
	"tandem/internal/scene"
)

// These are the names of the checks.
const (
	vectorAdd      = "vector add"
	imageWrite     = "image write"
	bufferSharing  = "buffer sharing"
	textureSharing = "texture sharing"
)

// trial is a child process at work on a request.
type trial struct {
	request request
	answer  answer

	board   *guard.Board
	slot    *guard.Slot
	context *cl.Context
	program *cl.Program
}

func (t *trial) sendAnswer() {
	text, _ := json.Marshal(t.answer) // Plain data always encodes.
	t.board.Reply(text)
}

func (t *trial) run() error {
	sharing := slices.Contains(t.request.Checks, bufferSharing) || slices.Contains(t.request.Checks, textureSharing)
	if sharing || t.request.GL {
		t.slot.Enter("the making of an OpenGL context")
		gl, release, err := display.Offscreen()
		t.slot.Leave("")
		if err != nil {
			t.answer.NoGL = true
			return err
		}
		defer release()
		t.answer.GL = gl
	}
	if t.request.GL {
		return nil
	}
	var trace io.Writer
	if t.request.Trace {
		trace = guard.As(guard.Trace, t.board.Log())
	}
	host, err := Open(t.board, trace, 0)
	if err != nil {
		return err
	}
	if t.request.List {
		t.answer.Library, t.answer.Platforms = host.Library.Path, host.Platforms
		return nil
	}
	device, err := findDevice(host.Platforms, fmt.Sprint(t.request.Device))
	if err != nil {
		return err
	}
	options := cl.ContextOptions{FromType: t.request.FromType, Watch: t.slot}
	if sharing {
		options.GL = (*cl.GL)(&t.answer.GL.Native)
		device, err = t.findBehind(device.Platform, *options.GL)
		if err != nil {
			return err
		}
	}
	t.context, err = device.NewContext(options)
	if err != nil {
		return err
	}
	defer t.context.Release()
	return t.runChecks()
}

// findBehind finds the platform's device that runs the GL context. It sends the answer at once,
// because the next calls are the ones that drivers crash in.
func (t *trial) findBehind(p *cl.Platform, gl cl.GL) (*cl.Device, error) {
	device, err := deviceBehind(p, gl)
	if err != nil {
		return nil, err
	}
	if device == nil {
		// A CPU driver that cannot share at all gives the same answer as the driver of a GPU that is not OpenGL's.
		t.answer.Elsewhere = slices.ContainsFunc(p.Devices, func(d *cl.Device) bool { return d.Type == "GPU" })
		return nil, errors.New("the driver has no device for this OpenGL context")
	}
	t.answer.Behind = device.Index
	t.sendAnswer()
	return device, nil
}

func deviceBehind(p *cl.Platform, gl cl.GL) (*cl.Device, error) {
	if gl.System != "CGL" {
		return p.DeviceBehind(gl)
	}
	// Apple's query needs a context first. Every GPU is in the share group there, so the best one serves.
	devices, err := Usable([]*cl.Platform{p})
	if err != nil {
		return nil, err
	}
	return devices[0], nil
}

func (t *trial) runChecks() error {
	source, err := scene.Library("engine/trial.cl").Read()
	if err != nil {
		return err
	}
	t.program, err = t.context.Build("trial", string(source), "")
	if err != nil {
		return err
	}
	defer t.program.Release()
	for _, check := range t.request.Checks {
		switch check {
		case vectorAdd:
			err = t.addVectors()
		case imageWrite:
			err = t.writePatterns(pattern{image: true})
		case bufferSharing:
			err = t.writePatterns(pattern{shared: true})
		case textureSharing:
			err = t.writePatterns(pattern{image: true, shared: true})
		}
		if err != nil {
			return err
		}
	}
	return nil
}
