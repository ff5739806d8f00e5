package hdf5

import (
	"slices"
	"strings"
	"unsafe"

	"tandem/internal/elem"
	"tandem/internal/files/decode"
)

// maxAttributeBytes is far more than any attribute of the conventions takes.
const maxAttributeBytes = 1 << 16

// attribute has text or numbers, or neither if it is of another type.
type attribute struct {
	text    string
	numbers []elem.Number
	scalar  elem.Scalar
}

type attributes map[string]attribute

func (a attributes) has(name string) bool {
	_, found := a[name]
	return found
}

// attributes reads those of the named attributes that an object has.
func (c *caller) attributes(object id, names ...string) attributes {
	found := attributes{}
	for _, name := range names {
		if c.call("H5Aexists", object, name) > 0 {
			found[name] = c.attribute(object, name)
		}
	}
	return found
}

func (c *caller) attribute(object id, name string) attribute {
	defer c.closeFrom(len(c.opened))
	handle := c.open("H5Aopen", object, name, byDefault)
	datatype := c.open("H5Aget_type", handle)
	count := c.call64("H5Sget_simple_extent_npoints", c.open("H5Aget_space", handle))
	size := c.call64("H5Tget_size", datatype)
	if count == 0 || size == 0 || count > maxAttributeBytes/size {
		return attribute{}
	}
	if standard, scalar, bigEndian := c.standardType(datatype); scalar != "" {
		raw := make([]byte, int(count)*scalar.Size())
		c.call("H5Aread", handle, standard, raw)
		return numbersOf(raw, scalar, bigEndian)
	}
	if c.call("H5Tget_class", datatype) != stringClass {
		return attribute{}
	}
	var words []string
	if c.call("H5Tis_variable_str", datatype) > 0 {
		pointers := make([]unsafe.Pointer, count)
		c.call("H5Aread", handle, datatype, pointers)
		for _, pointer := range pointers {
			words = append(words, c.takeString(pointer))
		}
	} else {
		raw := make([]byte, count*size)
		c.call("H5Aread", handle, datatype, raw)
		for word := range slices.Chunk(raw, int(size)) {
			words = append(words, untilZero(word))
		}
	}
	return attribute{text: strings.ToValidUTF8(strings.TrimSpace(strings.Join(words, " ")), "\uFFFD")}
}

func numbersOf(raw []byte, scalar elem.Scalar, bigEndian bool) attribute {
	if bigEndian {
		decode.Swap(raw, scalar.Size())
	}
	a := attribute{scalar: scalar}
	for number := range slices.Chunk(raw, scalar.Size()) {
		a.numbers = append(a.numbers, scalar.GetNumber(number))
	}
	return a
}

func untilZero(text []byte) string {
	before, _, _ := strings.Cut(string(text), "\x00")
	return before
}

// scales finds the first dimension scale that is attached to each axis of a dataset. An axis without one has zeros.
func (c *caller) scales(object id, rank int) []identity {
	const name, objectReference = "DIMENSION_LIST", 0
	defer c.closeFrom(len(c.opened))
	if c.call("H5Aexists", object, name) == 0 || rank == 0 {
		return nil
	}
	handle := c.open("H5Aopen", object, name, byDefault)
	if c.call64("H5Sget_simple_extent_npoints", c.open("H5Aget_space", handle)) != int64(rank) {
		return nil
	}
	lists := make([]struct {
		length     int
		references unsafe.Pointer
	}, rank)
	c.call("H5Aread", handle, c.open("H5Tvlen_create", c.predefined("H5T_STD_REF_OBJ")), lists)
	scales := make([]identity, rank)
	for axis, list := range lists {
		if list.length > 0 {
			scales[axis] = c.identify(c.open("H5Rdereference2", object, byDefault, objectReference, list.references))
			c.invoke("H5free_memory", list.references)
		}
		_ = c.takeError() // A scale that has been deleted, or was not copied with the dataset, leaves the values as good as before.
	}
	return scales
}
