package render

import (
	"math"

	"tandem/internal/elem"
	"tandem/internal/files/picture"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/colormap"
	"tandem/internal/scene/formula"
)

// splat plans kernels that draw the points straight from the simulation's buffers.
func (p *points) splat(r *plan.LayerReader, position *scene.Buffer, color plan.Color) []drawing {
	call := plan.NewCall("splat.cl").Define(p.blend, 1).Define(p.shape, 1).ReadsPositions("position", position).WithSize(p.size).
		With("count", p.count).With("opacity", p.opacity).With("pixel_scale", plan.PixelScale())
	addColor(r, color, call)
	// Every layer leaves the sums and carries at zero, so all layers share them.
	call.With("sums", r.Shared("splat sums", uint2, plan.WindowSize()...))
	eachPoint := []*formula.Formula{p.count, p.itemsPerPoint()}
	resolve := call.ForKernel("resolve", plan.WindowSize(), 32, 4)
	if p.blend == blendOpaque {
		r.CheckOpaqueCount(position)
		return newOpaqueImage(r, call).compute(r,
			call.ForRound(false).ForKernel("cover", eachPoint, 256, 1),
			call.ForRound(true).ForKernel("cover", eachPoint, 256, 1),
			resolve)
	}
	// Halves hold all the light that can be seen, unless the exposure is far from 1.
	format, brightest := "rgba16f", "60000.0f"
	if exposure := r.AtStart(r.Exposure()); r.Exposure().Needs != 0 || exposure < 1.0/256 || exposure > 256 {
		format, brightest = "rgba32f", "1e30f"
	}
	call.Define("BRIGHTEST", brightest).With("gain", p.splatGain(color, r.Exposure())).
		With("carries", r.Shared("splat carries", elem.Type{Scalar: elem.UInt, Width: 4}, plan.WindowSize()...))
	image := newKernelImage(r, call, format)
	direct := call.ForKernel("splat", eachPoint, 256, 1)
	if p.mayBin(r, position) {
		return image.compute(r, append(p.binOr(r, direct, position, color), resolve)...)
	}
	return image.compute(r, direct, resolve)
}

// itemsPerPoint returns how many work-items share the rows of each point. One alone would be slow to
// draw a large point, and llvmpipe ends a work-item's loops after 65,535 turns.
func (p *points) itemsPerPoint() *formula.Formula {
	const pixelsPerItem, spareItems = 1 << 14, 1 << 16
	window, count := plan.WindowSize(), p.count
	return plan.Computed(func(v formula.Vars) float64 {
		width, height := window[0].Value(v), window[1].Value(v)
		if p.size.By.Buffer != nil { // Any point may fill the window, but most do not, so this must cost little.
			return max(min(math.Ceil(width*height/pixelsPerItem), math.Floor(spareItems/max(count.Value(v), 1))), 1)
		}
		if size := p.size.Scale.Value(v); size > 0 {
			return math.Ceil(min(size+1, width) * min(size+1, height) / pixelsPerItem)
		}
		return 1
	}, window[0], p.size.Scale, count)
}

// splatGain returns the factors on red, green, blue and optical depth before they are rounded to the
// whole numbers in which a splat sums them. They give the most that one point adds the same number of
// steps, so that a dark or faint layer is resolved as finely as a bright one.
func (p *points) splatGain(color plan.Color, exposure *formula.Formula) *formula.Formula {
	const steps = 4095 // With more, the sums would overflow more often, and each time costs an atomic.
	brightest := brightestOf(color)
	gain := func(v formula.Vars, channel int) float64 {
		most, shown := brightest.At(v, 3), exposure.Value(v)
		if p.size.By.Buffer == nil { // A point that is smaller than a pixel covers only a part of it.
			most *= min(p.size.Scale.Value(v)*p.size.Scale.Value(v), 1)
		}
		if p.blend == blendAlpha {
			most = min(most*p.opacity.Value(v), 1)
		} else {
			shown *= p.opacity.Value(v)
		}
		if channel < 3 {
			most *= brightest.At(v, channel)
		}
		if !(most > 1e-30 && most < 1e30) {
			return 1
		}
		// Colours that vary may be far darker than the brightest, and be seen since they are shown brighter.
		if color.Constant == nil && shown*most > 1 {
			return min(shown, 4096/most)
		}
		return 1 / most
	}
	var channels []*formula.Formula
	for channel := range 4 {
		channels = append(channels, plan.Computed(func(v formula.Vars) float64 { return steps * gain(v, channel) }, brightest, exposure, p.size.Scale, p.opacity))
	}
	return formula.Join(channels...)
}

// brightestOf returns the most linear light that a colour has in each channel, and its greatest alpha.
// For a buffer of RGBA it can only assume 1.
func brightestOf(color plan.Color) *formula.Formula {
	if color.Constant != nil {
		return linearColor(color.Constant)
	}
	if color.Map == "" {
		return formula.Const(1, 1, 1, 1)
	}
	most := []float64{0, 0, 0, 1}
	table, _ := colormap.Table(color.Map) // The plan has checked the name.
	for _, entry := range table {
		for channel, level := range entry {
			most[channel] = max(most[channel], picture.ToLinear(float64(level)/255))
		}
	}
	return formula.Const(most...)
}
