package view

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/files/data"
)

// vectorType returns the type of a vector field's components. No origin can be subtracted from vectors,
// so those that differ only past the digits of a float need doubles.
func vectorType(s data.Survey) string {
	size, spread := max(-slices.Min(s.Low), slices.Max(s.High)), 0.0
	for i := range s.Low {
		spread = max(spread, s.High[i]-s.Low[i])
	}
	if spread > 0 && spread < size/1e5 {
		return "double"
	}
	return realType(size)
}

// vectors drafts a grid with a vector in each cell. It shows colours as they are, and a flow by its streamlines.
func (d *drafter) vectors(g gridLayout, s data.Survey) {
	width := g.layout.Type.Width
	isBytes := d.array.Scalar == elem.UChar
	inUnitRange := slices.Min(s.Low) >= 0 && slices.Max(s.High) <= 1
	if len(g.size) == 2 && width > 2 && (d.array.Kind == data.Picture || isBytes || inUnitRange && (d.selection.Array == "" && d.frame == nil || d.array.IsBare() || data.IsColorName(d.selection.Array))) {
		d.summary += ", as colours"
		if isBytes {
			d.addBuffer("field", "uchar4", g.picks, ", fill = 255")
		} else {
			d.addBuffer("field", "float4", g.picks, ", fill = 1")
		}
		d.addLayer("image", d.naming("source", "field"))
		d.addGridAxes()
		return
	}
	if len(g.size) == 3 && width > 2 && isBytes {
		d.summary += ", by the brightness of its colours"
		d.addBuffer("field", "uchar4", g.picks, "")
		d.addVolume(g, 14, "transfer = [[25, 0], [180, 0.3], [440, 1]]", `color = { map = "plasma", range = [0, 440] }`)
		return
	}
	d.summary += fmt.Sprintf(", with vectors of %d", width)
	d.addBuffer("field", fmt.Sprint(vectorType(s), width), g.picks, "")
	label := "length"
	if d.selection.For.Columns != nil {
		label += " of " + strings.Join(d.Columns, ", ")
	} else if d.selection.Array != "" {
		label += " of " + d.labelOf(d.selection.Array)
	}
	color := func(colormap string) string {
		if d.plays() || d.frame != nil {
			scale := lengthScale(s)
			scale.hasGaps = slices.ContainsFunc(s.Samples[0], math.IsNaN)
			return scale.entry("", colormap)
		}
		return fmt.Sprintf("color = { map = %q }", colormap)
	}
	if len(g.size) == 2 {
		d.addLayer("image", d.naming("source", "field"), `filter = "smooth"`, color("viridis"))
		d.addColorBar(label)
		d.addLayer("streamlines", d.naming("source", "field"), `color = "#ffffff"`, "opacity = 0.55", "width = 1")
	} else {
		d.addLayer("streamlines", d.naming("source", "field"), "seeds = 300", color("plasma"))
		d.addColorBar(label)
		d.addZUpCamera()
	}
	d.addGridAxes()
}
