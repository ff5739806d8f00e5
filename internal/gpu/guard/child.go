package guard

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"syscall"
	"time"

	"tandem/internal/fault"
)

// Child is a run of this same program as a worker.
type Child struct {
	Args   []string
	Env    []string // These are added to this process's environment.
	Input  Input
	Stdout io.Writer // With nil, the worker's standard output is dropped.

	// Show, if set, gets the worker's messages, in order and one at a time. Its error is that of its writing.
	Show func(Message) error

	// Transcript, if set, gets all that the worker writes but its traces. The worker finds a copy on its board.
	Transcript *Transcript

	// Hear, if set, gets what the worker gives to Board.Tell, in order. It must not wait.
	Hear func(data []byte)

	// Progress, if set, is told at every tick what the worker last gave to Board.Progress.
	Progress func(done, total int64)

	// These limit a call with kernels in flight, any other call, and the whole run. Zero is no limit.
	Kernel, Driver, Whole time.Duration
}

// Outcome is how a worker ended.
type Outcome struct {
	Code  int    // This is the exit code.
	Err   error  // The worker ended in order with this error, which nobody has shown. It joins fault.Errors.
	Crash *Crash // This is nil if the worker ended in order.
	Reply []byte // This is what the worker last gave to Board.Reply.
}

// Run runs the worker to its end. The worker is asked to stop when ctx ends, or when the pipe that
// takes its output is closed. The error is for a worker that could not be started.
func (c Child) Run(ctx context.Context) (Outcome, error) {
	shared, err := createPage()
	if err != nil {
		return Outcome{}, TempDirError(err)
	}
	defer shared.close()
	// While this is in force, writing to a closed standard stream fails, and does not end the process.
	brokenPipes := make(chan os.Signal, 1)
	signal.Notify(brokenPipes, syscall.SIGPIPE)
	defer signal.Stop(brokenPipes)
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	w, err := startWorker(ctx, stop, c, shared)
	if err != nil {
		return Outcome{}, fault.Machinef("cannot start Tandem's worker process: %v", err).Try("Close other programs, or raise the limits that `ulimit -a` shows.")
	}
	hang := c.watch(ctx, w, shared.page)
	if w.exit != nil { // A driver that dies on the way out has spoilt nothing.
		w.stderr.showFalseDump()
		if w.exit.Code == 0 && w.stdout.broken.Load() {
			w.exit.Code = int(fault.Failed) // The output was cut short, which the worker could not see.
		}
		return Outcome{Code: w.exit.Code, Err: fault.Join(w.exit.Errors), Reply: w.reply}, nil
	}
	dump := w.stderr.dump.String()
	crash := hang
	if crash == nil {
		crash = &Crash{How: howItEnded(w.cmd.ProcessState, dump), Places: shared.places()}
	}
	crash.Dump, crash.Cause, crash.Stopping = dump, w.cause, ctx.Err() != nil
	crash.Leftovers = w.leftovers
	for i, place := range crash.Places {
		crash.Places[i].Journal = w.journals[place.slot]
	}
	for slot, journal := range w.journals {
		if journal != nil && shared.slots[slot].launched {
			run := shared.place(slot)
			run.Journal = journal
			crash.Runs = append(crash.Runs, run)
		}
	}
	return Outcome{Code: int(fault.Failed), Crash: crash, Reply: w.reply}, nil
}

// TempDirError words a failure to write in the folder for temporary files.
func TempDirError(err error) error {
	if onPath, ok := errors.AsType[*fs.PathError](err); ok {
		err = onPath.Err
	}
	return fault.Machinef("cannot write in the folder for temporary files, %s: %v", os.TempDir(), err).
		Try("Make room there, or name another folder in the environment variable %s.", tempDirVariable)
}
