package guard

import (
	"encoding/gob"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"
)

// worker is the supervisor's side of a running worker.
type worker struct {
	cmd      *exec.Cmd
	commands *gob.Encoder
	stderr   *stderrReader

	showing sync.Mutex
	onShow  func(Message)

	hasInput chan struct{} // This is closed when the input has been sent, which must be the first command.
	ended    chan struct{} // This is closed when the process has ended and all that it sent has been read.

	// Other threads may read these only after ended is closed.
	journals [maxSlots][][]byte
	reply    []byte
	cause    error
	exit     *record // This is nil unless the worker ended in order.
}

func startWorker(c Child, shared *sharedPage) (*worker, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	w := &worker{cmd: exec.Command(self, c.Args...), onShow: c.Show, hasInput: make(chan struct{}), ended: make(chan struct{})}
	w.stderr, err = newStderrReader(w.show)
	if err != nil {
		return nil, err
	}
	w.cmd.Env = append(append(os.Environ(), c.Env...), pageVariable+"="+shared.path)
	w.cmd.Stdout, w.cmd.Stderr, w.cmd.WaitDelay = c.Stdout, w.stderr.write, time.Second
	records, err := w.start()
	if err != nil {
		w.stderr.close()
		return nil, err
	}
	go func() {
		defer close(w.hasInput)
		w.send(command{Input: c.Input})
	}()
	go func() {
		defer close(w.ended)
		defer w.stderr.close()
		defer records.Close()
		w.readRecords(records)
		_ = w.cmd.Wait() // ProcessState has the outcome.
		w.stderr.drain()
	}()
	return w, nil
}

// start starts the process, and gives the pipe on which its records arrive.
func (w *worker) start() (*os.File, error) {
	records, workersEnd, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer workersEnd.Close() // Only the worker keeps it open, so the records end when the worker does.
	if err := w.startWith(workersEnd); err != nil {
		_ = records.Close()
		return nil, err
	}
	return records, nil
}

func (w *worker) startWith(records *os.File) error {
	name, err := passPipe(w.cmd, records)
	if err != nil {
		return err
	}
	w.cmd.Env = append(w.cmd.Env, recordsVariable+"="+name)
	stdin, err := w.cmd.StdinPipe()
	if err != nil {
		return err
	}
	w.commands = gob.NewEncoder(stdin)
	return w.cmd.Start()
}

// send fails only if the worker has ended already, which is noticed elsewhere.
func (w *worker) send(c command) { _ = w.commands.Encode(c) }

// askToStop does not wait for the worker to listen. It may be called only once.
func (w *worker) askToStop() {
	go func() {
		<-w.hasInput
		w.send(command{Stop: true})
	}()
}

// readRecords returns at the worker's end. A record that its death cut short is dropped.
func (w *worker) readRecords(pipe io.Reader) {
	decoder := gob.NewDecoder(pipe)
	for {
		var r record
		if err := decoder.Decode(&r); err != nil || r.Slot < 0 || r.Slot >= maxSlots {
			_, _ = io.Copy(io.Discard, pipe) // A worker whose memory is corrupt must not block on a full pipe.
			return
		}
		w.take(r)
	}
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
	case cause:
		w.cause = joinErrors(r.Errors)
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
	w.stderr.drain()
	w.show(m)
	w.send(command{Shown: true})
}

// show may be called from any thread.
func (w *worker) show(m Message) {
	if w.onShow == nil {
		return
	}
	w.showing.Lock()
	defer w.showing.Unlock()
	w.onShow(m)
}
