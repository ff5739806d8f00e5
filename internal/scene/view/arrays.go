package view

import (
	"cmp"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/files/data"
	"tandem/internal/files/dataset"
	"tandem/internal/scene/tomldoc"
)

// chooseArrays settles which of a frame's arrays gives the shape of the picture, and which its colours.
func (d *drafter) chooseArrays() error {
	if _, err := data.Named(d.frame, d.Color); err == nil && d.Columns == nil && d.Array == "" {
		d.Array, d.Color = d.Color, ""
	}
	if d.Columns == nil && d.Form != "field" && d.Form != "volume" {
		d.Columns = coordinateLists(d.frame)
	}
	if d.frame.Points == nil && d.Columns != nil && !data.CountsColumns(d.Columns) {
		if first, err := data.Named(d.frame, d.Columns[0]); err == nil {
			return d.joinArrays(first)
		}
	}
	shown, err := d.shownArray()
	if err != nil {
		return err
	}
	places := cmp.Or(d.frame.Points, positionsFor(d.frame, shown))
	switch {
	case shown == nil && places == nil:
		return refuse("the file holds no array to show").Try("%s", data.Listing(d.frame))
	case places == nil || d.Form == "field" || d.Form == "volume" || shown != nil && shown.Place == dataset.Free && places == d.frame.Points && shown != places:
		shown = cmp.Or(shown, places)
		d.selection.Array = shown.Name
		d.selection.Orient = shown.Grid != nil || slices.Contains(shown.Shape, 1)
		return nil
	case places != d.frame.Points:
		d.selection.Array = places.Name
	}
	d.hasPlaces = true
	if shown != places {
		d.values = shown
	}
	return nil
}

// joinArrays takes the columns from several arrays: the coordinates of points if those are lists, and
// otherwise the components of a grid's vectors, as u and v are.
func (d *drafter) joinArrays(first *dataset.Array) (err error) {
	d.selection.For.Columns = d.Columns
	d.hasPlaces = len(first.Shape) == 1 && len(d.Columns) > 1
	d.selection.Orient = !d.hasPlaces && first.Grid != nil
	if d.hasPlaces && d.Array != "" {
		d.values, err = data.Named(d.frame, d.Array)
	}
	return err
}

// coordinateLists names the arrays x, y and perhaps z of an archive in which all arrays are as long. It returns
// nil for any other, such as one in which they are the axes of a grid.
func coordinateLists(f *dataset.Frame) (names []string) {
	all := data.Showable(f)
	if f.Points != nil || slices.ContainsFunc(all, func(a *dataset.Array) bool { return len(a.Shape) != 1 || a.Shape[0] != all[0].Shape[0] }) {
		return nil
	}
	for _, axis := range []string{"x", "y", "z"} {
		a, err := data.Named(f, axis)
		if err != nil {
			break
		}
		names = append(names, a.Name)
	}
	if len(names) < 2 {
		return nil
	}
	return names
}

// shownArray is the one that the user has named, or else the most likely one whose values are not all
// the same. It may be nil.
func (d *drafter) shownArray() (*dataset.Array, error) {
	const mostTries = 6
	if d.Array != "" {
		return data.Named(d.frame, d.Array)
	}
	likely := likelyArrays(d.frame)
	if len(likely) > 1 || d.frame.Points != nil {
		if i := slices.IndexFunc(likely[:min(len(likely), mostTries)], d.varies); i >= 0 {
			return likely[i], nil
		}
	}
	if len(likely) == 0 || d.frame.Points != nil && d.Form != "field" && d.Form != "volume" {
		return nil, nil
	}
	return likely[0], nil
}

// likelyArrays has first those that the file marks, and lists of positions. In an archive, the largest come next.
func likelyArrays(f *dataset.Frame) []*dataset.Array {
	all := data.Showable(f)
	if len(all) == 0 && f.Points == nil {
		all = slices.DeleteFunc(slices.Clone(f.Arrays), func(a *dataset.Array) bool { return a.Scalars() <= 1 })
	}
	rank := func(a *dataset.Array) int {
		switch {
		case a.Active || isListOfPositions(a):
			return math.MaxInt
		case a.Place != dataset.Free:
			return 1
		case len(a.Shape) > 3 && a.Shape[0] > 1 && a.Shape[len(a.Shape)-1] > 4: // It has too many axes to be drawn.
			return 0
		}
		return a.Scalars()
	}
	slices.SortStableFunc(all, func(a, b *dataset.Array) int { return cmp.Compare(rank(b), rank(a)) })
	return all
}

// varies reports whether an array has more than one value. Of a series it looks at the last frame, since
// a simulation often starts from rest. The types of atoms always count, and so does an array that cannot be read.
func (d *drafter) varies(a *dataset.Array) bool {
	of := data.Selection{Frame: d.selection.Frame, Array: a.Name}
	if d.plays() {
		of.Frame = d.series.Frames() - 1
	}
	opened, err := d.series.Open(of)
	if err != nil || d.frame.Atoms || slices.Contains(opened.Shape, 0) {
		return true
	}
	width := max(a.Components, 1)
	columns := []int{0, 1, 2}[:min(width, 3)]
	s, err := opened.Survey(data.Layout{Type: elem.Type{Width: len(columns)}, Columns: columns, Stride: width}, 1)
	return err != nil || !slices.Equal(s.Low, s.High)
}

