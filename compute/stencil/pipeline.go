package stencil

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// pipeline is what tiled.tmpl is given: a sweep that takes several steps.
//
// Each step of each stencil is a stage. In one turn of the march, a slice of each field is read, each stage
// computes one slice, and the finished slices are written. A stage needs the slices ahead of its own, so it
// lags behind the stage before. It keeps the slices that it reads in a window of registers, and gets the cells
// round a work-item's block from local memory. The compiler drops the parts of a window that the function never reads.
//
// Each stage loses the cells at the tile's edge that lack neighbours. So tiles overlap, by their halo.
type pipeline struct {
	*grid
	Tile

	Streams []*stream
	Stages  []*stage
	Shared  []sharedArray

	Halo     reach
	Lag      int // This is the largest of any stage.
	barriers int

	// A chain with rims has two kernels. The inner one takes the tiles that touch no rim, and so needs no
	// registers for those fields.
	Rims  []*stream
	Inner bool
}

// reach counts cells along a tile's x, its y, and the march.
type reach struct{ Low, High [3]int }

// stream is a field on its way through the stages, one slice at a time.
type stream struct {
	Index   int
	Buffer  *scene.Buffer
	Written bool

	// FirstLag is that of the slice that is read from memory. Lag is that of the slice that the latest stage has passed on.
	FirstLag, Lag int
}

func (s *stream) Name() string { return fmt.Sprint("slice", s.Index) }
func (s *stream) Type() string { return s.Buffer.Type.String() }

type stage struct {
	Index, Lag int
	Function   *Function
	Windows    []*window // There is one for each of the function's fields.
	Given      []string
	Shares     bool // It passes cells through local memory.

	// Counts is the condition that all the neighbours of the block's cell (i, j) have been computed.
	Counts string
}

// Guarded reports whether the function must be kept from the cells that do not count.
func (s *stage) Guarded() bool { return !s.Function.harmless }

// window is the slices of a field that a stage keeps, the oldest first. Each has a block and the cells round it.
type window struct {
	reach
	Name, Type string
	Stream     *stream
	Shared     string // This names its array in local memory, if it needs one.

	// FollowsWrite says that an earlier stage has written the field.
	FollowsWrite bool

	slices, rows, columns int
}

type sharedArray struct {
	Name, Type string
	size       int
}

// These are the stage's own slice, the last that it may read, and the one that has just arrived.
func (w *window) Centre() int   { return w.Low[2] }
func (w *window) Farthest() int { return w.Low[2] + w.High[2] }
func (w *window) Newest() int   { return w.slices - 1 }

func (w *window) SliceCells() int { return w.rows * w.columns }
func (w *window) Cells() int      { return w.slices * w.SliceCells() }

// RowStride is the distance between neighbours along the grid's y, which is the march in 2D.
func (w *window) RowStride() int { return w.columns }

// Cell is the expression of the block's cell (i, j) in a slice.
func (w *window) Cell(slice int) string {
	return fmt.Sprintf("%s[%d + j * %d + i]", w.Name, slice*w.SliceCells()+w.Low[1]*w.columns+w.Low[0], w.columns)
}

func newPipeline(functions []*Function, tile Tile) *pipeline {
	p := &pipeline{grid: newGrid(functions, variantFor(functions)), Tile: tile}
	p.Tiled = true
	for index := range tile.Steps * len(functions) {
		p.addStage(index, index%len(functions))
	}
	return p
}

// reachOf spreads a field's radius over the axes that the grid has.
func (p *pipeline) reachOf(field *Field) reach {
	low, high := field.Low, field.High
	if hasRule(field, scene.Mirrored) { // A reflected neighbour may lie on the cell's other side.
		low, high = max(low, high-1), max(high, low-1)
	}
	var r reach
	for axis, exists := range [3]bool{true, p.Axes == 3, p.Axes > 1} {
		if exists {
			r.Low[axis], r.High[axis] = low, high
		}
	}
	return r
}

func (p *pipeline) stream(b *scene.Buffer) *stream {
	for _, s := range p.Streams {
		if s.Buffer == b {
			return s
		}
	}
	return nil
}

func (p *pipeline) addStage(index, member int) {
	fields := p.Functions[member].Fields
	s := &stage{Index: index, Function: p.Functions[member], Given: p.addGiven(member, index)}
	var widest reach
	for _, field := range fields {
		r := p.reachOf(field)
		arrives := 0
		if known := p.stream(field.Buffer); known != nil {
			arrives = known.Lag
		}
		s.Lag = max(s.Lag, arrives+r.High[2])
		for axis := range 3 {
			widest.Low[axis] = max(widest.Low[axis], r.Low[axis])
			widest.High[axis] = max(widest.High[axis], r.High[axis])
		}
	}
	for _, field := range fields {
		s.Windows = append(s.Windows, p.addWindow(s, field))
	}
	for axis := range 3 {
		p.Halo.Low[axis] += widest.Low[axis]
		p.Halo.High[axis] += widest.High[axis]
	}
	if s.Shares {
		p.barriers++
	}
	s.Counts = fmt.Sprintf("(turn >= %d) & %s", s.Lag+p.Halo.Low[2], p.Within(p.Halo))
	p.Lag = max(p.Lag, s.Lag)
	p.Stages = append(p.Stages, s)
}

