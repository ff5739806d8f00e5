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
)

// Input is something from outside that the following steps depend on. Its exported fields go to
// the supervisor, in the journal.
type Input struct {
	Kind InputKind
	Step int // The input came when this many steps were done.

	Mouse    compute.Mouse
	Params   map[string][]float64
	Buffer   string
	Contents []byte

	version *engine.Version
}

// bytes is about how much memory the input takes.
func (in *Input) bytes() int64 {
	const input, param = 160, 80
	return int64(input + param*len(in.Params) + len(in.Contents))
}

// advance moves the position over an input.
func (p *position) advance(in *Input) {
	digest := xxhash.NewWithSeed(p.digest)
	fmt.Fprint(digest, in.Kind, in.Step, in.Mouse, in.Params, in.Buffer)
	_, _ = digest.Write(in.Contents) // A hash takes every write.
	switch in.Kind {
	case MouseInput:
		p.mouse = in.Mouse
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

// log holds inputs in their order. Each keeps its index when earlier ones are forgotten.
type log struct {
	inputs []Input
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

func (l *log) append(inputs []Input) {
	l.inputs = append(l.inputs, inputs...)
	l.bytes += bytesOf(inputs)
}

func (l *log) cutFrom(index int) {
	l.bytes -= bytesOf(l.from(index))
	l.inputs = slices.Delete(l.inputs, index-l.first, len(l.inputs))
}

func (l *log) cutBefore(index int) {
	l.bytes -= bytesOf(l.inputs[:index-l.first])
	l.inputs = slices.Delete(l.inputs, 0, index-l.first)
	l.first = index
}

func bytesOf(inputs []Input) (bytes int64) {
	for i := range inputs {
		bytes += inputs[i].bytes()
	}
	return bytes
}
