package guard

import (
	"context"
	"io"
	"os"
	"os/exec"
	"time"
	"unsafe"

	"tandem/internal/fault"
)

// Child is a run of this same program as a worker.
type Child struct {
	Args           []string
	Env            []string // added to this process's
	Stdout, Stderr io.Writer

	Progress func(done, total int64) // if set, is told every tick what the worker last noted

	// Limits on a call with kernels in flight, on any other call, and on the whole. Zero is none.
	Kernel, Driver, Whole time.Duration
}

// tick is how often the board is read. Limits are counted in ticks, not by the clock, so that a
// suspended job or a sleeping laptop does not count as a hang.
const tick = 50 * time.Millisecond

// grace is how long a worker has to end in order after being asked to.
const grace = 10 * time.Second

// Run runs the worker and gives its exit code or its crash. When ctx ends, it is asked to stop.
func (c Child) Run(ctx context.Context) (code int, crash *Crash, err error) {
	defer func() {
		if err != nil {
			err = fault.Machinef("cannot start Tandem's worker process: %v", err).Try("Check that the folder for temporary files, %s, can be written.", os.TempDir())
		}
	}()
	self, err := os.Executable()
	if err != nil {
		return 0, nil, err
	}
	file, err := os.CreateTemp("", "tandem-board-")
	if err != nil {
		return 0, nil, err
	}
	defer func() { _ = os.Remove(file.Name()) }() // as a rule the worker has done so
	defer file.Close()
	if err = file.Truncate(int64(unsafe.Sizeof(page{}))); err != nil {
		return 0, nil, err
	}
	memory, board, err := mapPage(file)
	if err != nil {
		return 0, nil, err
	}
	defer func() { _ = memory.Unmap() }() // nothing is lost if it fails

	stderr := &traceFilter{out: c.Stderr}
	cmd := exec.Command(self, c.Args...)
	cmd.Env = append(append(os.Environ(), c.Env...), boardVariable+"="+file.Name())
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = c.Stdout, stderr, time.Second
	stop, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return 0, nil, err
	}
	crash = c.watch(ctx, cmd, board, stop)
	stderr.flush()
	if done := board.done.Load(); done != 0 { // a driver that dies on the way out has spoilt nothing
		stderr.release()
		return int(done - 1), nil, nil
	}
	if crash == nil {
		crash = &Crash{How: howItEnded(cmd.ProcessState, stderr.trace.String()), Places: board.places()}
	}
	crash.Trace = stderr.trace.String()
	return int(fault.Failed), crash, nil
}

// watch waits for the worker. If it has to kill it, it says why.
func (c Child) watch(ctx context.Context, cmd *exec.Cmd, board *page, stop io.Writer) (hang *Crash) {
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait() // ProcessState has the outcome
		close(ended)
	}()
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	var turns [maxSlots]int64
	var stuck [maxSlots]time.Duration
	var elapsed time.Duration
	asked := ctx.Done()
	for {
		select {
		case <-ended:
			return hang
		case <-asked:
			_, _ = stop.Write([]byte{0}) // fails only if the worker has ended already
			asked, elapsed, c.Whole = nil, 0, grace
		case <-ticker.C:
			if c.Progress != nil {
				c.Progress(board.steps.Load(), board.total.Load())
			}
			if board.saving.Load() > 0 {
				elapsed = 0
			}
			if elapsed += tick; hang == nil && c.Whole > 0 && elapsed > c.Whole {
				hang = &Crash{Limit: c.Whole, Overall: true, Places: board.places()}
			}
			for i := range board.slots {
				r := &board.slots[i]
				if now := r.turns.Load(); now%2 == 0 || now != turns[i] {
					turns[i], stuck[i] = now, 0
				} else if stuck[i] += tick; hang == nil && c.limit(r) > 0 && stuck[i] > c.limit(r) {
					hang = &Crash{Limit: c.limit(r), Places: board.suspects(i)}
				}
			}
			if hang != nil {
				_ = cmd.Process.Kill() // as above
			}
		}
	}
}

func (c Child) limit(r *record) time.Duration {
	if r.place().RunsKernels() {
		return c.Kernel
	}
	return c.Driver
}
