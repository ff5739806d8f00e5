package driver

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"

	"tandem/internal/elem"
	"tandem/internal/gpu/cl"
	"tandem/internal/gpu/interop"
)

const vectorLength = 1000

// multiples is the vector 0, factor, 2 factor and so on, as 32-bit integers.
func multiples(factor uint32) (contents []byte) {
	for i := range uint32(vectorLength) {
		contents = binary.LittleEndian.AppendUint32(contents, i*factor)
	}
	return contents
}

// addVectors has a kernel add the multiples of 3 and of 4, and checks the sums.
func (t *trial) addVectors() error {
	kernel, err := t.program.NewKernel("add")
	if err != nil {
		return err
	}
	defer kernel.Release()
	var vectors []*cl.Mem
	for arg, factor := range []uint32{3, 4, 0} {
		mem, err := t.context.NewMem("vector", cl.Layout{Bytes: 4 * vectorLength})
		if err != nil {
			return err
		}
		defer t.context.Free(mem)
		vectors = append(vectors, mem)
		err = t.context.Map(mem, cl.Overwrite, func(contents []byte) error {
			copy(contents, multiples(factor))
			return nil
		})
		if err != nil {
			return err
		}
		if err := kernel.SetMem(arg, mem); err != nil {
			return err
		}
	}
	if err := kernel.Launch(1, [3]int{vectorLength}, [3]int{}); err != nil {
		return err
	}
	return t.context.Map(vectors[2], cl.Read, func(sums []byte) error {
		if !bytes.Equal(sums, multiples(7)) {
			return errors.New("the sums are wrong")
		}
		return nil
	})
}

// A pattern is a square of pixels, each of which holds its x, its y, a salt and 255.
const patternSide = 32

// pattern says where a kernel writes the pattern.
type pattern struct {
	image  bool // It goes to an image, and not to a buffer.
	shared bool // It is read back through OpenGL, and not through OpenCL.
}

// writePatterns has a kernel write a pattern, and reads it back. It does so with two salts,
// since stale memory can hold the first pattern from an earlier trial.
func (t *trial) writePatterns(p pattern) error {
	layout := cl.Layout{Bytes: 4 * patternSide * patternSide, Size: [3]int{patternSide, patternSide, 1}}
	kernelName, target := "pattern", "buffer"
	if p.image {
		if !t.context.Device.Images {
			return errors.New("the device has no images")
		}
		format, _ := elem.ParseFormat("rgba8") // This format exists.
		layout.Format = &format
		kernelName, target = "paint", "texture"
	}
	kernel, err := t.program.NewKernel(kernelName)
	if err != nil {
		return err
	}
	defer kernel.Release()
	link := interop.New(t.context, p.shared)
	mem, err := link.Allocate(kernelName, layout, p.shared)
	if err != nil {
		return err
	}
	defer link.Free(mem)
	for _, salt := range []byte{90, 165} {
		if err := link.With(func() error { return launchPattern(kernel, mem, salt) }); err != nil {
			return err
		}
		got, err := t.readBack(link, mem)
		if err != nil {
			return err
		}
		if !isPattern(got, salt) {
			return fmt.Errorf("what a kernel wrote to a %s was not there afterwards", target)
		}
	}
	return nil
}

func launchPattern(kernel *cl.Kernel, mem *cl.Mem, salt byte) error {
	if err := kernel.SetMem(0, mem); err != nil {
		return err
	}
	if err := kernel.SetValue(1, []byte{salt, 0, 0, 0}); err != nil {
		return err
	}
	return kernel.Launch(2, mem.Size, [3]int{})
}

// readBack reads mem through OpenGL if it has a GL object, and otherwise through OpenCL.
func (t *trial) readBack(link *interop.Link, mem *cl.Mem) ([]byte, error) {
	got := make([]byte, mem.Bytes)
	if link.Drawable(mem) {
		return got, link.Download(mem, got)
	}
	return got, t.context.Map(mem, cl.Read, func(contents []byte) error {
		copy(got, contents)
		return nil
	})
}

func isPattern(pixels []byte, salt byte) bool {
	for i := range patternSide * patternSide {
		if [4]byte(pixels[4*i:]) != [4]byte{byte(i % patternSide), byte(i / patternSide), salt, 255} {
			return false
		}
	}
	return true
}
