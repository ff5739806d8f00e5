package driver

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"

	"tandem/internal/gpu/cl"
	"tandem/internal/gpu/display"
	"tandem/internal/gpu/guard"
	"tandem/internal/scene"
)

// These are the names of the checks.
const (
	vectorAdd      = "vector add"
	bufferFill     = "fill and copy"
	imageWrite     = "image write"
	bufferSharing  = "buffer sharing"
	textureSharing = "texture sharing"
	wholeFrame     = "frame"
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
	device, err := p.DeviceBehind(gl)
	gpus := slices.DeleteFunc(slices.Clone(p.Devices), func(d *cl.Device) bool { return d.Type != "GPU" })
	if cl.Is(err, cl.InvalidShareGroup) || cl.Is(err, cl.InvalidContext) {
		// A driver also answers so for a context on its own GPU, if it cannot share with that window system.
		t.answer.Elsewhere = len(gpus) > 0 && !slices.ContainsFunc(gpus, func(d *cl.Device) bool { return sameMaker(d, t.answer.GL) })
		return nil, errors.New("OpenGL runs on another GPU, or the driver is too old to share with it: " + err.Error())
	}
	if err != nil {
		return nil, err
	}
	if device == nil {
		// A CPU driver that cannot share at all gives the same answer as the driver of a GPU that is not OpenGL's.
		t.answer.Elsewhere = len(gpus) > 0
		return nil, errors.New("the driver has no device for this OpenGL context")
	}
	t.answer.Behind = device.Index
	t.sendAnswer()
	return device, nil
}

// makers matches the names that each maker of GPUs goes by.
var makers = []*regexp.Regexp{regexp.MustCompile(`NVIDIA`), regexp.MustCompile(`Intel`), regexp.MustCompile(`\b(AMD|ATI|Advanced Micro)\b`)}

// sameMaker reports whether a device and the GPU of an OpenGL context come from one maker.
func sameMaker(d *cl.Device, gl *display.Info) bool {
	return slices.ContainsFunc(makers, func(m *regexp.Regexp) bool {
		return m.MatchString(d.Vendor) && m.MatchString(gl.Vendor+" "+gl.Renderer)
	})
}

func (t *trial) runChecks() error {
	source, err := scene.Library("engine/trial.cl").Read()
	if err != nil {
		return err
	}
	t.program, err = t.context.Build("trial", string(source), "")
	if err != nil {
		t.answer.Log = t.program.Log
		return err
	}
	defer t.program.Release()
	for _, check := range t.request.Checks {
		switch check {
		case vectorAdd:
			err = t.addVectors()
		case bufferFill:
			err = t.fillAndCopy()
		case imageWrite:
			err = t.passImages(false)
		case bufferSharing:
			err = t.passPatterns("buffer", "rgba8", true)
		case textureSharing:
			err = t.passImages(true)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
