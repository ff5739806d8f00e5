package data

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/files/dataset"
	"tandem/internal/files/decode"
)

// npyDecoder makes an array's stream of the bytes that follow a header.
type npyDecoder func(io.Reader) (io.Reader, error)

// isStructuredNPY reports whether a file is a NumPy array whose elements have named fields.
func isStructuredNPY(head []byte) bool {
	const lead = 12 // The header's length, which may hold any byte, ends here at the latest.
	if len(head) < lead || !bytes.HasPrefix(head, []byte(npyMagic)) {
		return false
	}
	line, _, _ := bytes.Cut(head[lead:], []byte("\n"))
	return npyField(string(head[:lead+len(line)]), "descr", `(\[)`) != ""
}

// readStructuredNPY gives an array for each field.
func readStructuredNPY(source dataset.Source) (*dataset.File, error) {
	section, err := source.From(0)
	if err != nil {
		return nil, err
	}
	defer section.Close()
	array, err := readNPYArray(section, section.Size())
	if err != nil {
		return nil, err
	}
	arrays, err := array.fields("", section.Size(), func(values npyDecoder) (io.ReadCloser, error) {
		return source.Stream(0, func(file *io.SectionReader) (io.Reader, error) {
			if again, err := readNPYArray(file, file.Size()); err != nil || !again.equals(array) {
				return nil, fileChanged()
			}
			return values(file)
		})
	})
	if err != nil {
		return nil, err
	}
	return dataset.Single(frameOfRecords(arrays)), nil
}

// frameOfRecords holds the fields of one structured array. A list of records with a position is a cloud of points.
func frameOfRecords(fields []*dataset.Array) *dataset.Frame {
	i := slices.IndexFunc(fields, func(a *dataset.Array) bool {
		name := a.Name[strings.LastIndex(a.Name, ".")+1:]
		return usualName(name) == "position" && a.Components == 3 && len(a.Shape) == 1
	})
	if i < 0 {
		return &dataset.Frame{Arrays: fields}
	}
	for _, a := range fields {
		a.Place = dataset.OnPoints
	}
	return &dataset.Frame{Points: fields[i], Arrays: slices.Concat(fields[:i], fields[i+1:])}
}

// fields describes those of a structured array in a file of size bytes. Their names get a prefix.
func (a npyArray) fields(prefix string, size int64, open func(npyDecoder) (io.ReadCloser, error)) (arrays []*dataset.Array, err error) {
	record, err := parseDType(a.descr)
	if err != nil {
		return nil, err
	}
	leaves, err := record.leaves()
	if err != nil {
		return nil, err
	}
	if leaves == nil {
		return nil, decode.Refuse("the array's records have no fields").Try("Save it with its values.")
	}
	if err := a.checkSize(size, record.size, fmt.Sprint("records of ", fault.Count(record.size, "byte"))); err != nil {
		return nil, err
	}
	taken := map[string]bool{}
	for _, leaf := range leaves {
		name := prefix + leaf.name
		if taken[name] {
			return nil, decode.Refuse("the array has two fields called %.60q", leaf.name).Try("Rename one of them.")
		}
		taken[name] = true
		scalar, _, err := npyScalar(leaf.code)
		if e, isRefused := errors.AsType[*fault.Error](err); isRefused {
			arrays = append(arrays, dataset.Unreadable(name, decode.Refuse("the field %.60q: %s", name, e.What).Try("%s", e.Fix)))
			continue
		}
		values := func(r io.Reader) (io.Reader, error) { return a.fieldValues(r, record.size, leaf) }
		arrays = append(arrays, &dataset.Array{
			Name: name, Scalar: scalar, Shape: a.shape, Components: decode.Count(leaf.shape),
			Open: func() (io.ReadCloser, error) { return open(values) },
		})
	}
	return arrays, nil
}

// fieldValues picks one field out of the records in r, some of them at a time.
func (a npyArray) fieldValues(r io.Reader, recordBytes int, leaf dtype) (io.Reader, error) {
	records, err := a.inCOrder(r, recordBytes)
	if err != nil {
		return nil, err
	}
	left, width := decode.Count(a.shape), decode.Count(leaf.shape)*leaf.size
	perChunk := max(1, min(left, decode.ChunkBytes/recordBytes))
	var chunk []byte
	picked := decode.NewBatches(left, width, func(batch []byte) error {
		for part := range slices.Chunk(batch, perChunk*width) {
			n := len(part) / width
			chunk = slices.Grow(chunk[:0], n*recordBytes)[:n*recordBytes]
			if _, err := io.ReadFull(records, chunk); err != nil {
				return err
			}
			for i := range n {
				copy(part[i*width:][:width], chunk[i*recordBytes+leaf.offset:])
			}
			left -= n
		}
		if _, isPlainFile := r.(io.ReaderAt); left > 0 || isPlainFile {
			return nil
		}
		_, err := io.Copy(io.Discard, r) // An archive looks at its checksum at a member's end.
		return err
	})
	return npyScalars(picked, leaf.code, left*decode.Count(leaf.shape))
}
