package volumes

import (
	"bytes"
	"encoding/binary"
	"math"

	"tandem/internal/elem"
	"tandem/internal/files/dataset"
	"tandem/internal/files/decode"
)

// These are the lengths of the headers, which their first four bytes state.
const (
	nifti1Bytes = 348
	nifti2Bytes = 540
)

// niftiHeader has the fields that matter, from either version.
type niftiHeader struct {
	size      int
	bigEndian bool
	isPair    bool // The voxels are in a file of their own.

	dim                     [8]int64
	pixdim                  [8]float64
	datatype, intent, units int
	voxOffset               float64
	slope, intercept        float64
	timeOffset              float64
	qformCode, sformCode    int
	quaternion, qOffset     vector
	sform                   [3][4]float64
}

// niftiSize returns the length of the header that starts with these bytes, or 0, and its byte order.
func niftiSize(head []byte) (int, binary.ByteOrder) {
	if len(head) >= 4 {
		for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
			if size := order.Uint32(head); size == nifti1Bytes || size == nifti2Bytes {
				return int(size), order
			}
		}
	}
	return 0, nil
}

// niftiMagic reports whether a whole header has the mark of its version, and whether that is the mark of a pair.
func niftiMagic(header []byte) (ok, isPair bool) {
	magic, version := string(header[344:348]), "1\x00"
	if len(header) == nifti2Bytes {
		magic, version = string(header[4:8]), "2\x00"
	}
	return magic == "n+"+version || magic == "ni"+version, magic[1] == 'i'
}

func parseNIfTIHeader(head []byte) (*niftiHeader, error) {
	size, order := niftiSize(head)
	switch {
	case size == 0:
		return nil, decode.Refuse("the file does not start as a NIfTI header does").Try("Check that it is a NIfTI file, or save it again as one.")
	case len(head) < size:
		return nil, decode.Refuse("the header ends after %d of its %d bytes", len(head), size).Try(decode.CutShortRemedy)
	}
	hasMagic, isPair := niftiMagic(head[:size])
	if !hasMagic {
		return nil, decode.Refuse("the header has no NIfTI mark, so it is damaged or is Analyze 7.5, which Tandem does not read").
			Try("Convert it with NiBabel: nibabel.save(nibabel.load('old.hdr'), 'new.nii').")
	}
	h := &niftiHeader{size: size, bigEndian: order == binary.BigEndian, isPair: isPair}
	if size == nifti1Bytes {
		h.takeVersion1(record{head, order})
		return h, nil
	}
	h.takeVersion2(record{head, order})
	if check := head[8:12]; !bytes.Equal(check, []byte("\r\n\x1a\n")) && !bytes.Equal(check, make([]byte, 4)) {
		return nil, decode.Refuse("the file's line ends have been converted, as if it were text").Try("Copy it again, in binary mode.")
	}
	return h, nil
}

// record reads the fields of a binary header by their offsets.
type record struct {
	bytes []byte
	order binary.ByteOrder
}

func (r record) int16(at int) int   { return int(int16(r.order.Uint16(r.bytes[at:]))) }
func (r record) int32(at int) int   { return int(int32(r.order.Uint32(r.bytes[at:]))) }
func (r record) int64(at int) int64 { return int64(r.order.Uint64(r.bytes[at:])) }

func (r record) float(at int) float64 {
	return float64(math.Float32frombits(r.order.Uint32(r.bytes[at:])))
}

func (r record) double(at int) float64 { return math.Float64frombits(r.order.Uint64(r.bytes[at:])) }

func (h *niftiHeader) takeVersion1(r record) {
	for i := range h.dim {
		h.dim[i], h.pixdim[i] = int64(r.int16(40+2*i)), r.float(76+4*i)
	}
	h.intent, h.datatype, h.units = r.int16(68), r.int16(70), int(r.bytes[123])
	h.voxOffset, h.slope, h.intercept, h.timeOffset = r.float(108), r.float(112), r.float(116), r.float(136)
	h.qformCode, h.sformCode = r.int16(252), r.int16(254)
	h.takeForms(func(i int) float64 { return r.float(256 + 4*i) })
}

func (h *niftiHeader) takeVersion2(r record) {
	for i := range h.dim {
		h.dim[i], h.pixdim[i] = r.int64(16+8*i), r.double(104+8*i)
	}
	h.intent, h.datatype, h.units = r.int32(504), r.int16(12), r.int32(500)
	h.voxOffset, h.slope, h.intercept, h.timeOffset = float64(r.int64(168)), r.double(176), r.double(184), r.double(216)
	h.qformCode, h.sformCode = r.int32(344), r.int32(348)
	h.takeForms(func(i int) float64 { return r.double(352 + 8*i) })
}

