package data

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/files/dataset"
	"tandem/internal/files/decode"
)

// Placement says where the cells of a grid lie. Its axes are the array's, with the fastest first.
type Placement struct {
	Corner  []float64 // This is the lower corner of the first cell.
	Spacing []float64
	Names   []string
	// Counted has the names of the axes that count cells, since their coordinates are uneven.
	Counted []string
	// Turned says that the array's axes are not x, y and z, or descend. The corner is then at zero,
	// since no coordinate would be true.
	Turned bool
	// Tilt is the angle in degrees between the array's axes and the nearest of the world's.
	Tilt float64
	// Grid is the file's own, with the axes of one cell that the array lacks. It is nil unless its axes are x, y and z, and ascend.
	Grid *dataset.Grid
}

// Equals reports whether two grids lie alike. The other may be nil.
func (p *Placement) Equals(other *Placement) bool {
	return other != nil && slices.Equal(p.Corner, other.Corner) && slices.Equal(p.Spacing, other.Spacing)
}

// Placements gives that of a grid in each frame. If the first, the middle and the last frame agree, it
// gives just one, and spares a long series the reading of all its headers.
func (s *Series) Placements(of Selection) ([]*Placement, error) {
	of.Frame = 0
	key := fmt.Sprint(of)
	if known, found := s.placements.Load(key); found {
		return known.([]*Placement), nil
	}
	placementIn := func(frame int) (*Placement, error) {
		of.Frame = frame
		a, err := s.Open(of)
		if err != nil {
			return nil, err
		}
		if a.Placement == nil {
			return nil, decode.Refuse("frame %d of %s has no even grid, as others have", frame, s.Name).Try("Name the files of one series.")
		}
		return a.Placement, nil
	}
	last := s.Frames() - 1
	all, err := collect(3, func(i int) (*Placement, error) { return placementIn(i * last / 2) })
	if err == nil && all[0].Equals(all[1]) && all[0].Equals(all[2]) {
		all = all[:1]
	} else if err == nil {
		all, err = collect(s.Frames(), placementIn)
	}
	if err != nil {
		return nil, err
	}
	s.placements.Store(key, all)
	return all, nil
}

// worldAxes returns the axis of the world that each of a grid's steps follows most nearly. They all differ.
func worldAxes(g *dataset.Grid) [3]int {
	best, bestSum := [3]int{0, 1, 2}, -1.0
	for _, axes := range [][3]int{{0, 1, 2}, {0, 2, 1}, {1, 0, 2}, {1, 2, 0}, {2, 0, 1}, {2, 1, 0}} {
		sum := 0.0
		for i, step := range g.Steps {
			sum += math.Abs(step[axes[i]]) / cmp.Or(mgl64.Vec3(step).Len(), 1)
		}
		if sum > bestSum {
			best, bestSum = axes, sum
		}
	}
	return best
}

// placementOf returns nil for an array without a grid, or with one whose cells have no size.
func placementOf(a *dataset.Array) *Placement {
	if a.Grid == nil || len(a.Shape) > 3 {
		return nil
	}
	p, world := &Placement{}, worldAxes(a.Grid)
	for i := range a.Shape {
		step := mgl64.Vec3(a.Grid.Steps[i])
		spacing, isThin := step.Len(), a.Shape[len(a.Shape)-1-i] == 1
		if spacing == 0 && isThin {
			spacing = 1
		}
		corner := a.Grid.Origin[world[i]] - spacing/2
		if !(spacing > 0) || math.IsInf(spacing, 0) || math.IsNaN(corner) || math.IsInf(corner, 0) {
			return nil
		}
		p.Corner = append(p.Corner, corner)
		p.Spacing = append(p.Spacing, spacing)
		p.Names = append(p.Names, cmp.Or(a.Grid.Names[i], string("xyz"[world[i]])))
		if a.Grid.Counted[i] {
			p.Counted = append(p.Counted, p.Names[i])
		}
		p.Turned = p.Turned || step[world[i]] < 0 && !isThin || i > 0 && world[i] < world[i-1]
		if step.Len() > 0 {
			p.Tilt = max(p.Tilt, mgl64.RadToDeg(math.Acos(min(math.Abs(step[world[i]])/spacing, 1))))
		}
	}
	if p.Turned {
		clear(p.Corner)
	}
	spacing := [3]float64{a.Grid.Steps[0][0], a.Grid.Steps[1][1], a.Grid.Steps[2][2]}
	if dataset.Aligned(a.Grid.Origin, spacing).Steps == a.Grid.Steps && slices.Min(spacing[:]) > 0 {
		p.Grid = a.Grid
	}
	return p
}

// oriented returns a grid's array with its axes in the order of the world's, each ascending.
// It leaves out the axes of one cell, so that a slice in any plane is a flat field.
// A vector keeps its components, which files give along the world's axes and not along the grid's.
func oriented(a *dataset.Array, g *dataset.Grid) *dataset.Array {
	if len(a.Shape) > 3 {
		return a
	}
	size := [3]int{1, 1, 1}
	for i, n := range a.Shape {
		size[len(a.Shape)-1-i] = n
	}
	world := worldAxes(g)
	order := []int{0, 1, 2} // These are the array's axes, in their new order.
	slices.SortFunc(order, func(i, j int) int {
		return cmp.Or(cmp.Compare(min(size[j], 2), min(size[i], 2)), cmp.Compare(world[i], world[j]))
	})
	turned, grid := *a, *g
	turned.Shape, turned.Grid = nil, &grid
	var strides [3]int // These lead to the next element along each of the array's own axes.
	first, stride := 0, 1
	for i, axis := range order {
		step := mgl64.Vec3(g.Steps[axis])
		strides[axis] = stride
		if step[world[axis]] < 0 {
			grid.Origin = mgl64.Vec3(grid.Origin).Add(step.Mul(float64(size[axis] - 1)))
			step = step.Mul(-1)
			first += (size[axis] - 1) * stride
			strides[axis] = -stride
		}
		grid.Steps[i], grid.Names[i], grid.Counted[i] = step, g.Names[axis], g.Counted[axis]
		if size[axis] != 1 || i == 0 {
			turned.Shape = slices.Insert(turned.Shape, 0, size[axis])
		}
		stride *= size[axis]
	}
	if first != 0 || !slices.IsSorted(order[:len(turned.Shape)]) {
		reordering{size, strides, first}.apply(a, &turned)
	}
	return &turned
}
