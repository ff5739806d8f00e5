package render

import (
	"slices"

	"github.com/go-gl/gl/v4.1-core/gl"

	"tandem/internal/elem"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// viewLiquid is a liquid in one view, while that is planned.
type viewLiquid struct {
	*liquid
	images liquidImages
	reader *plan.LayerReader
}

// liquidImages are what the kernel develop of liquid.cl writes.
type liquidImages struct{ colors, tints, places *scene.Buffer }

// splitLiquids replaces each liquid among the view's parts by its two drawings, and returns the liquids.
func (view *viewPlan) splitLiquids(v *plan.ViewReader) (liquids []viewLiquid) {
	var parts []part
	for _, p := range view.parts {
		l, ok := p.drawing.(*liquid)
		if !ok {
			parts = append(parts, p)
			continue
		}
		v.View.Reaches = true
		v.View.SmallTiles = true
		r := v.For(p.layer)
		images := liquidImages{
			colors: r.DrawsLate(r.WindowImage("picture", "rgba16f")),
			tints:  r.DrawsLate(r.WindowImage("tints", "rgba16f")),
			places: r.DrawsLate(r.WindowImage("places", "rgba32f")),
		}
		parts = append(parts, part{&liquidRefraction{images}, p.layer}, part{&liquidSurface{images}, p.layer})
		liquids = append(liquids, viewLiquid{l, images, r})
	}
	view.parts = parts
	return liquids
}

// planPicture plans the liquid's kernels, which come after those of the view's lighting.
func (l viewLiquid) planPicture(view *viewPlan) {
	r, images := l.reader, l.images
	pixels, rays := plan.WindowSize(), l.rays
	if rays == nil {
		rays = formula.Join(pixels...)
	}
	count := plan.Computed(func(v formula.Vars) float64 { return pixels[0].Value(v) * pixels[1].Value(v) }, pixels...)
	call := l.call.Clone().WithView().WithClip(r.Layer.Clip).With("rays", rays).
		With("picture", images.colors).With("tints", images.tints).With("places", images.places).
		With("samples", r.Shared("liquid samples", float4, count.Map(func(n float64) float64 { return 3 * n }))).
		With("edges", r.Shared("liquid edges", elem.Type{Scalar: elem.Int, Width: 1}, count.Map(func(n float64) float64 { return n + 1 }))).
		With("depths", r.Shared("liquid depths", float1, pixels...)).With("directs", r.Shared("liquid directs", float1, pixels...))
	withLimits(call, rays)
	castsShadow := withSurroundings(call, view, r.Light())

	eachRay, size := call.WithOwn("window", rays), []*formula.Formula{rays.Component(0), rays.Component(1)}
	calls := append(slices.Clone(l.grid), forPixels(eachRay, "begin", size))
	if castsShadow {
		calls = append(calls, onlyWhen(view.lighting.shadows, forPixels(eachRay, "find_directs", size))...)
	}
	calls = append(calls, forPixels(eachRay.WithOwn("listed", false), "cast", size))
	calls = append(calls, onlyWhen(l.antialias, forPixels(eachRay, "find_edges", size), forPixels(eachRay.WithOwn("listed", true), "cast", size))...)
	calls = append(calls, forPixels(call, "develop", pixels))
	r.Compute([]*scene.Buffer{images.colors, images.tints, images.places}, calls...)
}

// withLimits adds how far a ray may look aside, and the corners of the whole picture. They count the tile's rays.
func withLimits(call plan.Call, rays *formula.Formula) {
	whole, tile, corner := scene.BuiltinValue("window"), plan.TileValue(scene.TileSlot, 2), plan.TileValue(scene.CornerSlot, 2)
	inRays := func(axis int, pixels formula.Part) *formula.Formula {
		return plan.Computed(func(v formula.Vars) float64 { return pixels(v) * rays.At(v, axis) / tile.At(v, axis) }, whole, tile, rays)
	}
	var box [4]*formula.Formula
	for axis := range 2 {
		box[axis] = inRays(axis, func(v formula.Vars) float64 { return -corner.At(v, axis) })
		box[2+axis] = inRays(axis, func(v formula.Vars) float64 { return whole.At(v, axis) - corner.At(v, axis) })
	}
	call.With("picture_box", formula.Join(box[:]...))
	call.With("reach", inRays(1, func(v formula.Vars) float64 { return plan.Reach(whole.At(v, 1)) }))
}

// withSurroundings adds the sky, the opaque layers and their shadows. It reports whether the liquid may cast one on them.
func withSurroundings(call plan.Call, view *viewPlan, light scene.Light) (castsShadow bool) {
	call.With("up", formula.Slots(scene.UpSlot, 3, formula.View)).With("background", linearColor(light.Background))
	if view.behind != nil {
		call.Define("BEHIND", 1).With("behind", view.behind)
	}
	if view.lighting == nil || view.lighting.shadows == nil {
		call.With("shadows", 0.0).With("fine_lens", shadowMapAt(0).lens)
		return false
	}
	view.lighting.withMaps(call).With("shadows", view.lighting.shadows)
	if view.behind == nil {
		return false
	}
	call.Define("CASTS_SHADOW", 1).With("survey", view.lighting.survey).With("shade", view.lighting.shade)
	return true
}

// liquidRefraction replaces the picture of the opaque layers by what is seen of it through a liquid.
type liquidRefraction struct{ liquidImages }

// It counts as a field, since it tints the background, which the exposure must not touch.
func (l *liquidRefraction) traits() traits {
	return traits{refracts: true, unplaced: true, sparse: true, field: true}
}

func (l *liquidRefraction) draw(c *canvas) {
	planes := c.backdrop.copied.colors
	c.useForLayer("liquid_refraction.glsl", defineIf("FIELDS", len(planes) > 1))
	background := premultipliedLight(rgba(c.scene.Light.Background, c.Vars))
	c.setFloats("background", background[:]...)
	c.bindBuffer("tints", l.tints, l.tints.Type)
	c.bindBuffer("places", l.places, l.places.Type)
	for i, plane := range planes {
		c.bindTexture([]string{"light", "fields"}[i], gl.TEXTURE_2D, plane)
	}
	gl.Disable(gl.BLEND)
	c.drawFullScreen()
	gl.Enable(gl.BLEND)
}

// liquidSurface is the light that a liquid reflects and scatters, as a translucent fragment at its surface.
type liquidSurface struct{ liquidImages }

func (l *liquidSurface) traits() traits { return traits{sparse: true, inOrder: true} }

func (l *liquidSurface) draw(c *canvas) {
	c.useForLayer("liquid.glsl")
	c.bindBuffer("colors", l.colors, l.colors.Type)
	c.bindBuffer("places", l.places, l.places.Type)
	c.drawFullScreen()
}