// takeForms takes the 18 numbers of the qform and the sform, which both versions have in a row.
func (h *niftiHeader) takeForms(number func(int) float64) {
	for i := range 3 {
		h.quaternion[i], h.qOffset[i] = number(i), number(3+i)
		for j := range 4 {
			h.sform[i][j] = number(6 + 4*i + j)
		}
	}
}

// element returns the type of a voxel: 2 scalars are a complex number, and 3 or 4 are a colour.
func (h *niftiHeader) element() (scalar elem.Scalar, width int, err error) {
	types := map[int]elem.Type{
		2: {Scalar: elem.UChar, Width: 1}, 256: {Scalar: elem.Char, Width: 1},
		4: {Scalar: elem.Short, Width: 1}, 512: {Scalar: elem.UShort, Width: 1},
		8: {Scalar: elem.Int, Width: 1}, 768: {Scalar: elem.UInt, Width: 1},
		1024: {Scalar: elem.Long, Width: 1}, 1280: {Scalar: elem.ULong, Width: 1},
		16: {Scalar: elem.Float, Width: 1}, 64: {Scalar: elem.Double, Width: 1},
		32: {Scalar: elem.Float, Width: 2}, 1792: {Scalar: elem.Double, Width: 2},
		128: {Scalar: elem.UChar, Width: 3}, 2304: {Scalar: elem.UChar, Width: 4},
	}
	if t, ok := types[h.datatype]; ok {
		return t.Scalar, t.Width, nil
	}
	name, ok := map[int]string{1: "single bits", 1536: "float128", 2048: "complex256"}[h.datatype]
	if !ok {
		name = "unknown"
	}
	return "", 0, decode.Refuse("the datatype is %d (%s), which Tandem does not read", h.datatype, name).Try("Save the image as uint8, float32 or float64.")
}

// grid places the voxels by the sform, else by the qform, else by their size alone.
func (h *niftiHeader) grid() (dataset.Grid, error) {
	grid := dataset.Grid{Names: axisNames(map[int]string{1: "m", 2: "mm", 3: "µm"}[h.units&7])}
	isKnown := func(code int) bool { return code >= 1 && code <= 5 }
	switch {
	case isKnown(h.sformCode):
		for i, row := range h.sform {
			grid.Steps[0][i], grid.Steps[1][i], grid.Steps[2][i], grid.Origin[i] = row[0], row[1], row[2], row[3]
		}
	case isKnown(h.qformCode):
		directions, err := h.rotation()
		if err != nil {
			return grid, err
		}
		for i, direction := range directions {
			grid.Steps[i] = scaled(direction, h.spacing(i))
		}
		if h.pixdim[0] == -1 {
			grid.Steps[2] = scaled(grid.Steps[2], -1)
		}
		grid.Origin = h.qOffset
	default: // NiBabel centres such a volume, and has x run backwards as in Analyze.
		for i, sign := range (vector{-1, 1, 1}) {
			grid.Steps[i][i] = sign
			if int64(i) < h.dim[0] {
				grid.Steps[i][i] *= h.spacing(i)
				grid.Origin[i] = grid.Steps[i][i] * float64(1-h.dim[1+i]) / 2
			}
		}
	}
	return grid, nil
}

// spacing is a voxel's size along an axis, mended as NiBabel mends it.
func (h *niftiHeader) spacing(axis int) float64 {
	if h.pixdim[1+axis] == 0 {
		return 1
	}
	return math.Abs(h.pixdim[1+axis])
}

// rotation returns the directions into which the quaternion turns x, y and z.
func (h *niftiHeader) rotation() ([3]vector, error) {
	// The first part, a, is not stored. For a half turn it is 0, and the root of a rounding error would tilt the volume.
	const rounding = 3 * 0x1p-23
	a, rest := 0.0, h.quaternion
	switch squared := 1 - length(rest)*length(rest); {
	case squared > rounding:
		a = math.Sqrt(squared)
	case squared > -1e-4:
		rest = normalised(rest)
	default:
		return [3]vector{}, decode.Refuse("the qform's quaternion %v is no rotation", rest).Try(headerRemedy)
	}
	b, c, d := rest[0], rest[1], rest[2]
	return [3]vector{
		{1 - 2*(c*c+d*d), 2 * (b*c + a*d), 2 * (b*d - a*c)},
		{2 * (b*c - a*d), 1 - 2*(b*b+d*d), 2 * (c*d + a*b)},
		{2 * (b*d + a*c), 2 * (c*d - a*b), 1 - 2*(b*b+c*c)},
	}, nil
}
