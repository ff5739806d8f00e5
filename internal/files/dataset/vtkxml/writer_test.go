package vtkxml

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/pierrec/lz4/v4"
	"github.com/ulikunitz/xz"

	"tandem/internal/files/dataset"
	"tandem/internal/files/dataset/datasettest"
)

// style is a way of storing arrays of Int32, which covers those of other writers than VTK.
type style struct {
	Format    string // It is ascii, binary, raw or base64.
	Codec     string // It is empty, ZLib, LZ4 or LZMA.
	Wide      bool
	BigEndian bool
	Together  bool // The header and the values are one run of base64.
	BlockSize int
	LineWidth int // Inline base64 is broken into lines of this length, unless it is 0.
}

var (
	formats = []string{"ascii", "binary", "raw", "base64"}
	codecs  = []string{"", "ZLib", "LZ4", "LZMA"}
)

func styles() (all []style) {
	for i, format := range formats {
		for j, codec := range codecs {
			all = append(all, style{Format: format, Codec: codec, Wide: j%2 == 0, BigEndian: i%2 == 0, Together: j < 2, BlockSize: 32})
		}
	}
	return all[len(codecs)-1:] // Text needs no more than one.
}

func (s style) order() binary.AppendByteOrder {
	if s.BigEndian {
		return binary.BigEndian
	}
	return binary.LittleEndian
}

func (s style) words(words ...int) (out []byte) {
	for _, w := range words {
		if s.Wide {
			out = s.order().AppendUint64(out, uint64(w))
		} else {
			out = s.order().AppendUint32(out, uint32(w))
		}
	}
	return out
}

// pack compresses a block. Writing to memory does not fail.
func (s style) pack(block []byte) []byte {
	var out bytes.Buffer
	var w io.WriteCloser
	switch s.Codec {
	case "LZ4":
		packed := make([]byte, lz4.CompressBlockBound(len(block)))
		n, _ := lz4.CompressBlock(block, packed, nil)
		return packed[:n]
	case "LZMA":
		w, _ = xz.WriterConfig{DictCap: 4096}.NewWriter(&out)
	default:
		w = zlib.NewWriter(&out)
	}
	_, _ = w.Write(block)
	_ = w.Close()
	return out.Bytes()
}

func (s style) encode(values []int32) (head, body []byte) {
	var plain []byte
	for _, v := range values {
		plain = s.order().AppendUint32(plain, uint32(v))
	}
	if s.Codec == "" {
		return s.words(len(plain)), plain
	}
	head = s.words((len(plain)+s.BlockSize-1)/s.BlockSize, s.BlockSize, len(plain)%s.BlockSize)
	for block := range slices.Chunk(plain, s.BlockSize) {
		packed := s.pack(block)
		head = append(head, s.words(len(packed))...)
		body = append(body, packed...)
	}
	return head, body
}

// writer makes a file in a style.
type writer struct {
	style
	appended []byte
}

func (w *writer) array(attributes string, values ...int32) string {
	if w.Format == "ascii" {
		return fmt.Sprintf("<DataArray type='Int32' %s format='ascii'>\r\n\t%s</DataArray>\n", attributes, strings.Trim(fmt.Sprint(values), "[]"))
	}
	head, body := w.encode(values)
	return w.stored(attributes, head, body)
}

func (w *writer) stored(attributes string, head, body []byte) string {
	stored, encode := slices.Concat(head, body), base64.StdEncoding.AppendEncode
	switch {
	case w.Format == "raw":
	case w.Together:
		stored = encode(nil, stored)
	default:
		stored = encode(encode(nil, head), body)
	}
	if w.Format == "binary" {
		if w.LineWidth > 0 {
			stored = bytes.Join(slices.Collect(slices.Chunk(stored, w.LineWidth)), []byte("\r\n \t"))
		}
		return fmt.Sprintf("<DataArray type='Int32' %s format='binary'>\n  %s\n</DataArray>\n", attributes, stored)
	}
	offset := len(w.appended)
	w.appended = append(w.appended, stored...)
	return fmt.Sprintf("<DataArray type='Int32' %s format='appended' offset='%d  '/>\n", attributes, offset)
}

