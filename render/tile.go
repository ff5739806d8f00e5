package render

import (
	"math"

	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// setTile sets a vec4 to the corner and the size of the frame's tile, as shares of the whole picture.
func (c *canvas) setTile(name string) {
	width, height := float64(c.Picture[0]), float64(c.Picture[1])
	c.setFloats(name, float64(c.Corner[0])/width, float64(c.Corner[1])/height, float64(c.Size[0])/width, float64(c.Size[1])/height)
}

// overview is a coarse view of the whole picture, for kernels that read far past the edge of a tile.
type overview struct {
	tiled, untiled *formula.Formula   // One of these is true in each frame.
	size           []*formula.Formula // It is one pixel unless the picture is tiled.
	lens           *formula.Formula
}

func newOverview() overview {
	const pixels = 1 << 20
	whole, lens := scene.BuiltinValue("window"), plan.TileValue(scene.LensSlot, 16)
	var o overview
	o.tiled = plan.Computed(func(v formula.Vars) float64 {
		if v[scene.TileSlot] == whole.At(v, 0) && v[scene.TileSlot+1] == whole.At(v, 1) {
			return 0
		}
		return 1
	}, lens)
	o.untiled = o.tiled.Map(func(tiled float64) float64 { return 1 - tiled })

	parts := make([]*formula.Formula, 16)
	for i := range parts {
		parts[i] = lens.Component(i)
	}
	for axis := range 2 {
		o.size = append(o.size, plan.Computed(func(v formula.Vars) float64 {
			shrink := min(math.Sqrt(pixels/(whole.At(v, 0)*whole.At(v, 1))), 1)
			return max(o.tiled.Value(v)*math.Ceil(shrink*whole.At(v, axis)), 1)
		}, lens))
		// Only the lens's scale and offset differ between a tile and the picture.
		scale, offset := lens.Component(12+axis), lens.Component(14+axis)
		parts[12+axis] = plan.Computed(func(v formula.Vars) float64 {
			return scale.Value(v) * whole.At(v, axis) / v[scene.TileSlot+axis]
		}, lens)
		parts[14+axis] = plan.Computed(func(v formula.Vars) float64 {
			middle := (whole.At(v, axis)-2*v[scene.CornerSlot+axis])/v[scene.TileSlot+axis] - 1
			return offset.Value(v) + scale.Value(v)*middle
		}, lens)
	}
	o.lens = formula.Join(parts...)
	return o
}
