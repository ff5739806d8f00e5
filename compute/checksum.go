package compute

import (
	"encoding/binary"
	"errors"

	"tandem/internal/gpu/cl"
	"tandem/internal/scene"
)

// checksum sums up the contents of buffers on the device, and waits for it.
func (s *Simulation) checksum(buffers []*scene.Buffer) (sum uint32, err error) {
	kernel, err := s.engineKernel("checksum.cl", "checksum")
	if err != nil {
		return 0, err
	}
	defer kernel.Release()
	result, err := s.context.NewMem("checksum", cl.Layout{Bytes: 4})
	if err != nil {
		return 0, err
	}
	defer s.context.Free(result)
	if err := s.context.Fill(result, []byte{0}); err != nil {
		return 0, err
	}
	for _, b := range buffers {
		mem := s.store(b).mem
		bytes := binary.LittleEndian.AppendUint64(nil, uint64(mem.Bytes))
		if err := errors.Join(kernel.SetMem(0, mem), kernel.SetValue(1, bytes), kernel.SetMem(2, result)); err != nil {
			return 0, err
		}
		const items = 1 << 18
		if err := kernel.Launch(1, [3]int{items}, [3]int{}); err != nil {
			return 0, err
		}
	}
	err = s.context.MapAlarms(result, cl.Read, func(word []byte) error {
		sum = binary.LittleEndian.Uint32(word)
		return nil
	})
	return sum, err
}

// engineKernel creates a kernel of a file in kernels/engine, which is in no plan. The caller releases it.
func (s *Simulation) engineKernel(file, name string) (*cl.Kernel, error) {
	path := scene.Library("engine/" + file)
	text, err := path.Read()
	if err != nil {
		return nil, err
	}
	program, err := s.programs.findPrivate(&scene.Source{Name: file, File: path, Text: string(text)})
	if err != nil {
		return nil, err
	}
	return program.NewKernel(name)
}
