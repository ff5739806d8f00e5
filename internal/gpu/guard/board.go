// Package guard runs work in a child process, so that a driver or a kernel that crashes or hangs
// ends in a message and not in a segfault.
//
// The child is the worker, and its parent is the supervisor. They are joined in four ways:
//
//   - The worker notes each driver call and kernel in a page of shared memory, which costs it a few
//     stores. The supervisor watches the page for hangs, and reads it after a crash.
//   - The worker sends typed records through a pipe: messages, journals, and how it ended.
//   - The supervisor sends commands to the worker's standard input. At the end of that file, the worker knows that the supervisor has died.
//   - The worker's standard error, where drivers and the Go runtime write, passes through the supervisor.
//     So does its standard output, unless that is a file. A reader who is slow or gone is the supervisor's matter.
package guard

import (
	"encoding/gob"
	"io"
	"os"
	"sync"

	"tandem/internal/fault"
	"tandem/internal/files/output"
)

// A worker finds the shared page and the pipe for its records through these environment variables.
const (
	pageVariable    = "TANDEM_BOARD"
	recordsVariable = "TANDEM_RECORDS"
)

// Board is the worker's link to its supervisor. Any thread may use it.
type Board struct {
	page    *page
	records *gob.Encoder // This is nil without a supervisor.
	input   Input
	stop    chan struct{}

	// Transcript follows Child.Transcript. It stays empty without one.
	Transcript Transcript

	showing sync.Mutex // The thread that waits for shown holds this.
	shown   chan struct{}

	claiming sync.Mutex
	claimed  [maxSlots]bool
}

// Join gives the board of this process's supervisor, or nil if it has none.
func Join() (*Board, error) {
	path := os.Getenv(pageVariable)
	if path == "" {
		return nil, nil
	}
	shared, err := openPage(path)
	if err != nil {
		return nil, err
	}
	_ = os.Remove(path) // Where the system allows this, a supervisor that is killed leaves no file behind.
	pipe, err := inheritedPipe(os.Getenv(recordsVariable))
	if err != nil {
		return nil, err
	}
	hideStdin()
	commands := gob.NewDecoder(os.Stdin)
	var first command
	if err := commands.Decode(&first); err != nil {
		return nil, err
	}
	b := &Board{page: shared.page, records: gob.NewEncoder(pipe), input: first.Input, stop: make(chan struct{}), shown: make(chan struct{}, 1)}
	go b.obey(commands)
	return b, nil
}

// NewBoard makes a board that nobody reads, for work that runs without a supervisor.
func NewBoard() *Board { return &Board{page: new(page), stop: make(chan struct{})} }

// obey carries out the supervisor's commands, and ends the process when the supervisor dies.
func (b *Board) obey(commands *gob.Decoder) {
	for {
		var c command
		if err := commands.Decode(&c); err != nil {
			os.Exit(1)
		}
		b.Transcript.add(c.Lines)
		if c.Stop {
			close(b.stop)
		}
		if c.Shown {
			select {
			case b.shown <- struct{}{}:
			default: // Nobody waits once the worker has been asked to stop.
			}
		}
	}
}

// send passes a record to the supervisor, if there is one.
func (b *Board) send(r record) {
	if b.records == nil {
		return
	}
	if !r.Kind.inOrder() {
		_ = b.records.Encode(r) // This fails only if the supervisor has died, and then obey ends the process.
		return
	}
	b.showing.Lock()
	defer b.showing.Unlock()
	_ = b.records.Encode(r)
	select {
	case <-b.shown:
	case <-b.stop: // A terminal that takes no more text must not hold up the last save.
	}
}

// Log gives a writer that sends each write to the supervisor as one Notice.
func (b *Board) Log() io.Writer { return messageWriter{b, Notice} }

// As gives a writer that sends another kind of message, if log came from Board.Log. Otherwise it gives log.
func As(kind Kind, log io.Writer) io.Writer {
	if w, ok := log.(messageWriter); ok {
		return messageWriter{w.board, kind}
	}
	return log
}

type messageWriter struct {
	board *Board
	kind  Kind
}

func (w messageWriter) Write(text []byte) (int, error) {
	w.board.send(record{Kind: w.kind, Data: text})
	return len(text), nil
}

// Input is what the supervisor gave as Child.Input.
func (b *Board) Input() Input { return b.input }

// Reply sets Outcome.Reply, in place of any earlier reply. It arrives even if the worker then crashes.
func (b *Board) Reply(data []byte) { b.send(record{Kind: reply, Data: data}) }

// Tell gives data to Child.Hear at once.
func (b *Board) Tell(data []byte) { b.send(record{Kind: news, Data: data}) }

// Blame reports something that the worker may not survive. If it then crashes or hangs, err is Crash.Cause.
func (b *Board) Blame(err error) { b.send(record{Kind: cause, Errors: fault.Split(err)}) }

// Leaves tells of a file that would stay behind if the worker crashed; see Crash.Leftovers.
func (b *Board) Leaves(l output.Leftover) { b.send(record{Kind: leftover, Leftover: l}) }

// Stop is closed when the supervisor asks the worker to end.
func (b *Board) Stop() <-chan struct{} { return b.stop }

// Done says that the worker is ending in order, with this exit code. The supervisor shows err, which may be nil.
func (b *Board) Done(code int, err error) {
	b.send(record{Kind: exit, Code: code, Errors: fault.Split(err)})
}

// Progress notes how many of a run's steps are done, for the supervisor to show.
func (b *Board) Progress(done, total int) {
	b.page.stepsDone.Store(int64(done))
	b.page.stepsTotal.Store(int64(total))
}

// Saving says that the worker is writing what would otherwise be lost, until done is called.
// That time does not count against a worker that has been asked to stop.
func (b *Board) Saving() (done func()) {
	b.page.saving.Add(1)
	return func() { b.page.saving.Add(-1) }
}

// Faulted reports whether the driver has said that a kernel faulted. The worker then exits
// without calling Done, and leaves the message to the supervisor, which can find the kernel.
func (b *Board) Faulted() bool {
	for i := range b.page.slots {
		if b.page.slots[i].fault.length != 0 {
			return true
		}
	}
	return false
}

// Slot claims a place on the board. When all are taken, it gives one that nobody watches.
func (b *Board) Slot() *Slot {
	b.claiming.Lock()
	defer b.claiming.Unlock()
	for i, claimed := range b.claimed {
		if !claimed {
			b.claimed[i] = true
			return &Slot{board: b, index: i, state: &b.page.slots[i], budget: 1}
		}
	}
	return NewBoard().Slot()
}

func (b *Board) release(index int) {
	b.claiming.Lock()
	defer b.claiming.Unlock()
	b.claimed[index] = false
}
