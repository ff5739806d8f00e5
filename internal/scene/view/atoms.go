package view

import (
	_ "embed"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/elem"
	"tandem/internal/files/data"
	"tandem/internal/files/dataset/atoms"
	"tandem/internal/scene/tomldoc"
)

//go:embed atoms.cl
var atomsKernel string

// atomType is how the atoms of one type look.
type atomType struct {
	label, color string
	isAbsent     bool    // No atom has it.
	radius       float64 // It is 0 unless the type is an element.
}

// atoms drafts spheres by type, in their box.
func (d *drafter) atoms() error {
	c, err := d.surveyCloud(d.array.Default)
	if err != nil {
		return err
	}
	n := d.array.Shape[0]
	types, err := d.atomTypes()
	if err != nil {
		return err
	}
	d.summary = d.count(n, "atom")
	d.addBuffer("pos", c.numberType()+"4", nil, "", originEntry(c.origin)...)
	spacing := c.spacing(n, 3)
	if !(spacing > 0) {
		spacing = 2 // The atom is alone.
	}
	radius := d.atomRadius(types, spacing)
	var color, bar string
	byType := d.Color == "" && (d.values == nil || d.values.Name == "type") && types != nil
	if byType {
		color = d.colorByType(types)
	} else {
		color, bar, err = d.pointColors(pointColumns{value: -1})
		if err != nil {
			return err
		}
	}
	d.addLayer("spheres", d.naming("position", "pos"), radius, color)
	if byType && d.host == nil {
		d.addLegend(presentTypes(types))
	}
	if err := d.addBox(c, spacing); err != nil {
		return err
	}
	d.addColorBar(bar)
	if !c.isFlat() {
		d.addZUpCamera()
	}
	return nil
}

// atomTypes has one for each number from 1 on. It is nil if a colour map could not tell them apart.
func (d *drafter) atomTypes() ([]atomType, error) {
	const mostStops = 256
	// These colours differ also for the colour-blind, as far as ten can.
	palette := []string{"#5aa9e6", "#f2a541", "#59c9a5", "#e4572e", "#b388eb", "#f7e967", "#ef8fb5", "#8d99ae", "#a3d977", "#c98b5b"}
	of := data.Selection{Frame: d.selection.Frame, Array: "type"}
	a, err := d.series.Open(of)
	if err != nil {
		return nil, err
	}
	described, _ := data.Named(d.frame, "type") // It has just been opened.
	s, err := d.surveyThroughout(a, of, data.Layout{Type: elem.Type{Width: 1}, Columns: []int{0}, Stride: 1})
	if err != nil || s.Low[0] < 1 || s.High[0] > mostStops || s.Low[0] > s.High[0] {
		return nil, err
	}
	types := make([]atomType, int(s.High[0]))
	for i := range types {
		types[i] = atomType{label: fmt.Sprint("type ", i+1), color: palette[i%len(palette)], isAbsent: float64(i+1) < s.Low[0]}
		if i >= len(described.Labels) || described.Labels[i] == "" {
			continue
		}
		types[i].label = described.Labels[i]
		if element, known := atoms.ElementOf(types[i].label); known {
			types[i].color = fmt.Sprintf("#%02x%02x%02x", element.Color.R, element.Color.G, element.Color.B)
			types[i].radius = element.Radius
		}
	}
	return types, nil
}

