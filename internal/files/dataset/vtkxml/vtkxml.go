// Package vtkxml reads VTK's XML files: images, polydata, and unstructured, rectilinear and structured
// grids, with their parallel forms and ParaView's collections. It goes by what a file says, not by its name.
package vtkxml

import (
	"bytes"
	"io"
	"math"
	"slices"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/files/dataset"
	"tandem/internal/files/decode"
)

const (
	damagedRemedy = "Correct it, or export the file again."
	resaveRemedy  = "Open the file in ParaView and save it again."
	mergeRemedy   = "Open the file in ParaView, apply Merge Blocks, and save the result as .vtu."
)

// Is reports whether a file starts as VTK's XML does.
func Is(head []byte) bool {
	if !startsWithTag(head) {
		return false
	}
	root, _, err := scan(io.NewSectionReader(bytes.NewReader(head), 0, int64(len(head))))
	if err != nil { // Read will say what is wrong with it.
		return bytes.Contains(head, []byte("<VTKFile"))
	}
	return root.name == "VTKFile"
}

func startsWithTag(head []byte) bool {
	return bytes.HasPrefix(bytes.TrimLeft(head, "\uFEFF \t\r\n"), []byte("<"))
}

// Read is a dataset.Reader. The entries of a collection must be XML files too.
func Read(src dataset.Source) (*dataset.File, error) { return ReadWith(nil)(src) }

// ReadWith is like Read, and has other read those entries of a collection that are not XML.
func ReadWith(other dataset.Reader) dataset.Reader {
	return func(src dataset.Source) (*dataset.File, error) {
		file, err := read(src, other)
		return file, decode.InFile(src.Name, err)
	}
}

func read(src dataset.Source, other dataset.Reader) (*dataset.File, error) {
	d, err := openDocument(src)
	if err != nil {
		return nil, err
	}
	defer d.file.Close()
	if d.kind == collection {
		return readCollection(d, other)
	}
	c, err := d.contents()
	if err != nil {
		return nil, err
	}
	times, err := c.times() // This goes first, since the frame may rename the field data.
	if err != nil {
		return nil, err
	}
	frame, err := c.frame()
	if err != nil {
		return nil, err
	}
	file := dataset.Single(frame)
	file.Times, file.Others = times, c.others
	return file, nil
}

// kind is the type of a VTKFile element, without the P of a parallel file.
type kind string

const (
	imageData        kind = "ImageData"
	rectilinearGrid  kind = "RectilinearGrid"
	structuredGrid   kind = "StructuredGrid"
	polyData         kind = "PolyData"
	unstructuredGrid kind = "UnstructuredGrid"
	collection       kind = "Collection"
)

func (k kind) isGrid() bool { return k == imageData || k == rectilinearGrid || k == structuredGrid }

func (k kind) isDataSet() bool { return k.isGrid() || k == polyData || k == unstructuredGrid }

// document is an open file whose elements have been scanned.
type document struct {
	src        dataset.Source
	file       dataset.Section
	root       *element
	body       *element // This is the child of root that has the type's name. It may be nil.
	kind       kind
	isParallel bool
	encoding   encoding
	appended   int64 // The appended data starts at this byte, unless it is 0.
}

func openDocument(src dataset.Source) (*document, error) {
	file, err := src.From(0)
	if err != nil {
		return nil, err
	}
	d := &document{src: src, file: file}
	if err := d.readRoot(); err != nil {
		_ = file.Close() // Nothing was written.
		return nil, err
	}
	return d, nil
}

func (d *document) readRoot() (err error) {
	if !isXML(d.file) {
		return decode.Refuse("this is not one of VTK's XML files").Try("Open it in ParaView, and save it as .vti, .vtp or .vtu.")
	}
	d.root, d.appended, err = scan(d.file.SectionReader)
	if err != nil {
		return err
	}
	if d.root.name != "VTKFile" {
		return d.root.refuse("the outermost element is %.40q, and not VTKFile", d.root.name)
	}
	name := d.root.keyword("type")
	d.body, d.kind = d.root.child(name), kind(name)
	if serial := kind(strings.TrimPrefix(name, "P")); serial != d.kind && serial.isDataSet() {
		d.kind, d.isParallel = serial, true
	}
	if d.kind == collection {
		return nil
	}
	if !d.kind.isDataSet() {
		return d.root.refuse("Tandem does not read VTK files of the type %.40q", name).Try(mergeRemedy)
	}
	if d.body == nil && d.root.closed {
		return d.root.refuse("the file has no %s element", name)
	}
	if d.body == nil || !d.body.closed {
		return d.unclosed()
	}
	d.encoding, err = encodingOf(d.root)
	return err
}

// isXML is true of a blank file too, which is one whose writer has only just begun.
func isXML(file io.ReaderAt) bool {
	head := make([]byte, 4096)
	n, _ := file.ReadAt(head, 0) // If reading fails, it fails again in the scan.
	return startsWithTag(append(head[:n], '<'))
}

// unclosed names the element in which the file ends.
func (d *document) unclosed() error {
	e := d.root
	for len(e.children) > 0 && !e.children[len(e.children)-1].closed {
		e = e.children[len(e.children)-1]
	}
	if name := e.attribute("Name"); name != "" {
		return cutShort("the file ends inside the array %.40q", name).At(fault.Pos{Line: e.line})
	}
	return cutShort("the file ends inside the element %.40q", e.name).At(fault.Pos{Line: e.line})
}

func cutShort(format string, args ...any) *fault.Error {
	return decode.Refuse(format, args...).Try(decode.CutShortRemedy)
}

// times reads the time that the field data gives, if any.
func (c *contents) times() ([]float64, error) {
	for _, name := range []string{"TimeValue", "TIME"} {
		i := slices.IndexFunc(c.fields, func(a *dataset.Array) bool { return a.Name == name && a.Scalars() == 1 })
		if i < 0 {
			continue
		}
		times, err := readFloats(c.fields[i])
		if err != nil || math.IsNaN(times[0]) || math.IsInf(times[0], 0) {
			return nil, err
		}
		return times, nil
	}
	return nil, nil
}
