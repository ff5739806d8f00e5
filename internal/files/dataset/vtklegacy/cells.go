package vtklegacy

import (
	"slices"

	"tandem/internal/files/dataset"
	"tandem/internal/files/dataset/vtkcells"
	"tandem/internal/files/decode"
)

// cellList is CELLS, or one of the four lists of polydata.
type cellList struct {
	keyword string
	cells   int // The header claims so many.
	// offsets has where each cell starts in ids, and then their end. Before version 5 it is nil, and
	// each cell's ids follow their count.
	offsets *block
	ids     *block
}

func (p *parser) readCellList() {
	first, size := p.count(), p.count()
	list := &cellList{keyword: p.keyword, cells: first}
	if p.accept("OFFSETS") {
		list.cells = max(first-1, 0)
		list.offsets = p.readNumbers("the OFFSETS of "+p.keyword, first, p.argument(), 1)
		if !p.accept("CONNECTIVITY") {
			p.refuse("%s has no CONNECTIVITY after its %d OFFSETS", p.keyword, first).Try("If the file is cut short, save or copy it again. Otherwise correct the count.")
		}
		list.ids = p.readNumbers("the CONNECTIVITY of "+p.keyword, size, p.argument(), 1)
	} else {
		list.ids = p.readNumbers(p.keyword, size, "int", 1)
		if first > size {
			p.refuse("%s claims %d cells in %d numbers", p.keyword, first, size).Try(exportAgain)
		}
	}
	p.lists[p.keyword] = list
}

// polydataLists are in the order in which VTK numbers their cells.
var polydataLists = []struct {
	keyword string
	kind    vtkcells.Kind
}{{"VERTICES", vtkcells.PolyVertex}, {"LINES", vtkcells.PolyLine}, {"POLYGONS", vtkcells.Polygon}, {"TRIANGLE_STRIPS", vtkcells.TriangleStrip}}

func (p *parser) describeMesh(frame *dataset.Frame) error {
	if err := p.describePoints(frame); err != nil {
		return err
	}
	points, cells := frame.Points.Elements(), 0
	for _, list := range p.lists {
		cells += list.cells
	}
	if err := p.checkGroups(points, cells); err != nil {
		return err
	}

	if p.kind == "POLYDATA" {
		hasCellArrays := slices.ContainsFunc(p.arrays, func(a *dataset.Array) bool { return a.Place == dataset.OnCells })
		walk := walkPolydata(p.lists, hasCellArrays)
		if p.lists["POLYGONS"] != nil || p.lists["TRIANGLE_STRIPS"] != nil {
			frame.Surface = vtkcells.Surface(walk, points)
		}
		if p.lists["LINES"] != nil {
			frame.Lines = vtkcells.Lines(walk, points)
		}
		return nil
	}

	switch {
	case cells == 0:
		return nil
	case p.cellTypes == nil:
		return p.missing("CELL_TYPES")
	case p.cellTypes.count != cells:
		return decode.RefuseLine(p.cellTypes.line, "there are %d CELL_TYPES for %d CELLS", p.cellTypes.count, cells).Try(exportAgain)
	}
	walk := walkUnstructured(p.lists["CELLS"], p.cellTypes)
	frame.Surface, frame.Lines = vtkcells.Surface(walk, points), vtkcells.Lines(walk, points)
	return nil
}

// walkPolydata goes by the size of each list, as VTK does. A wrong count of cells matters only to arrays on cells.
func walkPolydata(lists map[string]*cellList, hasCellArrays bool) vtkcells.Walk {
	return func(cell func(vtkcells.Kind, []uint32) error) error {
		for _, l := range polydataLists {
			if list := lists[l.keyword]; list != nil {
				if err := list.each(hasCellArrays, func(ids []uint32) error { return cell(l.kind, ids) }); err != nil {
					return err
				}
			}
		}
		return nil
	}
}

func walkUnstructured(list *cellList, types *block) vtkcells.Walk {
	return func(cell func(vtkcells.Kind, []uint32) error) error {
		kinds, err := openIntegers(types)
		if err != nil {
			return err
		}
		defer kinds.Close()
		return list.each(true, func(ids []uint32) error {
			kind, err := kinds.next()
			if err != nil {
				return err
			}
			return cell(vtkcells.Kind(kind), ids)
		})
	}
}

// each gives the ids of each cell. If checksCount is set, there must be as many cells as the header claims.
func (l *cellList) each(checksCount bool, cell func(ids []uint32) error) error {
	ids, err := openIntegers(l.ids)
	if err != nil {
		return err
	}
	defer ids.Close()
	if l.offsets != nil {
		return l.eachByOffsets(ids, cell)
	}

	var points []uint32
	done := 0
	for ; ids.left > 0; done++ {
		if checksCount && done == l.cells {
			return l.refuse("%s has %d numbers left after its %d cells", l.keyword, ids.left, l.cells)
		}
		length, err := ids.next()
		if err != nil {
			return err
		}
		if length < 0 || length > ids.left {
			return l.refuse("cell %d of %s claims %d points, and %d numbers are left", done, l.keyword, length, ids.left)
		}
		points, err = ids.take(points[:0], length)
		if err != nil {
			return err
		}
		if err := cell(points); err != nil {
			return err
		}
	}
	if checksCount && done < l.cells {
		return l.refuse("%s ends after %d of its %d cells", l.keyword, done, l.cells)
	}
	return nil
}

func (l *cellList) eachByOffsets(ids *integers, cell func(ids []uint32) error) error {
	offsets, err := openIntegers(l.offsets)
	if err != nil {
		return err
	}
	defer offsets.Close()

	var points []uint32
	start := 0
	for i := range l.offsets.count {
		end, err := offsets.next()
		if err != nil {
			return err
		}
		if end < start || end > l.ids.count || i == 0 && end != 0 {
			return l.refuse("offset %d of %s is %d, but they must rise from 0 to %d", i, l.keyword, end, l.ids.count)
		}
		if i == 0 {
			continue
		}
		points, err = ids.take(points[:0], end-start)
		if err != nil {
			return err
		}
		if err := cell(points); err != nil {
			return err
		}
		start = end
	}
	if ids.left > 0 {
		return l.refuse("%s has %d numbers left after its %d cells", l.keyword, ids.left, l.cells)
	}
	return nil
}

func (l *cellList) refuse(format string, args ...any) error {
	return decode.RefuseLine(l.ids.line, format, args...).Try("Correct the counts, or export the file again. Binary numbers must be big-endian.")
}
