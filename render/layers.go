package render

import (
	"slices"

	"tandem/internal/plan"
	"tandem/internal/scene"
)

// LayerTypes returns the types of layer that a scene may have. A new type is one file in this
// package, with a function that reads its keys and plans its kernels, and one line here.
func LayerTypes() map[string]plan.LayerType {
	return map[string]plan.LayerType{
		"points":      layerType(readPoints),
		"spheres":     layerType(readSpheres),
		"lines":       layerType(readLines),
		"mesh":        layerType(readMesh),
		"image":       layerType(readImage),
		"contours":    layerType(readContours),
		"surface":     layerType(readSurface),
		"arrows":      layerType(readArrows),
		"streamlines": layerType(readStreamlines),
		"slice":       layerType(readSlice),
		"volume":      layerType(readVolume),
		"isosurface":  layerType(readIsosurface),
		"shader":      layerType(readShader),
		"colorbar":    layerType(readColorbar),
		"axes":        layerType(readAxes),
		"text":        layerType(readText),
		"ruler":       layerType(readRuler),
		"plot":        layerType(readPlot),
	}
}

// layerType wraps a function that returns a layer's drawings, or nil after an error.
func layerType(read func(*plan.LayerReader) []drawing) plan.LayerType {
	return func(r *plan.LayerReader) any {
		drawings := read(r)
		r.Layer.Opaque = slices.ContainsFunc(drawings, func(d drawing) bool { return d.traits().opaque })
		return drawings
	}
}

// drawingsOf returns what layerType left in a layer. It is nil for a layer with an error.
func drawingsOf(layer *plan.Layer) []drawing {
	drawings, _ := layer.Drawing.([]drawing)
	return drawings
}

// drawing is a layer, or a part of one, as it was read from the scene. It holds no GL object and
// never changes, so the threads of all views share it.
type drawing interface {
	traits() traits
	draw(c *canvas)
}

// traits decide when a drawing is drawn, and what the HDR buffer must offer it.
type traits struct {
	opaque      bool // It hides what is behind it, so a 3D view draws it first.
	edges       bool // It has polygon edges, which need multisampling even in a flat view.
	kernelDrawn bool // It is a kernelImage, which has its own depth and antialiasing.
	sparse      bool // It draws on a pixel a few times at most.
	piles       bool // It may draw on a pixel thousands of times, each very faintly.
	field       bool // Its colours are data, so exposure, tone mapping and bloom leave them alone.
	overlay     bool // It goes over the finished picture.
}

// part is a drawing with its layer.
type part struct {
	drawing
	layer *plan.Layer
}

func partsOf(layers []*plan.Layer) []part {
	var parts []part
	for _, layer := range layers {
		for _, d := range drawingsOf(layer) {
			parts = append(parts, part{d, layer})
		}
	}
	return parts
}

// drawOrder is the sequence in which a view's parts are drawn.
type drawOrder struct {
	opaque, translucent, overlays []part
}

// newDrawOrder keeps the file's order in a flat view, which has no depth test. In a 3D view, geometry
// goes before the opaque kernel images, whose antialiased edges blend with whatever is there.
func newDrawOrder(parts []part, flat bool) drawOrder {
	var o drawOrder
	var images []part
	for _, p := range parts {
		switch t := p.traits(); {
		case t.overlay:
			o.overlays = append(o.overlays, p)
		case flat || !t.opaque:
			o.translucent = append(o.translucent, p)
		case t.kernelDrawn:
			images = append(images, p)
		default:
			o.opaque = append(o.opaque, p)
		}
	}
	if len(images) == 1 {
		o.opaque = append(o.opaque, images...)
		return o
	}
	// With several images, the edges of each must also wait for the insides of the others.
	for _, only := range []string{"INSIDE", "EDGES"} {
		for _, p := range images {
			half := *p.drawing.(*kernelImage)
			half.only = only
			o.opaque = append(o.opaque, part{&half, p.layer})
		}
	}
	return o
}

// soleImage returns the colours of a kernel image that is all there is to draw, pixel for pixel.
// If there is anything else, it returns nil.
func (o drawOrder) soleImage() *scene.Buffer {
	if len(o.opaque)+len(o.translucent) != 1 {
		return nil
	}
	only := slices.Concat(o.opaque, o.translucent)[0]
	if image, ok := only.drawing.(*kernelImage); ok && image.filled == nil {
		return image.color
	}
	return nil
}
