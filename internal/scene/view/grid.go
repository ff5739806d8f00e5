package view

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/files/data"
)

// cells is a file taken as a grid.
type cells struct {
	size   []int // x fastest
	layout data.Layout
	picks  []int // the columns that the scene must name
}

func (d *drafter) grid() error {
	g, err := d.cells()
	if err != nil {
		return err
	}
	if len(g.size) > 3 || d.Form == "volume" && len(g.size) != 3 || d.Form == "field" && len(g.size) == 3 {
		return refuse("%s of the shape %v makes no %s", d.array.Kind, d.array.Shape, cmp.Or(d.Form, "field or volume")).
			Try("A field has one or two axes and a volume three; a further, last one may hold 2 to 4 components.")
	}
	s, err := d.array.Survey(g.layout, samples)
	if err != nil {
		return err
	}
	// A palette that is all but black numbers regions, which only its indices show.
	if dark := func(v []float64) bool { return spreadOf(v).at(0.99) < 0.1 }; d.array.Find("index") >= 0 && d.array.Kind == data.Picture &&
		d.Columns == nil && dark(s.Samples[0]) && dark(s.Samples[1]) && dark(s.Samples[2]) {
		d.Columns = []string{"index"}
		return d.grid()
	}
	d.summary = fmt.Sprintf("a %s of %s", []string{"list", "field", "volume"}[len(g.size)-1], strings.ReplaceAll(strings.Trim(fmt.Sprint(g.size), "[]"), " ", " x "))
	if width := g.layout.Type.Width; width > 1 {
		d.vectors(g, s)
		return nil
	}
	if s.Low[0] > s.High[0] {
		return refuse("none of its values is finite").Try("Check the file, and how it is read.")
	}
	d.scalars(g, spreadOf(s.Samples[0]), s.Low[0], s.High[0])
	return nil
}

// cells takes a short last axis for components, unless the others are short too.
func (d *drafter) cells() (g cells, err error) {
	a := d.array
	axes, last := a.Shape, len(a.Shape)-1
	g.layout = data.Layout{Stride: 1, Columns: []int{0}}
	switch {
	case a.Kind == data.Vertices:
		return g, refuse("this is %s, which holds no grid", a.Kind).Try("Leave out --as.")
	case a.Kind == data.Picture && a.Grey:
		g.picks = a.Usual(1)
	case a.Kind == data.Picture:
		g.picks = a.Usual(4)
	case a.Kind == data.Table:
		g.picks = a.Numeric()
	case last >= 2 && axes[last] <= 4 && (last == 3 || d.Form == "field" || d.Form == "" && min(axes[0], axes[1]) > 4):
		g.picks = []int{0, 1, 2, 3}[:axes[last]]
	}
	if d.Columns != nil {
		var e *fault.Error
		if g.picks, e = a.Pick(d.Columns, axes[last]); e != nil {
			return g, e
		}
	}
	if g.picks != nil {
		axes, g.layout.Stride, g.layout.Columns = axes[:last], axes[last], g.picks
	}
	if g.layout.Type.Width = len(g.layout.Columns); a.Kind == data.Table && len(g.picks) > 1 {
		axes, g.layout.Spread, g.layout.Type.Width = []int{axes[0], len(g.picks)}, true, 1
		if d.Columns == nil && a.Text == nil && a.Default == nil {
			g.picks = nil
		}
	} else if g.layout.Type.Width > 4 || len(axes) == 0 || len(axes) == 1 && g.layout.Type.Width > 1 {
		return g, refuse("these columns make no field").Try("Pick up to four of a grid's components, or one of a list's.")
	}
	g.size = slices.Clone(axes)
	slices.Reverse(g.size)
	return g, nil
}