func (w *writer) file(kind, pieces string) []byte {
	text := fmt.Sprintf("<?xml version='1.0'?>\n<VTKFile type='%s' byte_order='%v'", kind, w.order())
	if w.Wide {
		text += " header_type='UInt64'"
	}
	if w.Codec != "" {
		text += " compressor='vtk" + w.Codec + "DataCompressor'"
	}
	text += fmt.Sprintf(">\n<%s>\n%s</%[1]s>\n", kind, pieces)
	if w.appended != nil {
		text += fmt.Sprintf("<AppendedData encoding='%s'>\n _%s\n</AppendedData>\n", w.Format, w.appended)
	}
	return []byte(text + "</VTKFile>")
}

// row is an image of one row.
func (s style) row(values ...int32) []byte {
	w := writer{style: s}
	return w.file("ImageData", fmt.Sprintf("<Piece Extent='1 %d 0 0 0 0'><PointData>%s</PointData></Piece>", len(values), w.array("Name='v'", values...)))
}

// tetrahedra is a mesh of so many pieces, each with a triangle and then a tetrahedron as a polyhedron.
func (s style) tetrahedra(count int, hasTable bool) []byte {
	w := writer{style: s}
	pieces := ""
	for range count {
		pieces += "<Piece NumberOfPoints='4' NumberOfCells='2'><Points>" + w.array("NumberOfComponents='3'", 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1) +
			"</Points><CellData>" + w.array("Name='p'", 70, 80) + "</CellData><Cells>" +
			w.array("Name='connectivity'", 1, 2, 3, 0, 1, 2, 3) + w.array("Name='offsets'", 3, 7) + w.array("Name='types'", 5, 42)
		if hasTable {
			pieces += w.array("Name='face_connectivity'", 0, 1, 3, 0, 2, 1, 1, 2, 3, 2, 0, 3) + w.array("Name='face_offsets'", 3, 6, 9, 12) +
				w.array("Name='polyhedron_to_faces'", 1, 0, 2, 3) + w.array("Name='polyhedron_offsets'", 0, 4)
		} else {
			pieces += w.array("Name='faces'", 4, 3, 0, 2, 1, 3, 0, 1, 3, 3, 1, 2, 3, 3, 2, 0, 3) + w.array("Name='faceoffsets'", -1, 17)
		}
		pieces += "</Cells></Piece>"
	}
	return w.file("UnstructuredGrid", pieces)
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func mustRead(t *testing.T, src dataset.Source) (*dataset.File, *dataset.Frame) {
	t.Helper()
	file, err := Read(src)
	check(t, err)
	frame, err := file.Frame(0)
	check(t, err)
	return file, frame
}

func mustValues(t *testing.T, a *dataset.Array) []float64 {
	t.Helper()
	values, err := datasettest.Values(a)
	check(t, err)
	return values
}

// collect prints each cell and its corners.
func collect(t *testing.T, walk func(func(int, []uint32) error) error) (all []string) {
	t.Helper()
	if walk != nil {
		check(t, walk(func(cell int, corners []uint32) error {
			all = append(all, fmt.Sprint(cell, corners))
			return nil
		}))
	}
	return all
}

// summary reads all of a file's first frame, and prints it.
func summary(contents []byte) (string, error) {
	file, err := Read(datasettest.InMemory("test.vtx", contents))
	if err != nil {
		return "", err
	}
	frame, err := file.Frame(0)
	if err != nil {
		return "", err
	}
	return summaryOf(frame)
}

func summaryOf(frame *dataset.Frame) (string, error) {
	var parts []string
	for _, a := range append([]*dataset.Array{frame.Points}, frame.Arrays...) {
		if a != nil {
			values, err := datasettest.Values(a)
			if err != nil {
				return "", err
			}
			parts = append(parts, fmt.Sprint(a.Name, values))
		}
	}
	var err error
	if frame.Surface != nil {
		err = frame.Surface(func(cell int, corners []uint32) error {
			parts = append(parts, fmt.Sprintf("%d%v", cell, corners))
			return nil
		})
	}
	return strings.Join(parts, " "), err
}
