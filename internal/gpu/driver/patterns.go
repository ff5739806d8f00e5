package driver

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"

	"tandem/internal/elem"
	"tandem/internal/gpu/cl"
	"tandem/internal/gpu/interop"
)

// A pattern is a square of pixels whose levels, from 0 to 255, follow from their places and a salt.
const patternSide = 32

// patternLevels is the pattern of kernels/engine/trial.cl, in four channels.
func patternLevels(salt byte) (levels []byte) {
	for i := range patternSide * patternSide {
		level := byte(i%patternSide+7*(i/patternSide)) + salt
		levels = append(levels, level, level+64, level+128, level+192)
	}
	return levels
}

// passImages passes patterns through images of each format that Tandem's own layers use.
func (t *trial) passImages(shared bool) error {
	if !t.context.Device.Images {
		return errors.New("the device has no images")
	}
	for _, name := range []string{"rgba8", "rgba16f", "r32f"} {
		if err := t.passPatterns("texture", name, shared); err != nil {
			return err
		}
	}
	return nil
}

// carrier is a buffer or a texture through which patterns pass.
type carrier struct {
	*trial
	kind   string // This is buffer or texture.
	format elem.Format
	link   *interop.Link
	mem    *cl.Mem
}

// passPatterns has a kernel write patterns, and reads them back. Shared memory is read through OpenGL,
// and then also carries a pattern the other way. Each has its own salt, since stale memory can hold an earlier one.
func (t *trial) passPatterns(kind, format string, shared bool) (err error) {
	c := carrier{trial: t, kind: kind, link: interop.New(t.context, shared)}
	c.format, _ = elem.ParseFormat(format) // The name comes from Tandem's own code.
	layout := cl.Layout{Bytes: int64(c.format.Type.Size()) * patternSide * patternSide, Size: [3]int{patternSide, patternSide, 1}}
	if kind == "texture" {
		layout.Format = &c.format
	}
	c.mem, err = c.link.Allocate(kind, layout, shared)
	if err != nil {
		return err
	}
	defer c.link.Free(c.mem)
	for _, salt := range []byte{90, 165} {
		if err := c.fromKernel(salt); err != nil {
			return err
		}
	}
	if !shared {
		return nil
	}
	return c.toKernel(33)
}

func (c carrier) String() string {
	if c.kind == "texture" {
		return "a texture of the format " + c.format.Name
	}
	return "a buffer"
}

func (c carrier) fromKernel(salt byte) error {
	err := c.launch("write_"+c.kind, func(k *cl.Kernel) error { return k.SetValue(1, []byte{salt, 0, 0, 0}) })
	if err != nil {
		return err
	}
	stored := make([]byte, c.mem.Bytes)
	if c.link.Drawable(c.mem) {
		err = c.link.Download(c.mem, stored)
	} else {
		stored, err = c.read(c.mem)
	}
	if err != nil {
		return err
	}
	var levels []byte
	for scalar := c.format.Type.Scalar; len(stored) > 0; stored = stored[scalar.Size():] {
		levels = append(levels, byte(math.Round(255*scalar.Get(stored)/c.format.Unit())))
	}
	if !bytes.Equal(levels, c.ownChannels(patternLevels(salt))) {
		return fmt.Errorf("what a kernel wrote to %s was not there afterwards", c)
	}
	return nil
}

func (c carrier) toKernel(salt byte) error {
	want := c.ownChannels(patternLevels(salt))
	scalar, stored := c.format.Type.Scalar, make([]byte, c.mem.Bytes)
	for i, level := range want {
		if err := scalar.Put(stored[i*scalar.Size():], float64(level)*c.format.Unit()/255); err != nil {
			return err
		}
	}
	if err := c.link.Upload(c.mem, stored); err != nil {
		return err
	}
	seen, err := c.context.NewMem("seen", cl.Layout{Bytes: 4 * patternSide * patternSide})
	if err != nil {
		return err
	}
	defer c.context.Free(seen)
	if err := c.launch("read_"+c.kind, func(k *cl.Kernel) error { return k.SetMem(1, seen) }); err != nil {
		return err
	}
	levels, err := c.read(seen)
	if err == nil && !bytes.Equal(c.ownChannels(levels), want) {
		return fmt.Errorf("what OpenGL wrote to %s did not reach a kernel", c)
	}
	return err
}

// ownChannels drops, from pixels of four channels, those that the format lacks.
func (c carrier) ownChannels(levels []byte) (own []byte) {
	for ; len(levels) > 0; levels = levels[4:] {
		own = append(own, levels[:c.format.Type.Width]...)
	}
	return own
}

// launch runs a kernel for each pixel, between an acquire and a release. Its first argument is the carrier.
func (c carrier) launch(name string, setSecond func(*cl.Kernel) error) error {
	kernel, err := c.program.NewKernel(name)
	if err != nil {
		return err
	}
	defer kernel.Release()
	return c.link.With(func() error {
		if err := cmp.Or(kernel.SetMem(0, c.mem), setSecond(kernel)); err != nil {
			return err
		}
		return kernel.Launch(2, c.mem.Size, [3]int{})
	})
}
