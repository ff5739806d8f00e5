package volumes

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"math"
	"strings"

	"tandem/internal/files/dataset"
	"tandem/internal/files/decode"
)

// IsNIfTI reports whether a file starts with a NIfTI-1 or NIfTI-2 header, gzipped or not.
func IsNIfTI(head []byte) bool {
	head, _, _ = unpackHead(bytes.NewReader(head)) // The head of a gzipped file is bound to end too soon.
	size, _ := niftiSize(head)
	if size == 0 || len(head) < size {
		return false
	}
	hasMagic, _ := niftiMagic(head[:size])
	return hasMagic
}

// IsPair reports whether a file is the .hdr or the .img of a NIfTI or Analyze pair. Other formats have
// these names too, so the header must start with its own length.
func IsPair(src dataset.Source) bool {
	switch half, _ := pairName(src.Name); half {
	case "":
		return false
	case ".img":
		src = otherHalf(src, ".hdr")
	}
	file, err := src.From(0)
	if err != nil {
		return false
	}
	defer file.Close()
	head, _, _ := unpackHead(file) // ReadNIfTI will say what is wrong with the rest.
	size, _ := niftiSize(head)
	return size > 0
}

// ReadNIfTI reads a .nii file, or a pair of .hdr and .img files by the name of either. Each may be gzipped.
func ReadNIfTI(src dataset.Source) (*dataset.File, error) {
	headerFile, imageFile := src, src
	switch half, _ := pairName(src.Name); half {
	case ".hdr":
		imageFile = otherHalf(src, ".img")
	case ".img":
		headerFile = otherHalf(src, ".hdr")
	}
	h, e, err := readNIfTIHeader(headerFile)
	if err != nil {
		return nil, decode.InFile(headerFile.Name, err)
	}
	v, err := h.volume()
	if err != nil {
		return nil, decode.InFile(headerFile.Name, err)
	}
	isPair := headerFile.Name != imageFile.Name
	v.voxels.encoding = e
	if isPair { // Raw voxels may start with any bytes, so only the name can tell.
		v.voxels.encoding = rawEncoding
		if strings.HasSuffix(strings.ToLower(imageFile.Name), ".gz") {
			v.voxels.encoding = gzipEncoding
		}
	}
	at, err := h.place(isPair)
	if err != nil {
		return nil, decode.InFile(headerFile.Name, err)
	}
	if err := v.voxels.locate(v.sizes(), 1, oneFile(imageFile).file, at); err != nil {
		return nil, err
	}
	file, err := v.file(src)
	if err == nil && headerFile.Name != src.Name {
		file.Others = append(file.Others, headerFile)
	}
	return file, err
}

// pairName returns ".hdr" or ".img" if the name is that of half a pair, and the index at which that starts.
func pairName(name string) (half string, at int) {
	for _, ending := range []string{".hdr", ".img", ".hdr.gz", ".img.gz"} {
		at := len(name) - len(ending)
		if at >= 0 && strings.EqualFold(name[at:], ending) {
			return ending[:4], at
		}
	}
	return "", 0
}

// otherHalf finds the other file of a pair. It is gzipped if this one is, unless only the other form exists.
func otherHalf(src dataset.Source, half string) dataset.Source {
	_, at := pairName(src.Name)
	stem, own, packing := src.Name[:at], src.Name[at:at+4], src.Name[at+4:]
	if own == strings.ToUpper(own) {
		half = strings.ToUpper(half)
	}
	for _, ending := range []string{packing, "", ".gz"} {
		if other := dataset.OnDisk(stem + half + ending); canOpen(other) {
			return other
		}
	}
	return dataset.OnDisk(stem + half + packing)
}

// unpackHead returns as many of the first bytes as the longest header has, and the file's encoding.
func unpackHead(file io.ReaderAt) ([]byte, encoding, error) {
	head := make([]byte, nifti2Bytes)
	n, err := file.ReadAt(head, 0)
	if !isGzip(head[:n]) {
		return head[:n], rawEncoding, err
	}
	r, err := gzipEncoding.decoder(io.NewSectionReader(file, 0, math.MaxInt64))
	if err != nil {
		return nil, gzipEncoding, err
	}
	n, err = io.ReadFull(r, head)
	return head[:n], gzipEncoding, err
}

