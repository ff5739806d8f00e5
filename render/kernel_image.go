package render

import (
	"cmp"
	"math"

	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/camera"
	"tandem/internal/scene/formula"
)

// kernelImage is a layer that kernels draw into window-sized images, which OpenGL then composites.
type kernelImage struct {
	color       *scene.Buffer // It is linear and premultiplied.
	field, adds bool          // See traits.
	// filled is the size of the corner that the kernels fill, which is stretched over the view.
	// It is nil if they fill every pixel.
	filled *formula.Formula

	// These are for an opaque layer. It has surfaces if it takes shadows or occlusion; see light.h.
	depth, surfaces *scene.Buffer
	occlusion       *formula.Formula // Unless it is nil, it replaces the scene's.
	// outline returns the kernels that enter the layer in a shadow map.
	outline func(shadowMap) []plan.Call
	// only is "INSIDE" to composite just the pixels that it covers fully, "EDGES" for those that it
	// covers in part, or empty for all.
	only string

	// These are for a translucent layer that is ordered by depth. Its range of depths is that of box,
	// or else is in the image spreads. The part of its colour that reaches the eye is in weighted.
	box               *formula.Formula
	spreads, weighted *scene.Buffer
}

// newOpaqueImage makes the images of an opaque layer, and gives them and the view to call.
func newOpaqueImage(r *plan.LayerReader, call plan.Call) *kernelImage {
	k := &kernelImage{color: r.Draws(r.WindowImage("picture", "rgba16f")), depth: r.Draws(r.WindowImage("depth", "r32f"))}
	call.WithView().WithClip(r.Layer.Clip).With("picture", k.color).With("depths", k.depth)
	return k
}

// takeShade gives a lit layer its image of surfaces, if the light can darken it.
func (k *kernelImage) takeShade(r *plan.LayerReader, call plan.Call) {
	if light := r.Light(); mayBeOn(r, light.Shadows) || mayBeOn(r, cmp.Or(k.occlusion, light.Occlusion)) {
		k.surfaces = r.Draws(r.WindowImage("surfaces", "rgba32f"))
		call.Define("SURVEYED", 1).With("surfaces", k.surfaces)
	}
}

// compute plans the kernels that draw an opaque image.
func (k *kernelImage) compute(r *plan.LayerReader, calls ...plan.Call) []drawing {
	writes := []*scene.Buffer{k.color, k.depth}
	if k.surfaces != nil {
		writes = append(writes, k.surfaces)
	}
	r.Compute(writes, calls...)
	return []drawing{k}
}

// readResolution returns the number of rays along the view's width and height.
// It returns nil if the layer has no resolution, which means one ray for each pixel.
func readResolution(r *plan.LayerReader) *formula.Formula {
	if r.Node.Get("resolution") == nil {
		return nil
	}
	fraction := r.Number("resolution", 1)
	var sides []*formula.Formula
	for _, pixels := range plan.WindowSize() {
		rays := func(v formula.Vars) float64 {
			if fewer := math.Ceil(pixels.Value(v) * fraction.Value(v)); fewer < pixels.Value(v) {
				return max(fewer, 1)
			}
			return pixels.Value(v)
		}
		sides = append(sides, plan.Computed(rays, pixels, fraction))
	}
	return formula.Join(sides...)
}

// forRays returns kernels of call's file that run once for each ray. If rays is set, they take it for the size of the window.
func (k *kernelImage) forRays(call plan.Call, rays *formula.Formula, kernels ...string) (calls []plan.Call) {
	k.filled = rays
	over := plan.WindowSize()
	if rays != nil {
		call = call.WithOwn("window", rays)
		over = []*formula.Formula{rays.Component(0), rays.Component(1)}
	}
	for _, kernel := range kernels {
		calls = append(calls, forPixels(call, kernel, over))
	}
	return calls
}

// forPixels returns call for a kernel that runs over pixels, in groups whose rays stay close together.
func forPixels(call plan.Call, kernel string, size []*formula.Formula) plan.Call {
	return call.ForKernel(kernel, size, 16, 8)
}

// planRaycast plans an opaque layer whose file of kernels includes raycast.h. It is lit, unless it is a field.
func planRaycast(r *plan.LayerReader, call plan.Call, rays *formula.Formula, field bool) []drawing {
	call.With("hits", pixelScratch(r))
	k := newOpaqueImage(r, call)
	k.field = field
	if !field {
		k.takeShade(r, call)
	}
	k.outline = func(m shadowMap) []plan.Call {
		return []plan.Call{forPixels(m.viewIn(call), "outline", m.size())}
	}
	return k.compute(r, k.forRays(call, rays, "cast", "smooth")...)
}

// pixelScratch returns a float4 for each pixel. All kernels share it, so it keeps nothing from one Compute to the next.
func pixelScratch(r *plan.LayerReader) *scene.Buffer {
	return r.Shared("working space of pixels", float4, plan.WindowSize()...)
}

func (k *kernelImage) traits() traits {
	return traits{opaque: k.depth != nil, kernelDrawn: true, field: k.field, adds: k.adds}
}

func (k *kernelImage) draw(c *canvas) {
	if c.pass == ranging {
		k.drawRange(c)
		return
	}
	hasSurfaces := k.surfaces != nil && c.pass != plain
	c.useForLayer("picture.glsl", defineIf("DEPTH", k.depth != nil), defineIf("SURFACES", hasSurfaces), defineIf("STRETCH", k.filled != nil), k.only)
	if k.filled != nil {
		c.setValue("drawn", k.filled)
	}
	c.bindBuffer("colors", k.color, k.color.Type)
	if k.depth != nil {
		c.bindBuffer("depths", k.depth, k.depth.Type)
	}
	if hasSurfaces {
		c.bindBuffer("surfaces", k.surfaces, k.surfaces.Type)
	}
	if k.occlusion != nil {
		c.setFloats("darkness", c.darkness[0], max(k.occlusion.Value(c.Vars), 0))
	}
	if c.pass == weighing {
		c.bindBuffer("weighted", k.weighted, k.weighted.Type)
	}
	c.drawFullScreen()
}

func (k *kernelImage) drawRange(c *canvas) {
	c.useForLayer("range.glsl", defineIf("BOX", k.box != nil))
	if k.box != nil {
		c.setBox(camera.BoxOf(k.box, c.Vars))
		c.setBool("throughout", c.view.ordering.throughout)
	} else {
		c.bindBuffer("spreads", k.spreads, k.spreads.Type)
	}
	c.drawFullScreen()
}
