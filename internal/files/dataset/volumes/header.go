package volumes

import (
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/files/decode"
)

const (
	bom          = "\xef\xbb\xbf"
	headerRemedy = "Correct the header, or save the file again."
)

// field is one line of a text header. One that the header lacks has no line.
type field struct {
	name, value string
	line        int
}

func (f field) isSet() bool { return f.line > 0 }

// refuse says that the field should be something else.
func (f field) refuse(wanted string, args ...any) *fault.Error {
	return decode.RefuseLine(f.line, "%s is %.40q, and should be "+wanted, append([]any{f.name, f.value}, args...)...).Try(headerRemedy)
}

// header is the text header of an NRRD or a MetaImage. Its methods keep the first error and return
// harmless values after it, so that a reader can take several fields and then check once.
type header struct {
	lines  *decode.Lines
	fields map[string]field
	err    error
}

func newHeader(r io.Reader, size int64) *header {
	return &header{lines: decode.NewLines(r, size), fields: map[string]field{}}
}

// keyOf is the same for all the spellings of a field's name.
func keyOf(name string) string { return strings.ToLower(strings.Join(strings.Fields(name), "")) }

// nextLine returns the next line without the blanks around it. It returns false at the end of the file, or on an error.
func (h *header) nextLine() (line string, ok bool) {
	if err := h.lines.NextLine(); err != nil {
		if !errors.Is(err, io.EOF) {
			h.fail(err)
		}
		return "", false
	}
	return strings.TrimSpace(strings.TrimPrefix(string(h.lines.Rest), bom)), true
}

// add records a field of the current line.
func (h *header) add(name, value string) {
	h.fields[keyOf(name)] = field{strings.Join(strings.Fields(name), " "), strings.TrimSpace(value), h.lines.Number}
}

func (h *header) fail(err error) {
	if h.err == nil {
		h.err = err
	}
}

// get returns the first of these fields that the header has.
func (h *header) get(names ...string) field {
	for _, name := range names {
		if f, ok := h.fields[keyOf(name)]; ok {
			return f
		}
	}
	return field{name: names[0]}
}

// need returns a field that the header must have.
func (h *header) need(name string) field {
	f := h.get(name)
	if !f.isSet() {
		h.fail(decode.Refuse("the header has no field %q", name).Try("Add it, or save or copy the file again."))
	}
	return f
}

// integer returns a whole number between two bounds, or the fallback.
func (h *header) integer(f field, least, most, fallback int) int {
	if !f.isSet() {
		return fallback
	}
	n, err := strconv.Atoi(f.value)
	switch {
	case err != nil || n < least:
		h.fail(f.refuse("a whole number of %d or more", least))
	case n > most:
		h.fail(f.refuse("%d at most", most))
	default:
		return n
	}
	return fallback
}

// sizes returns the lengths of so many axes.
func (h *header) sizes(f field, count int) []int {
	sizes := slices.Repeat([]int{1}, count)
	for i, word := range h.words(f, count) {
		n, err := strconv.Atoi(word)
		if err != nil || n < 1 {
			h.fail(f.refuse("%d whole numbers of 1 or more", count))
			continue
		}
		sizes[i] = n
	}
	return sizes
}

// words returns the words of a field that should have so many. They are empty if it is not set.
func (h *header) words(f field, count int) []string {
	words := strings.Fields(f.value)
	if len(words) == count {
		return words
	}
	if f.isSet() {
		h.fail(f.refuse("a list of %d", count))
	}
	return make([]string, count)
}

// numbers returns the numbers of a field that should have so many. Each is the fallback if it is not set.
func (h *header) numbers(f field, count int, fallback float64) []float64 {
	numbers := slices.Repeat([]float64{fallback}, count)
	if !f.isSet() {
		return numbers
	}
	for i, word := range h.words(f, count) {
		v, ok := decode.Float([]byte(word))
		if !ok {
			h.fail(f.refuse("%d numbers", count))
		}
		numbers[i] = v
	}
	return numbers
}
