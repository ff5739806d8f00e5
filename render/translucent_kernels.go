package render

import (
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// translucentKernels is a translucent layer that kernels draw. Its picture depends on the layers that it is
// seen with, so each view plans it, and draws a kernelImage in its place.
type translucentKernels struct {
	call          plan.Call // This has the layer's own arguments.
	format        string
	adds, inOrder bool // See traits.

	// box is that of a layer that marches rays through a field, whose kernels include march.h.
	box *formula.Formula
	// plan adds the layer's kernels to the image of a view.
	plan func(*viewImage)
}

func (t *translucentKernels) traits() traits {
	return traits{kernelDrawn: true, adds: t.adds, inOrder: t.inOrder}
}

func (t *translucentKernels) draw(*canvas) { panic("no view has planned this layer") }

// viewImage is a translucent layer's image in one view, while that is planned.
type viewImage struct {
	*kernelImage
	view   *viewPlan
	reader *plan.LayerReader
	call   plan.Call // This has the arguments of the layer and of the view.

	dim     []plan.Call // These cast its shadow on the opaque layers.
	enter   []plan.Call // These add it to the view's profiles.
	picture []plan.Call // These draw it.
}

func (t *translucentKernels) planIn(view *viewPlan, r *plan.LayerReader) *viewImage {
	k := &kernelImage{color: r.DrawsLate(r.WindowImage("picture", t.format)), adds: t.adds, box: t.box}
	image := &viewImage{kernelImage: k, view: view, reader: r, call: t.call.Clone()}
	image.call.WithView().WithClip(r.Layer.Clip).With("picture", k.color)
	if view.behind != nil {
		image.call.Define("BEHIND", 1).With("behind", view.behind)
	}
	if o := view.ordering; o != nil {
		image.call.Define("ORDERED", 1).With("ranges", o.ranges).With("profile", plan.Cast{Buffer: o.joined, As: uint4})
		if !t.adds {
			k.weighted = r.DrawsLate(r.WindowImage("weighted picture", t.format))
			image.call.With("weighted", k.weighted)
		}
	}
	t.plan(image)
	return image
}

// march plans the kernels of a layer whose file includes march.h. Those named run once for each of rays.
func (i *viewImage) march(rays *formula.Formula, kernels ...string) {
	i.picture = i.forRays(i.call, rays, kernels...)
	if i.weighted != nil {
		i.enter = []plan.Call{forPixels(i.call, "enter", plan.WindowSize())}
		i.picture = append(i.picture, forPixels(i.call, "weigh", plan.WindowSize()))
	}
}

func (i *viewImage) planPicture() {
	writes := []*scene.Buffer{i.color}
	if i.weighted != nil {
		writes = append(writes, i.weighted)
	}
	i.reader.Compute(writes, i.picture...)
}
