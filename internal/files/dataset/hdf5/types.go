package hdf5

import (
	"fmt"
	"math/bits"
	"slices"

	"tandem/internal/elem"
	"tandem/internal/files/decode"
)

// These are the library's classes of types.
const (
	integerClass  = 0
	floatClass    = 1
	stringClass   = 3
	bitfieldClass = 4
	compoundClass = 6
	enumClass     = 8
	arrayClass    = 10
)

// maxRank is the most axes that a dataspace or an array type has.
const maxRank = 32

// field is a part of a type that becomes one array: the whole of it, or a member of a compound.
type field struct {
	suffix    string      // This follows the dataset's name, as ".r" does.
	members   []int       // These lead to it through nested compounds.
	axes      []int       // These come from array types.
	scalar    elem.Scalar // It is empty if the field holds no numbers.
	bigEndian bool
	isText    bool
}

// size is the number of bytes that the field has in each element.
func (f field) size() int { return f.scalar.Size() * decode.Count(f.axes) }

// fields lists the parts of a type, which lies within the part outer.
func (c *caller) fields(datatype id, outer field) []field {
	defer c.closeFrom(len(c.opened))
	switch c.call("H5Tget_class", datatype) {
	case arrayClass:
		outer.axes = slices.Concat(outer.axes, c.arrayAxes(datatype))
		return c.fields(c.open("H5Tget_super", datatype), outer)
	case compoundClass:
		var all []field
		for member := range c.call("H5Tget_nmembers", datatype) {
			inner := outer
			inner.suffix += "." + c.memberName(datatype, member)
			inner.members = append(slices.Clone(outer.members), member)
			all = append(all, c.fields(c.open("H5Tget_member_type", datatype, member), inner)...)
		}
		return all
	case stringClass:
		outer.isText = true
	}
	_, outer.scalar, outer.bigEndian = c.standardType(datatype)
	return []field{outer}
}

func (c *caller) arrayAxes(datatype id) []int {
	axes := make([]int, maxRank)
	return axes[:c.call("H5Tget_array_dims2", datatype, axes)]
}

// memoryType is the type that has only one field of a file's type, with no padding.
func (c *caller) memoryType(datatype id, members []int) id {
	switch class := c.call("H5Tget_class", datatype); {
	case class == arrayClass:
		axes := c.arrayAxes(datatype)
		return c.open("H5Tarray_create2", c.memoryType(c.open("H5Tget_super", datatype), members), len(axes), axes)
	case class == compoundClass && len(members) > 0:
		inner := c.memoryType(c.open("H5Tget_member_type", datatype, members[0]), members[1:])
		compound := c.open("H5Tcreate", compoundClass, c.call64("H5Tget_size", inner))
		c.call("H5Tinsert", compound, c.memberName(datatype, members[0]), 0, inner)
		return compound
	}
	standard, _, _ := c.standardType(datatype)
	return standard
}

// standardType is the usual type that holds the numbers of a file's type, or none. It keeps the
// byte order, because Go swaps bytes faster than the library converts them.
func (c *caller) standardType(datatype id) (standard id, scalar elem.Scalar, bigEndian bool) {
	class := c.call("H5Tget_class", datatype)
	if class == enumClass {
		return c.standardType(c.open("H5Tget_super", datatype))
	}
	size := c.call64("H5Tget_size", datatype)
	if size == 0 || class != floatClass && (size > 8 || class != integerClass && class != bitfieldClass) {
		return 0, "", false
	}
	bigEndian = c.call("H5Tget_order", datatype) == 1
	width := bits.Len64(uint64(size - 1)) // An integer of three bytes takes four.
	const halfBias, twosComplement = 15, 1
	var family string
	switch {
	case class == floatClass && size == 2 && c.call64("H5Tget_ebias", datatype) == halfBias:
		return datatype, elem.Half, bigEndian // Only the latest versions have a name for it.
	case class == floatClass && size <= 4:
		family, scalar = "IEEE_F", elem.Float
	case class == floatClass:
		family, scalar = "IEEE_F", elem.Double
	case class == integerClass && c.call("H5Tget_sign", datatype) == twosComplement:
		family, scalar = "STD_I", []elem.Scalar{elem.Char, elem.Short, elem.Int, elem.Long}[width]
	default:
		family, scalar = "STD_U", []elem.Scalar{elem.UChar, elem.UShort, elem.UInt, elem.ULong}[width]
	}
	if class == bitfieldClass {
		family = "STD_B"
	}
	order := "LE"
	if bigEndian {
		order = "BE"
	}
	return c.predefined(fmt.Sprintf("H5T_%s%d%s", family, 8*scalar.Size(), order)), scalar, bigEndian
}
