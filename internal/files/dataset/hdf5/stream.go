package hdf5

import (
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/files/dataset"
	"tandem/internal/files/decode"
)

// allFrames selects the whole of a variable's first axis.
const allFrames = -1

// selection is one field of a variable, in one frame or in all.
type selection struct {
	src      dataset.Source
	variable *variable
	field    field
	frame    int
}

func (s selection) name() string { return s.variable.name() + s.field.suffix }

// box is the part of the dataset that is selected.
func (s selection) box() (first, shape []int) {
	first, shape = make([]int, len(s.variable.shape)), slices.Clone(s.variable.shape)
	if s.frame != allFrames {
		first[0], shape[0] = s.frame, 1
	}
	return first, shape
}

// open returns the values as they are stored, but little-endian.
func (s selection) open() (io.ReadCloser, error) {
	_, shape := s.box()
	claim := int64(decode.Count(shape) * s.variable.elementSize)
	if claim == 0 {
		return io.NopCloser(strings.NewReader("")), nil
	}
	if stored := s.variable.storage; stored.isVast(claim) {
		return nil, decode.Refuse("%.80q claims %s of values, but the file stores only %s for it", s.name(), fault.Bytes(claim), fault.Bytes(stored.bytes)).
			Try("Write the dataset's values, or choose another array.")
	}
	c, err := newCaller()
	if err != nil {
		return nil, err
	}
	c.lock()
	defer c.unlock()
	r, err := s.stream(c)
	if _, needsLibrary := r.(*slabReader); !needsLibrary {
		c.closeFrom(0)
	}
	if err != nil || !s.field.bigEndian {
		return r, err
	}
	return readCloser{decode.Swapped(r, s.field.scalar.Size()), r}, nil
}

type readCloser struct {
	io.Reader
	io.Closer
}

// stream looks at the dataset afresh, since a simulation may have written the file again.
func (s selection) stream(c *caller) (io.ReadCloser, error) {
	v := s.variable
	file := c.openFile(s.src.Name)
	beforeDataset := len(c.opened)
	object := c.open("H5Dopen2", file, v.path, byDefault)
	datatype, creation := c.open("H5Dget_type", object), c.open("H5Dget_create_plist", object)
	extent, _ := c.extent(c.open("H5Dget_space", object))
	isSame := reflect.DeepEqual(c.fields(datatype, field{}), v.fields) && len(extent) == len(v.shape) && covers(extent, v.shape)
	if c.err == nil && !isSame {
		return nil, decode.Refuse("%.80q has changed since the file was opened", s.name()).Try("Load the file again.")
	}
	if err := c.missingFilter(creation, s.name()); err != nil {
		return nil, err
	}

	first, shape := s.box()
	layout := c.call("H5Pget_layout", creation)
	isPlain := layout == contiguousLayout && c.call("H5Pget_external_count", creation) == 0 &&
		slices.Equal(extent, v.shape) && c.call64("H5Dget_storage_size", object) == v.bytes() &&
		c.name("H5Fget_name", object) == c.name("H5Fget_name", file) &&
		c.call("H5Tequal", datatype, c.memoryType(datatype, s.field.members)) > 0
	if isPlain {
		offset, size := c.call64("H5Dget_offset", object), int64(decode.Count(shape)*v.elementSize)
		if c.err == nil {
			return s.section(offset+int64(max(s.frame, 0))*size, size)
		}
	}

	var chunk []int
	if layout == chunkedLayout {
		chunk = make([]int, len(shape))
		c.call("H5Pget_chunk", creation, len(chunk), chunk)
		// The cache, which must hold a chunk at least, can only be sized before the dataset is opened.
		c.closeFrom(beforeDataset)
		object = c.open("H5Dopen2", file, v.path, c.chunkCache(decode.Count(chunk)*v.elementSize))
		datatype = c.open("H5Dget_type", object)
	}
	r := &slabReader{caller: c, selection: s, object: object, space: c.open("H5Dget_space", object), memory: c.memoryType(datatype, s.field.members)}
	if c.err != nil {
		return nil, libraryRefusal(fmt.Sprintf("%.80q", s.name()), c.err)
	}
	if len(shape) == 0 {
		first, shape = []int{0}, []int{1}
	}
	small := smallSlab
	if layout == virtualLayout { // Its sources may have chunks of any shape.
		small = max(largeSlab, decode.Count(shape)*s.field.size()/4)
	}
	r.slabs = planSlabs(first, shape, chunk, s.field.size(), small, largeSlab)
	return r, nil
}

// section reads values straight from the file.
func (s selection) section(offset, size int64) (io.ReadCloser, error) {
	return s.src.Stream(offset, func(rest *io.SectionReader) (io.Reader, error) {
		if rest.Size() < size {
			return nil, decode.Refuse("%.80q ends after %d of its %d bytes", s.name(), rest.Size(), size).Try(decode.CutShortRemedy)
		}
		return io.NewSectionReader(rest, 0, size), nil
	})
}

// slabReader streams values through the library. It holds the lock only while it reads a slab.
type slabReader struct {
	caller                *caller
	selection             selection
	object, space, memory id
	slabs                 *slabs
	buffer                []byte
	ready                 []byte // This part of buffer is filled and not yet read.
}

func (r *slabReader) Read(p []byte) (int, error) {
	if len(r.ready) == 0 {
		if err := r.readSlab(); err != nil {
			return 0, err
		}
	}
	n := copy(p, r.ready)
	r.ready = r.ready[n:]
	return n, nil
}

func (r *slabReader) readSlab() error {
	const replace = 0
	c, size := r.caller, r.selection.field.size()
	start, count := r.slabs.next()
	if count == nil && c.err == nil {
		return io.EOF
	}
	if r.buffer == nil {
		r.buffer = make([]byte, r.slabs.largest()*size)
	}
	slab := r.buffer[:decode.Count(count)*size]
	clear(slab) // The library skips what was never written, if the dataset has no fill value.

	c.lock()
	defer c.unlock()
	defer c.closeFrom(len(c.opened))
	inMemory := byDefault
	if len(r.selection.variable.shape) > 0 {
		c.call("H5Sselect_hyperslab", r.space, replace, start, nil, count, nil)
		inMemory = c.open("H5Screate_simple", len(count), count, nil)
	}
	c.call("H5Dread", r.object, r.memory, inMemory, r.space, byDefault, slab)
	if c.err != nil {
		return libraryRefusal(fmt.Sprintf("%.80q", r.selection.name()), c.err)
	}
	r.ready = slab
	return nil
}

func (r *slabReader) Close() error {
	r.caller.lock()
	defer r.caller.unlock()
	r.caller.closeFrom(0)
	return nil
}
