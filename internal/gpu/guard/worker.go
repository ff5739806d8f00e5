package guard

import (
	"context"
	"encoding/gob"
	"io"
	"os"
	"os/exec"

	"tandem/internal/fault"
	"tandem/internal/files/output"
)

// worker is the supervisor's side of a running worker.
type worker struct {
	child    Child
	cmd      *exec.Cmd
	commands *gob.Encoder
	relays   []*relay

	stdout, messages outlet

	ended chan struct{} // This is closed when the process has ended and all that it sent has been passed on.

	// Other threads may read these only after ended is closed.
	stderr    stderrFilter
	journals  [maxSlots][][]byte
	reply     []byte
	cause     error
	leftovers []output.Leftover
	exit      *record // This is nil unless the worker ended in order.
}

// startWorker starts a worker, which is asked to stop when ctx ends. Calling stop must end ctx.
func startWorker(ctx context.Context, stop func(), c Child, shared *sharedPage) (*worker, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	w := &worker{
		child:    c,
		cmd:      exec.Command(self, c.Args...),
		stdout:   outlet{stopping: ctx.Done(), stop: stop},
		messages: outlet{stopping: ctx.Done(), stop: stop},
		ended:    make(chan struct{}),
	}
	w.stderr.show = w.show
	w.cmd.Env = append(append(os.Environ(), c.Env...), pageVariable+"="+shared.path)
	records, workersEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer workersEnd.Close() // Only the worker keeps it open, so the records end when the worker does.
	if err := w.start(workersEnd); err != nil {
		_ = records.Close()
		w.closeRelays()
		return nil, err
	}
	go func() {
		w.send(command{Input: c.Input})
		if c.Transcript != nil {
			go w.sendTranscript()
		}
		<-ctx.Done()
		w.send(command{Stop: true})
	}()
	go w.listen(records)
	return w, nil
}

func (w *worker) start(records *os.File) error {
	name, err := passPipe(w.cmd, records)
	if err != nil {
		return err
	}
	w.cmd.Env = append(w.cmd.Env, recordsVariable+"="+name)
	w.cmd.Stdout = w.child.Stdout // The worker writes to a file itself, and so learns of a full disk.
	if hasReader(w.child.Stdout) || w.child.Transcript != nil {
		w.cmd.Stdout, err = w.relay(w.print)
		if err != nil {
			return err
		}
	}
	w.cmd.Stderr, err = w.relay(w.stderr.take)
	if err != nil {
		return err
	}
	stdin, err := w.cmd.StdinPipe()
	if err != nil {
		return err
	}
	w.commands = gob.NewEncoder(stdin)
	return w.cmd.Start()
}

// relay gives a stream for the worker, whose contents go to pass.
func (w *worker) relay(pass func([]byte)) (*os.File, error) {
	r, err := newRelay(pass)
	if err != nil {
		return nil, err
	}
	w.relays = append(w.relays, r)
	return r.write, nil
}

func (w *worker) drainRelays() {
	for _, r := range w.relays {
		r.drain()
	}
}

func (w *worker) closeRelays() {
	for _, r := range w.relays {
		r.close()
	}
}

// send fails only if the worker has ended already, which listen notices.
func (w *worker) send(c command) { _ = w.commands.Encode(c) }

// listen takes the worker's records until it ends. A record that its death cut short is dropped.
func (w *worker) listen(records *os.File) {
	defer close(w.ended)
	defer records.Close()
	decoder := gob.NewDecoder(records)
	for {
		var r record
		if err := decoder.Decode(&r); err != nil || r.Slot < 0 || r.Slot >= maxSlots {
			break
		}
		w.take(r)
	}
	_, _ = io.Copy(io.Discard, records) // A worker whose memory is corrupt must not block on a full pipe.
	_ = w.cmd.Wait()                    // ProcessState has the outcome.
	w.closeRelays()
	w.stderr.endLine()
}

func (w *worker) take(r record) {
	switch r.Kind {
	case journalBegin:
		w.journals[r.Slot] = [][]byte{r.Data}
	case journalEntry:
		w.journals[r.Slot] = append(w.journals[r.Slot], r.Data)
	case journalDrop:
		w.journals[r.Slot] = nil
	case reply:
		w.reply = r.Data
	case news:
		if w.child.Hear != nil {
			w.child.Hear(r.Data)
		}
	case cause:
		w.cause = fault.Join(r.Errors)
	case leftover:
		w.leftovers = append(w.leftovers, r.Leftover)
	case exit:
		w.exit = &r
	default:
		w.takeMessage(Message{r.Kind, string(r.Data)})
	}
}

func (w *worker) takeMessage(m Message) {
	if !m.Kind.inOrder() {
		w.show(m)
		return
	}
	w.drainRelays()
	w.show(m)
	w.send(command{Shown: true})
}

func (w *worker) show(m Message) {
	if t := w.child.Transcript; t != nil && m.Kind != Trace {
		_, _ = t.Write([]byte(m.Text))
	}
	if w.child.Show != nil {
		w.messages.deliver(func() error { return w.child.Show(m) })
	}
}

func (w *worker) print(chunk []byte) {
	if t := w.child.Transcript; t != nil {
		_, _ = t.Write(chunk)
	}
	if len(chunk) > 0 {
		w.stdout.deliver(func() error {
			_, err := w.child.Stdout.Write(chunk)
			return err
		})
	}
}

// waitsForReader reports whether the worker may be held up by whoever reads its output.
func (w *worker) waitsForReader() bool { return w.stdout.waiting.Load() || w.messages.waiting.Load() }
