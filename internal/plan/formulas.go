package plan

import (
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// Computed returns a scalar that a Go function computes. It depends on all that its inputs depend on.
func Computed(compute formula.Part, inputs ...*formula.Formula) *formula.Formula {
	f := formula.Following(inputs...)
	f.Parts = []formula.Part{compute}
	return f
}

// WindowSize returns the width and height, in device pixels, of what Tandem's own kernels draw at once.
// That is one tile of a large picture.
func WindowSize() []*formula.Formula {
	window := TileValue(scene.TileSlot, 2)
	return []*formula.Formula{window.Component(0), window.Component(1)}
}

// PixelScale returns the number of device pixels in one of the scene's pixels.
func PixelScale() *formula.Formula { return formula.Slots(scene.ScaleSlot, 1, formula.View) }

// InPixels converts a length from the scene's pixels to device pixels.
func InPixels(f *formula.Formula) *formula.Formula {
	return Computed(func(v formula.Vars) float64 { return f.Value(v) * v[scene.ScaleSlot] }, f, PixelScale())
}
