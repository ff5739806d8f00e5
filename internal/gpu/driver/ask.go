package driver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"time"

	"tandem/internal/fault"
	"tandem/internal/gpu/cl"
	"tandem/internal/gpu/display"
	"tandem/internal/gpu/guard"
)

// Command is the hidden command under which a child process calls Answer.
const Command = "__driver"

// request asks a child process to list the platforms, to describe OpenGL, to run checks, or to draw a frame.
type request struct {
	List, GL bool
	Checks   []string
	Device   int    // For the sharing checks, this is any device of the platform.
	Frame    string // If set, a frame is drawn with this interop mode.
	FromType bool
	Trace    bool
}

// answer is what the child has found. It sends the answer again whenever that grows, so that a crash loses only the rest.
type answer struct {
	Library   string
	Platforms []*cl.Platform
	GL        *display.Info
	NoGL      bool // No OpenGL context could be made.

	// These four are as in a verdict.
	Behind    int
	Elsewhere bool
	FromType  bool
	Failure   string

	LargestGroup int // This is the limit of the kernel that adds vectors.

	Fix string // This is the remedy for the failure, if one is known.
	Log string // This is what a compiler said of the failure.

	// The parent adds these.
	crash      *guard.Crash
	startError error // The child could not be started.
	transient  bool  // The failure may be due to the machine's present state, and not to the driver.
}

// Trials say how the child processes that try a driver are run.
type Trials struct {
	Limit      time.Duration // Each child may take so long. Zero is no limit.
	FrameLimit time.Duration // One that draws a frame may take so long, since it compiles several kernels.
	Trace      io.Writer     // If set, this gets their OpenCL calls.
	Env        []string      // These are added to their environment.
}

// ask has a child process answer a request. Whatever goes wrong is the answer's Failure.
func (t Trials) ask(ctx context.Context, r request) answer {
	r.Trace = t.Trace != nil
	question, _ := json.Marshal(r) // Plain data always encodes.
	child := guard.Child{Args: []string{Command, string(question)}, Env: t.Env, Whole: t.Limit}
	if r.Frame != "" {
		child.Whole = t.FrameLimit
	}
	if t.Trace != nil {
		child.Show = guard.PrintTo(t.Trace)
	}
	a := answer{Behind: noDevice}
	outcome, err := child.Run(ctx)
	if err != nil {
		a.Failure, a.startError, a.transient = err.Error(), err, true
		return a
	}
	if outcome.Reply != nil {
		if err := json.Unmarshal(outcome.Reply, &a); err != nil {
			a.Failure, a.transient = err.Error(), true
		}
	}
	if crash := outcome.Crash; crash != nil {
		a.Failure, a.crash = Describe(crash), crash
		a.transient = crash.Hung() || crash.Killed() || crash.OutOfMemory() || crash.Cause != nil
	}
	return a
}

// Describe says in a clause how a driver failed, and in which call.
func Describe(crash *guard.Crash) string {
	where := ""
	for _, p := range crash.Places {
		switch {
		case p.Fault != "":
			return fmt.Sprintf("%s failed with %s", p.Call, p.Fault)
		case p.Call != "":
			where = " in " + p.Call
		}
	}
	if crash.Hung() {
		return fmt.Sprintf("the driver hung for %v%s", crash.Limit, where)
	}
	return fmt.Sprintf("the driver crashed%s (%s)", where, crash.How)
}

// Answer serves one request in a child process, on its main thread. It leaves a frame to drawFrame,
// which gets the index of the device and the interop mode.
func Answer(board *guard.Board, question string, drawFrame func(device int, interop string) error) (err error) {
	var r request
	if err := json.Unmarshal([]byte(question), &r); err != nil {
		return err
	}
	t := &trial{request: r, answer: answer{Behind: noDevice}, board: board, slot: board.Slot()}
	if r.Frame != "" {
		err = drawFrame(r.Device, r.Frame)
	} else {
		err = t.run()
	}
	if e, ok := errors.AsType[*fault.Error](err); ok {
		t.answer.Failure, t.answer.Fix = e.What, e.Fix
	} else if err != nil {
		t.answer.Failure = err.Error()
	}
	t.sendAnswer()
	return nil
}
