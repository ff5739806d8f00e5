package plan

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// Layer is a layer of the scene, with what its LayerType made of it.
type Layer struct {
	scene.Layer

	// Drawing is the result of its LayerType. Only package render looks inside.
	Drawing any
	Extent  Extent
	Pick    Pick
	// Positions is set if the layer lies where the elements of a buffer say.
	Positions *scene.Buffer
	// Triangles is how many a mesh draws, and Indices is its index buffer, if it is given one.
	Triangles *formula.Formula
	Indices   *scene.Buffer
	// Color is set if the layer has a colour map.
	Color *Color
	// Describes is the layer whose colour map a colour bar shows.
	Describes *Layer
	// Transfer is set for a volume.
	Transfer *Transfer
	// Alpha is set if the layer takes an alpha from a buffer of the scene.
	Alpha *AlphaCheck
	// FloatCopies are those that the layer's own shaders read.
	FloatCopies []FloatCopy

	// Counted says that it has the key count, or frames that differ in length, and so may show nothing at first.
	Counted bool

	// Opaque says that it hides what is behind it, so a 3D view draws it first.
	Opaque bool
	// ServesAll says that it is no layer of the scene, but holds work for all layers of a view.
	ServesAll bool
	// Clip is nil unless the layer is cut.
	Clip *Clip

	Draws   []*scene.Buffer // OpenGL reads these.
	Late    []*scene.Buffer // It reads these too. Their kernels wait for the view's Handovers.
	Fetches []Fetch         // These are the buffers among them that shaders read by index.
	Ranges  []*scene.Buffer // The host reads these automatic ranges.
	Reads   []formula.Read  // Its numbers need these from the device.
	Series  []*Series       // The host gets these for each frame.
	Probes  bool            // It shows the values of probes.

	overLimits []error // Plan.CheckLimits gives these.
}

// Transfer is a volume's opacity, as a function of a value.
type Transfer struct {
	Of scene.Scalar
	// These are the points that the scene states, if any. It may state Most of them.
	Values, Opacities []*formula.Formula
	Most              int
}

// LayerType reads the keys of one type of layer and plans its work.
// Its result is never drawn if the reader has Failed.
type LayerType func(*LayerReader) any

// LayerTypes are all that a renderer adds to a plan.
type LayerTypes struct {
	ByName map[string]LayerType
	// View plans what the layers of one view do together, once all layers have been read.
	View func(*ViewReader) any
}

func (p *planner) planLayers() {
	for i, declared := range p.plan.Scene.Layers {
		layer := &Layer{Layer: *declared}
		p.plan.Layers = append(p.plan.Layers, layer)
		read := p.layerType(declared)
		if read == nil {
			continue
		}
		r := &LayerReader{Node: declared.Node, Layer: layer, CPU: p.options.CPU, planner: p, label: fmt.Sprintf("layer %d", i+1)}
		r.purpose = r.title()
		p.purpose = r.purpose
		layer.Drawing = read(r)
		layer.Reads = p.reader.TakeReads()
		declared.Node.Done()
	}
}

// layerType returns what reads the layer, or nil after an error.
func (p *planner) layerType(layer *scene.Layer) LayerType {
	read := p.options.Layers.ByName[layer.Type]
	key := layer.Node.Get("type")
	if _, isText := key.AsText(); isText && read == nil {
		e := key.Errorf("unknown layer type %q", layer.Type).Suggest(layer.Type, "types", slices.Sorted(maps.Keys(p.options.Layers.ByName)))
		if strings.HasPrefix(layer.Type, "tube") {
			e.Fix += "\nFor tubes, draw lines or streamlines, and give them a radius."
		}
	}
	return read
}
