package guard

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"os"
	"regexp"
	"strings"
)

var (
	dumpStart      = regexp.MustCompile(`^(SIG[A-Z]+: |panic: |fatal error: |fatal: |unexpected fault address|runtime: |runtime/cgo: |runtime stack:|Exception 0x|signal \d+ received|goroutine \d+ )`)
	goroutineStack = regexp.MustCompile(`(?m)^goroutine \d+ `)

	// The compilers inside drivers print this count beside the build log, which Tandem reports itself.
	compilerCount = regexp.MustCompile(`^\d+ (warning|error)s?( and \d+ errors?)? generated\.\s*$`)
)

// stderrReader passes on a worker's standard error line by line, and keeps back the Go runtime's dump.
// The runtime sends no records, so its dump is the one thing that is recognised by its text.
type stderrReader struct {
	read, write *os.File
	show        func(Message)

	// The supervisor writes the barrier into the pipe. When it comes out, all that was before it has been read.
	barrier []byte
	passed  chan struct{}

	dump strings.Builder // Other threads may read this only after drain, once the worker has ended.
}

// newStderrReader starts reading. The caller gives write to the worker, and calls close after the worker's end.
func newStderrReader(show func(Message)) (*stderrReader, error) {
	read, write, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	r := &stderrReader{read: read, write: write, show: show, barrier: []byte(rand.Text() + "\n"), passed: make(chan struct{})}
	go r.run()
	return r, nil
}

func (r *stderrReader) run() {
	defer close(r.passed)
	defer r.read.Close()
	lines := bufio.NewReader(r.read)
	for {
		line, err := lines.ReadBytes('\n')
		line, atBarrier := bytes.CutSuffix(line, r.barrier)
		r.take(line)
		if atBarrier {
			r.passed <- struct{}{}
		}
		if err != nil {
			return
		}
	}
}

func (r *stderrReader) take(line []byte) {
	switch {
	case len(line) == 0:
	case r.dump.Len() > 0 || dumpStart.Match(line):
		r.dump.Write(line)
	case !compilerCount.Match(line):
		r.show(Message{Stderr, string(line)})
	}
}

// drain returns when all that the worker has written so far has been passed on. It is for one thread at a time.
func (r *stderrReader) drain() {
	if _, err := r.write.Write(r.barrier); err == nil {
		<-r.passed
	}
}

// showFalseDump passes on what began like a dump and was none. It is for a worker that has ended in order.
func (r *stderrReader) showFalseDump() {
	if text := r.dump.String(); text != "" && !goroutineStack.MatchString(text) {
		r.show(Message{Stderr, text})
	}
}

func (r *stderrReader) close() { _ = r.write.Close() }
