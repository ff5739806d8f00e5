package guard

import (
	"bytes"
	"io"
	"regexp"
)

var (
	traceStart = regexp.MustCompile(`^(SIG[A-Z]+: |panic: |fatal error: |fatal: |unexpected fault address|runtime: |runtime stack:|Exception 0x|signal \d+ received|goroutine \d+ )`)
	stack      = regexp.MustCompile(`(?m)^goroutine \d+ `)
	// What compilers inside drivers print beside the build log, which Tandem reports itself.
	compilerCount = regexp.MustCompile(`^\d+ (warning|error)s?( and \d+ errors?)? generated\.\s*$`)
)

// traceFilter passes on a worker's standard error, but keeps back the Go runtime's dump.
type traceFilter struct {
	out     io.Writer // may be nil
	partial []byte
	trace   bytes.Buffer
}

func (f *traceFilter) Write(p []byte) (int, error) {
	f.partial = append(f.partial, p...)
	for {
		end := bytes.IndexAny(f.partial, "\r\n")
		if end < 0 {
			return len(p), nil
		}
		f.line(f.partial[:end+1])
		f.partial = f.partial[end+1:]
	}
}

func (f *traceFilter) flush() {
	f.line(f.partial)
	f.partial = nil
}

// release passes on what only looked like a dump, such as an error in a scene named "runtime".
func (f *traceFilter) release() {
	if f.out != nil && !stack.Match(f.trace.Bytes()) {
		_, _ = f.trace.WriteTo(f.out) // as in line
	}
}

func (f *traceFilter) line(line []byte) {
	switch {
	case f.trace.Len() > 0 || traceStart.Match(line):
		f.trace.Write(line)
	case f.out != nil && !compilerCount.Match(line):
		_, _ = f.out.Write(line) // a closed terminal must not stop the worker
	}
}
