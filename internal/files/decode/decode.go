// Package decode has what the readers of all formats share: lines and numbers of text, streams of
// binary values, and the wording of a refusal.
package decode

import (
	"errors"
	"io"
	"io/fs"
	"math"
	"slices"

	"tandem/internal/fault"
)

// CutShortRemedy is the remedy for a file that ends too soon.
const CutShortRemedy = "The file is cut short. Save or copy it again."

// MaxDeflateRatio is the most bytes that one byte of a deflated stream unpacks to.
const MaxDeflateRatio = 1032

// Refuse reports bad input. InFile adds the file's name later.
func Refuse(format string, args ...any) *fault.Error {
	return RefuseLine(0, format, args...)
}

// RefuseLine reports bad input on a line. InFile adds the file's name later.
func RefuseLine(line int, format string, args ...any) *fault.Error {
	return fault.Inputf(fault.Pos{Line: line}, format, args...)
}

// InFile turns err into an error for the user about the file called name, unless it names a file already.
func InFile(name string, err error) error {
	if err == nil {
		return nil
	}
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		err = e.Err
	}
	e, forUser := errors.AsType[*fault.Error](err)
	if IsEOF(err) {
		e = Refuse("the file ends too soon").Try("Save or copy it again.")
	} else if !forUser {
		e = Refuse("cannot read the file: %v", err).Try("Check the path and its permissions.")
	}
	return fault.Locate(e, fault.Pos{File: name, Line: e.Pos.Line})
}

// IsEOF reports whether err says that the input has ended, too soon or not.
func IsEOF(err error) bool { return errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) }

// Count returns the number of elements in an array of this shape. A shape from a header must pass
// HasRoomFor first, since the product may overflow.
func Count(shape []int) int {
	n := 1
	for _, axis := range shape {
		n *= axis
	}
	return n
}

// HasRoomFor reports whether an array of this shape fits in so many bytes. It divides, since a
// product may overflow.
func HasRoomFor(bytes int64, shape []int, scalarSize int) bool {
	if slices.Contains(shape, 0) {
		return true
	}
	room := min(bytes, math.MaxInt) / int64(scalarSize)
	for _, n := range shape {
		room /= int64(n)
	}
	return room >= 1
}
