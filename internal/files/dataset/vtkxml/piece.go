package vtkxml

import (
	"cmp"
	"fmt"
	"slices"

	"tandem/internal/files/dataset"
	"tandem/internal/files/decode"
)

// contents is what one file or several hold at one time, before the pieces are joined.
type contents struct {
	pieces      []*piece
	fields      []*dataset.Array // They belong to no piece.
	fieldsFirst bool             // The file has them before its pieces.
	others      []dataset.Source
}

// piece is a Piece element that has points.
type piece struct {
	file          string
	kind          kind
	points, cells int
	positions     *dataset.Array // It is nil in an image or a rectilinear grid.
	arrays        []*dataset.Array

	groups []*cellGroup // Polydata has four, and an unstructured grid one.

	extent      extent
	placement   placement         // This is for an image.
	coordinates [3]*dataset.Array // These are for a rectilinear grid.
}

func (p *piece) count(place dataset.Place) int {
	if place == dataset.OnCells {
		return p.cells
	}
	return p.points
}

func (d *document) contents() (*contents, error) {
	if len(d.body.all("Piece")) == 0 {
		return nil, d.body.refuse("the file has no Piece element")
	}
	c := &contents{}
	for _, e := range d.body.children {
		switch e.name {
		case "FieldData":
			fields, err := d.arrays(e, dataset.Free, 0)
			if err != nil {
				return nil, err
			}
			c.fields, c.fieldsFirst = fields, len(c.pieces) == 0
		case "Piece":
			add := d.addPiece
			if d.isParallel {
				add = d.addPieceFile
			}
			if err := add(c, e); err != nil {
				return nil, err
			}
		}
	}
	return c, nil
}

func (d *document) addPiece(c *contents, e *element) error {
	p := &piece{file: d.src.Name, kind: d.kind}
	readGeometry := d.readMesh
	if d.kind.isGrid() {
		readGeometry = d.readGrid
	}
	if err := readGeometry(p, e); err != nil || p.points == 0 {
		return err
	}
	for _, section := range e.children {
		place, isData := map[string]dataset.Place{"PointData": dataset.OnPoints, "CellData": dataset.OnCells}[section.name]
		if !isData || p.count(place) == 0 {
			continue
		}
		arrays, err := d.arrays(section, place, p.count(place))
		if err != nil {
			return err
		}
		p.arrays = append(p.arrays, arrays...)
	}
	c.pieces = append(c.pieces, p)
	return nil
}

// readPositions reads the Points element of a piece.
func (d *document) readPositions(p *piece, e *element) (err error) {
	found := e.child("Points").dataArrays()
	if len(found) == 0 {
		return e.refuse("the piece has %d points, and no array of Points", p.points)
	}
	p.positions, err = d.array(found[0], dataset.OnPoints, p.points)
	if err != nil {
		return err
	}
	if p.positions.Components != 3 {
		return found[0].refuse("the points need 3 components, and have %d", p.positions.Components)
	}
	p.positions.Name = cmp.Or(p.positions.Name, "points")
	return nil
}

// arrays describes the arrays in a PointData, CellData or FieldData element.
func (d *document) arrays(section *element, place dataset.Place, tuples int) ([]*dataset.Array, error) {
	var arrays []*dataset.Array
	for _, e := range section.dataArrays() {
		a, err := d.array(e, place, tuples)
		if err != nil {
			return nil, err
		}
		if a.Elements() > 0 {
			a.Minor = place == dataset.Free && slices.Contains([]string{"TimeValue", "TIME", "CYCLE"}, a.Name)
			arrays = append(arrays, a)
		}
	}
	markRoles(section, arrays, place)
	return arrays, nil
}

// markRoles applies the attributes with which a section gives its arrays their roles.
func markRoles(section *element, arrays []*dataset.Array, place dataset.Place) {
	inRole := func(role string) *dataset.Array {
		name := section.attribute(role)
		for _, a := range arrays {
			if name != "" && a.Name == name && a.Place == place {
				return a
			}
		}
		return nil
	}
	if active := cmp.Or(inRole("Scalars"), inRole("Vectors")); active != nil {
		for _, a := range arrays {
			a.Active = a == active || a.Active && a.Place != place
		}
	}
	for _, role := range []string{"Normals", "Tangents", "TCoords", "GlobalIds", "PedigreeIds", "RationalWeights", "HigherOrderDegrees"} {
		if a := inRole(role); a != nil {
			a.Minor = true
		}
	}
}

// array describes an array of so many tuples. One of field data says itself how many it has.
func (d *document) array(e *element, place dataset.Place, tuples int) (*dataset.Array, error) {
	if e.attribute("TimeStep") != "" {
		return nil, decode.RefuseLine(e.line, "Tandem does not read arrays with a TimeStep attribute").
			Try("Open the file in ParaView, and save all its time steps as a .pvd collection.")
	}
	stored, err := d.dataArray(e)
	if err != nil {
		return nil, err
	}
	if place == dataset.Free {
		tuples, err = e.count("NumberOfTuples", stored.values/stored.components)
		if err != nil {
			return nil, err
		}
	}
	if err := stored.expect(tuples); err != nil {
		return nil, err
	}
	return &dataset.Array{
		Name: e.attribute("Name"), Place: place, Scalar: stored.scalar, Shape: []int{tuples},
		Components: stored.components, ComponentNames: componentNames(e, stored.components),
		Open: stored.open, Packed: stored.packed,
	}, nil
}

// componentNames returns nil unless every component has a name.
func componentNames(e *element, components int) (names []string) {
	for i := range components {
		name := e.attribute(fmt.Sprint("ComponentName", i))
		if name == "" {
			return nil
		}
		names = append(names, name)
	}
	return names
}
