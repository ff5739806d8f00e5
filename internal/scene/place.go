package scene

import (
	"tandem/internal/files/data"
	"tandem/internal/files/dataset"
	"tandem/internal/scene/formula"
)

// Place says where a buffer's grid lies in the world, as its file has it.
type Place struct {
	frame *formula.Formula // It chooses among the grids, if there are several.
	grids []placedGrid
}

// placedGrid is the grid of one frame. An axis that the buffer lacks has bounds of zero, and a spacing of 1.
type placedGrid struct {
	bounds         []float64
	spacing, sides [3]float64
	grid           *dataset.Grid
}

// At returns the lower and the upper corner, with three numbers each, and the file's own grid if a file can be written with that.
func (p *Place) At(vars formula.Vars) (bounds []float64, grid *dataset.Grid) {
	g := p.grids[clampedIndex(p.frame.Value(vars), len(p.grids))]
	return g.bounds, g.grid
}

// Corners gives the lower and the upper one, along so many axes.
func (p *Place) Corners(axes int) [2]*formula.Formula {
	return [2]*formula.Formula{
		p.along(axes, func(g placedGrid, axis int) float64 { return g.bounds[axis] }),
		p.along(axes, func(g placedGrid, axis int) float64 { return g.bounds[3+axis] }),
	}
}

// vector evaluates corner, sides or spacing.
func (p *Place) vector(function string) *formula.Formula {
	switch function {
	case "sides":
		return p.along(3, func(g placedGrid, axis int) float64 { return g.sides[axis] })
	case "spacing":
		return p.along(3, func(g placedGrid, axis int) float64 { return g.spacing[axis] })
	}
	return p.Corners(3)[0]
}

func (p *Place) along(axes int, number func(g placedGrid, axis int) float64) *formula.Formula {
	parts := make([]*formula.Formula, axes)
	for axis := range parts {
		parts[axis] = p.frame.Map(func(frame float64) float64 { return number(p.grids[clampedIndex(frame, len(p.grids))], axis) })
	}
	return formula.Join(parts...)
}

// placeOf returns nil unless a file has a grid with the buffer's axes.
func (b *Buffer) placeOf(d *Data, start formula.Vars) (*Place, error) {
	if d.array.Placement == nil || d.fitting != nil {
		return nil, nil
	}
	place, placements := &Place{frame: formula.Const(0)}, []*data.Placement{d.array.Placement}
	if d.follows != nil {
		var err error
		placements, err = d.series.Placements(d.selection)
		if err != nil {
			return nil, err
		}
		d.follows.placements = placements
	}
	if len(placements) > 1 {
		place.frame = d.follows.frame
	}
	for _, p := range placements {
		g, fits := b.placeGrid(p, start)
		if !fits {
			return nil, nil
		}
		place.grids = append(place.grids, g)
	}
	return place, nil
}

func (b *Buffer) placeGrid(p *data.Placement, start formula.Vars) (g placedGrid, fits bool) {
	g = placedGrid{bounds: make([]float64, 6), spacing: [3]float64{1, 1, 1}, sides: [3]float64{1, 1, 1}, grid: p.Grid}
	for axis, size := range b.Size {
		cells := size.Value(start)
		switch {
		case axis < len(p.Corner):
			g.bounds[axis], g.spacing[axis] = p.Corner[axis], p.Spacing[axis]
		case p.Grid != nil && cells == 1: // A file leaves out its last axes of one cell.
			g.spacing[axis] = p.Grid.Steps[axis][axis]
			g.bounds[axis] = p.Grid.Origin[axis] - g.spacing[axis]/2
		default:
			return g, false
		}
		g.sides[axis] = g.spacing[axis] * cells
		g.bounds[3+axis] = g.bounds[axis] + g.sides[axis]
	}
	return g, len(p.Corner) <= len(b.Size)
}
