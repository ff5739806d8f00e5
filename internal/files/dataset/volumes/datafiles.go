package volumes

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"tandem/internal/files/dataset"
	"tandem/internal/files/decode"
)

// dataFiles are the files that hold the voxels, in order. A pattern's names are made only when they
// are asked for, so a huge count costs nothing before the first missing file is met.
type dataFiles struct {
	count int
	file  func(int) dataset.Source
}

func oneFile(src dataset.Source) dataFiles {
	return dataFiles{1, func(int) dataset.Source { return src }}
}

func canOpen(src dataset.Source) bool {
	file, err := src.From(0)
	if err == nil {
		_ = file.Close() // Nothing was written.
	}
	return err == nil
}

// listedFiles takes the rest of a header as names, one to a line.
func (h *header) listedFiles(src dataset.Source) dataFiles {
	var names []string
	for {
		name, ok := h.nextLine()
		if !ok {
			return dataFiles{len(names), func(i int) dataset.Source { return src.Beside(names[i]) }}
		}
		if name != "" {
			names = append(names, name)
		}
	}
}

// listArguments reports whether a field is the word LIST, and returns the number of axes in each
// file, which may follow it as "2" or "2D".
func listArguments(value string, fallback int) (axes int, isList bool) {
	words := strings.Fields(value)
	if len(words) == 0 || len(words) > 2 || words[0] != "LIST" {
		return 0, false
	}
	if len(words) == 1 {
		return fallback, true
	}
	axes, err := strconv.Atoi(strings.TrimRight(words[1], "Dd"))
	return axes, err == nil
}

// namePattern matches a name with one %d in it, as C's printf takes it, and then up to four integers.
var namePattern = regexp.MustCompile(`^((?:[^%]|%%)*%\d{0,2}(?:\.\d{1,2})?)[diu]((?:[^%]|%%)*?)((?:\s+-?\d{1,9}){0,4})$`)

// parsePattern splits a field such as "slice%03d.raw 1 40 1". The format is empty if it is not of that form.
func parsePattern(value string) (format string, numbers []int) {
	match := namePattern.FindStringSubmatch(value)
	if match == nil {
		return "", nil
	}
	for word := range strings.FieldsSeq(match[3]) {
		n, _ := strconv.Atoi(word) // The expression admits only small integers.
		numbers = append(numbers, n)
	}
	return match[1] + "d" + match[2], numbers
}

// numberedFiles are those that a format names with the numbers from first to last.
func numberedFiles(src dataset.Source, format string, first, last, step int) dataFiles {
	files := dataFiles{file: func(i int) dataset.Source { return src.Beside(fmt.Sprintf(format, first+i*step)) }}
	if step > 0 && last >= first || step < 0 && last <= first {
		files.count = (last-first)/step + 1
	}
	return files
}

// checkCount refuses files that are too many or too few, if each holds the fastest axes of an array.
// Files that have all the axes divide the slowest one among them.
func (d dataFiles) checkCount(f field, sizes []int, axes int) error {
	switch {
	case axes < 0 || axes > len(sizes):
		return f.refuse("for files of at most %d axes", len(sizes))
	case axes == len(sizes) && d.count > 0 && sizes[axes-1]%d.count == 0:
		return nil
	case axes < len(sizes) && decode.HasRoomFor(int64(d.count), sizes[axes:], 1) && decode.Count(sizes[axes:]) == d.count:
		return nil
	}
	return decode.RefuseLine(f.line, "%s names %d files of %d axes, which do not make up the sizes %v", f.name, d.count, axes, sizes).Try(headerRemedy)
}

// beside returns the one data file that a field names.
func (h *header) beside(src dataset.Source, f field) dataset.Source {
	if f.value == "" {
		h.fail(f.refuse("the name of a file"))
	}
	return src.Beside(f.value)
}
