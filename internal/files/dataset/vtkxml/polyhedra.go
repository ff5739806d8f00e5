package vtkxml

// polyhedra reads the faces of a group's polyhedra, in the order of the cells.
type polyhedra struct {
	group *cellGroup
	// perCell has a list for each cell: its face stream, or with a table the numbers of its faces.
	perCell  *lists
	nextCell int
	hasTable bool
	// The table is held whole, since cells share faces. Face n has corners[starts[n]:starts[n+1]].
	corners []uint32
	starts  []int
	stream  []uint32
}

func (g *cellGroup) newPolyhedra() *polyhedra {
	p := &polyhedra{group: g}
	switch {
	case g.tableConnectivity != nil && g.tableOffsets != nil && g.polyhedronFaces != nil && g.polyhedronOffsets != nil:
		p.perCell, p.hasTable = newLists(g.polyhedronFaces, g.polyhedronOffsets), true
	case g.faces != nil && g.faceOffsets != nil:
		p.perCell = newLists(g.faces, g.faceOffsets)
		p.perCell.hasGaps = true
	}
	return p
}

func (p *polyhedra) close() {
	if p.perCell != nil {
		p.perCell.close()
	}
}

// faceStream returns the number of a cell's faces, and then each face's count and points, with firstPoint added to those.
func (p *polyhedra) faceStream(cell int, firstPoint uint32) (stream []uint32, err error) {
	if p.perCell == nil {
		return nil, p.group.types.refuse("cell %d is a polyhedron, and the file has no arrays of faces", cell)
	}
	for ; p.nextCell <= cell && err == nil; p.nextCell++ {
		stream, err = p.perCell.next()
	}
	if err == nil && p.hasTable {
		stream, err = p.lookUp(stream, cell)
	}
	if err != nil || len(stream) == 0 {
		return nil, err
	}
	// Package vtkcells refuses a stream whose counts are wrong.
	for rest := stream[1:]; len(rest) > 0 && int(rest[0]) < len(rest); rest = rest[1+rest[0]:] {
		if err := p.group.shift(rest[1:1+rest[0]], cell, firstPoint); err != nil {
			return nil, err
		}
	}
	return stream, nil
}

// lookUp makes a face stream of faces in the table.
func (p *polyhedra) lookUp(faces []uint32, cell int) ([]uint32, error) {
	if p.starts == nil {
		if err := p.readTable(); err != nil {
			return nil, err
		}
	}
	p.stream = append(p.stream[:0], uint32(len(faces)))
	for _, face := range faces {
		if int(face) >= len(p.starts)-1 {
			return nil, p.group.polyhedronFaces.refuse("cell %d uses face %d, but there are only %d faces", cell, face, len(p.starts)-1)
		}
		corners := p.corners[p.starts[face]:p.starts[face+1]]
		p.stream = append(p.stream, uint32(len(corners)))
		p.stream = append(p.stream, corners...)
		if len(p.stream) > len(p.corners)+len(p.starts) {
			return nil, p.group.polyhedronFaces.refuse("cell %d uses a face more than once", cell)
		}
	}
	return p.stream, nil
}

func (p *polyhedra) readTable() error {
	table := newLists(p.group.tableConnectivity, p.group.tableOffsets)
	defer table.close()
	p.starts = []int{0}
	for range p.group.tableOffsets.values {
		corners, err := table.next()
		if err != nil {
			return err
		}
		p.corners = append(p.corners, corners...)
		p.starts = append(p.starts, len(p.corners))
	}
	return nil
}
