package elem

import (
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tandem/internal/fault"
)

// Struct is a struct or a union of a kernel's, as one device's compiler lays it out.
type Struct struct {
	Name   string
	Size   int
	Fields []Field
}

// Field is a part of a struct.
type Field struct {
	Name   string // For a part of another field this is the way to it, as in "wheels[2].angle".
	Offset int    // It counts bytes from the start of the struct.
	Type   Type
	// Lengths are those of an array of Type, with the slowest axis first. They are nil for one value.
	Lengths []int
	// InUnion says that its bytes may belong to another field.
	InUnion bool
}

// Size is the number of bytes that the field takes.
func (f Field) Size() int {
	size := f.Type.Size()
	for _, n := range f.Lengths {
		size *= n
	}
	return size
}

// Value returns the scalar or the vector that the field holds, if it holds just one. An array with
// as many scalars as a vector has counts as that vector, although three of them have no padding.
func (f Field) Value() (t Type, ok bool) {
	switch {
	case f.Type.Struct != nil:
		return t, false
	case f.Lengths == nil:
		return f.Type, true
	}
	t = Type{Scalar: f.Type.Scalar, Width: f.Lengths[0]}
	return t, len(f.Lengths) == 1 && f.Type.Width == 1 && slices.Contains(widths(), t.Width)
}

// Layout describes all that gives the struct's bytes their meaning, which its name does not.
// It is as in "{ float3 pos at 0, float mass at 16 } of 32 bytes".
func (s *Struct) Layout() string {
	fields := make([]string, len(s.Fields))
	for i, f := range s.Fields {
		kind := f.Type.String()
		if f.Type.Struct != nil {
			kind = f.Type.Struct.Layout()
		}
		fields[i] = kind + " " + f.Name
		for _, n := range f.Lengths {
			fields[i] += fmt.Sprintf("[%d]", n)
		}
		fields[i] += fmt.Sprint(" at ", f.Offset)
	}
	return fmt.Sprintf("{ %s } of %s", strings.Join(fields, ", "), fault.Count(s.Size, "byte"))
}

// Values yields, in order, all the fields inside f that have a Value. That may be f itself.
func (f Field) Values() iter.Seq[Field] {
	return func(yield func(Field) bool) { f.yieldValues(yield) }
}

func (f Field) yieldValues(yield func(Field) bool) (more bool) {
	if _, isValue := f.Value(); isValue {
		return yield(f)
	}
	if f.Lengths != nil {
		for i := range f.Lengths[0] {
			if !f.element(i).yieldValues(yield) {
				return false
			}
		}
		return true
	}
	for _, part := range f.parts() {
		if !f.enter(part).yieldValues(yield) {
			return false
		}
	}
	return true
}

// element returns one element of an array.
func (f Field) element(i int) Field {
	f.Name += fmt.Sprintf("[%d]", i)
	f.Lengths = f.Lengths[1:]
	if len(f.Lengths) == 0 {
		f.Lengths = nil
	}
	f.Offset += i * f.Size()
	return f
}

// parts lists what may follow the field's name and a point: a struct's fields, or a vector's components.
func (f Field) parts() (parts []Field) {
	if f.Type.Struct != nil && f.Lengths == nil {
		return f.Type.Struct.Fields
	}
	if t, isValue := f.Value(); isValue && t.Width > 1 {
		for i := range min(t.Width, 4) {
			parts = append(parts, Field{Name: "xyzw"[i : i+1], Offset: i * t.Scalar.Size(), Type: Type{Scalar: t.Scalar, Width: 1}})
		}
	}
	return parts
}

// enter returns one of the field's parts, with its name and place in the struct that holds f.
func (f Field) enter(part Field) Field {
	part.Name = f.Name + "." + part.Name
	part.Offset += f.Offset
	part.InUnion = part.InUnion || f.InUnion
	return part
}

var (
	fieldName = regexp.MustCompile(`^(\w+)((?:\.\w+)(?:\.\w+|\[\d+\])*)$`)
	pathStep  = regexp.MustCompile(`\.(\w+)|\[(\d+)\]`)
)

// SplitName takes a field's name such as "cars.wheels[2].angle" apart, into that of its buffer and the rest.
func SplitName(name string) (buffer, path string, isField bool) {
	match := fieldName.FindStringSubmatch(name)
	if match == nil {
		return name, "", false
	}
	return match[1], match[2], true
}

// Find returns the field inside f at the end of a path from SplitName. Its error has no place.
func (f Field) Find(path string) (Field, error) {
	for _, step := range pathStep.FindAllStringSubmatch(path, -1) {
		var err error
		if name := step[1]; name != "" {
			f, err = f.findPart(name)
		} else {
			f, err = f.findElement(step[2])
		}
		if err != nil {
			return f, err
		}
	}
	return f, nil
}

func (f Field) findPart(name string) (Field, error) {
	var names []string
	for _, part := range f.parts() {
		if part.Name == name {
			return f.enter(part), nil
		}
		names = append(names, part.Name)
	}
	e := fault.Inputf(fault.Pos{}, "%s has no field %q", f.Name, name)
	switch {
	case names != nil:
		return f, e.Suggest(name, "fields", names)
	case f.Lengths != nil:
		return f, e.Try("It is an array: name an element first, as in %s[0].", f.Name)
	}
	return f, e.Try("It is %s.", fault.A(f.Type.String()))
}

func (f Field) findElement(digits string) (Field, error) {
	if f.Lengths == nil {
		return f, fault.Inputf(fault.Pos{}, "%s is no array", f.Name).Try("It is %s: leave out [%s].", fault.A(f.Type.String()), digits)
	}
	i, err := strconv.Atoi(digits)
	if err != nil || i >= f.Lengths[0] {
		return f, fault.Inputf(fault.Pos{}, "%s has no element %s", f.Name, digits).Try("Give a number from 0 to %d.", f.Lengths[0]-1)
	}
	return f.element(i), nil
}

// Word returns the widest unsigned type, of 16 bytes at most, whose size divides all the given numbers
// of bytes. A kernel can move bytes at such places and of such lengths in whole words.
func Word(bytes ...int) Type {
	all := 16
	for _, n := range bytes {
		all |= n
	}
	return map[int]Type{
		1: {Scalar: UChar, Width: 1}, 2: {Scalar: UShort, Width: 1}, 4: {Scalar: UInt, Width: 1}, 8: {Scalar: UInt, Width: 2}, 16: {Scalar: UInt, Width: 4},
	}[all&-all]
}
