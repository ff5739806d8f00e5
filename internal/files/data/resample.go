package data

import (
	"math"

	"tandem/internal/elem"
	"tandem/internal/files/grid"
)

// The parts of a picture that a mask may take for solid.
const (
	Dark   = "dark"
	Light  = "light"
	Opaque = "opaque"
)

// Fitting says how a file goes into cells that are not its own. Those that it does not cover
// keep what they hold.
type Fitting struct {
	grid.Place
	Turn      [3]float64 // of a mesh
	Mask      string     // of a picture; empty for its values
	Threshold float64    // from 0 to 1; NaN for halfway between the picture's extremes
}

// Resample is Read for a file whose elements have other axes, slowest first, than dst.
func (a *Array) Resample(dst []byte, to Layout, axes []int, f Fitting) error {
	own := to
	own.Scale, own.Type.Scalar = 0, elem.Double
	if a.Kind == Picture {
		own.Type.Scalar, own.stored = elem.Float, !to.Type.Scalar.Real() && to.Scale == 0
	}
	if f.Mask != "" {
		own.Type.Width, own.Columns, own.stored = 2, []int{to.Columns[0], alpha}, false
	}
	values := make([]byte, count(axes)*own.Type.Size())
	if err := a.Read(values, own); err != nil {
		return err
	}
	component := func(c int) grid.Field {
		field, step, from := grid.Field{Size: [3]int{1, 1, 1}}, own.Type.Size(), values[c*own.Type.Scalar.Size():]
		for i, n := range axes {
			field.Size[len(axes)-1-i] = n
		}
		field.At = func(cell int) float64 { return own.Type.Scalar.Get(from[cell*step:]) }
		return field
	}
	if to.Origin = nil; a.Kind != Picture && !a.Scalar.Real() {
		to.Scale = 0
	}
	s := newSink(dst, to, a.warn)
	if f.Mask != "" {
		return a.mask(s, component(0), component(1), f)
	}
	whole := !to.Type.Scalar.Real() && to.Scale == 0
	for c, column := range to.Columns[:min(len(to.Columns), to.Type.Width)] {
		labels := whole && a.Kind != Picture || a.Kind == Picture && column == paletteIndex // which must not be blended
		err := f.Resample(component(c), labels, func(cell int, v float64) error {
			if whole && !labels {
				v = math.Round(v)
			}
			return s.put(cell, c, v)
		})
		if err != nil {
			return blame(a.name, refuse("%v", err).Try("Use a type that holds the file's values."))
		}
	}
	s.checkLoss(a.Label)
	return nil
}

// mask blends first and decides then, so that an enlarged outline is smooth. What is transparent is never solid.
func (a *Array) mask(s *sink, level, cover grid.Field, f Fitting) error {
	solidity, threshold := cover, f.Threshold
	switch f.Mask {
	case Dark:
		solidity.At, threshold = func(i int) float64 { return (1 - level.At(i)) * cover.At(i) }, 1-threshold
	case Light:
		solidity.At = func(i int) float64 { return level.At(i) * cover.At(i) }
	}
	if math.IsNaN(threshold) {
		low, high := 1.0, 0.0
		for i := range count(solidity.Size[:]) {
			v := solidity.At(i)
			low, high = min(low, v), max(high, v)
		}
		if threshold = (low + high) / 2; low == high {
			threshold = 0.5
		}
	}
	var cells [2]int
	err := f.Resample(solidity, false, func(cell int, v float64) error {
		solid := 0
		if v >= threshold-1e-7 { // a tie, but for rounding
			solid = 1
		}
		cells[solid]++
		return s.put(cell, 0, float64(solid))
	})
	if cells[0] == 0 || cells[1] == 0 {
		how := []string{"none", "all"}[min(cells[1], 1)]
		a.warn(refuse("%s of the picture's cells are solid, with %s parts as the mask", how, f.Mask).
			Try("Check read.mask (dark, light or opaque), read.threshold and read.place, and that its lines are half a cell wide."))
	}
	return err
}

// Voxelise sets to 1 the cells of dst that are inside the file's mesh.
func (a *Array) Voxelise(dst []byte, to Layout, f Fitting) error {
	m, err := ReadMesh(a.name, a.open, nil, nil)
	if err != nil {
		return err
	}
	one, solid := make([]byte, to.Type.Size()), 0
	if err := to.Type.Scalar.Put(one, max(to.Scale, 1)); err != nil {
		return err
	}
	closed := f.Voxelise(grid.Body{Positions: m.Positions, Triangles: m.Triangles, Turn: f.Turn}, func(cell int) {
		copy(dst[cell*len(one):], one)
		solid++
	})
	if solid == 0 {
		a.warn(refuse("the mesh fills no cell").Try("Check read.place, or use a finer grid."))
	} else if !closed {
		a.warn(refuse("the mesh is not closed, so its inside is an estimate").Try("Look at the result. To be sure of it, close the mesh's holes."))
	}
	return nil
}
