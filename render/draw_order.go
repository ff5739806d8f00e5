package render

import (
	"slices"

	"tandem/internal/scene"
)

// drawOrder is the sequence in which a view's parts are drawn.
type drawOrder struct {
	opaque []part
	// If the view orders its translucent parts by depth, those are in absorbing and glowing. The rest keep the
	// file's order: under comes before them, and over after them.
	under, absorbing, glowing, over []part
	overlays                        []part
}

// newDrawOrder keeps the file's order in a flat view, which has no depth test.
func newDrawOrder(parts []part, flat, ordered bool) drawOrder {
	var o drawOrder
	var backdrops []part
	for _, p := range parts {
		switch t := p.traits(); {
		case t.overlay:
			o.overlays = append(o.overlays, p)
		case t.floor && flat:
		case t.opaque && !flat && t.unplaced: // A backdrop must be there before the floor, which may be clear.
			backdrops = append(backdrops, p)
		case t.opaque && !flat:
			o.opaque = append(o.opaque, p)
		case flat || !ordered:
			o.over = append(o.over, p)
		case t.refracts || t.unplaced && o.absorbing == nil:
			o.under = append(o.under, p)
		case t.unplaced || t.adds && t.kernelDrawn: // Kernels dim their own light.
			o.over = append(o.over, p)
		case t.adds:
			o.glowing = append(o.glowing, p)
		default:
			o.absorbing = append(o.absorbing, p)
		}
	}
	o.opaque = imagesLast(slices.Concat(backdrops, o.opaque))
	return o
}

// imagesLast puts geometry before the opaque kernel images, whose antialiased edges blend with whatever is there.
func imagesLast(parts []part) []part {
	var sorted, images []part
	for _, p := range parts {
		if p.traits().kernelDrawn {
			images = append(images, p)
		} else {
			sorted = append(sorted, p)
		}
	}
	if len(images) == 1 {
		return append(sorted, images...)
	}
	// With several images, the edges of each must also wait for the insides of the others.
	for _, only := range []string{"INSIDE", "EDGES"} {
		for _, p := range images {
			half := *p.drawing.(*kernelImage)
			half.only = only
			sorted = append(sorted, part{&half, p.layer})
		}
	}
	return sorted
}

// drawn returns the lists of parts that go into the HDR buffer.
func (o drawOrder) drawn() [5][]part {
	return [5][]part{o.opaque, o.under, o.absorbing, o.glowing, o.over}
}

// soleImage returns the colours of a kernel image that is all there is to draw, pixel for pixel.
// If there is anything else, it returns nil.
func (o drawOrder) soleImage() *scene.Buffer {
	if len(o.opaque)+len(o.over) != 1 || o.absorbing != nil {
		return nil
	}
	only := slices.Concat(o.opaque, o.over)[0]
	if image, ok := only.drawing.(*kernelImage); ok && image.filled == nil {
		return image.color
	}
	return nil
}
