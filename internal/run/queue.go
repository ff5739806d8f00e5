package run

import (
	"context"
	"errors"
	"io"
	"slices"

	"tandem/internal/files/export"
	"tandem/internal/run/history"
)

// Command is something that a run can be told to do. All of them are in the files commands*.go.
type Command interface {
	// execute runs on the driver's thread, outside any acquire. It puts its results in the call's
	// reply, and a refusal too. An error that it returns is the run's own, and halts or ends the run.
	execute(ctx context.Context, d *Driver, c *call) error
}

// Reply is what has come of a command.
type Reply struct {
	Err  error
	Step int // The run was at this step afterwards.
	// Interrupted says that another command has stopped the steps that this one asked for.
	Interrupted bool

	export.Field                       // Read gives this with its contents, and Describe without.
	Probes       map[string]float64    // Sample gives these.
	Path         string                // Checkpoint gives this.
	State        *State                // Inspect gives this.
	Samples      []history.Sample      // ReadSamples gives these.
	Encode       func(io.Writer) error // Draw gives this, which any thread may call.
	Ended        string                // Step and Advance give the until that has ended their steps, if one has.
}

// call is a command on its way.
type call struct {
	command Command
	reply   Reply
	replies chan Reply

	// later says that the answer comes when the run is at rest, or when the editor has finished.
	later bool
	// goal is the step at which those that the call has asked for end.
	goal int
	// wantsState says that an Inspect is to follow at once, and to share the reply.
	wantsState bool
}

// answer sends the reply, with err unless that is nil.
func (c *call) answer(r *Run, err error) {
	if err != nil {
		c.reply.Err = err
	}
	if c.wantsState && c.reply.Err == nil && !r.reopening && r.inspectNext(c) {
		return
	}
	c.reply.Step = r.session.Steps()
	c.reply.Interrupted = c.reply.Step < c.goal && c.reply.Ended == ""
	c.replies <- c.reply
}

// inspectNext turns a call into an Inspect, at the head of the queue. It reports false if that is closed.
func (r *Run) inspectNext(c *call) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		return false
	}
	c.command, c.wantsState, c.later = Inspect{}, false, false
	r.queue = slices.Insert(r.queue, 0, c)
	r.wake()
	return true
}

// WithState is a command whose reply also has the State just after it, unless another run has taken this one's place.
// That spares the client a second wait for the driver's thread.
type WithState struct{ Command }

// refuse makes err the reply, and gives it back only if it is the run's own.
func (c *call) refuse(r *Run, err error) error {
	c.reply.Err = err
	if r.Spoilt() {
		return err
	}
	return nil
}

// Send queues a command. Any thread may call it, and need not read the one reply.
func (r *Run) Send(command Command) <-chan Reply { return r.send(command).replies }

// Ask sends a command, and waits for the reply. If ctx ends first, the steps that it still waits for are dropped.
// Any thread but the driver's may call it.
func (r *Run) Ask(ctx context.Context, command Command) Reply {
	c := r.send(command)
	select {
	case reply := <-c.replies:
		return reply
	case <-ctx.Done():
		r.send(withdraw{c})
		return <-c.replies
	}
}

// withdraw drops the steps of a call, if it is still waiting for them.
type withdraw struct{ call *call }

func (w withdraw) execute(_ context.Context, d *Driver, _ *call) error {
	if slices.Contains(d.run.clock.waiting, w.call) {
		d.run.clock.owed = 0
	}
	return nil
}

func (r *Run) send(command Command) *call {
	c := &call{command: command, replies: make(chan Reply, 1)}
	if wrapped, is := command.(WithState); is {
		c.command, c.wantsState = wrapped.Command, true
	}
	r.mu.Lock()
	closed := r.closed
	if !closed {
		r.queue = append(r.queue, c)
	}
	r.mu.Unlock()
	if closed {
		c.replies <- Reply{Err: ended{}}
		return c
	}
	r.wake()
	return c
}

// ended is the error of a command that has come too late.
type ended struct{}

func (ended) Error() string { return "the run has ended" }

// HasEnded reports whether err says that the run was closed before it could carry out a command.
func HasEnded(err error) bool { return errors.Is(err, ended{}) }

// closeQueue gives the calls that are left.
func (r *Run) closeQueue() []*call {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.closed = true
	calls := r.queue
	r.queue = nil
	return calls
}

// needsSettledEdits reports whether a command works on the stack of changes, which an edit joins only when it is applied.
func needsSettledEdits(c Command) bool {
	switch c := c.(type) {
	case Undo, Redo, Reset:
		return true
	case PressMouse:
		return c.Down
	}
	return false
}

// nextCall is nil when the queue is empty, or its first command must wait for the editor or for an export.
func (r *Run) nextCall() *call {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.queue) == 0 || r.filming || needsSettledEdits(r.queue[0].command) && !r.isSettled() {
		return nil
	}
	c := r.queue[0]
	r.queue = r.queue[1:]
	return c
}
