// Package vtkcells has what the readers of VTK's legacy and XML files share: the surface and the lines
// of a mesh, the placing of arrays on a structured grid, and the naming of arrays.
package vtkcells

import (
	"tandem/internal/files/decode"
)

// Walk gives all the cells in VTK's order, and may be called several times. The points are valid during
// the call. For a Polyhedron they are VTK's face stream: the number of faces, then each face's count and ids.
type Walk func(cell func(kind Kind, points []uint32) error) error

// Kind is VTK's number for a type of cell.
type Kind int

// These are the kinds of cell that can be read.
const (
	Empty           Kind = 0
	Vertex          Kind = 1
	PolyVertex      Kind = 2
	Line            Kind = 3
	PolyLine        Kind = 4
	Triangle        Kind = 5
	TriangleStrip   Kind = 6
	Polygon         Kind = 7
	Pixel           Kind = 8
	Quad            Kind = 9
	Tetra           Kind = 10
	Voxel           Kind = 11
	Hexahedron      Kind = 12
	Wedge           Kind = 13
	Pyramid         Kind = 14
	PentagonalPrism Kind = 15
	HexagonalPrism  Kind = 16

	QuadraticEdge                  Kind = 21
	QuadraticTriangle              Kind = 22
	QuadraticQuad                  Kind = 23
	QuadraticTetra                 Kind = 24
	QuadraticHexahedron            Kind = 25
	QuadraticWedge                 Kind = 26
	QuadraticPyramid               Kind = 27
	BiquadraticQuad                Kind = 28
	TriquadraticHexahedron         Kind = 29
	QuadraticLinearQuad            Kind = 30
	QuadraticLinearWedge           Kind = 31
	BiquadraticQuadraticWedge      Kind = 32
	BiquadraticQuadraticHexahedron Kind = 33
	BiquadraticTriangle            Kind = 34
	CubicLine                      Kind = 35
	QuadraticPolygon               Kind = 36
	TriquadraticPyramid            Kind = 37

	Polyhedron Kind = 42

	LagrangeCurve         Kind = 68
	LagrangeTriangle      Kind = 69
	LagrangeQuadrilateral Kind = 70
	LagrangeTetrahedron   Kind = 71
	LagrangeHexahedron    Kind = 72
	LagrangeWedge         Kind = 73
	LagrangePyramid       Kind = 74
	BezierCurve           Kind = 75
	BezierTriangle        Kind = 76
	BezierQuadrilateral   Kind = 77
	BezierTetrahedron     Kind = 78
	BezierHexahedron      Kind = 79
	BezierWedge           Kind = 80
	BezierPyramid         Kind = 81
)

// shape says how a kind of cell is drawn.
type shape struct {
	name       string
	dimensions int
	points     int
	orMore     bool // The cell may have more than so many points.
	// pieces index the cell's points. They are the faces of a solid, or the convex parts of a flat cell.
	// They are nil if they depend on the number of points.
	pieces [][]uint8
}

// The faces of solids turn anticlockwise as seen from outside.
var (
	triangle = [][]uint8{{0, 1, 2}}
	quad     = [][]uint8{{0, 1, 2, 3}}
	tetra    = [][]uint8{{0, 1, 3}, {1, 2, 3}, {2, 0, 3}, {0, 2, 1}}
	hexa     = [][]uint8{{0, 4, 7, 3}, {1, 2, 6, 5}, {0, 1, 5, 4}, {3, 7, 6, 2}, {0, 3, 2, 1}, {4, 5, 6, 7}}
	pyramid  = [][]uint8{{0, 3, 2, 1}, {0, 1, 4}, {1, 2, 4}, {2, 3, 4}, {3, 0, 4}}
	// The first triangle of VTK's linear wedge faces outwards, and that of its other prisms inwards.
	wedge = [][]uint8{{0, 1, 2}, {3, 5, 4}, {0, 3, 4, 1}, {1, 4, 5, 2}, {2, 5, 3, 0}}
	prism = [][]uint8{{0, 2, 1}, {3, 4, 5}, {0, 1, 4, 3}, {1, 2, 5, 4}, {2, 0, 3, 5}}
)

