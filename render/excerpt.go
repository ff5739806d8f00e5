package render

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/elem"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/camera"
	"tandem/internal/scene/formula"
)

// fieldShape says how a layer lays out a 2D field.
type fieldShape int

const (
	inPlane  fieldShape = iota
	inRelief            // Its heights may bring any part of it into view.
)

// tooLargeForGL reports whether OpenGL cannot read b, which may be nil, or could not share it.
func tooLargeForGL(r *plan.LayerReader, b *scene.Buffer) bool {
	const largestShared = 1<<31 - 1<<20 // NVIDIA's driver shares under 2 GiB, and a guard follows the buffer.
	if b == nil || b.Format != nil || b.PerView() {
		return false
	}
	elements := r.AtStart(b.Len())
	return elements > float64(r.TexelLimit()) || elements*float64(b.Type.Size()) > largestShared
}

// excerpt stands in for a 2D field that is too large for OpenGL. For each frame, a kernel copies the
// part that is in view. It copies every cell where there is room, and otherwise a few for each pixel,
// which is as many as image.glsl would look at.
type excerpt struct {
	r     *plan.LayerReader
	field *scene.Buffer
	box   *formula.Formula
	shape fieldShape
	room  []*formula.Formula // This is the size of the copy.
}

// cut is the part of a field's axis that an excerpt holds, in the field's cells.
type cut struct{ first, end, stride float64 }

// cells is its length in the excerpt's cells, as a shader gets it.
func (c cut) cells() float64 { return float64(float32((c.end - c.first) / c.stride)) }

func newExcerpt(r *plan.LayerReader, field *scene.Buffer, box *formula.Formula, shape fieldShape) *excerpt {
	const perPixel, margin = 4, 8
	e := &excerpt{r: r, field: field, box: box, shape: shape}
	pixels, most := plan.WindowSize(), float64(r.TexelLimit())/2
	for axis := range 2 {
		side := func(v formula.Vars) float64 {
			density := min(perPixel, math.Sqrt(most/(pixels[0].Value(v)*pixels[1].Value(v))))
			return min(math.Floor(density*pixels[axis].Value(v))+margin, field.Size[axis].Value(v))
		}
		e.room = append(e.room, plan.Computed(side, pixels...))
	}
	return e
}

// cut settles what is copied along an axis. The stride is odd, so that a block has a middle, and a
// pattern of alternating cells is not taken for one of its halves.
func (e *excerpt) cut(w plan.World, v formula.Vars, axis int) cut {
	cells, room := e.field.Size[axis].Value(v), e.room[axis].Value(v)
	from, to := 0.0, 1.0
	if e.shape == inPlane {
		box := camera.BoxOf(e.box, v)
		from, to = seenPart(mgl64.Mat4(v[scene.TileCameraSlot:]), w.Point(box.Low), w.Point(box.High), axis)
	}
	if room == cells {
		return cut{0, cells, 1}
	}
	// Two blocks more on each side serve the interpolation, and rounding takes up to two more in all.
	stride := 2*math.Floor(math.Ceil((to-from)*cells/(room-6))/2) + 1
	first := max(math.Floor(from*cells/stride)-2, 0) * stride
	return cut{first, min((math.Ceil(to*cells/stride)+2)*stride, cells), stride}
}

// seenPart returns the shares of a rectangle's side between which a camera sees it.
func seenPart(matrix mgl64.Mat4, low, high mgl64.Vec3, axis int) (from, to float64) {
	clip := func(share mgl64.Vec2) mgl64.Vec4 {
		return matrix.Mul4x1(mgl64.Vec4{low[0] + share[0]*(high[0]-low[0]), low[1] + share[1]*(high[1]-low[1]), low[2], 1})
	}
	// Each edge of the view cuts the polygon, and adds at most one corner.
	corners, count := [8]mgl64.Vec2{{0, 0}, {1, 0}, {1, 1}, {0, 1}}, 4
	for _, edge := range [4]mgl64.Vec4{{1, 0, 0, 1}, {-1, 0, 0, 1}, {0, 1, 0, 1}, {0, -1, 0, 1}} {
		uncut := corners
		kept := corners[:0]
		for i, a := range uncut[:count] {
			b := uncut[(i+1)%count]
			insideA, insideB := edge.Dot(clip(a)), edge.Dot(clip(b))
			if insideA >= 0 {
				kept = append(kept, a)
			}
			if (insideA >= 0) != (insideB >= 0) {
				kept = append(kept, a.Add(b.Sub(a).Mul(insideA/(insideA-insideB))))
			}
		}
		count = min(len(kept), len(corners))
	}
	from, to = 1, 0
	for _, corner := range corners[:count] {
		from, to = min(from, corner[axis]), max(to, corner[axis])
	}
	if from <= to {
		return from, to
	}
	return 0, 0
}

