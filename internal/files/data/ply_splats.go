package data

import (
	"encoding/binary"
	"io"
	"math"
	"slices"

	"tandem/internal/elem"
	"tandem/internal/files/decode"
)

// A file of Gaussian splats has its colours as spherical harmonics. The constant one is 1 / (2 √π).
const constantHarmonic = 0.28209479177387814

// checkPacked refuses compressed splats, whose integers each hold several numbers.
func (e *plyElement) checkPacked() error {
	if e.find("packed_position") == nil {
		return nil
	}
	return decode.RefuseLine(e.line, "this is a compressed file of Gaussian splats, which Tandem does not read").Try("Export it as an uncompressed PLY file.")
}

// withSplatColors adds the columns red, green and blue to the vertices of a file of splats.
func (e *plyElement) withSplatColors(c contents) contents {
	harmonics := e.find("f_dc_0", "f_dc_1", "f_dc_2")
	if len(harmonics) < 3 || c.Channels() != nil {
		return c
	}
	stored, wider := e.record.size(), slices.Clone(e.record)
	for range harmonics {
		wider = append(wider, field{elem.Float, wider.size()})
	}
	c.Columns = slices.Concat(c.Columns, []string{"red", "green", "blue"})
	c.Shape = []int{e.rows, len(wider)}
	if c.Scalar != elem.Float {
		c.Scalar, c.mixed = elem.Double, wider
	}
	values := c.values
	c.values = func() (io.Reader, error) {
		rows, err := values()
		return decode.NewBatches(e.rows, wider.size(), func(batch []byte) error {
			for row := range slices.Chunk(batch, wider.size()) {
				if _, err := io.ReadFull(rows, row[:stored]); err != nil {
					return err
				}
				for i, column := range harmonics {
					channel := max(0, min(0.5+constantHarmonic*e.record[column].get(row), 1))
					binary.LittleEndian.PutUint32(row[stored+4*i:], math.Float32bits(float32(channel)))
				}
			}
			return nil
		}), err
	}
	return c
}
