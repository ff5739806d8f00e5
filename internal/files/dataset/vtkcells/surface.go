package vtkcells

import (
	"math"
	"slices"
)

// Surface is for a Frame's Surface, in a mesh of so many points. It gives the flat cells, and then those
// faces of solid cells that no other shares, both in the order of the cells. Curved solids are taken by their corners.
func Surface(cells Walk, points int) func(polygon func(cell int, corners []uint32) error) error {
	return func(polygon func(cell int, corners []uint32) error) error {
		var cut cutter
		outer := faceSet{}
		err := cells.each(points, func(cell int, kind Kind, ids []uint32) error {
			switch shapes[kind].dimensions {
			case 2:
				return cut.flat(cell, kind, ids, polygon)
			case 3:
				return cut.faces(cell, kind, ids, outer.toggle)
			}
			return nil
		})
		if err != nil || len(outer) == 0 {
			return err
		}

		// Walking the cells again saves keeping the corners and the cell of each face.
		marked := outer.points(points)
		isMarked := func(id uint32) bool { return marked[id] }
		ifOuter := func(cell int, corners []uint32) error {
			if !outer.take(corners) {
				return nil
			}
			return polygon(cell, corners)
		}
		return cells.each(points, func(cell int, kind Kind, ids []uint32) error {
			if shapes[kind].dimensions != 3 || kind != Polyhedron && !slices.ContainsFunc(ids, isMarked) {
				return nil
			}
			return cut.faces(cell, kind, ids, ifOuter)
		})
	}
}

// Lines is for a Frame's Lines, in a mesh of so many points.
func Lines(cells Walk, points int) func(chain func(cell int, corners []uint32) error) error {
	return func(chain func(cell int, corners []uint32) error) error {
		var ordered []uint32
		return cells.each(points, func(cell int, kind Kind, ids []uint32) error {
			switch {
			case shapes[kind].dimensions != 1 || len(ids) < 2:
				return nil
			case kind == Line || kind == PolyLine:
				return chain(cell, ids)
			case kind == BezierCurve: // Its other points are not on the curve.
				return chain(cell, ids[:2])
			}
			// A curve lists both its ends first.
			ordered = append(ordered[:0], ids[0])
			ordered = append(ordered, ids[2:]...)
			ordered = append(ordered, ids[1])
			return chain(cell, ordered)
		})
	}
}

// cutter takes checked cells apart into polygons without allocating.
type cutter struct{ corners []uint32 }

// flat gives the polygons of a cell of two dimensions.
func (c *cutter) flat(cell int, kind Kind, ids []uint32, polygon func(int, []uint32) error) error {
	switch kind {
	case Polygon:
		if len(ids) < 3 {
			return nil
		}
		return polygon(cell, ids)
	case QuadraticPolygon: // The corners come first, and then the middles of the edges.
		c.corners = c.corners[:0]
		for i := range len(ids) / 2 {
			c.corners = append(c.corners, ids[i], ids[len(ids)/2+i])
		}
		return polygon(cell, c.corners)
	case TriangleStrip:
		for i := 0; i+2 < len(ids); i++ {
			c.corners = append(c.corners[:0], ids[i+i%2], ids[i+1-i%2], ids[i+2])
			if err := c.giveDistinct(cell, polygon); err != nil {
				return err
			}
		}
		return nil
	}
	for _, piece := range shapes[kind].pieces {
		c.pick(ids, piece)
		if err := polygon(cell, c.corners); err != nil {
			return err
		}
	}
	return nil
}

// faces gives the faces of a solid cell.
func (c *cutter) faces(cell int, kind Kind, ids []uint32, face func(int, []uint32) error) error {
	if kind == Polyhedron {
		for rest := ids[1:]; len(rest) > 0; rest = rest[1+rest[0]:] {
			c.corners = append(c.corners[:0], rest[1:1+rest[0]]...)
			if err := c.giveDistinct(cell, face); err != nil {
				return err
			}
		}
	}
	for _, piece := range shapes[kind].pieces {
		c.pick(ids, piece)
		if err := c.giveDistinct(cell, face); err != nil {
			return err
		}
	}
	return nil
}

func (c *cutter) pick(ids []uint32, piece []uint8) {
	c.corners = c.corners[:0]
	for _, i := range piece {
		c.corners = append(c.corners, ids[i])
	}
}

// giveDistinct gives the corners without repeats, if they still make a polygon. Many codes write a wedge
// as a hexahedron with repeated points, whose faces must match those of its neighbours.
func (c *cutter) giveDistinct(cell int, polygon func(int, []uint32) error) error {
	corners := slices.Compact(c.corners)
	if len(corners) > 1 && corners[0] == corners[len(corners)-1] {
		corners = corners[:len(corners)-1]
	}
	if len(corners) < 3 {
		return nil
	}
	return polygon(cell, corners)
}

// faceSet holds the faces that only one cell has had so far. A face leaves when its other cell comes, so
// the set is far smaller than the mesh if cells that are close in space are close in the file.
type faceSet map[faceKey]struct{}

// faceKey has a face's three least corners in order, and a hash of any others. Two faces of a sound
// mesh do not share three corners unless those lie on one edge.
type faceKey struct{ a, b, c, others uint32 }

func keyOf(corners []uint32) faceKey {
	k := faceKey{a: math.MaxUint32, b: math.MaxUint32, c: math.MaxUint32}
	for _, id := range corners {
		k.a, id = min(k.a, id), max(k.a, id)
		k.b, id = min(k.b, id), max(k.b, id)
		k.c, id = min(k.c, id), max(k.c, id)
		// Each step can be undone, so no two quads have one key. The sum does not depend on the order.
		id = ^id * 0x9e3779b1
		k.others += id ^ id>>15
	}
	return k
}

func (s faceSet) toggle(_ int, corners []uint32) error {
	key, before := keyOf(corners), len(s)
	delete(s, key)
	if len(s) == before {
		s[key] = struct{}{}
	}
	return nil
}

// take removes a face, and reports whether it was there.
func (s faceSet) take(corners []uint32) bool {
	before := len(s)
	delete(s, keyOf(corners))
	return len(s) < before
}

// points marks one corner of each face, among so many points.
func (s faceSet) points(count int) []bool {
	marked := make([]bool, count)
	for key := range s {
		marked[key.a] = true
	}
	return marked
}
