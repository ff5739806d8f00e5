package vtkxml

import (
	"bufio"
	"io"
	"strings"

	"tandem/internal/files/decode"
)

// bytes returns what is stored for the array, with any base64 decoded a chunk at a time.
func (a *dataArray) bytes(file io.ReaderAt, chunk int) io.Reader {
	var parts []io.Reader
	for i, s := range a.spans {
		if i > 0 {
			parts = append(parts, strings.NewReader(" ")) // The scan took a comment for the end of a word.
		}
		parts = append(parts, io.NewSectionReader(file, s.start, s.length))
	}
	r := io.MultiReader(parts...)
	if a.format == asBase64 {
		return newBase64Reader(r, chunk)
	}
	return r
}

// open returns the array's values, little-endian.
func (a *dataArray) open() (io.ReadCloser, error) {
	return a.src.Stream(0, func(file *io.SectionReader) (io.Reader, error) {
		r, err := a.decode(file)
		if err != nil {
			return nil, a.explain(err)
		}
		return &valueReader{array: a, r: r, size: int64(a.values * a.scalar.Size())}, nil
	})
}

func (a *dataArray) decode(file io.ReaderAt) (io.Reader, error) {
	if a.values == 0 {
		return strings.NewReader(""), nil
	}
	r := a.bytes(file, int(min(a.spanBytes(), 1<<16)))
	if a.format == asText {
		return decode.Words(r, a.scalar, a.values, a.what), nil
	}
	if a.encoding.codec != nil {
		r = bufio.NewReader(r) // The header may list many blocks.
	}
	h, _, err := a.encoding.readHeader(r)
	if err != nil {
		return nil, err
	}
	if a.encoding.codec != nil {
		r = newBlockReader(r, h, a.encoding.codec)
	}
	r = io.LimitReader(r, h.size)
	switch size := a.scalar.Size(); {
	case a.isBits:
		return unpackBits(r, a.values), nil
	case a.encoding.bigEndian && size > 1:
		return decode.NewBatches(a.values, size, func(batch []byte) error {
			_, err := io.ReadFull(r, batch)
			decode.Swap(batch, size)
			return err
		}), nil
	}
	return r, nil
}

// unpackBits makes a byte of each of so many bits.
func unpackBits(r io.Reader, count int) io.Reader {
	packed := bufio.NewReader(r)
	var current byte
	done := 0
	return decode.NewBatches(count, 1, func(batch []byte) (err error) {
		for i := range batch {
			if done%8 == 0 {
				current, err = packed.ReadByte()
				if err != nil {
					return err
				}
			}
			batch[i] = current >> (7 - done%8) & 1
			done++
		}
		return nil
	})
}

// valueReader says in its errors which array of which file is wrong, and fails if the values end too soon.
type valueReader struct {
	array      *dataArray
	r          io.Reader
	done, size int64
}

func (v *valueReader) Read(p []byte) (int, error) {
	if v.done == v.size {
		return 0, io.EOF
	}
	n, err := v.r.Read(p[:min(int64(len(p)), v.size-v.done)])
	v.done += int64(n)
	switch {
	case err == nil || v.done == v.size && decode.IsEOF(err):
		return n, nil
	case decode.IsEOF(err):
		err = cutShort("%s ends after %d of its %d bytes", v.array.what, v.done, v.size)
	}
	return n, v.array.explain(err)
}
