package render

import (
	"math"
	"slices"

	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/colormap"
	"tandem/internal/scene/formula"
)

// readVolume plans a 3D field as a fog that glows and absorbs.
func readVolume(r *plan.LayerReader) []drawing {
	source := r.Buffer("source", plan.Cells(3))
	bounds := r.Bounds(source)
	shown := r.Scalar(source)
	color := r.Color(source, plan.Own)
	density := r.Vector(r.Node.Get("density"), 1, 1)
	call := plan.NewCall("volume.cl").With("sampling", r.Number("sampling", 1))
	rays := readResolution(r)
	values, opacities := readTransfer(r)
	if r.Failed() {
		return nil
	}
	r.Layer.Transfer = &plan.Transfer{Of: shown, Values: values, Opacities: opacities, Most: maxTransferPairs}
	statedDensity := density != nil
	if density == nil {
		density = formula.Const(8 / longestSide(r, bounds))
	}
	perUnit := plan.InView(func(w plan.World, v formula.Vars) float64 { return math.Ldexp(density.Value(v), -w.Exponent) }, density)
	transfer := slices.Repeat([]*formula.Formula{formula.Const(0)}, 2*maxTransferPairs)
	switch {
	case values != nil:
		value, samples := r.AtLevels(shown, formula.Join(values...))
		for i, opacity := range opacities {
			transfer[2*i], transfer[2*i+1] = samples.Component(i), opacity
		}
		call.Define("TRANSFER", len(values)).ReadsValue("source", value)
	case color.Constant != nil && !statedDensity:
		call.Define("RANGED", 1).ReadsValue("source", r.AutoRange(shown, false))
	case color.Constant != nil: // The value is the opacity, and only its product with the density need be near 1.
		call.ReadsValue("source", plan.Times(shown, perUnit))
		perUnit = formula.Const(1)
	case colormap.Diverges(color.Map):
		call.Define("DIVERGING", 1)
	}
	if !r.CPU && !source.PerView() && r.AtStart(source.Len()) <= math.MaxInt32 {
		call.Define("FEW_CELLS", 1) // A GPU takes two instructions or more for each operation on 64 bits.
	}
	call.WithField(source, bounds).With("density", perUnit).With("transfer", formula.Join(transfer...))
	addColor(r, color, call)
	planKernels := func(image *viewImage) {
		if l := image.view.lighting; l != nil && l.shadows != nil {
			lightVolume(image, l, source)
		}
		image.march(rays, "volume")
	}
	return []drawing{&translucentKernels{call: call, format: "rgba16f", inOrder: true, box: bounds, plan: planKernels}}
}

// lightVolume plans the grid of kernels/engine/volume_light.h, with which a volume shades itself and the opaque layers.
func lightVolume(image *viewImage, l *lighting, source *scene.Buffer) {
	const mostNodes = 128
	r, call := image.reader, image.call
	var nodes []*formula.Formula
	for _, cells := range source.Size {
		nodes = append(nodes, cells.Map(func(n float64) float64 { return min(max(n, 32)+1, mostNodes) }))
	}
	sunlight := r.Scratch("light", float2, nodes...)
	l.withMaps(call).Define("SHADOWS", 1).With("sunlight", sunlight).With("nodes", formula.Join(nodes...)).With("shadows", l.shadows)
	r.Compute([]*scene.Buffer{sunlight}, onlyWhen(l.shadows, call.ForKernel("light_nodes", nodes, 8, 4))...)
	image.dim = onlyWhen(l.shadows, forPixels(call, "dim", plan.WindowSize()))
}

// maxTransferPairs is the number of pairs that one float16 holds.
const maxTransferPairs = 8

// readTransfer reads the transfer function, which is pairs of a value and its opacity.
func readTransfer(r *plan.LayerReader) (values, opacities []*formula.Formula) {
	n := r.Node.Get("transfer")
	for _, item := range n.List() {
		pair := r.Vector(item, 2, 2)
		if pair == nil {
			continue
		}
		if last := len(values) - 1; last >= 0 && r.AtStart(pair) < r.AtStart(values[last]) {
			item.Errorf("the transfer function's values fall from %v to %v", r.AtStart(values[last]), r.AtStart(pair)).Try("List its [value, opacity] pairs by rising value.")
		}
		values = append(values, pair.Component(0))
		opacities = append(opacities, pair.Component(1))
	}
	if n != nil && (len(n.List()) == 0 || len(values) > maxTransferPairs) {
		n.Errorf("transfer has %d pairs", len(values)).Try("Give 1 to %d, as in: transfer = [[0, 0], [0.5, 0.1], [1, 1]]", maxTransferPairs)
		return nil, nil
	}
	return values, opacities
}
