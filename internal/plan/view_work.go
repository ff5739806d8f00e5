package plan

import (
	"fmt"
	"slices"

	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// Handover is an image that OpenGL draws, and that kernels read later in the same frame.
type Handover struct {
	Image *scene.Buffer
	// If When is set, that happens only in frames where it is not 0.
	When *formula.Formula
}

// Reach returns how many pixels away the kernels and shaders of a view that Reaches may read, in a
// picture of that height. Its tiles overlap by more.
func Reach(height float64) float64 { return min(0.15*height, 1000) }

// ViewReader plans the work that depends on which layers are seen together, such as their shadows.
type ViewReader struct {
	View *View

	planner *planner
	label   string // It reads as "view 2".
}

func (p *planner) planViewWork(view *View) {
	p.views++
	if p.options.Layers.View != nil && p.reader.Err() == nil {
		view.Drawing = p.options.Layers.View(&ViewReader{View: view, planner: p, label: fmt.Sprint("view ", p.views)})
	}
}

// Start returns the variables as they are when a run starts. The caller must not change them.
func (v *ViewReader) Start() formula.Vars { return v.planner.reader.Start() }

// Light returns the scene's light.
func (v *ViewReader) Light() scene.Light { return v.planner.plan.Light }

// For returns a reader for what one of the layers does in this view alone. It has no keys to read.
func (v *ViewReader) For(layer *Layer) *LayerReader {
	r := v.reader(layer.Layer, fmt.Sprint("layer ", slices.Index(v.planner.plan.Layers, layer)+1))
	r.Layer.Clip = layer.Clip
	r.purpose = r.title()
	r.label = v.label + " " + r.label
	return r
}

// ForAll is like For, for work that serves all the layers. Its purpose reads as "the shadows".
func (v *ViewReader) ForAll(purpose string) *LayerReader {
	r := v.reader(scene.Layer{Type: purpose, Pos: v.Light().Pos}, v.label)
	r.purpose = purpose
	r.Layer.ServesAll = true
	return r
}

func (v *ViewReader) reader(declared scene.Layer, label string) *LayerReader {
	work := &Layer{Layer: declared}
	v.View.Work = append(v.View.Work, work)
	return &LayerReader{Layer: work, CPU: v.planner.options.CPU, planner: v.planner, label: label}
}

// HandOver declares that OpenGL draws an image, which kernels then read. The condition may be nil.
func (v *ViewReader) HandOver(image *scene.Buffer, when *formula.Formula) {
	if !v.planner.options.Blind {
		v.View.Handovers = append(v.View.Handovers, Handover{image, when})
	}
}

// DrawsLate is like Draws for a result of kernels that may read the view's Handovers.
func (r *LayerReader) DrawsLate(b *scene.Buffer) *scene.Buffer {
	if !r.Blind() {
		r.Layer.Late = append(r.Layer.Late, b)
	}
	return b
}
