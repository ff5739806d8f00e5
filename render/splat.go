package render

import (
	"math"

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
	if p.blend == blendOpaque {
		return p.splatOpaque(r, call, position)
	}
	// Halves hold all the light that can be seen, unless the exposure is far from 1.
	format, brightest := "rgba16f", "60000.0f"
	if exposure := r.AtStart(r.Light().Exposure); r.Light().Exposure.Needs != 0 || exposure < 1.0/256 || exposure > 256 {
		format, brightest = "rgba32f", "1e30f"
	}
	call.Define("BRIGHTEST", brightest).With("gain", p.splatGain(color, r.Light().Exposure)).
		With("carries", r.Shared("splat carries", uint4, plan.WindowSize()...))
	mayBin := p.mayBin(r, position)
	planKernels := func(image *viewImage) {
		direct := p.forPoints(image.call, "splat")
		image.picture = []plan.Call{direct}
		if mayBin && image.view.ordering == nil {
			image.picture = p.binOr(image.reader, direct, position, color)
		}
		image.picture = append(image.picture, forSums(image.call, "resolve"))
		if image.weighted != nil {
			p.orderSplat(image)
		}
	}
	return []drawing{&translucentKernels{call: call, format: format, adds: p.blend == blendAdd, inOrder: color.Constant != nil, plan: planKernels}}
}

func (p *points) splatOpaque(r *plan.LayerReader, call plan.Call, position *scene.Buffer) []drawing {
	r.CheckOpaqueCount(position)
	image := newOpaqueImage(r, call)
	image.outline = func(m shadowMap) []plan.Call {
		size := p.size
		size.Scale = plan.Computed(func(v formula.Vars) float64 { return p.size.Scale.Value(v) * m.scale.Value(v) }, p.size.Scale, m.scale)
		return []plan.Call{p.forPoints(m.viewIn(call).WithSize(size), "outline")}
	}
	return image.compute(r, p.forPoints(call.ForRound(false), "cover"), p.forPoints(call.ForRound(true), "cover"), forSums(call, "resolve"))
}

// orderSplat plans the kernels of splat_order.h.
func (p *points) orderSplat(image *viewImage) {
	r, call := image.reader, image.call
	image.spreads = r.Draws(r.WindowImage("range of depths", "rgba32f"))
	call.With("spreads", image.spreads)
	r.Compute([]*scene.Buffer{image.spreads}, p.forPoints(call, "spread"), forSums(call, "resolve_spread"))
	image.enter = []plan.Call{p.forPoints(call, "enter")}
	image.picture = append(image.picture, p.forPoints(call, "weigh"), forSums(call, "resolve_weights"))
}

func (p *points) forPoints(call plan.Call, kernel string) plan.Call {
	return call.ForKernel(kernel, []*formula.Formula{p.count, p.itemsPerPoint()}, 256, 1)
}

func forSums(call plan.Call, kernel string) plan.Call {
	return call.ForKernel(kernel, plan.WindowSize(), 32, 4)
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