// byAxis returns a vector of two that is computed from the cuts.
func (e *excerpt) byAxis(compute func(c cut, v formula.Vars, axis int) float64) *formula.Formula {
	var components []*formula.Formula
	for axis := range 2 {
		component := func(w plan.World, v formula.Vars) float64 { return compute(e.cut(w, v, axis), v, axis) }
		components = append(components, plan.InView(component, e.box, plan.TileValue(scene.TileCameraSlot, 16)))
	}
	return formula.Join(components...)
}

// cells returns the size of the excerpt, whose last cells may be cut short by the field's edge.
func (e *excerpt) cells() *formula.Formula {
	return e.byAxis(func(c cut, _ formula.Vars, _ int) float64 { return c.cells() })
}

// bounds returns the box that the excerpt fills in the scene.
func (e *excerpt) bounds() *formula.Formula {
	place := func(cell float64, v formula.Vars, axis int) float64 {
		low, high := e.box.At(v, axis), e.box.At(v, 3+axis)
		return low + (high-low)*cell/e.field.Size[axis].Value(v)
	}
	low := e.byAxis(func(c cut, v formula.Vars, axis int) float64 { return place(c.first, v, axis) })
	high := e.byAxis(func(c cut, v formula.Vars, axis int) float64 { return place(c.end, v, axis) })
	return formula.Join(low, e.box.Component(2), high, e.box.Component(5))
}

// gather completes a call that reads a field, and returns the buffer of type t that it fills.
func (e *excerpt) gather(role string, call plan.Call, t elem.Type) *scene.Buffer {
	to := e.r.Scratch("excerpt of the "+role, t, e.room...)
	count := e.cells().Map(math.Ceil)
	call.Define("TO", t).With("to", to).With("cells", e.field.Extent()).With("count", count).
		With("first", e.byAxis(func(c cut, _ formula.Vars, _ int) float64 { return c.first })).
		With("stride", e.byAxis(func(c cut, _ formula.Vars, _ int) float64 { return c.stride }))
	e.r.Compute([]*scene.Buffer{to}, call.ForKernel("excerpt", []*formula.Formula{count.Component(0), count.Component(1)}, 32, 4))
	return to
}

// value returns the excerpt of a value, which is in its units already. It leaves an absent one as it is.
func (e *excerpt) value(role string, v plan.Value) plan.Value {
	if v.Buffer == nil {
		return v
	}
	samples := e.gather(role, plan.NewCall("excerpt.cl").ReadsValue("source", v), elem.Type{Scalar: elem.Float, Width: 1})
	return plan.Value{Scalar: scene.Scalar{Buffer: samples}, Units: v.Units, InUnits: true}
}

// color is newLayerColor for the excerpt.
func (e *excerpt) color(color plan.Color) layerColor {
	switch {
	case color.By.Buffer == nil:
		return newLayerColor(e.r, color)
	case color.Map != "":
		return newMappedColor(e.r, color, e.value("colours", color.Value()))
	}
	call := plan.NewCall("excerpt.cl")
	addColor(e.r, color, call)
	t := float4
	if color.Packed() || color.By.Type.Scalar == elem.UChar && color.Unit == 255 {
		t.Scalar = elem.UChar
	}
	color.By.Buffer = e.gather("colours", call, t)
	return newLayerColor(e.r, color)
}
