package volumes

import (
	"bytes"
	"math"
	"slices"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/files/dataset"
	"tandem/internal/files/decode"
)

// maxNRRDAxes is the format's own limit.
const maxNRRDAxes = 16

// IsNRRD reports whether a file starts as an NRRD header does.
func IsNRRD(head []byte) bool {
	return bytes.HasPrefix(bytes.TrimPrefix(head, []byte(bom)), []byte("NRRD00"))
}

// ReadNRRD reads a .nrrd file, or a .nhdr file that names its data files.
func ReadNRRD(src dataset.Source) (*dataset.File, error) {
	file, err := src.From(0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	h := newHeader(file, file.Size())
	readNRRDFields(h)
	dimension := h.integer(h.need("dimension"), 1, maxNRRDAxes, 1)
	sizes := h.sizes(h.need("sizes"), dimension)
	v := &volume{voxels: nrrdVoxels(h), unit: strings.Trim(h.get("sample units").value, `"`)}
	v.axes, v.grid = nrrdGeometry(h, sizes)
	at := place{
		lines: h.integer(h.get("line skip"), 0, math.MaxInt, 0),
		skip:  int64(h.integer(h.get("byte skip"), atEnd, math.MaxInt, 0)),
	}
	files := oneFile(src)
	if f := h.get("data file"); f.isSet() {
		files = nrrdDataFiles(h, f, src, sizes)
	} else {
		at.offset = h.lines.Offset
	}
	if h.err != nil {
		return nil, h.err
	}
	if err := v.voxels.locate(sizes, files.count, files.file, at); err != nil {
		return nil, err
	}
	return v.file(src)
}

// readNRRDFields reads up to the blank line that ends the header, or up to a list of data files.
func readNRRDFields(h *header) {
	magic, _ := h.nextLine()
	if !slices.Contains([]string{"NRRD00.01", "NRRD0001", "NRRD0002", "NRRD0003", "NRRD0004", "NRRD0005"}, magic) {
		h.fail(decode.RefuseLine(1, "the file starts with %.40q, and not with NRRD0001 to NRRD0005", magic).Try("Check that it is an NRRD file, or save it again as one."))
	}
	for h.err == nil {
		line, _ := h.nextLine()
		name, value, hasColon := strings.Cut(line, ":")
		switch {
		case line == "":
			return
		case line[0] == '#':
		case hasColon && isNRRDField(name) && !strings.HasPrefix(value, "="):
			if h.get(name).isSet() {
				h.fail(decode.RefuseLine(h.lines.Number, "the field %.40q comes twice", name).Try("Remove one of them."))
			}
			h.add(name, value)
			if _, isList := listArguments(h.get("data file").value, 0); isList {
				return
			}
		case !strings.Contains(line, ":="): // Such a line has a key and a value of the writer's own.
			h.fail(decode.RefuseLine(h.lines.Number, "%.40q is no field of an NRRD header", line).Try("Correct its spelling. A blank line must come before the values."))
		}
	}
}

func isNRRDField(name string) bool {
	switch keyOf(name) {
	case "dimension", "type", "blocksize", "encoding", "endian", "content", "min", "max", "oldmin", "oldmax",
		"datafile", "lineskip", "byteskip", "number", "sampleunits",
		"sizes", "spacings", "thicknesses", "axismins", "axismaxs", "centers", "centerings", "labels", "units", "kinds",
		"space", "spacedimension", "spaceunits", "spaceorigin", "spacedirections", "measurementframe":
		return true
	}
	return false
}

// nrrdVoxels takes the type, the encoding and the byte order.
func nrrdVoxels(h *header) voxels {
	v := voxels{scalar: nrrdScalar(h), encoding: nrrdEncoding(h)}
	if v.scalar.Size() == 1 || v.encoding == textEncoding {
		return v
	}
	endian := h.need("endian")
	v.bigEndian = strings.EqualFold(endian.value, "big")
	if !v.bigEndian && !strings.EqualFold(endian.value, "little") {
		h.fail(endian.refuse("little or big"))
	}
	return v
}

func nrrdScalar(h *header) elem.Scalar {
	f := h.need("type")
	switch keyOf(f.value) {
	case "signedchar", "int8", "int8_t":
		return elem.Char
	case "uchar", "unsignedchar", "uint8", "uint8_t":
		return elem.UChar
	case "short", "shortint", "signedshort", "signedshortint", "int16", "int16_t":
		return elem.Short
	case "ushort", "unsignedshort", "unsignedshortint", "uint16", "uint16_t":
		return elem.UShort
	case "int", "signedint", "int32", "int32_t":
		return elem.Int
	case "uint", "unsignedint", "uint32", "uint32_t":
		return elem.UInt
	case "longlong", "longlongint", "signedlonglong", "signedlonglongint", "int64", "int64_t":
		return elem.Long
	case "ulonglong", "unsignedlonglong", "unsignedlonglongint", "uint64", "uint64_t":
		return elem.ULong
	case "float":
		return elem.Float
	case "double":
		return elem.Double
	}
	h.fail(f.refuse("a type of number, such as uint8, int16 or float").Try("Give the type of the values, with an axis for their components if they have several."))
	return elem.UChar
}

func nrrdEncoding(h *header) encoding {
	f := h.need("encoding")
	switch keyOf(f.value) {
	case "raw":
		return rawEncoding
	case "txt", "text", "ascii":
		return textEncoding
	case "hex":
		return hexEncoding
	case "gz", "gzip":
		return gzipEncoding
	case "bz2", "bzip2":
		return bzip2Encoding
	}
	h.fail(f.refuse("raw, text, hex, gzip or bzip2").Try("Convert the file with Teem's `unu save -f nrrd -e gzip`."))
	return rawEncoding
}

// nrrdDataFiles takes one name, a list, or a pattern with the first number, the last and the step.
func nrrdDataFiles(h *header, f field, src dataset.Source, sizes []int) dataFiles {
	var files dataFiles
	axes, isList := listArguments(f.value, len(sizes)-1)
	format, numbers := parsePattern(f.value)
	switch {
	case isList:
		files = h.listedFiles(src)
	case len(numbers) >= 3:
		files = numberedFiles(src, format, numbers[0], numbers[1], numbers[2])
		axes = len(sizes) - 1
		if len(numbers) == 4 {
			axes = numbers[3]
		}
	default:
		return oneFile(h.beside(src, f))
	}
	h.fail(files.checkCount(f, sizes, axes))
	return files
}