func (p *pipeline) addWindow(s *stage, field *Field) *window {
	r := p.reachOf(field)
	from := p.stream(field.Buffer)
	if from == nil { // A field is read no sooner than its first stage needs it, which saves registers.
		from = &stream{Index: len(p.Streams), Buffer: field.Buffer, FirstLag: s.Lag - r.High[2], Lag: s.Lag - r.High[2]}
		p.Streams = append(p.Streams, from)
		if field.Buffer.Rim != nil {
			p.Rims = append(p.Rims, from)
		}
	}
	w := &window{
		reach: r, Name: fmt.Sprintf("window%d_%d", s.Index, from.Index), Type: field.Type(), Stream: from, FollowsWrite: from.Written,
		slices: r.Low[2] + 1 + s.Lag - from.Lag, rows: r.Low[1] + p.Block[1] + r.High[1], columns: r.Low[0] + p.Block[0] + r.High[0],
	}
	from.Lag = s.Lag
	from.Written = from.Written || field.Written
	if field.Reaches() {
		// Successive barriers use two arrays in turn, so that nobody writes one that another still reads.
		w.Shared = fmt.Sprintf("shared%d_%d", from.Index, p.barriers%2)
		s.Shares = true
		if array := (sharedArray{w.Shared, w.Type, field.Buffer.Type.Size()}); !slices.Contains(p.Shared, array) {
			p.Shared = append(p.Shared, array)
		}
	}
	return w
}

// EndsWithBarrier reports whether the last stage of a turn and the first of the next would use the same array.
func (p *pipeline) EndsWithBarrier() bool { return p.barriers%2 == 1 }

// side is the number of cells along one of the tile's two axes.
func (p *pipeline) side(axis int) int { return p.Group[axis] * p.Block[axis] }

// Results are the sides of the part of a tile that is written.
func (p *pipeline) Results() [2]int {
	return [2]int{p.side(0) - p.Halo.Low[0] - p.Halo.High[0], p.side(1) - p.Halo.Low[1] - p.Halo.High[1]}
}

// Within is the condition that the block's cell (i, j) lies inside a halo.
func (p *pipeline) Within(halo reach) string {
	return fmt.Sprintf("((uint)(tile_x + i - %d) < %d) & ((uint)(tile_y + j - %d) < %d)",
		halo.Low[0], p.side(0)-halo.Low[0]-halo.High[0], halo.Low[1], p.side(1)-halo.Low[1]-halo.High[1])
}

// Margin is the room at each end of an array in local memory, which the work-items at the tile's edge read and never use.
func (p *pipeline) Margin() int {
	margin := 0
	for _, s := range p.Stages {
		for _, w := range s.Windows {
			margin = max(margin, max(w.Low[0], w.High[0])+max(w.Low[1], w.High[1])*p.Group[0])
		}
	}
	return margin
}

// SharedCells is the length of each array in local memory.
func (p *pipeline) SharedCells() int { return p.side(0)*p.side(1) + 2*p.Margin() }

// tiles counts the tiles along x and y.
func (p *pipeline) tiles() [2]float64 {
	rows := 1.0
	if p.Axes == 3 {
		rows = p.size[1]
	}
	results := p.Results()
	return [2]float64{math.Ceil(p.size[0] / float64(results[0])), math.Ceil(rows / float64(results[1]))}
}

// slices is the length of the grid's last axis, or 1 if it has only one.
func (p *pipeline) slices() float64 {
	if p.Axes == 1 {
		return 1
	}
	return p.size[p.Axes-1]
}

// Tiled writes the kernels that together take tile.Steps steps of a chain. They write each field to its partner.
func Tiled(functions []*Function, tile Tile) (scene.Wrapper, []Kernel, error) {
	p := newPipeline(functions, tile)
	for _, s := range p.Streams {
		p.addBuffer("__global const "+s.Type()+" *restrict", fmt.Sprint("from", s.Index), s.Buffer)
		if s.Written {
			p.addBuffer("__global "+s.Type()+" *restrict", fmt.Sprint("into", s.Index), functions[0].plan.Partner(s.Buffer))
		}
		p.addRim(s.Index, s.Buffer)
	}
	p.addValue("int", "march", formula.Int(int64(tile.March)))
	before, beforeErr := write("prologue", p)
	after, afterErr := write("tiling", p)
	wrapper := scene.Wrapper{Before: before, After: after, Pos: functions[0].Pos}
	parts := []string{"fused"}
	if p.Rims != nil {
		parts = []string{"rim", "inner"}
	}
	var all []Kernel
	for _, part := range parts {
		p.Name, p.Inner = fmt.Sprintf("stencil_%s_%s", functions[0].Label, part), part == "inner"
		code, err := write("tiled", p)
		if err != nil {
			return wrapper, nil, err
		}
		wrapper.After += code
		all = append(all, Kernel{Name: p.Name, Inputs: p.Inputs, Over: p.over(), Group: [3]int{tile.Group[0], tile.Group[1], 1}})
	}
	return wrapper, all, cmp.Or(beforeErr, afterErr)
}

// over has a work-group for each tile and each march. With rims, the two ends of the last axis are marches of their own.
func (p *pipeline) over() []*formula.Formula {
	tiles, marches := p.tiles(), math.Ceil(p.slices()/float64(p.March))
	if p.Rims != nil {
		marches += 2
	}
	return []*formula.Formula{formula.Const(tiles[0] * float64(p.Group[0])), formula.Const(tiles[1] * float64(p.Group[1])), formula.Const(marches)}
}
