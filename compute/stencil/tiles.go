package stencil

import (
	"math"
	"slices"

	"tandem/internal/scene"
)

// Tile is a way to sweep a grid.
type Tile struct {
	Steps int    // So many steps are fused.
	Group [2]int // These are the work-items along the tile's x and y.
	Block [2]int // These are a work-item's cells along each.
	March int    // A work-group computes so many slices.

	// Pipelined has each slice read a turn early, and two turns unrolled. That costs registers, and saves waits and moves.
	Pipelined bool
}

// Limits are what a device allows a tile.
type Limits struct {
	Group      int
	LocalBytes int64
	Units      int64
}

// These bound the tiles that are worth a trial. Registers are counted in words for each work-item.
const (
	ampleRegisters = 130 // With more, a GPU runs too few groups at once to hide its waits.
	mostRegisters  = 200
	leastYield     = 0.4 // This share of a tile must be left beside its halo.
	// mostWindowCells keeps a build within seconds.
	mostWindowCells = 4000
	// heavyCell is the size in bytes from which a chain's fields leave no registers for Pipelined.
	heavyCell = 32
)

// shapes are the groups and blocks that were fastest on an H100, for light and for heavy cells, by the number of axes.
// Of those that suit a chain, each list gives the trial its first.
func shapes(axes int, heavy bool) [][]Tile {
	shape := func(groupX, groupY, blockX, blockY int) Tile {
		return Tile{Group: [2]int{groupX, groupY}, Block: [2]int{blockX, blockY}, Pipelined: !heavy && axes > 1}
	}
	switch {
	case axes == 1:
		return [][]Tile{{shape(256, 1, 2, 1), shape(256, 1, 1, 1)}}
	case axes == 2 && heavy:
		return [][]Tile{{shape(128, 1, 1, 1)}}
	case axes == 2:
		return [][]Tile{{shape(128, 1, 2, 1), shape(128, 1, 1, 1)}}
	case heavy:
		return [][]Tile{{shape(16, 8, 1, 2)}, {shape(32, 8, 1, 1), shape(16, 16, 1, 1)}}
	}
	return [][]Tile{{shape(32, 8, 1, 4), shape(32, 8, 1, 3), shape(32, 8, 1, 2), shape(16, 16, 1, 1)}}
}

// chooser finds tiles for a chain.
type chooser struct {
	functions []*Function
	limits    Limits
	shapes    [][]Tile
}

// Tiles gives those that are worth a trial if steps is scene.Automatic. Otherwise it gives one tile of so
// many steps, however slow. The result is nil if none fits the device.
func Tiles(functions []*Function, steps int, limits Limits) []Tile {
	axes := len(functions[0].Grid().Size)
	one := newPipeline(functions, Tile{Steps: 1})
	c := chooser{functions, limits, shapes(axes, one.cellBytes() >= heavyCell)}
	if steps != scene.Automatic {
		return c.stated(steps)
	}
	depths := [][]int{{4, 16}, {2, 4, 8}, {2, 3}}[axes-1]
	if len(functions) > 1 || one.Halo.High[0] > 1 { // Even one step then reads less than the plain kernels do.
		depths = append([]int{1}, depths...)
	}
	var tiles []Tile
	for _, depth := range depths {
		tiles = append(tiles, c.promising(depth)...)
	}
	return tiles
}

func (c chooser) promising(steps int) (tiles []Tile) {
	for _, list := range c.shapes {
		var suitable []*pipeline
		for _, shape := range list {
			if p := c.pipeline(shape, steps); c.fits(p) && p.yield() >= leastYield && p.registers() <= mostRegisters {
				suitable = append(suitable, p)
			}
		}
		if i := slices.IndexFunc(suitable, func(p *pipeline) bool { return p.registers() <= ampleRegisters }); i >= 0 {
			tiles = append(tiles, suitable[i].Tile)
		} else if suitable != nil {
			tiles = append(tiles, suitable[len(suitable)-1].Tile)
		}
	}
	return tiles
}

// stated takes ever larger blocks where no usual tile is larger than its halo.
func (c chooser) stated(steps int) []Tile {
	if tiles := c.promising(steps); tiles != nil {
		return tiles[:1]
	}
	last := c.shapes[len(c.shapes)-1]
	shape := last[len(last)-1]
	shape.Pipelined = false
	for {
		p := c.pipeline(shape, steps)
		results := p.Results()
		switch {
		case c.fits(p):
			return []Tile{p.Tile}
		case results[0] <= 0:
			shape.Block[0]++
		case results[1] <= 0:
			shape.Block[1]++
		default:
			return nil
		}
	}
}

// pipeline gives a shape its steps, a group that the device allows, and its march.
func (c chooser) pipeline(tile Tile, steps int) *pipeline {
	tile.Steps = steps
	for tile.Group[0]*tile.Group[1] > c.limits.Group {
		if tile.Group[1] >= tile.Group[0] {
			tile.Group[1] /= 2
		} else {
			tile.Group[0] /= 2
		}
	}
	p := newPipeline(c.functions, tile)
	p.March = c.march(p)
	return p
}

// march is long enough that the slices of its halo cost little, and short enough to keep every unit of the device busy.
func (c chooser) march(p *pipeline) int {
	const groupsPerUnit, mostMarches = 8, 60_000 // NVIDIA's GPUs take 65,535 groups along z.
	longest := []float64{1, 128, 64}[p.Axes-1]
	tiles := p.tiles()
	busy := p.slices() * tiles[0] * tiles[1] / float64(groupsPerUnit*c.limits.Units)
	halo := float64(p.Halo.Low[2] + p.Halo.High[2])
	return int(max(1, min(longest, max(busy, 2*halo)), math.Ceil(p.slices()/mostMarches)))
}

func (c chooser) fits(p *pipeline) bool {
	var localBytes int64
	for _, array := range p.Shared {
		localBytes += int64(array.size * p.SharedCells())
	}
	windowCells := 0
	for _, s := range p.Stages {
		for _, w := range s.Windows {
			windowCells += w.Cells()
		}
	}
	results := p.Results()
	return results[0] > 0 && results[1] > 0 && localBytes <= c.limits.LocalBytes && windowCells <= mostWindowCells
}

// yield is the share of a tile's cells that are written.
func (p *pipeline) yield() float64 {
	results := p.Results()
	return float64(results[0]*results[1]) / float64(p.side(0)*p.side(1))
}

// cellBytes is the size of a cell of all the fields that an inner tile has.
func (p *pipeline) cellBytes() (bytes int) {
	for _, s := range p.Streams {
		if s.Buffer.Rim == nil {
			bytes += s.Buffer.Type.Size()
		}
	}
	return bytes
}

// registers estimates those of an inner tile, for functions that read along the axes and not across them.
func (p *pipeline) registers() (words int) {
	block := p.Block[0] * p.Block[1]
	for _, s := range p.Stages {
		for _, w := range s.Windows {
			if w.Stream.Buffer.Rim != nil || w.Cells() == block { // Such a window is only another name for the slice.
				continue
			}
			round := (w.columns-p.Block[0])*p.Block[1] + (w.rows-p.Block[1])*p.Block[0]
			words += (w.slices*block + round) * ((w.Stream.Buffer.Type.Size() + 3) / 4)
		}
	}
	return words
}
