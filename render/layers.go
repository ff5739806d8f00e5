package render

import (
	"slices"

	"tandem/internal/plan"
	"tandem/internal/scene"
)

// LayerTypes are the layers that a scene may have.
func LayerTypes() map[string]plan.LayerType {
	types := map[string]plan.LayerType{}
	for name, read := range map[string]func(*plan.LayerReader) []drawing{
		"points": readPoints, "spheres": readSpheres, "lines": readLines, "mesh": readMesh,
		"image": readImage, "contours": readContours, "surface": readSurface,
		"arrows": readArrows, "streamlines": readStreamlines,
		"slice": readSlice, "volume": readVolume, "isosurface": readIsosurface,
		"shader": readShader, "colorbar": readColorbar, "axes": readAxes, "text": readText,
	} {
		types[name] = func(r *plan.LayerReader) any {
			drawings := read(r)
			r.Layer.Opaque = slices.ContainsFunc(drawings, func(d drawing) bool { return d.traits().opaque })
			return drawings
		}
	}
	return types
}

// drawing is a layer, or a part of one, as read from the scene. It holds no GL object, so all
// views share it.
type drawing interface {
	traits() traits
	draw(c *canvas)
}

type traits struct {
	opaque      bool // it hides what is behind it, and so is drawn first in a 3D view
	edges       bool // it has polygon edges that need multisampling, even in a flat view
	kernelDrawn bool // it is a picture that kernels drew, with depth and smoothing of its own
	sparse      bool // it draws on a pixel a few times at most
	field       bool // its colours are data: exposure, tone mapping and bloom leave them alone
	overlay     bool // it goes over the finished picture
}

// part is a drawing with its layer.
type part struct {
	drawing
	layer *plan.Layer
}

func partsOf(layers []*plan.Layer) (parts []part) {
	for _, layer := range layers {
		for _, d := range layer.Drawing.([]drawing) {
			parts = append(parts, part{d, layer})
		}
	}
	return parts
}

// drawOrder is the sequence in which a view's parts are drawn.
type drawOrder struct {
	opaque, translucent, overlays []part
}

// lone is the image of a kernelImage that is all there is to draw, pixel for pixel; or nil.
func (o drawOrder) soleImage() *scene.Buffer {
	if len(o.opaque)+len(o.translucent) != 1 {
		return nil
	}
	if p, ok := slices.Concat(o.opaque, o.translucent)[0].drawing.(*kernelImage); ok && p.drawn == nil {
		return p.color
	}
	return nil
}

// newDrawOrder keeps the file's order in a flat view. In 3D, geometry goes before the opaque
// pictures, whose smoothed edges blend with whatever is there.
func newDrawOrder(parts []part, flat bool) (o drawOrder) {
	var pictures []part
	for _, p := range parts {
		switch t := p.traits(); {
		case t.overlay:
			o.overlays = append(o.overlays, p)
		case flat || !t.opaque:
			o.translucent = append(o.translucent, p)
		case t.kernelDrawn:
			pictures = append(pictures, p)
		default:
			o.opaque = append(o.opaque, p)
		}
	}
	if len(pictures) == 1 {
		o.opaque = append(o.opaque, pictures...)
		return o
	}
	// Among several, an edge must also wait for the others' insides.
	for _, only := range []string{"INSIDE", "EDGES"} {
		for _, p := range pictures {
			half := *p.drawing.(*kernelImage)
			half.only = only
			o.opaque = append(o.opaque, part{&half, p.layer})
		}
	}
	return o
}
