package render

import (
	"slices"

	"tandem/internal/plan"
)

// LayerTypes returns the types of layer that a scene may have. A new type is one file in this
// package, with a function that reads its keys and plans its kernels, and one line here.
func LayerTypes() plan.LayerTypes {
	return plan.LayerTypes{View: planView, ByName: map[string]plan.LayerType{
		"points":      layerType(clippable(readPoints)),
		"spheres":     layerType(clippable(readSpheres)),
		"liquid":      layerType(clippable(readLiquid)),
		"lines":       layerType(clippable(readLines)),
		"mesh":        layerType(clippable(readMesh)),
		"image":       layerType(clippable(readImage)),
		"contours":    layerType(clippable(readContours)),
		"surface":     layerType(clippable(readSurface)),
		"arrows":      layerType(clippable(readArrows)),
		"streamlines": layerType(clippable(readStreamlines)),
		"lic":         layerType(clippable(readLIC)),
		"slice":       layerType(clippable(readSlice)),
		"volume":      layerType(clippable(readVolume)),
		"isosurface":  layerType(clippable(readIsosurface)),
		"shader":      layerType(readShader),
		"colorbar":    layerType(readColorbar),
		"axes":        layerType(readAxes),
		"text":        layerType(readText),
		"ruler":       layerType(readRuler),
		"plot":        layerType(readPlot),
		"post":        plan.ReadPost,
	}}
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

	adds     bool // It only adds light, and hides nothing.
	unplaced bool // It lies on the picture and not in the scene, so it casts no shadow, and keeps its place in the file's order.
	inOrder  bool // Its own fragments blend rightly without help: they come by depth, or have one colour.
	faint    bool // It is a thin line, which is not worth ordering against added light alone.
	refracts bool // It replaces the picture, and reads a copy of it in the canvas's backdrop.
	floor    bool // It has no outline, and casts no shadow.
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
