package view

import (
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/files/data"
)

const meshColor = `color = "#d9b38c"`

// mesh drafts a surface of triangles.
func (d *drafter) mesh() error {
	m, err := d.array.Mesh(nil, nil)
	if err != nil {
		return err
	}
	c, err := d.surveyCloud(d.array.Default)
	if err != nil {
		return err
	}
	d.summary = "a mesh of " + d.count(len(m.Triangles), "triangle")
	if c.origin != nil {
		d.summary += ", less " + data.List(c.origin)
	}
	isSTL, shading := strings.HasSuffix(strings.ToLower(d.Path), ".stl"), ""
	bends, hasCreases := sharpnessOf(m)
	// Smooth shading would smear a crease over its neighbours, which on a solver's mesh falsifies the colours.
	if bends || hasCreases && d.values != nil || isSTL && d.series.Frames() > 1 {
		shading = `shading = "flat"`
	}
	if d.frame != nil || d.series.Frames() > 1 || m.Colors == nil && d.savedValue() >= 0 {
		if err := d.surfaceInBuffers(c, shading); err != nil {
			return err
		}
	} else {
		keys := append([]string{"file = " + d.file}, originEntry(c.origin)...)
		if m.Colors == nil {
			keys = append(keys, meshColor)
		}
		d.addLayer("mesh", append(keys, shading)...)
	}
	d.addLayer("axes", d.axesColor(), d.boundsThroughout(c))
	// CAD programs and maps have z up. The modellers and scanners that write PLY mostly have y up.
	if c.low[2] < c.high[2] && (c.origin != nil || isSTL) {
		d.addZUpCamera()
	} else if c.high[0]-c.low[0] < c.high.Sub(c.low).Len()/50 { // The usual camera would see a cut across x from its edge.
		d.addTable("[camera]", "adjust = { orbit = [50, -10] }")
	}
	return nil
}

// sharpnessOf reports whether smooth shading would bend the light by some 25° on average, and so blur
// real edges, and whether it would at more than a few vertices.
func sharpnessOf(m *data.Mesh) (bends, hasCreases bool) {
	vertex := func(i uint32) mgl64.Vec3 { // An area may be beyond the range of a float.
		p := m.Positions[i]
		return mgl64.Vec3{float64(p[0]), float64(p[1]), float64(p[2])}
	}
	normal := func(t [3]uint32) mgl64.Vec3 {
		a := vertex(t[0])
		return vertex(t[1]).Sub(a).Cross(vertex(t[2]).Sub(a))
	}
	sums, areas := make([]mgl64.Vec3, len(m.Positions)), make([]float64, len(m.Positions))
	for _, t := range m.Triangles {
		n := normal(t)
		for _, corner := range t {
			sums[corner] = sums[corner].Add(n)
			areas[corner] += n.Len()
		}
	}
	// The normals at a vertex add up to their full length only if they agree.
	var agreed, area, creased float64
	for i, sum := range sums {
		agreed += sum.Len()
		area += areas[i]
		if sum.Len() < 0.85*areas[i] {
			creased += areas[i]
		}
	}
	return agreed < 0.9*area, creased > area/500
}
