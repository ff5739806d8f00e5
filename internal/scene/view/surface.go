package view

import (
	"cmp"
	"slices"

	"tandem/internal/files/data"
	"tandem/internal/files/dataset"
)

// surfaceInBuffers drafts a mesh whose vertices and triangles are buffers, so that an array can colour
// it and a series can play. shading is the layer's entry, or empty.
func (d *drafter) surfaceInBuffers(c cloud, shading string) error {
	var color, bar, indices string
	var err error
	if d.values != nil && d.values.Place == dataset.OnCells {
		// A cell has one value up to its edges, so its triangles share no vertices with those of the next.
		const corners = `part = "corners"`
		d.addBuffer("pos", c.numberType()+"4", nil, "", append(originEntry(c.origin), corners)...)
		color, bar, err = d.colorByArray(corners)
	} else {
		d.addBuffer("pos", c.numberType()+"4", nil, "", originEntry(c.origin)...)
		d.addArrayBuffer("triangles", "uint3", "", `part = "faces"`)
		indices = d.naming("indices", "triangles")
		color, bar, err = d.pointColors(d.ownColors())
	}
	if err != nil {
		return err
	}
	d.addLayer("mesh", d.naming("position", "pos"), indices, shading, cmp.Or(color, meshColor))
	d.addColorBar(bar)
	return nil
}

// ownColors are the columns that colour a PLY file's vertices. Those of any other mesh are an array.
func (d *drafter) ownColors() pointColumns {
	switch {
	case d.frame != nil:
		return pointColumns{value: -1}
	case d.array.Channels() != nil:
		return pointColumns{value: -1, rgb: d.array.Channels()}
	}
	return pointColumns{value: d.savedValue()}
}

// savedValue returns the first column after the positions in a PLY file that --save wrote, or -1.
func (d *drafter) savedValue() int {
	first := max(d.array.Find("z"), d.array.Find("w")) + 1
	if !d.array.HasSavedNames() || first >= len(d.array.Columns) {
		return -1
	}
	return first
}

// segments counts the pieces of the frame's lines.
func (d *drafter) segments() int {
	if d.frame == nil || d.frame.Lines == nil {
		return 0
	}
	a, err := d.series.Open(data.Selection{Frame: d.selection.Frame, Rows: data.Segments})
	if err != nil {
		return 1 // Drawing the lines gives the error.
	}
	return a.Shape[0]
}

// lines drafts a file that has chains of segments, such as streamlines or a network, and no faces.
func (d *drafter) lines() error {
	c, err := d.surveyCloud(d.array.Default)
	if err != nil {
		return err
	}
	d.summary = "lines of " + d.count(d.segments(), "segment")
	d.addBuffer("pos", c.numberType()+"4", nil, "", originEntry(c.origin)...)
	d.addArrayBuffer("segments", "uint2", "", `part = "lines"`)
	color, bar, err := d.pointColors(pointColumns{value: -1})
	if err != nil {
		return err
	}
	d.addLayer("lines", d.naming("position", "pos"), d.naming("indices", "segments"), "width = 2", cmp.Or(color, `color = "#6cc4ff"`))
	d.addLayer("axes", d.axesColor(), d.boundsThroughout(c))
	d.addColorBar(bar)
	return nil
}

// colorsPoints reports whether the array that is to give the colours has a value for each point.
func (d *drafter) colorsPoints() bool {
	if d.values == nil {
		return false
	}
	// Where each point is a cell of its own, as particles often are, the cells' values are the points'.
	return d.values.Place != dataset.OnCells || slices.Equal(d.values.Shape, d.frame.Points.Shape) && d.segments() == 0
}
