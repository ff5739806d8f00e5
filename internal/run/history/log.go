package history

import (
	"fmt"
	"slices"

	"github.com/cespare/xxhash/v2"

	"tandem/compute"
	"tandem/internal/engine"
)

// InputKind says what an input changes.
type InputKind int

// These are the kinds of input. A new one needs a method of History that logs it, as Write does,
// a case in History.play, and its fields in the digest of position.advance.
const (
	MouseInput InputKind = iota
	ParamsInput
	WriteInput
	VersionInput // The steps have other kernels, passes or buffers from here on.
	PaintInput   // The brushes run between two steps.
)

// Input is something from outside that the following steps depend on. Its exported fields go to
// the supervisor, in the journal.
type Input struct {
	Kind InputKind
	Step int // The input came when this many steps were done.

	Mouse    compute.Mouse
	Path     []compute.Mouse
	Params   map[string][]float64
	Buffer   string
	Contents []byte
	File     *ArrayFile // If set, it has the contents.

	version *engine.Version
}

// bytes is about how much room the input takes.
func (in *Input) bytes() int64 {
	const input, param, place = 184, 80, 56
	return int64(input+param*len(in.Params)+place*len(in.Path)) + in.written()
}

// written is the size of the contents that the input gives to a buffer.
func (in *Input) written() int64 {
	if in.File != nil {
		return in.File.Size
	}
	return int64(len(in.Contents))
}

// paints reports whether the input puts something into the state that the scene's text does not give.
func (in *Input) paints() bool {
	return in.Kind == WriteInput || in.Kind == PaintInput || in.Mouse.Buttons != 0
}

// Mark is an input that a timeline shows: any but a movement of the mouse.
type Mark struct {
	Step   int
	Stroke int // It is 0 for an edit. Each input that paints has a number of its own.

	index int
}

// advance moves the position over an input.
func (p *position) advance(in *Input) {
	digest := xxhash.NewWithSeed(p.digest)
	fmt.Fprint(digest, in.Kind, in.Step, in.Mouse, in.Params, in.Buffer)
	_, _ = digest.Write(in.Contents) // A hash takes every write.
	if in.File != nil {
		fmt.Fprint(digest, in.File.Sum)
	}
	switch in.Kind {
	case MouseInput:
		p.mouse = in.Mouse
	case PaintInput:
		fmt.Fprint(digest, in.Path)
	case ParamsInput:
		p.params = in.Params
	case VersionInput:
		p.version = in.version
		p.params = in.Params
		fmt.Fprint(digest, in.version.Code())
	}
	p.digest = digest.Sum64()
	p.played++
}

// log holds inputs in their order. Each keeps its index when earlier ones are forgotten. A copy
// of a log shares its memory, so what has been written there is never written again.
type log struct {
	inputs []Input
	marks  []Mark
	first  int // This is the index of inputs[0].
	bytes  int64
}

// at is nil past the end.
func (l *log) at(index int) *Input {
	if index-l.first >= len(l.inputs) {
		return nil
	}
	return &l.inputs[index-l.first]
}

func (l *log) from(index int) []Input { return l.inputs[index-l.first:] }

// append adds an input. If it paints, its mark gets the number stroke.
func (l *log) append(in Input, stroke int) {
	mark := Mark{Step: in.Step, index: l.first + len(l.inputs)}
	if in.paints() {
		mark.Stroke = stroke
	}
	if in.Kind != MouseInput || in.paints() {
		l.marks = append(l.marks, mark)
	}
	l.inputs = append(l.inputs, in)
	l.bytes += in.bytes()
}

// lastStroke is the zero mark if nothing has been painted.
func (l *log) lastStroke() Mark {
	for _, m := range slices.Backward(l.marks) {
		if m.Stroke != 0 {
			return m
		}
	}
	return Mark{}
}

func (l *log) cutFrom(index int) {
	l.bytes -= bytesOf(l.from(index))
	l.inputs = l.inputs[:index-l.first]
	kept, _ := slices.BinarySearchFunc(l.marks, index, func(m Mark, index int) int { return m.index - index })
	l.marks = l.marks[:kept]
	*l = l.clipped()
}

// cutBefore leaves the marks, which are small, and still tell that something has been painted.
func (l *log) cutBefore(index int) {
	if index > l.first {
		l.bytes -= bytesOf(l.inputs[:index-l.first])
		l.inputs = slices.Clone(l.from(index))
		l.first = index
	}
}

// clipped is a copy that can grow without writing where another copy reads.
func (l log) clipped() log {
	l.inputs = slices.Clip(l.inputs)
	l.marks = slices.Clip(l.marks)
	return l
}

func bytesOf(inputs []Input) (bytes int64) {
	for i := range inputs {
		bytes += inputs[i].bytes()
	}
	return bytes
}
