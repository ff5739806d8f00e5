// Package guard runs work in a child process, so that a driver or a kernel that kills or hangs
// it ends in a message and not in a segfault.
//
// The child, or worker, notes what it is doing on a board in shared memory, which costs it a few
// stores for each call. The supervisor reads the board for hangs, and after a death.
package guard

import (
	"io"
	"os"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/edsrzf/mmap-go"
)

const (
	boardVariable = "TANDEM_BOARD"
	maxSlots      = 32
	maxKernels    = 12
)

// text is a string of fixed room, cut if need be.
type text[Room [120]byte | [248]byte | [32760]byte] struct {
	length int64
	bytes  Room
}

func (t *text[Room]) room() []byte { return unsafe.Slice(&t.bytes[0], len(t.bytes)) }

func (t *text[Room]) set(s string) { t.length = int64(copy(t.room(), s)) }

// String trusts nothing: a wild write may have hit the board too.
func (t *text[Room]) String() string {
	return string(t.room()[:min(max(t.length, 0), int64(len(t.bytes)))])
}

// page is the shared memory.
type page struct {
	done  atomic.Int64 // 1 more than the exit code, once the worker has ended in order
	slots [maxSlots]record

	steps, total, saving atomic.Int64 // see Progress and Saving
}

// record is what one OpenCL context is doing.
type record struct {
	turns    atomic.Int64 // odd while inside a call
	inFlight atomic.Int64 // how many of kernels have been queued and not waited for
	from     int64        // the step of the first of them
	step     int64
	call     text[[120]byte]
	fault    text[[120]byte]
	device   text[[120]byte]
	kernels  [maxKernels]text[[248]byte]
	job      text[[32760]byte]
}

func mapPage(file *os.File) (mmap.MMap, *page, error) {
	memory, err := mmap.MapRegion(file, int(unsafe.Sizeof(page{})), mmap.RDWR, 0, 0)
	if err != nil {
		return nil, nil, err
	}
	return memory, (*page)(unsafe.Pointer(&memory[0])), nil
}

// Board is the worker's side.
type Board struct {
	page *page
	stop chan struct{}

	mu    sync.Mutex
	taken [maxSlots]bool
}

// Join gives the board of this process's supervisor, or nil if it has none.
func Join() (*Board, error) {
	path := os.Getenv(boardVariable)
	if path == "" {
		return nil, nil
	}
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	b := &Board{stop: make(chan struct{})}
	if _, b.page, err = mapPage(file); err != nil {
		return nil, err
	}
	_ = os.Remove(path) // where the system allows it, so that a killed supervisor leaves nothing
	hideStdin()
	go b.listen(os.Stdin)
	return b, nil
}

// NewBoard makes a board that nobody reads, for work that runs without a supervisor.
func NewBoard() *Board { return &Board{page: new(page), stop: make(chan struct{})} }

// listen takes a byte as the request to stop, and the pipe's end as the supervisor's death.
func (b *Board) listen(pipe io.Reader) {
	if n, _ := pipe.Read(make([]byte, 1)); n == 1 {
		close(b.stop)
		_, _ = io.Copy(io.Discard, pipe)
	}
	os.Exit(1)
}

// Stop is closed when the supervisor asks the worker to end.
func (b *Board) Stop() <-chan struct{} { return b.stop }

// Done says that the worker is ending in order, with this exit code.
func (b *Board) Done(code int) { b.page.done.Store(int64(code) + 1) }

// Faulted reports whether the driver has said that a kernel faulted. The worker then just
// exits, and leaves the message to the supervisor, which can find the kernel.
func (b *Board) Faulted() bool {
	for i := range b.page.slots {
		if b.page.slots[i].fault.length != 0 {
			return true
		}
	}
	return false
}

// Slot claims a place on the board. Past the last one, the work goes on unwatched.
func (b *Board) Slot() *Slot {
	b.mu.Lock()
	defer b.mu.Unlock()
	for i, taken := range b.taken {
		if !taken {
			b.taken[i] = true
			return &Slot{record: &b.page.slots[i], budget: 1, free: func() {
				b.mu.Lock()
				defer b.mu.Unlock()
				b.taken[i] = false
			}}
		}
	}
	return &Slot{record: new(record), budget: 1, free: func() {}}
}
