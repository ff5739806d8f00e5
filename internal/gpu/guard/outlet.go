package guard

import (
	"io"
	"io/fs"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/term"
)

// patience is how long one write may wait for its reader, once the worker has been asked to stop.
const patience = 5 * time.Second

// outlet is where the supervisor writes for the worker: standard output, or the messages. It shields
// the worker from the reader, who may be slow or gone. Any thread may use it.
type outlet struct {
	stopping <-chan struct{} // This is closed when the worker has been asked to stop.
	stop     func()          // This asks it to.

	waiting atomic.Bool // A write is waiting for the reader.
	broken  atomic.Bool // The reader has gone, or has been given up.
	mu      sync.Mutex
}

// deliver runs write, unless the outlet is broken. A closed pipe stops the worker, as it would
// stop any program in a pipeline, but in order. Other failures, such as those of a terminal that
// has hung up, lose only the text.
func (o *outlet) deliver(write func() error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.broken.Load() {
		return
	}
	o.waiting.Store(true)
	defer o.waiting.Store(false)
	result := make(chan error, 1)
	go func() { result <- write() }()
	var err error
	select {
	case err = <-result:
	case <-o.stopping:
		select {
		case err = <-result:
		case <-time.After(patience): // A reader that takes nothing must not hold up the last save.
			o.broken.Store(true)
		}
	}
	if isBrokenPipe(err) {
		o.broken.Store(true)
		o.stop()
	}
}

// hasReader reports whether out is a pipe, a socket or a terminal, and not a file or a device.
func hasReader(out io.Writer) bool {
	file, isFile := out.(*os.File)
	if !isFile {
		return out != nil
	}
	info, err := file.Stat()
	return err == nil && info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket) != 0 || term.IsTerminal(int(file.Fd()))
}
