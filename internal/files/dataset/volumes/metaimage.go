package volumes

import (
	"math"
	"regexp"
	"strings"

	"tandem/internal/elem"
	"tandem/internal/files/dataset"
	"tandem/internal/files/decode"
)

const (
	// maxMetaAxes is the format's own limit.
	maxMetaAxes = 10
	// maxMetaFields keeps a large file that is no MetaImage from being held as a header.
	maxMetaFields = 1 << 16
)

// These match a first line that is a field, and the field that every MetaImage has near its start.
var (
	metaFirstLine = regexp.MustCompile(`^\x{feff}?\s*\w+[ \t]*[=:]`)
	metaNDims     = regexp.MustCompile(`(?i)(?:^\x{feff}?|[\r\n])[ \t]*NDims[ \t]*[=:][ \t]*\d`)
	metaOwnField  = regexp.MustCompile(`(?i)\b(?:ObjectType[ \t]*[=:][ \t]*Image|(?:DimSize|ElementType)[ \t]*[=:])`)
)

// IsMetaImage reports whether a file starts as a MetaImage header does.
func IsMetaImage(head []byte) bool {
	return metaFirstLine.Match(head) && metaNDims.Match(head) && metaOwnField.Match(head)
}

// ReadMetaImage reads a .mha file, or a .mhd file that names its data files.
func ReadMetaImage(src dataset.Source) (*dataset.File, error) {
	file, err := src.From(0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	h := newHeader(file, file.Size())
	readMetaFields(h)
	dataFile := h.need("ElementDataFile")
	sizes := h.sizes(h.need("DimSize"), h.integer(h.need("NDims"), 1, maxMetaAxes, 1))
	v := &volume{voxels: metaVoxels(h)}
	v.axes, v.grid = metaGeometry(h, sizes)
	files, isLocal := oneFile(src), strings.EqualFold(dataFile.value, "LOCAL")
	switch gzipped := src.Beside(dataFile.value + ".gz"); {
	case isLocal:
	case !canOpen(src.Beside(dataFile.value)) && canOpen(gzipped): // ITK lets a data file be gzipped with no change to its header.
		files, v.voxels.encoding = oneFile(gzipped), gzipEncoding
	default:
		files = metaDataFiles(h, dataFile, src, sizes)
	}
	at := metaPlace(h, v.voxels.encoding)
	if isLocal {
		at.offset = max(at.offset, h.lines.Offset)
	}
	if h.err != nil {
		return nil, h.err
	}
	if err := v.voxels.locate(v.sizes(), files.count, files.file, at); err != nil {
		return nil, err
	}
	return v.file(src)
}

// readMetaFields reads up to ElementDataFile, which ends the header.
func readMetaFields(h *header) {
	for h.err == nil {
		line, ok := h.nextLine()
		if !ok {
			return
		}
		separator := strings.IndexAny(line, "=:")
		if separator < 0 && line != "" && line[0] != '#' || h.lines.Number > maxMetaFields {
			h.fail(decode.RefuseLine(h.lines.Number, "%.40q is no field of a MetaImage header", line).
				Try("Write each field as Name = value, and end the header with ElementDataFile."))
		}
		if separator < 0 {
			continue
		}
		name := line[:separator]
		h.add(name, line[separator+1:])
		switch keyOf(name) {
		case "elementdatafile":
			return
		case "objecttype":
			if f := h.get(name); !strings.EqualFold(f.value, "Image") {
				h.fail(f.refuse("Image").Try("Save an image by itself, or save a mesh as a VTK file."))
			}
		}
	}
}

// metaFlag reads True or False, of which the format looks only at the first letter.
func metaFlag(h *header, f field, fallback bool) bool {
	switch {
	case !f.isSet():
	case strings.IndexAny(f.value, "Tt1") == 0:
		return true
	case strings.IndexAny(f.value, "Ff0") == 0:
		return false
	default:
		h.fail(f.refuse("True or False"))
	}
	return fallback
}

// metaVoxels takes the type, the encoding and the byte order.
func metaVoxels(h *header) voxels {
	v := voxels{scalar: metaScalar(h), encoding: rawEncoding}
	v.bigEndian = metaFlag(h, h.get("BinaryDataByteOrderMSB", "ElementByteOrderMSB"), false)
	if !metaFlag(h, h.get("BinaryData"), true) {
		v.encoding = textEncoding
	} else if metaFlag(h, h.get("CompressedData"), false) {
		v.encoding = zlibEncoding
	}
	return v
}

func metaScalar(h *header) elem.Scalar {
	f := h.need("ElementType")
	switch strings.TrimSuffix(strings.ToUpper(f.value), "_ARRAY") {
	case "MET_CHAR":
		return elem.Char
	case "MET_UCHAR":
		return elem.UChar
	case "MET_SHORT":
		return elem.Short
	case "MET_USHORT":
		return elem.UShort
	case "MET_INT", "MET_LONG": // The format's long has four bytes on every machine.
		return elem.Int
	case "MET_UINT", "MET_ULONG":
		return elem.UInt
	case "MET_LONG_LONG":
		return elem.Long
	case "MET_ULONG_LONG":
		return elem.ULong
	case "MET_FLOAT":
		return elem.Float
	case "MET_DOUBLE":
		return elem.Double
	}
	h.fail(f.refuse("a type of number, such as MET_UCHAR, MET_SHORT or MET_FLOAT"))
	return elem.UChar
}

// metaPlace reads HeaderSize, which counts from the start of a file, and before any unpacking.
func metaPlace(h *header, e encoding) place {
	f := h.get("HeaderSize")
	size := h.integer(f, atEnd, math.MaxInt, 0)
	if size != atEnd {
		return place{offset: int64(size)}
	}
	if e.isCompressed() {
		h.fail(f.refuse("the number of bytes that come before the compressed data"))
	}
	return place{skip: atEnd}
}

// metaGeometry places the first three axes in space. Any others give frames.
func metaGeometry(h *header, sizes []int) ([]axis, dataset.Grid) {
	n := len(sizes)
	// Where a header has several names for one thing, this is the order in which ITK prefers them.
	spacings := metaNumbers(h, h.get("ElementSpacing", "ElementSize"), n, 1)
	origin := metaNumbers(h, h.get("ElementOrigin", "ImagePosition", "Origin", "Position", "Offset"), n, 0)
	matrix := h.get("ElementDirection", "TransformMatrix", "Rotation", "Orientation")
	directions := h.numbers(matrix, n*n, 0) // Each n numbers in turn are the direction of one axis.

	grid := dataset.Grid{Names: axisNames(strings.Trim(h.get("DistanceUnits").value, "?"))}
	copy(grid.Origin[:], origin)
	axes := []axis{{size: h.integer(h.get("ElementNumberOfChannels"), 1, math.MaxInt, 1), role: componentAxis}}
	for i, size := range sizes {
		if i >= 3 {
			axes = append(axes, axis{size: size, role: frameAxis, start: origin[i]})
			if h.get("ElementSpacing", "ElementSize").isSet() {
				axes[len(axes)-1].step = spacings[i]
			}
			continue
		}
		var direction vector
		copy(direction[:], directions[i*n:][:n])
		if direction == (vector{}) { // Old writers leave the matrix zero when they mean no rotation.
			direction[i] = 1
		}
		grid.Steps[i] = scaled(direction, spacings[i])
		axes = append(axes, axis{size: size, role: spaceAxis})
	}
	return axes, grid
}

// metaNumbers takes a number for each axis. ITK ignores further ones, such as a 2D image's thickness.
func metaNumbers(h *header, f field, count int, fallback float64) []float64 {
	return h.numbers(f, max(count, len(strings.Fields(f.value))), fallback)[:count]
}

// metaDataFiles takes one name, a list, or a pattern with as many as it has of the first number, the last and the step.
func metaDataFiles(h *header, f field, src dataset.Source, sizes []int) dataFiles {
	var files dataFiles
	axes, isList := listArguments(f.value, len(sizes)-1)
	format, numbers := parsePattern(f.value)
	switch {
	case isList:
		files = h.listedFiles(src)
	case format != "" && len(numbers) <= 3:
		axes = len(sizes) - 1
		first, step := 1, 1
		if len(numbers) > 0 {
			first = numbers[0]
		}
		if len(numbers) > 2 {
			step = numbers[2]
		}
		last := first + min(sizes[axes], math.MaxInt32) - 1
		if len(numbers) > 1 {
			last = numbers[1]
		}
		files = numberedFiles(src, format, first, last, step)
		if len(numbers) > 2 {
			files.count = min(files.count, sizes[axes]) // ITK stops when it has all the slices.
		}
	default:
		return oneFile(h.beside(src, f))
	}
	h.fail(files.checkCount(f, sizes, axes))
	return files
}
