package vtkxml

import (
	"errors"
	"io/fs"
	"strings"

	"tandem/internal/files/dataset"
	"tandem/internal/files/decode"
)

const missingRemedy = "Copy it too, or correct its path in the file that lists it."

// listed resolves a path that a collection or a parallel file has, which may have been written on Windows.
func (d *document) listed(path string) dataset.Source {
	return d.src.Beside(strings.ReplaceAll(path, `\`, "/"))
}

// checkPresent tells a listed file that is missing from one that cannot be read.
func checkPresent(src dataset.Source) error {
	f, err := src.Open()
	if errors.Is(err, fs.ErrNotExist) {
		return decode.InFile(src.Name, decode.Refuse("the file is missing").Try(missingRemedy))
	}
	if err != nil {
		return decode.InFile(src.Name, err)
	}
	_ = f.Close() // Nothing was written.
	return nil
}

// readListed reads a file that another lists, and names it in any error. No such file may be a collection,
// and a piece may not be a parallel file, so no file can lead back to itself.
func readListed(src dataset.Source, isPiece bool) (*contents, error) {
	if err := checkPresent(src); err != nil {
		return nil, err
	}
	d, err := openDocument(src)
	if err != nil {
		return nil, decode.InFile(src.Name, err)
	}
	defer d.file.Close()
	if d.kind == collection || d.isParallel && isPiece {
		return nil, decode.InFile(src.Name, decode.Refuse("this %s file is listed where a file of data should be", d.root.keyword("type")).
			Try("List the files that hold the values instead."))
	}
	c, err := d.contents()
	return c, decode.InFile(src.Name, err)
}

// addPieceFile adds a piece of a parallel file. The arrays are those that the pieces have, since
// what writers declare in the parallel file is often at odds with them.
func (d *document) addPieceFile(c *contents, e *element) error {
	path := e.keyword("Source")
	if path == "" {
		return nil // VTK writes this for a process that has no data.
	}
	src := d.listed(path)
	part, err := readListed(src, true)
	if err != nil {
		return err
	}
	for _, p := range part.pieces {
		markRoles(d.body.child("PPointData"), p.arrays, dataset.OnPoints)
		markRoles(d.body.child("PCellData"), p.arrays, dataset.OnCells)
		if err := p.placement.read(d.body); err != nil {
			return err
		}
	}
	c.add(part)
	c.others = append(c.others, src)
	return nil
}

// add takes in the pieces of another file. The field data is that of the first file that has any.
func (c *contents) add(part *contents) {
	c.pieces = append(c.pieces, part.pieces...)
	if len(c.fields) == 0 {
		c.fields, c.fieldsFirst = part.fields, part.fieldsFirst
	}
}