func (d *drafter) scalars(g cells, values spread, low, high float64) {
	kind, more, colormap, label := "float", "", "viridis", "value"
	var origin []float64
	switch {
	case d.array.Kind == data.Picture: // whose own integers mean more to its owner than shares of white
		if kind, label = string(d.array.Scalar), d.name(g.picks[0]); label != "index" {
			colormap = "grey"
			white := map[elem.Scalar]float64{elem.UChar: 255, elem.UShort: 65535}[d.array.Scalar]
			low, high = math.Round(low*white), math.Round(high*white)
			for i := range values {
				values[i] *= white
			}
		}
	case g.layout.Spread && d.array.Columns != nil:
		more = fmt.Sprintf(", size = [%d, %d]", g.size[0], g.size[1])
	}
	if d.array.Kind != data.Picture {
		origin, low, high = values.recentre(low, high)
	}
	read, label := less(origin), shifted(label, origin, 0)
	c := scaleOf(values, low, high, origin)
	if d.summary += fmt.Sprintf(", %s from %.6g to %.6g", label, low, high); c.log {
		colormap = "magma"
	}
	switch len(g.size) {
	case 1:
		d.buffer("field", kind, g.picks, fmt.Sprintf(", size = [%d, 1]", g.size[0]), read...)
		d.layer("image", `source = "field"`, `bounds = [[0, 0], ["len(field)", "len(field) / 4"]]`, c.color("", colormap))
	case 2:
		d.buffer("field", kind, g.picks, more, read...)
		d.layer("image", `source = "field"`, c.color("", colormap))
		d.layer("axes", d.quiet())
	default:
		if d.buffer("field", kind, g.picks, more, read...); !d.volume(g, c, values) {
			return
		}
	}
	d.layer("colorbar", fmt.Sprintf("label = %q", label))
}

// volume keeps the commonest values clear, since they are what surrounds the thing to be seen.
// It reports whether the layer has a map: a mask is a surface.
func (d *drafter) volume(g cells, c scale, values spread) (mapped bool) {
	defer d.table("[camera]", "up = [0, 0, 1]")
	defer d.layer("axes", d.quiet())
	if levels := slices.Compact(slices.Clone(values)); len(levels) == 2 && !c.signed {
		d.layer("isosurface", `source = "field"`, fmt.Sprintf("level = %.7g", (levels[0]+levels[1])/2), `color = "#d9b38c"`)
		return false
	}
	at := func(from, to, share float64) float64 {
		if c.log {
			return from * math.Pow(to/from, share)
		}
		return from + (to-from)*share
	}
	usual, stops := min(max(values.at(0.5), c.low), c.high), []string{}
	if c.signed {
		usual = 0
	}
	for _, stop := range [][2]float64{{-1, 1}, {-0.4, 0.3}, {-0.06, 0}, {0.06, 0}, {0.4, 0.3}, {1, 1}} {
		end := c.high
		if stop[0] < 0 {
			end = c.low
		}
		if reach := math.Abs(end - usual); reach > (c.high-c.low)/4 {
			stops = append(stops, numbers(at(usual, end, math.Abs(stop[0])), stop[1]))
		}
	}
	d.layer("volume", `source = "field"`, "transfer = ["+strings.Join(stops, ", ")+"]", fmt.Sprintf("density = %.3g", 14/float64(slices.Max(g.size))),
		fmt.Sprintf("sampling = %d", max(1, 64/slices.Max(g.size))), c.color("", "plasma"))
	return true
}

// vectors shows colours as they are, and a flow by its lines.
func (d *drafter) vectors(g cells, s data.Survey) {
	width, low, high := g.layout.Type.Width, slices.Min(s.Low), slices.Max(s.High)
	if bytes := d.array.Scalar == elem.UChar; len(g.size) == 2 && width > 2 && (d.array.Kind == data.Picture || bytes || low >= 0 && high <= 1) {
		d.summary += ", as colours"
		if bytes {
			d.buffer("field", "uchar4", g.picks, ", fill = 255")
		} else {
			d.buffer("field", "float4", g.picks, ", fill = 1")
		}
		d.layer("image", `source = "field"`)
		d.layer("axes", d.quiet())
		return
	}
	d.summary += fmt.Sprintf(", with vectors of %d", width)
	d.buffer("field", fmt.Sprint("float", width), g.picks, "")
	if len(g.size) == 2 {
		d.layer("image", `source = "field"`, `filter = "smooth"`, `color = { map = "viridis" }`)
		d.layer("colorbar", `label = "length"`)
		d.layer("streamlines", `source = "field"`, `color = "#ffffff"`, "opacity = 0.55", "width = 1")
	} else {
		d.layer("streamlines", `source = "field"`, "seeds = 300", `color = { map = "plasma" }`)
		d.layer("colorbar", `label = "length"`)
		d.table("[camera]", "up = [0, 0, 1]")
	}
	d.layer("axes", d.quiet())
}
