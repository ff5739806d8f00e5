package guard

import (
	"slices"
	"strings"
	"sync"
	"time"
)

const (
	mostLines, longestLine = 500, 2000
	// sendingInterval keeps a kernel that prints without end from flooding the worker.
	sendingInterval = 100 * time.Millisecond
)

// Transcript keeps the latest lines that were written for the user: messages, and what kernels and
// drivers have printed. The supervisor has it, so it outlasts a crash, and each worker gets a copy.
// Any thread may use it.
type Transcript struct {
	mu       sync.Mutex
	lines    []string // It is never changed in place, so a reader may keep it.
	count    int      // This many lines have been added in all.
	partial  string   // This is a line whose end has not arrived.
	onChange func()
}

// Write adds text.
func (t *Transcript) Write(text []byte) (int, error) {
	t.mu.Lock()
	lines := strings.Split(t.partial+string(text), "\n")
	t.partial = shortened(lines[len(lines)-1])
	t.mu.Unlock()
	t.add(lines[:len(lines)-1])
	return len(text), nil
}

func shortened(line string) string { return line[:min(len(line), longestLine)] }

func (t *Transcript) add(lines []string) {
	if len(lines) == 0 {
		return
	}
	t.mu.Lock()
	t.count += len(lines)
	for _, line := range lines[max(0, len(lines)-mostLines):] {
		t.lines = append(t.lines, strings.ToValidUTF8(strings.TrimRight(shortened(line), "\r"), "\ufffd"))
	}
	t.lines = t.lines[max(0, len(t.lines)-mostLines):]
	onChange := t.onChange
	t.mu.Unlock()
	if onChange != nil {
		onChange()
	}
}

// Lines gives the latest, and how many there have been.
func (t *Transcript) Lines() (lines []string, count int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clip(t.lines), t.count
}

// OnChange has a function called, on any thread, whenever lines have been added.
func (t *Transcript) OnChange(call func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.onChange = call
}

// sendTranscript keeps the worker's copy up to date, until the worker has ended.
func (w *worker) sendTranscript() {
	changed := make(chan struct{}, 1)
	w.child.Transcript.OnChange(func() {
		select {
		case changed <- struct{}{}:
		default:
		}
	})
	for sent := 0; ; {
		lines, count := w.child.Transcript.Lines()
		w.send(command{Lines: lines[max(0, len(lines)-(count-sent)):]})
		sent = count
		time.Sleep(sendingInterval)
		select {
		case <-changed:
		case <-w.ended:
			return
		}
	}
}