var shapes = [...]shape{
	Empty:         {"empty cell", 0, 0, true, nil},
	Vertex:        {"vertex", 0, 0, true, nil},
	PolyVertex:    {"poly-vertex", 0, 0, true, nil},
	Line:          {"line", 1, 2, false, nil},
	PolyLine:      {"poly-line", 1, 0, true, nil},
	Triangle:      {"triangle", 2, 3, false, triangle},
	TriangleStrip: {"triangle strip", 2, 0, true, nil},
	Polygon:       {"polygon", 2, 0, true, nil},
	Pixel:         {"pixel", 2, 4, false, [][]uint8{{0, 1, 3, 2}}},
	Quad:          {"quad", 2, 4, false, quad},
	Tetra:         {"tetrahedron", 3, 4, false, tetra},
	Voxel:         {"voxel", 3, 8, false, [][]uint8{{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}}},
	Hexahedron:    {"hexahedron", 3, 8, false, hexa},
	Wedge:         {"wedge", 3, 6, false, wedge},
	Pyramid:       {"pyramid", 3, 5, false, pyramid},
	PentagonalPrism: {"pentagonal prism", 3, 10, false, [][]uint8{
		{0, 4, 3, 2, 1}, {5, 6, 7, 8, 9}, {0, 1, 6, 5}, {1, 2, 7, 6}, {2, 3, 8, 7}, {3, 4, 9, 8}, {4, 0, 5, 9}}},
	HexagonalPrism: {"hexagonal prism", 3, 12, false, [][]uint8{
		{0, 5, 4, 3, 2, 1}, {6, 7, 8, 9, 10, 11}, {0, 1, 7, 6}, {1, 2, 8, 7}, {2, 3, 9, 8}, {3, 4, 10, 9}, {4, 5, 11, 10}, {5, 0, 6, 11}}},

	QuadraticEdge:       {"quadratic edge", 1, 3, false, nil},
	CubicLine:           {"cubic line", 1, 4, false, nil},
	QuadraticTriangle:   {"quadratic triangle", 2, 6, false, [][]uint8{{0, 3, 5}, {3, 1, 4}, {5, 4, 2}, {3, 4, 5}}},
	BiquadraticTriangle: {"biquadratic triangle", 2, 7, false, [][]uint8{{6, 5, 0, 3}, {6, 3, 1, 4}, {6, 4, 2, 5}}},
	QuadraticQuad:       {"quadratic quad", 2, 8, false, [][]uint8{{0, 4, 7}, {4, 1, 5}, {5, 2, 6}, {6, 3, 7}, {4, 5, 6, 7}}},
	BiquadraticQuad:     {"biquadratic quad", 2, 9, false, [][]uint8{{8, 7, 0, 4}, {8, 4, 1, 5}, {8, 5, 2, 6}, {8, 6, 3, 7}}},
	QuadraticLinearQuad: {"quadratic-linear quad", 2, 6, false, [][]uint8{{0, 4, 5, 3}, {4, 1, 2, 5}}},
	QuadraticPolygon:    {"quadratic polygon", 2, 6, true, nil},

	QuadraticTetra:                 {"quadratic tetrahedron", 3, 10, false, tetra},
	QuadraticHexahedron:            {"quadratic hexahedron", 3, 20, false, hexa},
	BiquadraticQuadraticHexahedron: {"biquadratic-quadratic hexahedron", 3, 24, false, hexa},
	TriquadraticHexahedron:         {"triquadratic hexahedron", 3, 27, false, hexa},
	QuadraticLinearWedge:           {"quadratic-linear wedge", 3, 12, false, wedge},
	QuadraticWedge:                 {"quadratic wedge", 3, 15, false, wedge},
	BiquadraticQuadraticWedge:      {"biquadratic-quadratic wedge", 3, 18, false, wedge},
	QuadraticPyramid:               {"quadratic pyramid", 3, 13, false, pyramid},
	TriquadraticPyramid:            {"triquadratic pyramid", 3, 19, false, pyramid},

	Polyhedron: {"polyhedron", 3, 1, true, nil},

	LagrangeCurve:         {"Lagrange curve", 1, 2, true, nil},
	LagrangeTriangle:      {"Lagrange triangle", 2, 3, true, triangle},
	LagrangeQuadrilateral: {"Lagrange quadrilateral", 2, 4, true, quad},
	LagrangeTetrahedron:   {"Lagrange tetrahedron", 3, 4, true, tetra},
	LagrangeHexahedron:    {"Lagrange hexahedron", 3, 8, true, hexa},
	LagrangeWedge:         {"Lagrange wedge", 3, 6, true, prism},
	LagrangePyramid:       {"Lagrange pyramid", 3, 5, true, pyramid},
	BezierCurve:           {"Bézier curve", 1, 2, true, nil},
	BezierTriangle:        {"Bézier triangle", 2, 3, true, triangle},
	BezierQuadrilateral:   {"Bézier quadrilateral", 2, 4, true, quad},
	BezierTetrahedron:     {"Bézier tetrahedron", 3, 4, true, tetra},
	BezierHexahedron:      {"Bézier hexahedron", 3, 8, true, hexa},
	BezierWedge:           {"Bézier wedge", 3, 6, true, prism},
	BezierPyramid:         {"Bézier pyramid", 3, 5, true, pyramid},
}

