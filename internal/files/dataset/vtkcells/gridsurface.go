package vtkcells

import "slices"

// GridSurface gives the outer quads of a structured grid of so many points, with x fastest, or all the
// quads of a flat one. They face outwards if the grid's axes are right-handed.
func GridSurface(size [3]int) func(polygon func(cell int, corners []uint32) error) error {
	return func(polygon func(cell int, corners []uint32) error) error {
		switch long := longAxes(size); len(long) {
		case 2:
			return gridSide(size, long[0], long[1], false, polygon)
		case 3:
			for normal := range 3 {
				u, v := (normal+1)%3, (normal+2)%3
				if err := gridSide(size, v, u, false, polygon); err != nil {
					return err
				}
				if err := gridSide(size, u, v, true, polygon); err != nil {
					return err
				}
			}
		}
		return nil
	}
}

// gridSide gives the quads that turn from axis u to axis v, at the near or the far end of the third.
func gridSide(size [3]int, u, v int, isFar bool, polygon func(int, []uint32) error) error {
	cells, normal := CellSize(size), 3-u-v
	pointStride := [3]int{1, size[0], size[0] * size[1]}
	cellStride := [3]int{1, cells[0], cells[0] * cells[1]}
	firstPoint, firstCell := 0, 0
	if isFar {
		firstPoint, firstCell = (size[normal]-1)*pointStride[normal], (cells[normal]-1)*cellStride[normal]
	}
	du, dv := uint32(pointStride[u]), uint32(pointStride[v])
	var corners [4]uint32
	for j := range cells[v] {
		for i := range cells[u] {
			p := uint32(firstPoint + i*pointStride[u] + j*pointStride[v])
			corners = [4]uint32{p, p + du, p + du + dv, p + dv}
			if err := polygon(firstCell+i*cellStride[u]+j*cellStride[v], corners[:]); err != nil {
				return err
			}
		}
	}
	return nil
}

// longAxes lists the axes of more than one point. An empty grid has none.
func longAxes(size [3]int) []int {
	var axes []int
	for axis, n := range size {
		if n < 1 {
			return nil
		}
		if n > 1 {
			axes = append(axes, axis)
		}
	}
	return axes
}

func gridLines(points int) func(func(int, []uint32) error) error {
	return func(chain func(int, []uint32) error) error {
		var ends [2]uint32
		for cell := range points - 1 {
			ends = [2]uint32{uint32(cell), uint32(cell + 1)}
			if err := chain(cell, ends[:]); err != nil {
				return err
			}
		}
		return nil
	}
}

// reversed turns a grid's surface inside out.
func reversed(surface func(func(int, []uint32) error) error) func(func(int, []uint32) error) error {
	return func(polygon func(int, []uint32) error) error {
		return surface(func(cell int, corners []uint32) error {
			slices.Reverse(corners)
			return polygon(cell, corners)
		})
	}
}
