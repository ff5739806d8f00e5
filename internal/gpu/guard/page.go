package guard

import (
	"os"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/edsrzf/mmap-go"
)

const (
	maxSlots   = 32
	maxKernels = 12
)

// page is the memory that a worker shares with its supervisor. Only the worker writes to it.
type page struct {
	slots [maxSlots]slotState

	stepsDone, stepsTotal atomic.Int64 // These are what Board.Progress last noted.
	saving                atomic.Int64 // This counts the calls of Board.Saving that have not ended.
}

// slotState is what one OpenCL context is doing.
type slotState struct {
	crossings atomic.Int64  // This counts entries into the driver and returns from it, so it is odd during a call.
	inFlight  atomic.Int64  // So many entries of kernels have been queued and not waited for.
	firstStep int64         // The first kernel in flight belongs to this step.
	step      int64         // This step is being queued.
	launched  bool          // A kernel has been queued since the slot was taken.
	busyFor   time.Duration // Kernels had been in flight for so long when the driver reported a fault.
	unwatched bool          // The device has no watchdog.
	call      text
	fault     text
	device    text
	kernels   [maxKernels]text
}

// text is a string in a fixed space. A longer one is cut.
type text struct {
	length int64
	bytes  [248]byte
}

func (t *text) set(s string) { t.length = int64(copy(t.bytes[:], s)) }

// String does not trust the length, because a kernel's wild write may have hit the page too.
func (t *text) String() string {
	return string(t.bytes[:min(max(t.length, 0), int64(len(t.bytes)))])
}

// sharedPage is a page in a temporary file, which the worker maps by its path.
type sharedPage struct {
	*page
	path   string
	memory mmap.MMap
}

// createPage makes the supervisor's page, which the caller must close.
func createPage() (*sharedPage, error) {
	file, err := os.CreateTemp("", "tandem-board-")
	if err != nil {
		return nil, err
	}
	// Writing the zeros takes the space now. With a sparse file, a full disk would be a SIGBUS at the first store.
	_, err = file.Write(make([]byte, unsafe.Sizeof(page{})))
	_ = file.Close() // A file system that reports a full disk only now fails the mapping too.
	var shared *sharedPage
	if err == nil {
		shared, err = openPage(file.Name())
	}
	if err != nil {
		_ = os.Remove(file.Name())
	}
	return shared, err
}

func openPage(path string) (*sharedPage, error) {
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	memory, err := mmap.MapRegion(file, int(unsafe.Sizeof(page{})), mmap.RDWR, 0, 0)
	if err != nil {
		return nil, err
	}
	return &sharedPage{page: (*page)(unsafe.Pointer(&memory[0])), path: path, memory: memory}, nil
}

// close unmaps and removes the page. Nothing is lost if either fails, and as a rule the worker has removed the file.
func (p *sharedPage) close() {
	_ = p.memory.Unmap()
	_ = os.Remove(p.path)
}
