package view

import (
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"tandem/internal/fault"
	"tandem/internal/files/data"
	"tandem/internal/scene"
)

// mesh drafts a surface of triangles.
func (d *drafter) mesh() error {
	m, err := data.ReadMesh(d.Path, scene.File{Path: d.Path}.Open, nil, nil)
	if err != nil {
		return err
	}
	s, err := d.survey(d.array.Default, d.array.Shape[1])
	if err != nil {
		return err
	}
	c, err := d.cloudOf(s)
	if err != nil {
		return err
	}
	d.summary = "a mesh of " + fault.Count(len(m.Triangles), "triangle")
	keys := []string{"file = " + d.file}
	if c.origin != nil {
		d.summary += ", less " + data.List(c.origin)
		keys = append(keys, originEntry(c.origin)...)
	}
	if m.Colors == nil {
		keys = append(keys, `color = "#d9b38c"`)
	}
	if hasSharpEdges(m) {
		keys = append(keys, `shading = "flat"`)
	}
	d.addLayer("mesh", keys...)
	d.addLayer("axes", d.axesColor())
	// CAD programs and maps have z up. The modellers and scanners that write PLY mostly have y up.
	if c.low[2] < c.high[2] && (c.origin != nil || strings.HasSuffix(strings.ToLower(d.Path), ".stl")) {
		d.addZUpCamera()
	}
	return nil
}

// hasSharpEdges reports whether smooth shading would bend the light by some 25° on average, and so blur real edges.
func hasSharpEdges(m *data.Mesh) bool {
	vertex := func(i uint32) mgl64.Vec3 { // An area may be beyond the range of a float.
		p := m.Positions[i]
		return mgl64.Vec3{float64(p[0]), float64(p[1]), float64(p[2])}
	}
	normal := func(t [3]uint32) mgl64.Vec3 {
		a := vertex(t[0])
		return vertex(t[1]).Sub(a).Cross(vertex(t[2]).Sub(a))
	}
	sums, area := make([]mgl64.Vec3, len(m.Positions)), 0.0
	for _, t := range m.Triangles {
		n := normal(t)
		for _, corner := range t {
			sums[corner] = sums[corner].Add(n)
			area += n.Len()
		}
	}
	// The normals at a vertex add up to their full length only if they agree.
	agreed := 0.0
	for _, sum := range sums {
		agreed += sum.Len()
	}
	return agreed < 0.9*area
}