// atomRadius returns the layer's radius entry: the file's own radii, or those of the elements, or else
// one at which neighbours, which are so far apart, nearly touch.
func (d *drafter) atomRadius(types []atomType, spacing float64) string {
	name, share := "radius", 1.0
	if d.array.Find(name) < 0 {
		name, share = "diameter", 0.5
	}
	if d.array.Find(name) >= 0 {
		d.addArrayBuffer("radius", "float", "", "array = "+tomldoc.Quote(name))
		return fmt.Sprintf("radius = { %s, scale = %v }", d.naming("by", "radius"), share)
	}
	areElements := types != nil && !slices.ContainsFunc(types, func(t atomType) bool { return t.radius == 0 })
	if isInAngstroms := spacing > 0.5 && spacing < 12; !areElements || !isInAngstroms || d.host != nil {
		return fmt.Sprintf("radius = %.3g", 0.47*spacing)
	}
	radii := make([]float64, len(types))
	for i, t := range types {
		radii[i] = math.Round(100*(0.75*t.radius+0.3)) / 100 // Bonded atoms overlap, and hydrogen is not lost.
	}
	if slices.Min(radii) == slices.Max(radii) {
		return fmt.Sprint("radius = ", radii[0])
	}
	d.addTypeBuffer()
	fmt.Fprintf(&d.buffers, "radii = { type = \"float\", values = %s }\nradius = { type = \"float\", size = \"len(pos)\" }\n", floatList(radii...))
	d.addTable("[program]", "code = '''\n"+atomsKernel+"'''")
	d.addTable("[[derive]]", `kernel = "size_atoms"`, `over = "pos"`, `args = { types = "len(radii)" }`, "overwrites = true")
	return `radius = "radius"`
}

func (d *drafter) addTypeBuffer() {
	if !d.hasTypes {
		d.addArrayBuffer("type", "int", "", `array = "type"`)
		d.hasTypes = true
	}
}

// colorByType returns the layer's color entry, which is a map with a stop for each type.
func (d *drafter) colorByType(types []atomType) string {
	present := presentTypes(types)
	if len(present) == 1 {
		return fmt.Sprintf("color = %q", present[0].color)
	}
	d.summary += fmt.Sprintf(" of %d types", len(present))
	d.addTypeBuffer()
	var stops []string
	for _, t := range types {
		stops = append(stops, tomldoc.Quote(t.color))
	}
	return fmt.Sprintf("color = { %s, map = [%s], range = [1, %d] }", d.naming("by", "type"), strings.Join(stops, ", "), len(types))
}

func presentTypes(types []atomType) []atomType {
	return slices.DeleteFunc(slices.Clone(types), func(t atomType) bool { return t.isAbsent })
}

func (d *drafter) addLegend(types []atomType) {
	const most = 12
	if len(types) > most || len(types) == 1 && types[0].radius == 0 {
		return
	}
	for _, t := range types {
		text := "● " + literal(t.label)
		d.addLayer("text", "text = "+tomldoc.Quote(text), "size = 16", fmt.Sprintf("color = %q", t.color))
	}
}

// addBox draws the file's box. One that is upright and stays as it is becomes the axes.
// Without one, the axes leave some room round the atoms of all frames.
func (d *drafter) addBox(c cloud, room float64) error {
	if d.frame.Box == nil {
		margin := mgl64.Vec3{room, room, room}
		d.addLayer("axes", d.axesColor(), boundsEntry(c.low.Sub(margin), c.high.Add(margin)))
		return nil
	}
	low, high := d.frame.Box.Bounds()
	of := data.Selection{Frame: d.selection.Frame, Rows: data.BoxEdges}
	edges, err := d.series.Open(of)
	if err != nil {
		return err
	}
	s, err := d.surveyThroughout(edges, of, data.Layout{Type: elem.Type{Width: 3}, Columns: edges.Default, Stride: 3})
	if err != nil {
		return err
	}
	isUpright := d.host == nil
	for axis, values := range s.Samples {
		isUpright = isUpright && low[axis] < high[axis] && !slices.ContainsFunc(values, func(v float64) bool { return v != low[axis] && v != high[axis] })
		shift := data.Origin{At: c.origin}.Of(axis).Float()
		low[axis], high[axis] = low[axis]-shift, high[axis]-shift
	}
	if isUpright {
		d.addLayer("axes", d.axesColor(), boundsEntry(low, high))
		return nil
	}
	d.addArrayBuffer("box", c.numberType()+"4", "", append(originEntry(c.origin), `part = "box"`)...)
	d.addLayer("lines", d.naming("position", "box"), "width = 1.5", d.axesColor())
	return nil
}
