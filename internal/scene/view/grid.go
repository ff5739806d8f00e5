package view

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/files/data"
	"tandem/internal/scene/tomldoc"
)

// gridLayout says how a file is taken as a grid.
type gridLayout struct {
	size   []int // The axes are in a scene's order, with x first.
	layout data.Layout
	picks  []int // The scene must name these columns. It is nil if the default ones are right.
}

// grid drafts a list, a field or a volume.
func (d *drafter) grid() error {
	g, err := d.gridLayout()
	if err != nil {
		return err
	}
	if len(g.size) > 3 || d.Form == "volume" && len(g.size) != 3 || d.Form == "field" && len(g.size) == 3 {
		return refuse("%s of the shape %v makes no %s", d.array.Kind, d.array.Shape, cmp.Or(d.Form, "field or volume")).
			Try("A field has one or two axes and a volume three; a further, last one may hold 2 to 4 components.")
	}
	s, err := d.surveyThroughout(d.array, d.selection, g.layout)
	if err != nil {
		return err
	}
	if d.Columns == nil && d.isLabelImage(s) {
		d.Columns = []string{"index"}
		return d.grid()
	}
	kind := []string{"list", "field", "volume"}[len(g.size)-1]
	var sizes []string
	for _, n := range g.size {
		sizes = append(sizes, strconv.Itoa(n))
	}
	d.summary = fmt.Sprintf("a %s of %s", kind, strings.Join(sizes, " x "))
	d.describePlacement()
	if g.layout.Type.Width > 1 {
		d.vectors(g, s)
		return nil
	}
	if s.Low[0] > s.High[0] {
		return refuse("none of its values is finite").Try("Check the file, and how it is read.")
	}
	d.scalars(g, s)
	return nil
}

// describePlacement adds the size of a cell to the summary, if the file states one.
func (d *drafter) describePlacement() {
	p := d.array.Placement
	if p == nil {
		return
	}
	var sides []string
	for _, spacing := range p.Spacing {
		sides = append(sides, fmt.Sprintf("%.4g", spacing))
	}
	d.summary += " with a spacing of " + strings.Join(sides, " x ")
	if p.Tilt >= 0.5 {
		d.summary += fmt.Sprintf(", along its own axes, which are tilted by %.0f°", p.Tilt)
	}
}

// addGridAxes names the axes as the file does.
func (d *drafter) addGridAxes() {
	labels := ""
	if p := d.array.Placement; p != nil {
		var names []string
		for _, name := range p.Names {
			names = append(names, tomldoc.Quote(name))
		}
		labels = "labels = [" + strings.Join(names, ", ") + "]"
	}
	d.addLayer("axes", labels, d.axesColor(), d.boundsOfMovingGrid())
}

// boundsOfMovingGrid returns the entry of axes that hold all frames, or none for a grid that stays in its place.
func (d *drafter) boundsOfMovingGrid() string {
	if !d.plays() || d.array.Placement == nil {
		return ""
	}
	all, _ := d.series.Placements(d.selection) // The scene reports any error.
	if len(all) < 2 {
		return ""
	}
	var low, high [3]float64
	for i, p := range all {
		for axis, corner := range p.Corner {
			end := corner + p.Spacing[axis]*float64(d.array.Shape[len(p.Corner)-1-axis])
			if i == 0 {
				low[axis], high[axis] = corner, end
			}
			low[axis], high[axis] = min(low[axis], corner), max(high[axis], end)
		}
	}
	return boundsEntry(low, high)
}

// longestSide is in the world's units.
func (d *drafter) longestSide(g gridLayout) (longest float64) {
	for axis, cells := range g.size {
		spacing := 1.0
		if p := d.array.Placement; p != nil {
			spacing = p.Spacing[axis]
		}
		longest = max(longest, float64(cells)*spacing)
	}
	return longest
}

// isLabelImage reports whether the file is a picture with a palette that is all but black. Such a
// palette numbers regions, which only its indices show.
func (d *drafter) isLabelImage(s data.Survey) bool {
	if d.array.Kind != data.Picture || d.array.Find("index") < 0 {
		return false
	}
	isDark := func(channel int) bool { return distributionOf(s.Samples[channel]).quantile(0.99) < 0.1 }
	return isDark(0) && isDark(1) && isDark(2)
}

