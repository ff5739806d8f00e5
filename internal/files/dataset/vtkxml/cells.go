package vtkxml

import (
	"tandem/internal/files/dataset/vtkcells"
)

// cellGroup is a Cells element, or one of the four that polydata has in its place.
type cellGroup struct {
	count  int
	points int           // Its piece has this many.
	kind   vtkcells.Kind // All the cells are of this kind, unless there are types.
	// The arrays go by their names in the file. All but the first two may be nil.
	connectivity, offsets, types *dataArray
	faces, faceOffsets           *dataArray
	// Since VTK 9.4, polyhedra refer to a table of faces.
	tableConnectivity, tableOffsets, polyhedronFaces, polyhedronOffsets *dataArray
}

func (d *document) cellGroup(piece *element, section string) (*cellGroup, error) {
	count, err := piece.count("NumberOf"+section, 0)
	g := &cellGroup{count: count, kind: map[string]vtkcells.Kind{
		"Verts": vtkcells.PolyVertex, "Lines": vtkcells.PolyLine, "Polys": vtkcells.Polygon, "Strips": vtkcells.TriangleStrip,
	}[section]}
	if err != nil || count == 0 {
		return g, err
	}
	slots := map[string]**dataArray{"connectivity": &g.connectivity, "offsets": &g.offsets}
	if section == "Cells" {
		slots["types"], slots["faces"], slots["faceoffsets"] = &g.types, &g.faces, &g.faceOffsets
		slots["face_connectivity"], slots["face_offsets"] = &g.tableConnectivity, &g.tableOffsets
		slots["polyhedron_to_faces"], slots["polyhedron_offsets"] = &g.polyhedronFaces, &g.polyhedronOffsets
	}
	for _, e := range piece.child(section).dataArrays() {
		if slot := slots[e.keyword("Name")]; slot != nil {
			*slot, err = d.dataArray(e)
			if err != nil {
				return nil, err
			}
		}
	}
	for _, name := range []string{"connectivity", "offsets", "types"} {
		if slot := slots[name]; slot != nil && *slot == nil {
			return nil, piece.refuse("the piece's %s have no array %q", section, name)
		}
	}
	if g.types != nil && g.types.values < count { // pyevtk writes more types than it has lines.
		return nil, g.types.expect(count)
	}
	return g, g.offsets.expect(count)
}

// walk gives the cells, with firstPoint added to the numbers of their points.
func (g *cellGroup) walk(firstPoint uint32, visit func(vtkcells.Kind, []uint32) error) error {
	cells, types := newLists(g.connectivity, g.offsets), &integers{array: g.types}
	defer cells.close()
	defer types.close()
	polyhedra := g.newPolyhedra()
	defer polyhedra.close()
	for cell := range g.count {
		ids, err := cells.next()
		if err != nil {
			return err
		}
		kind := g.kind
		if g.types != nil {
			n, err := types.next()
			if err != nil {
				return err
			}
			kind = vtkcells.Kind(n)
		}
		if kind == vtkcells.Polyhedron {
			ids, err = polyhedra.faceStream(cell, firstPoint)
		} else {
			err = g.shift(ids, cell, firstPoint)
		}
		if err != nil {
			return err
		}
		if err := visit(kind, ids); err != nil {
			return err
		}
	}
	return nil
}

// shift renumbers points for the joined mesh. It checks them first, or they could land in another piece.
func (g *cellGroup) shift(ids []uint32, cell int, firstPoint uint32) error {
	for i, id := range ids {
		if int(id) >= g.points {
			return g.connectivity.refuse("cell %d uses point %d, but its piece has only %d points, numbered from 0", cell, id, g.points)
		}
		ids[i] += firstPoint
	}
	return nil
}
