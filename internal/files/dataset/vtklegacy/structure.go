package vtklegacy

import (
	"math"
	"slices"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/files/dataset"
	"tandem/internal/files/dataset/vtkcells"
	"tandem/internal/files/decode"
)

// keywordsOf has the kinds of dataset, with the keywords that give their points and cells.
var keywordsOf = map[string][]string{
	"STRUCTURED_POINTS": {"DIMENSIONS", "EXTENT", "ORIGIN", "SPACING", "ASPECT_RATIO", "DIRECTION"},
	"RECTILINEAR_GRID":  {"DIMENSIONS", "EXTENT", "X_COORDINATES", "Y_COORDINATES", "Z_COORDINATES"},
	"STRUCTURED_GRID":   {"DIMENSIONS", "EXTENT", "POINTS"},
	"POLYDATA":          {"POINTS", "VERTICES", "LINES", "POLYGONS", "TRIANGLE_STRIPS"},
	"UNSTRUCTURED_GRID": {"POINTS", "CELLS", "CELL_TYPES"},
}

// structure is what a file has said of its points and cells.
type structure struct {
	geometry    vtkcells.ImageGeometry // Every kind of grid has its Size here.
	coordinates [3]*block
	points      *block
	lists       map[string]*cellList // They are kept by keyword.
	cellTypes   *block
}

func (p *parser) readKind() {
	kind := p.argument()
	p.kind = strings.ToUpper(kind)
	if keywordsOf[p.kind] == nil {
		p.refuse("the dataset is a %.40q, which cannot be read", kind).
			Try("Save it from ParaView as an image, a grid or polygons. Apply Merge Blocks first if it has several parts, or Table To Points if it is a table.")
	}
	p.lists = map[string]*cellList{}
}

// readStructure reads the current section if it is about this dataset's points or cells, and reports whether it was.
func (p *parser) readStructure() bool {
	if !slices.Contains(keywordsOf[p.kind], p.keyword) {
		return false
	}
	g := &p.geometry
	switch p.keyword {
	case "DIMENSIONS":
		g.Size = [3]int{p.count(), p.count(), p.count()}
	case "EXTENT":
		for axis := range 3 {
			g.First[axis] = p.integer()
			g.Size[axis] = p.integer() - g.First[axis] + 1
		}
	case "ORIGIN":
		p.numbers(g.Origin[:])
	case "SPACING", "ASPECT_RATIO":
		p.numbers(g.Spacing[:])
	case "DIRECTION":
		p.numbers(g.Direction[:])
	case "X_COORDINATES", "Y_COORDINATES", "Z_COORDINATES":
		p.coordinates[p.keyword[0]-'X'] = p.readNumbers(p.keyword, p.count(), p.argument(), 1)
	case "POINTS":
		p.points = p.readNumbers(p.keyword, p.count(), p.argument(), 3)
	case "CELL_TYPES":
		p.cellTypes = p.readNumbers(p.keyword, p.count(), "int", 1)
	default:
		p.readCellList()
	}
	return true
}

// readNumbers reads a block that cannot be of strings.
func (p *parser) readNumbers(what string, tuples int, typeName string, components int) *block {
	b := p.readBlock(what, typeName, tuples, components)
	if b == nil {
		p.refuse("%s has strings in place of numbers", what).Try(exportAgain)
	}
	p.readMetadata(components)
	return b
}

// describe checks that the sections agree, and puts them together.
func (p *parser) describe() (*dataset.File, error) {
	frame := &dataset.Frame{Arrays: p.arrays}
	var err error
	switch p.kind {
	case "":
		if len(p.arrays) == 0 {
			err = decode.Refuse("the file has no DATASET and no arrays").Try(decode.CutShortRemedy)
		}
	case "POLYDATA", "UNSTRUCTURED_GRID":
		err = p.describeMesh(frame)
	default:
		err = p.describeGrid(frame)
	}
	if err != nil {
		return nil, err
	}

	vtkcells.NameArrays(frame)
	for _, a := range slices.Concat(p.scalars, p.vectors) {
		if a != nil && !a.Minor {
			a.Active = true
			break
		}
	}
	file := dataset.Single(frame)
	if p.time != nil {
		file.Times, err = p.time.floats()
		if err != nil {
			return nil, err
		}
	}
	return file, nil
}

func (p *parser) missing(keyword string) error {
	return decode.Refuse("the %s has no %s", p.kind, keyword).Try("If the file is cut short, save or copy it again. Otherwise add that section.")
}

// checkGroups refuses arrays that are not as long as the dataset has points or cells.
func (p *parser) checkGroups(points, cells int) error {
	for _, g := range p.groups {
		count, noun := points, "points"
		if g.place == dataset.OnCells {
			count, noun = cells, "cells"
		}
		if g.isUsed && g.tuples != count {
			return decode.RefuseLine(g.line, "%s is for %d %s, but the dataset has %d", g.keyword, g.tuples, noun, count).Try(exportAgain)
		}
	}
	return nil
}

func (p *parser) describePoints(frame *dataset.Frame) error {
	if p.points == nil {
		return p.missing("POINTS")
	}
	count := p.points.count / 3
	if count > vtkcells.MaxPoints {
		return decode.Refuse("the dataset has %d points, which is too many", count).Try("Export a part of it.")
	}
	frame.Points = &dataset.Array{Name: "points", Place: dataset.OnPoints, Scalar: p.points.scalar, Shape: []int{count}, Components: 3, Open: p.points.open}
	return nil
}

func (p *parser) describeGrid(frame *dataset.Frame) error {
	size := p.geometry.Size
	if size == [3]int{} {
		return p.missing("DIMENSIONS")
	}
	if slices.Min(size[:]) < 1 || !decode.HasRoomFor(math.MaxInt, size[:], 1) {
		return decode.Refuse("a grid cannot have %d by %d by %d points", size[0], size[1], size[2]).Try("Correct DIMENSIONS. An axis that is not used has 1.")
	}
	cells := vtkcells.CellSize(size)
	points := size[0] * size[1] * size[2]
	if err := p.checkGroups(points, cells[0]*cells[1]*cells[2]); err != nil {
		return err
	}

	switch p.kind {
	case "RECTILINEAR_GRID":
		return p.describeRectilinear(frame)
	case "STRUCTURED_GRID":
		if err := p.describePoints(frame); err != nil {
			return err
		}
		if frame.Points.Elements() != points {
			return decode.RefuseLine(p.points.line, "there are %d POINTS, but DIMENSIONS makes %d", frame.Points.Elements(), points).Try(exportAgain)
		}
		vtkcells.Structured(frame, size)
	default:
		vtkcells.Image(frame, p.geometry)
	}
	return nil
}

func (p *parser) describeRectilinear(frame *dataset.Frame) error {
	var coordinates [3][]float64
	scalar := elem.Float
	for axis, b := range p.coordinates {
		points := p.geometry.Size[axis]
		if b == nil && points == 1 && p.groups != nil { // The file goes on, so the axis was left out on purpose.
			coordinates[axis] = []float64{0}
			continue
		}
		if b == nil {
			return p.missing(string(rune('X'+axis)) + "_COORDINATES")
		}
		if b.count != points {
			return decode.RefuseLine(b.line, "there are %d %s, but DIMENSIONS has %d", b.count, b.what, points).Try(exportAgain)
		}
		values, err := b.floats()
		if err != nil {
			return err
		}
		coordinates[axis] = values
		if b.scalar != elem.Float {
			scalar = elem.Double
		}
	}
	return vtkcells.Rectilinear(frame, coordinates, scalar)
}
