package grid

import "math"

// Mask calls put for each cell that a picture covers. A cell is solid if the picture, resampled,
// reaches the threshold there, so an enlarged outline is smooth. A line that is too thin for that is
// kept one cell thick.
func (p Place) Mask(picture Field, threshold float64, put func(cell int, solid bool) error) error {
	m := &mask{Place: p, picture: picture, threshold: threshold - 1e-7} // A tie is solid, however it was rounded.
	m.start, m.scale = p.transform([3]float64{float64(picture.Size[0]), float64(picture.Size[1]), 1})
	m.cells = make([]cellState, p.Size[0]*p.Size[1])
	err := p.Resample(picture, false, func(cell int, v float64) error {
		if v >= m.threshold {
			m.cells[cell] = inside
		}
		return nil
	})
	if err != nil {
		return err
	}
	for axis := range 2 {
		m.first[axis], m.end[axis] = p.cellRange(axis, m.start[axis], m.start[axis]+m.scale[axis]*float64(picture.Size[axis]))
	}
	for axis := range 2 {
		if m.scale[axis] < 1 && m.first[axis] < m.end[axis] {
			m.markLines(axis)
		}
	}
	m.sealCorners()
	for y := m.first[1]; y < m.end[1]; y++ {
		for x := m.first[0]; x < m.end[0]; x++ {
			if err := put(y*p.Size[0]+x, m.cells[y*p.Size[0]+x] != empty); err != nil {
				return err
			}
		}
	}
	return nil
}

// mask is a picture on its way into a grid.
type mask struct {
	Place
	picture      Field
	threshold    float64
	start, scale [3]float64 // The picture starts at this cell, and a pixel takes so many cells.
	first, end   [2]int     // These bound the cells that it covers.
	cells        []cellState
}

func (m *mask) solidPixel(at [2]int) bool {
	width, height := m.picture.Size[0], m.picture.Size[1]
	return at[0] >= 0 && at[0] < width && at[1] >= 0 && at[1] < height && m.picture.At(at[1]*width+at[0]) >= m.threshold
}

// markLines follows each row of cells' middles along an axis through the pixels, and finds the lines that it crosses.
func (m *mask) markLines(axis int) {
	across := 1 - axis
	for row := m.first[across]; row < m.end[across]; row++ {
		var pixel [2]int
		pixel[across] = min(int((float64(row)+0.5-m.start[across])/m.scale[across]), m.picture.Size[across]-1)
		for ; pixel[axis] < m.picture.Size[axis]; pixel[axis]++ {
			entry := pixel
			for m.solidPixel(pixel) {
				pixel[axis]++
			}
			if pixel != entry {
				m.markLine(axis, row, entry, pixel[axis]-entry[axis])
			}
		}
	}
}

// markLine marks the cell of a short run of solid pixels, unless a solid cell stands for it already.
func (m *mask) markLine(axis, row int, entry [2]int, pixels int) {
	low := m.start[axis] + m.scale[axis]*float64(entry[axis])
	high := low + m.scale[axis]*float64(pixels)
	if high-low > 1.5 || high < float64(m.first[axis])-0.5 || low > float64(m.end[axis])+0.5 {
		return
	}
	steps := [2]int{1, m.Size[0]}
	cell := func(x float64) int {
		return row*steps[1-axis] + min(max(int(x), m.first[axis]), m.end[axis]-1)*steps[axis]
	}
	for i := math.Floor(low - 0.5); i <= math.Ceil(high-0.5); i++ {
		if m.cells[cell(i)] == inside {
			return
		}
	}
	if !m.isSpeck(entry) {
		m.cells[cell((low+high)/2+slack)] = wall
	}
}

// isSpeck reports whether a solid pixel and all that touch it are smaller than a cell, as the dust
// of a scan is.
func (m *mask) isSpeck(pixel [2]int) bool {
	low, high := pixel, pixel
	seen := map[[2]int]bool{pixel: true}
	for stack := [][2]int{pixel}; len(stack) > 0; {
		at := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for axis := range 2 {
			low[axis], high[axis] = min(low[axis], at[axis]), max(high[axis], at[axis])
			if high[axis] > low[axis] && float64(high[axis]-low[axis]+1)*m.scale[axis] >= 1 {
				return false
			}
		}
		for i := range 9 {
			next := [2]int{at[0] + i%3 - 1, at[1] + i/3 - 1}
			if !seen[next] && m.solidPixel(next) {
				seen[next] = true
				stack = append(stack, next)
			}
		}
	}
	return true
}

// sealCorners adds a cell wherever the cells of a thin line touch only by their corners. A lattice
// with diagonal links would leak there.
func (m *mask) sealCorners() {
	width := m.Size[0]
	for y := m.first[1]; y < m.end[1]-1; y++ {
		for x := m.first[0]; x < m.end[0]-1; x++ {
			cell := y*width + x
			m.sealCorner(cell, cell+width+1, cell+1, cell+width)
			m.sealCorner(cell+1, cell+width, cell, cell+width+1)
		}
	}
}

// sealCorner takes the two diagonals of a square of cells: a and b, and c and d.
func (m *mask) sealCorner(a, b, c, d int) {
	if m.cells[a] == empty || m.cells[b] == empty || m.cells[c] != empty || m.cells[d] != empty {
		return
	}
	if m.mean(d) > m.mean(c) {
		c = d
	}
	// Two blocks whose corners meet exactly, as on a chessboard, have no line between them.
	if m.cells[a] == wall || m.cells[b] == wall || m.scale[0] < 1 && m.mean(c) > 0 {
		m.cells[c] = wire
	}
}

// mean resamples the picture in one cell again, since keeping every mean would take four times a mask's memory.
// It has only a float's digits, so that two which differ by rounding alone are a tie.
func (m *mask) mean(cell int) float32 {
	return float32(m.sampler(m.picture, false).at(cell%m.Size[0], cell/m.Size[0], 0))
}
