package render

import (
	"encoding/binary"
	"math"
	"slices"

	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/camera"
	"tandem/internal/scene/formula"
)

// viewPlan is what the layers of one view do together. Like a drawing, it holds no GL object and never changes.
type viewPlan struct {
	parts  []part
	orders map[bool]drawOrder // The key says whether the frame is flat.

	// behind is the image through which translucent kernels learn the depth of the opaque layers.
	// It, the lighting and the ordering are nil in a view that needs none.
	behind   *scene.Buffer
	lighting *lighting
	ordering *ordering
}

func viewPlanOf(view *plan.View) *viewPlan { return view.Drawing.(*viewPlan) }

// isDeep is 1 in a frame that is not flat.
func isDeep() *formula.Formula { return formula.Slots(scene.DeepSlot, 1, formula.View) }

// planView plans in the order in which the kernels run: the shadow maps, the light in volumes, the shade
// of the opaque layers, the profiles of the translucent ones, and the pictures of those.
func planView(v *plan.ViewReader) any {
	p := &viewPlan{parts: partsOf(v.View.Layers)}
	deep := !camera.New(v.View).StaysFlat(v.Start())
	if deep && v.Light().Floor != nil && hasPart(p.parts, isPlaced) {
		p.parts = slices.Insert(p.parts, 0, planFloor(v))
	}
	if deep && hasPart(p.parts, isOpaque) && (hasPart(p.parts, isTranslucentKernels) || hasPart(p.parts, isLiquid)) {
		p.behind = planBehind(v)
	}
	p.lighting = newLighting(v, p.parts)
	liquids := p.splitLiquids(v)
	if deep && hasPart(p.parts, leavesThePlane) && needsOrdering(p.parts) {
		p.ordering = newOrdering(v, p.parts)
	}
	var images []*viewImage
	for i, part := range p.parts {
		if kernels, ok := part.drawing.(*translucentKernels); ok {
			image := kernels.planIn(p, v.For(part.layer))
			p.parts[i].drawing = image.kernelImage
			images = append(images, image)
		}
	}
	p.lighting.planShade(v, images)
	for _, l := range liquids {
		l.planPicture(p)
	}
	p.ordering.planProfile(v, images)
	for _, image := range images {
		image.planPicture()
	}
	p.orders = map[bool]drawOrder{true: newDrawOrder(p.parts, true, false), false: newDrawOrder(p.parts, false, p.ordering != nil)}
	return p
}

func planBehind(v *plan.ViewReader) *scene.Buffer {
	r := v.ForAll("the depth of the opaque layers")
	depth := r.Draws(r.WindowImage("depth of the opaque layers", "r32f"))
	binary.LittleEndian.PutUint32(depth.Fill, math.Float32bits(1)) // It starts at the far plane, which hides nothing.
	v.HandOver(depth, nil)
	return depth
}

func hasPart(parts []part, is func(part) bool) bool { return slices.ContainsFunc(parts, is) }

func partsThat(parts []part, is func(part) bool) []part {
	return slices.DeleteFunc(slices.Clone(parts), func(p part) bool { return !is(p) })
}

// isPlaced reports whether a part lies in the scene, and not on the picture.
func isPlaced(p part) bool { return !p.traits().overlay && !p.traits().unplaced }

// leavesThePlane reports whether a part is anywhere but at z = 0. Among things that all lie there, depth decides nothing.
func leavesThePlane(p part) bool { return p.layer.Extent.Deep || p.layer.Extent.Pad != nil }

func isOpaque(p part) bool { return p.traits().opaque }

func isTranslucentKernels(p part) bool { return p.traits().kernelDrawn && !p.traits().opaque }

func isDrawnByGL(p part) bool { return !p.traits().kernelDrawn }

// timesEach returns a size that is so many times as large along each axis.
func timesEach(size []*formula.Formula, factor float64) (larger []*formula.Formula) {
	for _, n := range size {
		larger = append(larger, n.Map(func(n float64) float64 { return n * factor }))
	}
	return larger
}
