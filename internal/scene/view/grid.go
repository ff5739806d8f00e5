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
	d.addLayer("axes", labels, d.axesColor())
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
		d.volume(g, scale, values)
	}
	d.addColorBar(label)
}

// solidSide says which of a mask's two values is the body. That is the higher one, unless it is what
// surrounds the other: it then fills most of the grid, and both its first and its last corner.
func solidSide(s data.Survey) string {
	cells, high := s.Samples[0], s.High[0]
	if cells[0] == high && cells[len(cells)-1] == high && distributionOf(cells).quantile(0.5) == high {
		return "below"
	}
	return "above"
}

// maskSurface shows a volume of only two values as the closed surface between them.
func (d *drafter) maskSurface(level float64, solid string) {
	d.addLayer("isosurface", d.naming("source", "field"), fmt.Sprintf("level = %.7g", level), fmt.Sprintf("solid = %q", solid), `color = "#d9b38c"`)
	d.addGridAxes()
	d.addZUpCamera()
}

// volume makes the commonest values transparent, since they surround the thing to be seen.
func (d *drafter) volume(g gridLayout, scale colorScale, values distribution) {
	background := min(max(values.quantile(0.5), scale.low), scale.high)
	if scale.signed {
		background = 0
	}
	// Each stop of the transfer function lies a share of the way from the background to one end of the scale.
	var stops []string
	for _, stop := range []struct{ end, share, opacity float64 }{
		{scale.low, 1, 1}, {scale.low, 0.4, 0.3}, {scale.low, 0.06, 0},
		{scale.high, 0.06, 0}, {scale.high, 0.4, 0.3}, {scale.high, 1, 1},
	} {
		if math.Abs(stop.end-background) <= (scale.high-scale.low)/4 {
			continue // This end is itself background.
		}
		value := background + (stop.end-background)*stop.share
		if scale.log {
			value = background * math.Pow(stop.end/background, stop.share)
		}
		stops = append(stops, floatList(value, stop.opacity))
	}
	longest := slices.Max(g.size)
	d.addLayer("volume", d.naming("source", "field"), "transfer = ["+strings.Join(stops, ", ")+"]", fmt.Sprintf("density = %.3g", 14/d.longestSide(g)),
		fmt.Sprintf("sampling = %d", max(1, 64/longest)), scale.entry("", "plasma"))
	d.addGridAxes()
	d.addZUpCamera()
}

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
	if len(g.size) == 2 && width > 2 && (d.array.Kind == data.Picture || isBytes || inUnitRange && (d.selection.Array == "" || d.array.IsBare() || data.IsColorName(d.selection.Array))) {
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
	d.summary += fmt.Sprintf(", with vectors of %d", width)
	d.addBuffer("field", fmt.Sprint(vectorType(s), width), g.picks, "")
	label := "length"
	if d.selection.Array != "" {
		label += " of " + d.labelOf(d.selection.Array)
	}
	color := func(colormap string) string {
		if d.plays() {
			return lengthScale(s).entry("", colormap)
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