// gridLayout works out which of the file's axes are the grid's, and which columns its cells hold.
func (d *drafter) gridLayout() (gridLayout, error) {
	a := d.array
	if a.Kind == data.Vertices || d.hasPlaces {
		return gridLayout{}, refuse("this is %s, which holds no grid", a.Kind).Try("Leave out --as.")
	}
	if g := d.savedGrid(); g != nil && d.Columns == nil {
		d.selection.Array, _ = a.FirstOfGrid()
		return *g, nil
	}
	axes, last := a.Shape, len(a.Shape)-1
	g := gridLayout{layout: data.Layout{Stride: 1, Columns: []int{0}}, picks: d.defaultGridColumns()}
	if d.Columns != nil {
		picks, err := a.Pick(d.Columns, axes[last])
		if err != nil {
			return gridLayout{}, err
		}
		g.picks = picks
	}
	if g.picks != nil {
		g.layout.Stride = axes[last]
		g.layout.Columns = g.picks
		axes = axes[:last]
	}
	width := len(g.layout.Columns)
	switch {
	case a.Kind == data.Table && width > 1:
		// A table's columns are the x axis of a field of scalars.
		axes = []int{axes[0], width}
		g.layout.Spread = true
		width = 1
		if d.Columns == nil && a.Text == nil && a.Default == nil {
			g.picks = nil
		}
	case width > 4 || len(axes) == 0 || len(axes) == 1 && width > 1:
		return gridLayout{}, refuse("these columns make no field").Try("Pick up to four of a grid's components, or one of a list's.")
	}
	if a.Kind == data.Arrays && width == len(a.Columns) && d.Columns == nil {
		g.picks = nil
	}
	g.layout.Type.Width = width
	g.size = slices.Clone(axes)
	slices.Reverse(g.size)
	return g, nil
}

// savedGrid returns the layout of a table whose rows are the cells of a grid, as --save writes it, or else nil.
func (d *drafter) savedGrid() *gridLayout {
	n := d.array.CellColumns()
	if n == 0 {
		return nil
	}
	size, err := d.array.GridAxes(n)
	if err != nil { // The first columns only happen to be called i and j.
		return nil
	}
	slices.Reverse(size)
	_, columns := d.array.FirstOfGrid()
	return &gridLayout{size: size, layout: d.rows(columns)}
}

// defaultGridColumns returns the columns to show if the user picks none, or nil if every axis of the
// file is one of the grid's.
func (d *drafter) defaultGridColumns() []int {
	a := d.array
	switch {
	case a.Kind == data.Picture && a.Grey:
		return a.DefaultColumns(1)
	case a.Kind == data.Picture:
		return a.DefaultColumns(4)
	case a.Kind == data.Table:
		return a.Numeric()
	case a.Kind == data.Arrays && (len(a.Default) > 4 || len(a.Shape) == 2): // Of a tensor, the first component is shown.
		return a.Default[:1]
	case a.Kind == data.Arrays:
		return a.Default
	}
	// A short last axis holds the components of vectors, unless the array is a volume that is short on
	// another axis too.
	axes, last := a.Shape, len(a.Shape)-1
	if last < 2 || axes[last] > 4 {
		return nil
	}
	if last == 3 || d.Form == "field" || d.Form == "" && min(axes[0], axes[1]) > 4 {
		return []int{0, 1, 2, 3}[:axes[last]]
	}
	return nil
}

// scalars drafts a grid with one value in each cell.
func (d *drafter) scalars(g gridLayout, s data.Survey) {
	values, low, high := distributionOf(s.Samples[0]), s.Low[0], s.High[0]
	colormap, label := "viridis", d.labelOf(d.selection.Array)
	if d.array.Kind == data.Arrays && g.picks != nil {
		label = d.columnName(g.picks[0])
	}
	var bufferType string
	var origin []elem.Number
	if d.array.Kind == data.Picture {
		// A picture's own integers mean more to its owner than shares of white do.
		bufferType = string(d.array.Scalar)
		label = d.columnName(g.picks[0])
		if label != "index" {
			colormap = "grey"
			white := map[elem.Scalar]float64{elem.UChar: 255, elem.UShort: 65535}[d.array.Scalar]
			low, high = math.Round(low*white), math.Round(high*white)
			for i := range values {
				values[i] *= white
			}
		}
	} else {
		origin, low, high = values.recentre(low, high)
		bufferType = realType(max(-low, high))
	}
	d.summary += fmt.Sprintf(", %s from %.6g to %.6g", label, low, high)
	if origin != nil {
		d.summary += ", after subtracting " + data.List(origin)
	}
	scale := colorScaleOf(values, low, high, origin)
	scale.hasGaps = d.frame != nil && len(g.size) < 3 && len(values) < len(s.Samples[0])
	if scale.log {
		colormap = "magma"
	}

	sizeEntry := ""
	if len(g.size) == 1 {
		sizeEntry = fmt.Sprintf(", size = [%d, 1]", g.size[0])
	} else if g.layout.Spread && d.array.Columns != nil {
		sizeEntry = fmt.Sprintf(", size = [%d, %d]", g.size[0], g.size[1])
	}
	d.addBuffer("field", bufferType, g.picks, sizeEntry, originEntry(origin)...)

	switch len(g.size) {
	case 1:
		d.addLayer("image", d.naming("source", "field"), fmt.Sprintf(`bounds = [[0, 0], ["len(%s)", "len(%[1]s) / 4"]]`, d.name("field")), scale.entry("", colormap))
	case 2:
		d.addLayer("image", d.naming("source", "field"), scale.entry("", colormap))
		d.addGridAxes()
	default:
		if levels := slices.Compact(slices.Clone(values)); len(levels) == 2 && !scale.signed {
			d.maskSurface((levels[0]+levels[1])/2, solidSide(s))
			return
		}
		if d.array.Placement != nil && isCT(values) {
			d.scanOfCT(g, high)
			break
		}
		d.volume(g, scale, values)
	}
	d.addColorBar(label)
}