func readNIfTIHeader(src dataset.Source) (*niftiHeader, encoding, error) {
	file, err := src.From(0)
	if err != nil {
		return nil, "", err
	}
	defer file.Close()
	head, e, err := unpackHead(file)
	switch {
	case err != nil && !decode.IsEOF(err) && !errors.Is(err, gzip.ErrHeader):
		return nil, "", (&voxels{encoding: e}).explain(err, 0)
	case e == gzipEncoding && len(head) < 4 && decode.IsEOF(err):
		return nil, "", decode.Refuse("the gzip data ends before the header").Try(decode.CutShortRemedy)
	}
	h, err := parseNIfTIHeader(head)
	return h, e, err
}

// volume takes all but the place of the voxels and their encoding.
func (h *niftiHeader) volume() (*volume, error) {
	if h.intent >= 3000 && h.intent < 3100 {
		return nil, decode.Refuse("this is a CIFTI file, which holds a matrix and no volume").Try("Extract a volume with `wb_command -cifti-separate`.")
	}
	scalar, width, err := h.element()
	if err != nil {
		return nil, err
	}
	v := &volume{voxels: voxels{scalar: scalar, bigEndian: h.bigEndian}}
	v.axes, err = h.axes(width)
	if err != nil {
		return nil, err
	}
	v.scaling, err = h.scaling(width)
	if err != nil {
		return nil, err
	}
	v.grid, err = h.grid()
	return v, err
}

// axes returns those of a voxel of this width, of space, of time, of components, and any further ones.
func (h *niftiHeader) axes(width int) ([]axis, error) {
	if h.dim[0] < 1 || h.dim[0] > 7 {
		return nil, decode.Refuse("the header gives %d axes, and there should be 1 to 7", h.dim[0]).Try(headerRemedy)
	}
	roles := [7]role{spaceAxis, spaceAxis, spaceAxis, frameAxis, componentAxis, frameAxis, frameAxis}
	sizes := h.dim[1 : 1+h.dim[0]]
	axes := []axis{{size: width, role: componentAxis}}
	for i, size := range sizes {
		if size < 1 || size > math.MaxInt {
			return nil, decode.Refuse("the header gives the sizes %v, and each should be 1 or more", sizes).Try(headerRemedy)
		}
		a := axis{size: int(size), role: roles[i]}
		if i == 3 && h.pixdim[4] > 0 {
			a.start, a.step = h.timeOffset, h.pixdim[4]
		}
		axes = append(axes, a)
	}
	return axes, nil
}

// scaling returns nil for values that are not scaled, which colours never are.
func (h *niftiHeader) scaling(width int) (*scaling, error) {
	switch {
	case width > 2 || h.slope == 0 || !isFinite(h.slope) || h.slope == 1 && h.intercept == 0:
		return nil, nil
	case !isFinite(h.intercept):
		return nil, decode.Refuse("scl_slope is %g, but scl_inter is %g", h.slope, h.intercept).Try(headerRemedy)
	case width == 2 && h.intercept != 0:
		return nil, decode.Refuse("the values are complex and have a scl_inter, which some programs add to both parts and some to one").
			Try("Save the image without scaling.")
	}
	return &scaling{h.slope, h.intercept}, nil
}

// place says where the voxels start, in the header's own file or in that of a pair.
func (h *niftiHeader) place(isPair bool) (place, error) {
	offset, least := h.voxOffset, 0.0
	if !isPair {
		if h.isPair {
			return place{}, decode.Refuse("this is the header of a pair, and its name does not tell where the voxels are").
				Try("Give the two files one name, with the endings .hdr and .img.")
		}
		least = float64(h.size)
		if offset == 0 { // Some writers leave it unset. Four bytes about extensions follow the header.
			offset = least + 4
		}
	}
	if offset < least || offset > 1<<53 || math.IsNaN(offset) {
		return place{}, decode.Refuse("vox_offset is %g, where no voxels can start", offset).Try(headerRemedy)
	}
	return place{skip: int64(offset)}, nil
}
