// Package atoms reads the trajectories of molecular simulations: XYZ, extended XYZ and LAMMPS's text dumps.
//
// One pass finds where each frame's rows lie and which labels they use. An array then reads only its own
// frame, and parses only its own columns.
package atoms

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/files/dataset"
	"tandem/internal/files/decode"
)

const correctRemedy = "Correct it, or export the file again."

// frame is what the index keeps of a frame.
type frame struct {
	rows   place
	size   int64 // The rows take so many bytes.
	count  int
	layout *layout
	box    *dataset.Box
}

// index is the one pass over a file.
type index struct {
	text   text
	lines  *decode.Lines
	file   io.Closer
	frames []frame
	notes  []*fault.Error
	labels map[string]*labels // Each column of text has its own, under its name.
	words  [][]byte           // This is room for the words of a row.

	// nextMark is what every frame starts with, in a format that has such a mark. Only with one can rows
	// be skipped unseen, since it shows whether the skip ended in the right place.
	nextMark string
	// skipFailed says that rows must be read one by one, as they must be between blank lines.
	skipFailed bool
}

// incomplete is the error for a frame in which the file ends.
type incomplete struct {
	line         int
	what, remedy string // The first goes on from "the frame".
}

func (e incomplete) Error() string { return "the frame " + e.what }

func (x *index) cutShort(format string, args ...any) error {
	return incomplete{x.lines.Number, fmt.Sprintf(format, args...), decode.CutShortRemedy}
}

// read indexes a file. It calls readFrame at the first line of each frame, which may return io.EOF to end there.
func (x *index) read(src dataset.Source, readFrame func() (frame, error)) (*dataset.File, error) {
	err := x.findFrames(src, readFrame)
	if cut, ok := errors.AsType[incomplete](err); ok {
		if len(x.frames) == 0 {
			return nil, decode.RefuseLine(cut.line, "%v", cut).Try("%s", cut.remedy)
		}
		note := decode.RefuseLine(cut.line, "the last frame is left out, as it %s", cut.what)
		x.notes = append(x.notes, note.Try("%s", strings.Replace("If the file is still being written, wait for it. "+cut.remedy, decode.CutShortRemedy, "Otherwise save or copy it again.", 1)))
	} else if !errors.Is(err, io.EOF) {
		return nil, decode.InFile(src.Name, err)
	}
	if len(x.frames) == 0 {
		return nil, decode.Refuse("the file is empty").Try("Save or copy it again.")
	}
	t, frames := x.text, x.frames
	describe := func(number int) (*dataset.Frame, error) {
		if number < 0 || number >= len(frames) {
			return nil, decode.Refuse("there is no frame %d", number).Try("Name a frame from 0 to %d.", len(frames)-1)
		}
		return frames[number].describe(t)
	}
	return &dataset.File{Frames: len(frames), Frame: describe, Notes: x.notes}, nil
}

// findFrames returns the error that ended the pass, which is io.EOF if all went well.
func (x *index) findFrames(src dataset.Source, readFrame func() (frame, error)) error {
	t, err := newText(src)
	if err != nil {
		return err
	}
	x.text = t
	x.labels = map[string]*labels{}
	if err := x.seek(place{}); err != nil {
		return err
	}
	defer func() { _ = x.file.Close() }() // Nothing was written.
	for {
		if err := x.lines.Next(); err != nil {
			return err
		}
		f, err := readFrame()
		if err != nil {
			return err
		}
		x.frames = append(x.frames, f)
	}
}

func (x *index) seek(to place) error {
	lines, file, err := x.text.open(to, x.text.size-to.offset)
	if err != nil {
		return err
	}
	if x.file != nil {
		_ = x.file.Close() // Nothing was written.
	}
	x.lines, x.file = lines, file
	return nil
}

// lineIsWhole reports whether the current line has its end.
func (x *index) lineIsWhole() bool {
	rest := x.lines.Rest
	return len(rest) > 0 && rest[len(rest)-1] == x.lines.LineEnd
}
