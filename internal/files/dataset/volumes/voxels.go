package volumes

import (
	"bufio"
	"errors"
	"io"
	"math"
	"slices"

	"tandem/internal/elem"
	"tandem/internal/fault"
	"tandem/internal/files/dataset"
	"tandem/internal/files/decode"
)

const (
	// atEnd, as a number of bytes to skip, says that the voxels are the last bytes of their file.
	atEnd = -1
	// maxLead is the most bytes that are unpacked in search of voxels at the end of a compressed file.
	maxLead = 64 << 20

	surplusRemedy = "Check the sizes and the type in the header, or save the file again."
)

// voxels describes stored scalars, in one file or in equal shares among several.
type voxels struct {
	scalar    elem.Scalar
	bigEndian bool
	encoding  encoding
	share     int // Each part has so many scalars.
	parts     []part
	note      *fault.Error // Unless nil, it says that some bytes are left out.
}

// part is one file's share of the voxels.
type part struct {
	src    dataset.Source
	offset int64 // The encoded data starts at this byte.
	size   int64 // So many bytes follow the offset.
	lead   int64 // So many unpacked bytes come before the first voxel.
}

// place says how to find the voxels in a file.
type place struct {
	offset int64 // This byte is the first to look at.
	lines  int   // Then so many lines are skipped.
	skip   int64 // Then so many bytes are skipped, after unpacking if the data is compressed. It may be atEnd.
}

// locate finds an array of these sizes in so many files, and checks that they can hold it.
func (v *voxels) locate(sizes []int, files int, file func(int) dataset.Source, at place) error {
	if !decode.HasRoomFor(math.MaxInt/16, sizes, v.scalar.Size()) {
		return decode.Refuse("the header gives the sizes %v, which no file can hold", sizes).Try(headerRemedy)
	}
	v.share = decode.Count(sizes) / files
	for i := range files {
		src := file(i)
		p, err := v.locatePart(src, at)
		if err == nil {
			err = v.checkTail(p, slices.Max(sizes))
		}
		if err != nil {
			return decode.InFile(src.Name, err)
		}
		v.parts = append(v.parts, p)
	}
	return nil
}

func (v *voxels) shareBytes() int64 { return int64(v.share) * int64(v.scalar.Size()) }

func (v *voxels) packedBytes() (total int64) {
	if v.encoding.isCompressed() {
		for _, p := range v.parts {
			total += p.size
		}
	}
	return total
}

func (v *voxels) locatePart(src dataset.Source, at place) (part, error) {
	file, err := src.From(at.offset)
	if err != nil {
		return part{}, err
	}
	defer file.Close()
	start, err := skipLines(file, at.lines)
	if err != nil {
		return part{}, err
	}
	switch {
	case v.encoding.isCompressed():
	case at.skip != atEnd:
		start += min(at.skip, file.Size()-start)
	case v.encoding == rawEncoding:
		start = max(start, file.Size()-v.shareBytes())
	default:
		return part{}, decode.Refuse("a skip of -1 cannot find the start of %s data", v.encoding).Try("Give the number of bytes that come before the values.")
	}
	p := part{src: src, offset: at.offset + start, size: file.Size() - start}
	if err := v.checkRoom(p.size); err != nil || !v.encoding.isCompressed() {
		return p, err
	}
	p.lead = at.skip
	if at.skip == atEnd {
		p.lead, err = v.measureLead(io.NewSectionReader(file, start, p.size))
	}
	return p, err
}

// skipLines returns the number of bytes in the first lines.
func skipLines(r io.Reader, lines int) (skipped int64, err error) {
	text := bufio.NewReader(r)
	for done := 0; done < lines; {
		line, err := text.ReadSlice('\n')
		skipped += int64(len(line))
		switch {
		case err == nil:
			done++
		case decode.IsEOF(err):
			return 0, decode.Refuse("the file ends after %d of the %d lines that come before the volume", done, lines).Try(decode.CutShortRemedy)
		case !errors.Is(err, bufio.ErrBufferFull):
			return 0, err
		}
	}
	return skipped, nil
}

// checkRoom refuses data that is too short for a share of the voxels.
func (v *voxels) checkRoom(has int64) error {
	switch {
	case has >= v.encoding.leastBytes(v.share, v.scalar.Size()):
		return nil
	case v.encoding == rawEncoding:
		return cutShort(has, v.shareBytes())
	}
	return decode.Refuse("the volume has %d values, which %d bytes of %s data cannot hold", v.share, has, v.encoding).Try(decode.CutShortRemedy)
}

// checkTail looks at the bytes after a part's raw voxels. Some writers leave a few, which are noted.
// As many as one more step along the longest axis would take mean that the header is wrong.
func (v *voxels) checkTail(p part, longestAxis int) error {
	needs := v.shareBytes()
	tail := p.size - needs
	switch {
	case v.encoding != rawEncoding || tail == 0 || p.endsInLineEnd(needs):
	case tail >= needs/int64(longestAxis):
		return decode.Refuse("the volume has %d bytes, and its header accounts for only %d", p.size, needs).Try(surplusRemedy)
	case v.note == nil:
		v.note = fault.Inputf(fault.Pos{File: p.src.Name}, "%d bytes after the volume are left out", tail).
			Try("If they come before the voxels instead, have the header skip them.")
	}
	return nil
}

// endsInLineEnd reports whether nothing but a line end follows so many bytes, as scripts and editors leave one.
func (p part) endsInLineEnd(after int64) bool {
	file, err := p.src.From(p.offset + after)
	if err != nil {
		return false
	}
	defer file.Close()
	tail, _ := io.ReadAll(io.LimitReader(file, 3)) // What cannot be read is no line end.
	return string(tail) == "\n" || string(tail) == "\r\n"
}

func cutShort(has, needs int64) error {
	return decode.Refuse("the volume ends after %d of its %d bytes", has, needs).Try(decode.CutShortRemedy)
}

// measureLead unpacks data whose last bytes are the voxels, since nothing else tells where they start.
func (v *voxels) measureLead(data io.Reader) (int64, error) {
	needs := v.shareBytes()
	r, err := v.encoding.decoder(data)
	if err != nil {
		return 0, v.explain(err, 0)
	}
	has, err := io.CopyN(io.Discard, r, needs+maxLead)
	switch {
	case err == nil:
		return 0, decode.Refuse("the data unpacks to far more than the volume's %d bytes", needs).Try(surplusRemedy)
	case !errors.Is(err, io.EOF) || has < needs:
		return 0, v.explain(err, min(has, needs-1))
	}
	return has - needs, nil
}