// quadraticPoints has the counts of points with which some converters give a solid cell a linear type.
// VTK then takes its corners.
var quadraticPoints = map[Kind]int{Tetra: 10, Hexahedron: 20, Wedge: 15, Pyramid: 13}

const exportAgain = "Correct it, or export the file again."

// each gives the cells with their numbers, once it has checked them against a mesh of so many points.
func (w Walk) each(points int, visit func(cell int, kind Kind, ids []uint32) error) error {
	cell := -1
	return w(func(kind Kind, ids []uint32) error {
		cell++
		if err := check(cell, kind, ids, points); err != nil {
			return err
		}
		return visit(cell, kind, ids)
	})
}

func check(cell int, kind Kind, ids []uint32, points int) error {
	if kind < 0 || int(kind) >= len(shapes) || shapes[kind].name == "" {
		return decode.Refuse("cell %d is of VTK's type %d, which cannot be read", cell, kind).
			Try("Apply ParaView's filter Tetrahedralize or Extract Surface, and save the result.")
	}
	s := &shapes[kind]
	if len(ids) < s.points || len(ids) > s.points && !s.orMore && len(ids) != quadraticPoints[kind] {
		return decode.Refuse("cell %d is a %s with %d points, and that needs %d", cell, s.name, len(ids), s.points).Try(exportAgain)
	}
	if kind != Polyhedron {
		return checkRange(cell, ids, points)
	}
	faces, rest := ids[0], ids[1:]
	for ; faces > 0 && len(rest) > 0 && int(rest[0]) < len(rest); faces-- {
		if err := checkRange(cell, rest[1:1+rest[0]], points); err != nil {
			return err
		}
		rest = rest[1+rest[0]:]
	}
	if faces > 0 || len(rest) > 0 {
		return decode.Refuse("cell %d is a polyhedron whose %d numbers do not make up its %d faces", cell, len(ids), ids[0]).Try(exportAgain)
	}
	return nil
}

func checkRange(cell int, ids []uint32, points int) error {
	for _, id := range ids {
		if int(id) >= points {
			return decode.Refuse("cell %d uses point %d, but there are only %d points", cell, id, points).
				Try("Number the points from 0, or export the file again.")
		}
	}
	return nil
}
