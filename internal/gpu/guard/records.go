package guard

import (
	"io"

	"tandem/internal/fault"
	"tandem/internal/files/output"
)

// Kind says what a record is.
type Kind int

// These are the kinds of Message.
const (
	Notice Kind = iota + 1 // A notice is a warning, or news such as a saved file.
	Status                 // A status is routine, and never explains a failure. The interop line is one.
	Trace                  // A trace is one OpenCL call, under --trace.
	Stderr                 // This is a line that something in the worker, such as a driver, wrote to standard error.
)

// These kinds of record stay inside this package.
const (
	journalBegin Kind = iota + Stderr + 1
	journalEntry
	journalDrop
	reply
	news
	cause
	leftover
	exit
)

// Message is text for the user, with its final newline.
type Message struct {
	Kind Kind
	Text string
}

// PrintTo gives a function for Child.Show that writes every message to out.
func PrintTo(out io.Writer) func(Message) error {
	return func(m Message) error {
		_, err := io.WriteString(out, m.Text)
		return err
	}
}

// record is what a worker sends to its supervisor. Records go through a pipe of their own, as
// gob. A record is in that pipe when its sending returns, so it outlives the worker.
type record struct {
	Kind   Kind
	Data   []byte // This is the text of a message, the entry of a journal, a reply, or news.
	Slot   int    // This slot's journal is meant.
	Code   int    // This is the exit code.
	Errors []fault.Error

	Leftover output.Leftover
}

// inOrder reports whether the worker waits until a record of this kind has been shown. That keeps
// it in order with standard output and standard error. Traces are too many to wait for.
func (k Kind) inOrder() bool { return k == Notice || k == Status }

// command is what a supervisor sends to its worker's standard input, as gob. The first one carries the input.
type command struct {
	Input Input
	Stop  bool     // The worker is to end in order.
	Shown bool     // The message that the worker is waiting for has been shown.
	Lines []string // These have been added to the transcript.
}

// Input is what a worker is given besides its arguments. It may be of any size.
type Input struct {
	Journal [][]byte
	Steps   int
	Data    []byte // The command line says what this is.
	Folder  string // If set, the worker serves its run to the supervisor's server, through this folder.
}