// isListOfPositions goes by the name and the shape of an array in an archive.
func isListOfPositions(a *dataset.Array) bool {
	name := strings.ToLower(path.Base(a.Name))
	return a.Components == 0 && len(a.Shape) == 2 && a.Shape[1] >= 2 && a.Shape[1] <= 4 &&
		slices.Contains([]string{"pos", "position", "positions", "points", "coordinates", "coords", "xyz", "vertices"}, name)
}

// positionsFor returns the list of positions in an archive for which an array has a value each, or nil.
func positionsFor(f *dataset.Frame, values *dataset.Array) *dataset.Array {
	if values == nil || len(values.Shape) == 0 || len(values.Shape) > 2 || len(values.Shape) == 2 && values.Shape[1] > 16 {
		return nil
	}
	for _, a := range f.Arrays {
		if isListOfPositions(a) && path.Dir(a.Name) == path.Dir(values.Name) && a.Shape[0] == values.Shape[0] {
			return a
		}
	}
	return nil
}

// listOtherArrays ends the summary with the arrays that are not shown.
func (d *drafter) listOtherArrays() {
	const most = 12
	var names []string
	for _, a := range data.Showable(d.frame) {
		if !slices.Contains(d.Columns, a.Name) && a.Name != d.selection.Array && (d.values == nil || a.Name != d.values.Name) {
			names = append(names, fmt.Sprintf("%.40s", a.Name))
		}
	}
	if len(names) > most {
		names = append(names[:most], fmt.Sprintf("and %d more", len(names)-most))
	}
	if names != nil {
		d.summary += "; it also has " + strings.Join(names, ", ")
	}
}

// labelOf names an array on a colour bar.
func (d *drafter) labelOf(name string) string {
	if d.frame == nil || name == "" {
		return cmp.Or(name, "value")
	}
	a, _ := data.Named(d.frame, name)                                          // It was found before.
	if name == "volume" && d.frame.Points == nil && len(d.frame.Arrays) == 1 { // A scan's format gives its values no name.
		name = "value"
	}
	if a != nil && a.Unit != "" {
		return name + " (" + a.Unit + ")"
	}
	return name
}

// colorByArray adds the buffer of the array that colours a frame's points or cells. It returns the
// layer's color entry and the colour bar's label. read has further entries of the buffer's read table.
func (d *drafter) colorByArray(read ...string) (color, bar string, err error) {
	of := data.Selection{Frame: d.selection.Frame, Array: d.values.Name}
	a, err := d.series.Open(of)
	if err != nil {
		return "", "", err
	}
	if err := a.Vouch(); err != nil {
		return "", "", err
	}
	width := 1
	if len(a.Shape) > 1 {
		width = a.Shape[len(a.Shape)-1]
	}
	layout := data.Layout{Type: elem.Type{Width: width}, Stride: width, Columns: []int{0, 1, 2, 3}[:min(width, 4)]}
	more, bar := "", d.labelOf(d.values.Name)
	if width > 4 || width == 1 && len(a.Shape) > 1 && a.IsBare() { // Of a tensor, the first component is shown.
		layout.Type.Width, layout.Columns = 1, []int{0}
		more = ", columns = [0]"
	}
	if width > 4 {
		bar += ", component 0"
	}
	s, err := d.surveyThroughout(a, of, layout)
	if err != nil {
		return "", "", err
	}
	read = append(read, "array = "+tomldoc.Quote(d.values.Name))
	if isColor := a.Scalar == elem.UChar || data.IsColorName(d.values.Name); isColor && (width == 3 || width == 4) {
		if bufferType, white, ok := d.colorType(s); ok {
			d.addArrayBuffer("colours", bufferType, fmt.Sprint(", columns = [0, 1, 2], fill = ", white), read...)
			return d.naming("color", "colours"), "", nil
		}
	}
	d.summary += ", coloured by " + d.values.Name
	if layout.Type.Width > 1 {
		d.addArrayBuffer("value", fmt.Sprint(vectorType(s), width), "", read...)
		return lengthScale(s).entry(d.naming("by", "value"), "viridis"), "length of " + bar, nil
	}
	values := distributionOf(s.Samples[0])
	origin, low, high := values.recentre(s.Low[0], s.High[0])
	d.addArrayBuffer("value", realType(max(-low, high)), more, append(read, originEntry(origin)...)...)
	return colorScaleOf(values, low, high, origin).entry(d.naming("by", "value"), "viridis"), bar, nil
}

// lengthScale runs from the shortest to the longest of the sampled vectors.
func lengthScale(s data.Survey) colorScale {
	lengths := make([]float64, len(s.Samples[0]))
	longest := 0.0 // No vector is shorter than one of its components, and those are known beyond the sample.
	for c, values := range s.Samples[:min(len(s.Samples), 3)] {
		for i, v := range values {
			lengths[i] = math.Hypot(lengths[i], v)
		}
		longest = max(longest, -s.Low[c], s.High[c])
	}
	sorted := distributionOf(lengths)
	return colorScaleOf(sorted, sorted.quantile(0), max(longest, sorted.quantile(1)), nil)
}
