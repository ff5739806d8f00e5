package vtkxml

import (
	"encoding/xml"
	"math"
	"strconv"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/files/decode"
)

// element is an XML element that knows where its text lies, and does not hold it.
type element struct {
	name       string
	attributes []xml.Attr
	line       int
	closed     bool
	children   []*element
	text       []span // Comments and children part the text. Blank parts are left out.
	words      int64  // They are counted only if the format is ascii.
}

// span is a range of a file's bytes.
type span struct{ start, length int64 }

// attribute returns an empty text for one that is absent. The element may be nil.
func (e *element) attribute(name string) string {
	if e != nil {
		for _, a := range e.attributes {
			if a.Name.Local == name {
				return a.Value
			}
		}
	}
	return ""
}

// keyword is an attribute that holds one word, which Fortran programs pad with blanks.
func (e *element) keyword(name string) string { return strings.TrimSpace(e.attribute(name)) }

func (e *element) isASCII() bool { return strings.EqualFold(e.keyword("format"), "ascii") }

// all returns the children with this name. The element may be nil.
func (e *element) all(name string) (found []*element) {
	if e != nil {
		for _, c := range e.children {
			if c.name == name {
				found = append(found, c)
			}
		}
	}
	return found
}

// child returns the first child with this name, or nil.
func (e *element) child(name string) *element {
	if found := e.all(name); len(found) > 0 {
		return found[0]
	}
	return nil
}

// dataArrays returns the children that hold numbers.
func (e *element) dataArrays() (found []*element) {
	if e != nil {
		for _, c := range e.children {
			if (c.name == "DataArray" || c.name == "Array") && c.keyword("type") != "String" {
				found = append(found, c)
			}
		}
	}
	return found
}

// count reads an attribute that is a whole number, and not negative. Its limit lets counts be added.
func (e *element) count(name string, absent int) (int, error) {
	text := e.keyword(name)
	if text == "" {
		return absent, nil
	}
	n, err := strconv.Atoi(strings.TrimSuffix(text, ".0")) // pyevtk writes its number of lines as a float.
	if err != nil || n < 0 || int64(n) > maxBytes {
		return 0, e.refuse("%s is %.40q, which is no count that a file can have", name, text)
	}
	return n, nil
}

// numbers reads an attribute of finite numbers into dst, which stays as it is if there is none.
func (e *element) numbers(name string, dst []float64) error {
	words := strings.Fields(e.attribute(name))
	for i, word := range words {
		v, ok := decode.Float([]byte(word))
		if !ok || math.IsNaN(v) || math.IsInf(v, 0) || len(words) != len(dst) {
			return e.refuse("%s is %.40q, and needs %s", name, e.attribute(name), fault.Count(len(dst), "finite number"))
		}
		dst[i] = v
	}
	return nil
}

// refuse reports an element that breaks the format's rules.
func (e *element) refuse(format string, args ...any) *fault.Error {
	return decode.RefuseLine(e.line, format, args...).Try(damagedRemedy)
}
