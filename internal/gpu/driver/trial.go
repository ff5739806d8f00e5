package driver

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"tandem/internal/elem"
	"tandem/internal/gpu/cl"
	"tandem/internal/gpu/display"
	"tandem/internal/gpu/guard"
	"tandem/internal/gpu/interop"
	"tandem/internal/scene"
)

// The checks.
const (
	vectorAdd      = "vector add"
	imageWrite     = "image write"
	bufferSharing  = "buffer sharing"
	textureSharing = "texture sharing"
)

// trial is a child process at work on a request.
type trial struct {
	request request
	answer

	board   *guard.Board
	slot    *guard.Slot
	context *cl.Context
	program *cl.Program
}

func (t *trial) tell() {
	text, _ := json.Marshal(t.answer) // plain data always encodes
	t.board.Reply(text)
}

func (t *trial) run() error {
	sharing := slices.Contains(t.request.Checks, bufferSharing) || slices.Contains(t.request.Checks, textureSharing)
	if sharing || t.request.GL {
		t.slot.Enter("the making of an OpenGL context")
		gl, release, err := display.Offscreen()
		t.slot.Leave("")
		if t.GL, t.NoGL = gl, err != nil; err != nil {
			return err
		}
		defer release()
		if t.request.GL {
			return nil
		}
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
		t.Library, t.Platforms = host.Library.Path, host.Platforms
		return nil
	}
	device, err := named(host.Platforms, fmt.Sprint(t.request.Device))
	options := cl.ContextOptions{FromType: t.request.FromType, Watch: t.slot}
	if err == nil && sharing {
		options.GL = (*cl.GL)(&t.GL.Native)
		device, err = t.findBehind(device.Platform, *options.GL)
	}
	if err != nil {
		return err
	}
	if t.context, err = device.NewContext(options); err != nil {
		return err
	}
	defer t.context.Release()
	return t.runChecks()
}

func (t *trial) findBehind(p *cl.Platform, gl cl.GL) (device *cl.Device, err error) {
	if gl.System == "CGL" { // Apple's query needs a context first; every GPU is in the share group
		devices, err := Usable([]*cl.Platform{p})
		if err != nil {
			return nil, err
		}
		device = devices[0]
	} else if device, err = p.DeviceBehind(gl); err != nil {
		return nil, err
	}
	if device == nil {
		// A CPU driver that cannot share at all gives the same answer as a GPU's that is not OpenGL's.
		t.Elsewhere = slices.ContainsFunc(p.Devices, func(d *cl.Device) bool { return d.Type == "GPU" })
		return nil, errors.New("the driver has no device for this OpenGL context")
	}
	t.Behind = device.Index
	t.tell()
	return device, nil
}

func (t *trial) runChecks() error {
	source, err := scene.Library("engine/trial.cl").Read()
	if err != nil {
		return err
	}
	if t.program, err = t.context.Build("trial", string(source), ""); err != nil {
		return err
	}
	defer t.program.Release()
	for _, check := range t.request.Checks {
		if check == vectorAdd {
			err = t.add()
		} else {
			err = t.paint(check != bufferSharing, check != imageWrite)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *trial) add() error {
	const n = 1000
	kernel, err := t.program.NewKernel("add")
	if err != nil {
		return err
	}
	defer kernel.Release()
	multiples := func(factor uint32) (contents []byte) {
		for i := range uint32(n) {
			contents = binary.LittleEndian.AppendUint32(contents, i*factor)
		}
		return contents
	}
	var mem *cl.Mem
	for i, factor := range []uint32{3, 4, 0} {
		if mem, err = t.context.NewMem("vector", cl.Layout{Bytes: 4 * n}); err != nil {
			return err
		}
		defer t.context.Free(mem)
		fill := func(contents []byte) error { copy(contents, multiples(factor)); return nil }
		if err := cmp.Or(t.context.Map(mem, cl.Overwrite, fill), kernel.SetMem(i, mem)); err != nil {
			return err
		}
	}
	return cmp.Or(kernel.Launch(1, [3]int{n}, [3]int{}), t.context.Map(mem, cl.Read, func(sum []byte) error {
		if !bytes.Equal(sum, multiples(7)) {
			return errors.New("the sums are wrong")
		}
		return nil
	}))
}

// paint has a kernel write a pattern, and reads it back through GL if shared. It does so twice,
// since stale memory can hold the first pattern from an earlier trial.
func (t *trial) paint(image, shared bool) error {
	const side = 32
	layout, name := cl.Layout{Bytes: 4 * side * side, Size: [3]int{side, side, 1}}, "pattern"
	if image {
		format, _ := elem.ParseFormat("rgba8")
		if layout.Format, name = &format, "paint"; !t.context.Device.Images {
			return errors.New("the device has no images")
		}
	}
	kernel, err := t.program.NewKernel(name)
	if err != nil {
		return err
	}
	defer kernel.Release()
	link := interop.New(t.context, shared)
	mem, err := link.Allocate(name, layout, shared)
	if err != nil {
		return err
	}
	defer link.Free(mem)
	got := make([]byte, layout.Bytes)
	for _, salt := range []byte{90, 165} {
		err := link.With(func() error {
			return cmp.Or(kernel.SetMem(0, mem), kernel.SetValue(1, []byte{salt, 0, 0, 0}), kernel.Launch(2, layout.Size, [3]int{}))
		})
		if err == nil && shared {
			err = link.Download(mem, got)
		} else if err == nil {
			err = t.context.Map(mem, cl.Read, func(contents []byte) error { copy(got, contents); return nil })
		}
		for i := 0; i < side*side && err == nil; i++ {
			if [4]byte(got[4*i:]) != [4]byte{byte(i % side), byte(i / side), salt, 255} {
				err = fmt.Errorf("what a kernel wrote to a %s was not there afterwards", map[bool]string{true: "texture", false: "buffer"}[image])
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}
