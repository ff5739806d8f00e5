package render

import (
	"maps"

	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// lightSpheres returns the kernels that light the spheres' samples, of which each pixel has side × side.
// A sphere's neighbours darken it from any distance in pixels. So for a tile, the spheres first cover
// an overview, in which it finds those that lie outside it.
func lightSpheres(r *plan.LayerReader, call plan.Call, position *scene.Buffer, side float64) []plan.Call {
	o := newOverview()
	var size []*formula.Formula
	for _, pixels := range o.size {
		size = append(size, pixels.Map(func(n float64) float64 { return n * side }))
	}
	samples := r.Scratch("overview of the spheres", uint2, size...)
	call.With("overview", samples).With("overview_size", formula.Join(size...)).
		With("corner", plan.TileValue(scene.CornerSlot, 2)).With("whole", scene.BuiltinValue("window"))

	coarse := call
	coarse.Args = maps.Clone(call.Args)
	coarse.When = o.tiled
	coarse.With("samples", samples).With("window", formula.Join(o.size...)).With("lens", o.lens)
	calls := []plan.Call{coarse.ForKernel("clear", size)}
	calls = append(calls, coverSamples(r, coarse, position, false)...)
	calls = append(calls, coverSamples(r, coarse, position, true)...)

	inTile, inPicture := forPixels(call, "light_tile", plan.WindowSize()), forPixels(call, "light", plan.WindowSize())
	inTile.When, inPicture.When = o.tiled, o.untiled
	return append(calls, inTile, inPicture)
}
