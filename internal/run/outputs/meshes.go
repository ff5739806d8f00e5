package outputs

import (
	"math"
	"slices"

	"tandem/internal/elem"
	"tandem/internal/engine"
	"tandem/internal/files/export"
	"tandem/internal/plan"
	"tandem/internal/scene"
	"tandem/internal/scene/formula"
)

// mesh says where the triangles of a save come from.
type mesh struct {
	// indices names a buffer or a field. If it is empty, the triangles follow from the positions' size.
	indices string
	// count is how many triangles a layer draws, or nil if no layer draws them.
	count *formula.Formula
}

// findMesh returns the mesh whose positions are the first field, or nil if they are only points.
// Indices that the save names come before those that the scene has for the positions.
func findMesh(p *plan.Plan, fields []export.Field) *mesh {
	positions, others := fields[0], fields[1:]
	for _, f := range others {
		if isIndexBuffer(p, f.Name) {
			return indexedMesh(p, positions.Name, f.Name)
		}
	}
	own := sceneMesh(p, positions.Name)
	for _, f := range others {
		isFaceColor := own != nil && f.Type.Scalar == elem.UChar
		if f.HoldsTriples() && !isFaceColor && !slices.Equal(f.Axes, positions.Axes) {
			return &mesh{indices: f.Name}
		}
	}
	return own
}

// isIndexBuffer reports whether a mesh layer takes its indices from a buffer or field, or it reads a file's faces.
func isIndexBuffer(p *plan.Plan, name string) bool {
	return slices.ContainsFunc(p.Layers, func(l *plan.Layer) bool { return indicesOf(l) == name }) ||
		slices.ContainsFunc(p.Buffers, func(b *scene.Buffer) bool { return b.Name == name && b.HoldsFaces })
}

func indicesOf(layer *plan.Layer) string {
	if layer.Indices == nil {
		return ""
	}
	return layer.Indices.Name
}

// indexedMesh takes the count from a layer that draws the indices, and if possible with the same positions.
func indexedMesh(p *plan.Plan, positions, indices string) *mesh {
	m := &mesh{indices: indices}
	for _, layer := range p.Layers {
		switch {
		case indicesOf(layer) != indices:
		case layer.Positions.Name == positions:
			m.count = layer.Triangles
			return m
		case m.count == nil:
			m.count = layer.Triangles
		}
	}
	return m
}

// sceneMesh returns the mesh of the first layer that draws the positions as one, or else that of their file.
func sceneMesh(p *plan.Plan, positions string) *mesh {
	for _, layer := range p.Layers {
		if layer.Triangles != nil && layer.Positions.Name == positions {
			return &mesh{indices: indicesOf(layer), count: layer.Triangles}
		}
	}
	for _, b := range p.Buffers {
		if b.Name != positions {
			continue
		}
		if faces := p.FacesOf(b); faces != nil {
			return indexedMesh(p, positions, faces.Name)
		}
	}
	return nil
}

// planMesh has the save write triangles too, if its first field holds the positions of a mesh.
func (s *save) planMesh(p *plan.Plan, flag scene.Setting) error {
	fields, err := s.choose(s.fields(p, p.TypicalVars()))
	if err != nil {
		return err
	}
	s.mesh = findMesh(p, fields)
	if s.mesh == nil || s.mesh.indices == "" {
		return nil
	}
	whole, _, _ := elem.SplitName(s.mesh.indices)
	b, err := p.BufferNamed(whole, flag.Pos)
	if err != nil {
		return err
	}
	if !slices.Contains(s.buffers, b) {
		s.buffers = append(s.buffers, b)
	}
	return nil
}

// join gives the positions their faces, and takes the indices out of the chosen fields.
func (m *mesh) join(chosen, wholes []export.Field) ([]export.Field, error) {
	positions, others := chosen[0], chosen[1:]
	positions.Faces = &export.Faces{Count: math.MaxInt}
	if m.indices != "" {
		indices, err := fieldNamed(wholes, m.indices)
		if err != nil {
			return nil, err
		}
		positions.Faces.Indices = &indices
	}
	others = slices.DeleteFunc(others, func(f export.Field) bool { return f.Name == m.indices })
	return append([]export.Field{positions}, others...), nil
}

// liveCount is how many of the triangles are in use now. A save without a mesh or a layer has no limit.
func (s *save) liveCount(w *engine.Window) (int, error) {
	if s.mesh == nil || s.mesh.count == nil {
		return math.MaxInt, nil
	}
	count, err := w.Value(s.mesh.count)
	return int(count), err
}
