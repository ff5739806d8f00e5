package grid

import "math"

// MaskValue returns the one value of a field besides 0. A field with more, or with none, is no mask.
func (f Field) MaskValue() (solid float64, isMask bool) {
	for cell := range f.Size[0] * f.Size[1] * f.Size[2] {
		v := f.At(cell)
		if v != 0 && solid != 0 && v != solid {
			return 0, false
		}
		if v != 0 {
			solid = v
		}
	}
	return solid, solid != 0
}

// ThinParts calls put for the cells that hold those parts of a mask which lie between the cells' middles
// along some axis. Resampling to the nearest value would lose them.
func (p Place) ThinParts(mask Field, put func(cell int) error) error {
	start, scale := p.transform([3]float64{float64(mask.Size[0]), float64(mask.Size[1]), float64(mask.Size[2])})
	var first, end [3]int
	for axis, n := range mask.Size {
		first[axis], end[axis] = p.cellRange(axis, start[axis], start[axis]+scale[axis]*float64(n))
	}
	solid := func(at [3]int) bool { return mask.At(index(mask.Size, at[0], at[1], at[2])) != 0 }
	// missed reports whether the run of solid elements that starts at a place has no cell's middle in it.
	missed := func(at [3]int, axis int) bool {
		low := start[axis] + scale[axis]*float64(at[axis])
		for at[axis] < mask.Size[axis] && solid(at) {
			at[axis]++
		}
		return math.Ceil(low-0.5) == math.Ceil(start[axis]+scale[axis]*float64(at[axis])-0.5)
	}
	for element := range mask.Size[0] * mask.Size[1] * mask.Size[2] {
		at := [3]int{element % mask.Size[0], element / mask.Size[0] % mask.Size[1], element / mask.Size[0] / mask.Size[1]}
		if !solid(at) {
			continue
		}
		var cell [3]int
		thin, inside := false, true
		for axis := range 3 {
			before := at
			before[axis]--
			thin = thin || (at[axis] == 0 || !solid(before)) && missed(at, axis)
			cell[axis] = int(math.Floor(start[axis] + scale[axis]*(float64(at[axis])+0.5)))
			inside = inside && cell[axis] >= first[axis] && cell[axis] < end[axis]
		}
		if !thin || !inside {
			continue
		}
		if err := put(index(p.Size, cell[0], cell[1], cell[2])); err != nil {
			return err
		}
	}
	return nil
}
