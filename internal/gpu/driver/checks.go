package driver

import (
	"bytes"
	"encoding/binary"
	"errors"

	"tandem/internal/gpu/cl"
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
	t.answer.LargestGroup = kernel.LargestGroup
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

// fillAndCopy fills a buffer that lies between guards, as a scene's do, and reads a copy of it.
func (t *trial) fillAndCopy() error {
	const guard = 64 << 10
	word := []byte{1, 2, 3, 4}
	var buffers [2]*cl.Mem
	for i := range buffers {
		mem, err := t.context.NewMem("filled", cl.Layout{Bytes: 4 * vectorLength, Guards: cl.Guards{Before: guard, After: guard}})
		if err != nil {
			return err
		}
		defer t.context.Free(mem)
		buffers[i] = mem
	}
	if err := t.context.Fill(buffers[0], word); err != nil {
		return err
	}
	if err := t.context.Copy(buffers[0], buffers[1]); err != nil {
		return err
	}
	got, err := t.read(buffers[1])
	if err == nil && !bytes.Equal(got, bytes.Repeat(word, vectorLength)) {
		return errors.New("the copy of a filled buffer does not hold the fill")
	}
	return err
}

// read gives a copy of mem's contents, through OpenCL.
func (t *trial) read(mem *cl.Mem) (contents []byte, err error) {
	err = t.context.Map(mem, cl.Read, func(mapped []byte) error {
		contents = bytes.Clone(mapped)
		return nil
	})
	return contents, err
}
