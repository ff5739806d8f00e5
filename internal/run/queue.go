package run

import (
	"context"

	"tandem/internal/fault"
)

// Command is something that a run can be told to do. All of them are in commands.go and commands_edit.go.
type Command interface {
	// execute runs on the driver's thread, outside any acquire. It puts its results in the call's
	// reply, and a refusal too. An error that it returns is the run's own, and halts or ends the run.
	execute(ctx context.Context, d *Driver, c *call) error
}

// Reply is what has come of a command.
type Reply struct {
	Err  error
	Step int // The run was at this step afterwards.

	Contents []byte             // Read gives these.
	Probes   map[string]float64 // Sample gives these.
	Path     string             // Checkpoint gives this.
}

// call is a command on its way.
type call struct {
	command Command
	reply   Reply
	replies chan Reply

	// later says that the answer comes when the run is at rest, or when the editor has finished.
	later bool
}

// answer sends the reply, with err unless that is nil.
func (c *call) answer(r *Run, err error) {
	if err != nil {
		c.reply.Err = err
	}
	c.reply.Step = r.session.Steps()
	c.replies <- c.reply
}

// Send queues a command. Any thread may call it, and need not read the one reply.
func (r *Run) Send(command Command) <-chan Reply {
	c := &call{command: command, replies: make(chan Reply, 1)}
	r.mu.Lock()
	closed := r.closed
	if !closed {
		r.queue = append(r.queue, c)
	}
	r.mu.Unlock()
	if closed {
		c.replies <- Reply{Err: errEnded()}
		return c.replies
	}
	r.wake()
	return c.replies
}

func errEnded() error { return fault.Failedf("the run has ended") }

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

// nextCall is nil when the queue is empty, or its first command must wait for the editor.
func (r *Run) nextCall() *call {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.queue) == 0 || needsSettledEdits(r.queue[0].command) && !r.isSettled() {
		return nil
	}
	c := r.queue[0]
	r.queue = r.queue[1:]
	return c
}
