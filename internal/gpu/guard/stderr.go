package guard

import (
	"bytes"
	"regexp"
	"strings"
)

var (
	dumpStart      = regexp.MustCompile(`^(SIG[A-Z]+: |panic: |fatal error: |fatal: |unexpected fault address|runtime: |runtime/cgo: |runtime stack:|Exception 0x|signal \d+ received|goroutine \d+ )`)
	goroutineStack = regexp.MustCompile(`(?m)^goroutine \d+ `)

	// The compilers inside drivers print this count beside the build log, which Tandem reports itself.
	compilerCount = regexp.MustCompile(`^\d+ (warning|error)s?( and \d+ errors?)? generated\.\s*$`)
)

// stderrFilter passes on a worker's standard error line by line, and keeps back the Go runtime's dump.
// The runtime sends no records, so its dump is the one thing that is recognised by its text.
// A filter is for one thread at a time.
type stderrFilter struct {
	show    func(Message)
	partial []byte // This is a line whose end has not arrived.
	dump    strings.Builder
}

func (f *stderrFilter) take(chunk []byte) {
	for line := range bytes.Lines(chunk) {
		f.partial = append(f.partial, line...)
		if bytes.HasSuffix(line, []byte("\n")) {
			f.endLine()
		}
	}
}

func (f *stderrFilter) endLine() {
	line := f.partial
	f.partial = nil
	switch {
	case len(line) == 0:
	case f.dump.Len() > 0 || dumpStart.Match(line):
		f.dump.Write(line)
	case !compilerCount.Match(line):
		f.show(Message{Stderr, string(line)})
	}
}

// showFalseDump passes on what began like a dump and was none. It is for a worker that has ended in order.
func (f *stderrFilter) showFalseDump() {
	if text := f.dump.String(); text != "" && !goroutineStack.MatchString(text) {
		f.show(Message{Stderr, text})
	}
}
