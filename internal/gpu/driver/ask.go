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

// request asks a child for the platforms, for OpenGL, or to run checks.
type request struct {
	List, GL bool
	Checks   []string
	Device   int // for sharing checks, any device of the platform
	FromType bool
	Trace    bool
}

// answer is sent again whenever it grows, so that a crash loses only the rest.
type answer struct {
	Library   string
	Platforms []*cl.Platform
	GL        *display.Info
	NoGL      bool
	Behind    int
	Elsewhere bool
	FromType  bool
	Failure   string
	Fix       string

	crash  *guard.Crash
	notRun error
	unsure bool // the failure may be the machine's, and not the driver's
}

// Trials say how the child processes that try a driver are run.
type Trials struct {
	Limit time.Duration // on each
	Trace io.Writer     // gets their OpenCL calls; may be nil
	Env   []string      // These are added to their environment.
}

func (t Trials) ask(ctx context.Context, r request) answer {
	a := answer{Behind: -1}
	r.Trace = t.Trace != nil
	question, _ := json.Marshal(r) // plain data always encodes
	child := guard.Child{Args: []string{Command, string(question)}, Env: t.Env, Whole: t.Limit}
	if t.Trace != nil {
		child.Show = guard.PrintTo(t.Trace)
	}
	outcome, err := child.Run(ctx)
	if outcome.Reply != nil {
		err = json.Unmarshal(outcome.Reply, &a)
	}
	crash := outcome.Crash
	switch {
	case crash != nil:
		a.Failure, a.crash, a.unsure = Describe(crash), crash, crash.Limit > 0 || crash.How == "killed"
	case err != nil:
		a.Failure, a.unsure, a.notRun = err.Error(), true, err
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
	if crash.Limit > 0 {
		return fmt.Sprintf("the driver hung for %v%s", crash.Limit, where)
	}
	return fmt.Sprintf("the driver crashed%s (%s)", where, crash.How)
}

// Answer serves one request in a child process, on its main thread.
func Answer(board *guard.Board, question string) error {
	var r request
	if err := json.Unmarshal([]byte(question), &r); err != nil {
		return err
	}
	t := &trial{request: r, answer: answer{Behind: -1}, board: board, slot: board.Slot()}
	if err := t.run(); err != nil {
		t.Failure = err.Error()
		if e, ok := errors.AsType[*fault.Error](err); ok {
			t.Failure, t.Fix = e.What, e.Fix
		}
	}
	t.tell()
	return nil
}
