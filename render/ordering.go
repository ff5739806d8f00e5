package render

import (
	"fmt"
	"slices"

	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// kernels/engine/depth_profile.h explains a profile. OpenGL sums each of its three moments in two images.
const (
	profileBins   = 8
	profileImages = 6
)

// ordering is the plan with which a view blends its translucent layers by depth.
//
// OpenGL finds each pixel's range of depths, and sums its own layers' profile. Kernels add theirs. Each layer
// is then drawn with its fragments weighted by what lies before them.
type ordering struct {
	ranges *scene.Buffer
	drawn  []*scene.Buffer // These are OpenGL's sums. There are none if it draws nothing that absorbs.
	joined *scene.Buffer   // This is the whole profile. It is nil if kernels draw nothing translucent.

	profiled []part // These are the parts that OpenGL sums.
	isRead   bool   // OpenGL reads the profile.
	// throughout says that a layer which marches rays needs a profile throughout its box. Otherwise it
	// needs one only where OpenGL or a splat has put a fragment.
	throughout bool
}

// isPlacedTranslucent reports whether a part is among those that are ordered by depth.
func isPlacedTranslucent(p part) bool { return isPlaced(p) && !isOpaque(p) }

func absorbs(p part) bool { return isPlacedTranslucent(p) && !p.traits().adds }

// needsOrdering reports whether the picture would otherwise depend on the order of the file or of a buffer.
func needsOrdering(parts []part) bool {
	translucent := partsThat(parts, isPlacedTranslucent)
	return hasPart(translucent, func(p part) bool {
		t := p.traits()
		return !t.adds && !t.faint && (len(translucent) > 1 || !t.inOrder)
	})
}

func newOrdering(v *plan.ViewReader, parts []part) *ordering {
	r := v.ForAll("the order of translucent layers")
	v.View.SmallTiles = true
	parts = partsThat(parts, isPlacedTranslucent)
	o := &ordering{ranges: r.Draws(r.WindowImage("ranges of depths", "rgba32f")), isRead: hasPart(parts, isDrawnByGL)}
	o.profiled = partsThat(parts, func(p part) bool { return absorbs(p) && isDrawnByGL(p) })
	for i := range profileImages {
		if len(o.profiled) > 0 {
			o.drawn = append(o.drawn, r.Draws(r.WindowImage(fmt.Sprint("profile ", i), "rgba32f")))
		}
	}
	if !hasPart(parts, isTranslucentKernels) {
		return o
	}
	marching := partsThat(parts, func(p part) bool {
		kernels, ok := p.drawing.(*translucentKernels)
		return ok && kernels.box != nil
	})
	o.throughout = len(marching) > 1 || hasPart(parts, func(p part) bool { return p.traits().adds })
	pixels := plan.WindowSize()
	o.joined = r.Scratch("profile", float4, formula.Const(profileBins), pixels[0], pixels[1])
	if o.isRead {
		r.DrawsLate(o.joined)
	}
	v.HandOver(o.ranges, nil)
	for _, image := range o.drawn {
		v.HandOver(image, isDeep())
	}
	return o
}

// planProfile plans the kernels that join the profile. The ordering may be nil.
func (o *ordering) planProfile(v *plan.ViewReader, images []*viewImage) {
	if o == nil || o.joined == nil {
		return
	}
	r := v.ForAll("the order of translucent layers")
	call := plan.NewCall("depth_profile.cl").Define("ORDERED", 1).WithView().With("ranges", o.ranges).With("profile", plan.Cast{Buffer: o.joined, As: uint4})
	for i, image := range o.drawn {
		call.Define("DRAWN", 1).With(fmt.Sprint("drawn", i), image)
	}
	calls := []plan.Call{forPixels(call, "clear", plan.WindowSize())}
	for _, image := range images {
		calls = slices.Concat(calls, image.enter)
	}
	calls = append(calls, forPixels(call, "finish", plan.WindowSize()))
	r.Compute([]*scene.Buffer{o.joined}, onlyWhen(isDeep(), calls...)...)
}
