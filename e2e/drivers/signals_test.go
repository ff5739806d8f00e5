//go:build linux

package drivers

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"tandem/e2e/internal/harness"
)

// startCounting starts a run that does not end by itself, and waits until it has written a first
// numbered checkpoint. Its last checkpoint is the one that its error names.
func (r rig) startCounting() *harness.Process {
	r.t.Helper()
	p := r.Start("render", r.scene("count"), "--steps=2000000000", "--checkpoint=c%d", "--checkpoint-every=2000")
	harness.Eventually(r.t, "a checkpoint", func() bool { return r.exists("c2000") || p.Exited() })
	return p
}

// expectStoppedInOrder wants the checkpoint of the step at which the run says that it stopped.
func (r rig) expectStoppedInOrder(result harness.Result) {
	r.t.Helper()
	result.Expect(r.t, 1, `\Ainterrupted at step \d+$`)
	var step int
	if _, err := fmt.Sscanf(result.Stderr, "interrupted at step %d", &step); err != nil {
		r.t.Fatal(err)
	}
	if got := r.expectCheckpointOfTheCount(fmt.Sprint("c", step)); got != step {
		r.t.Errorf("it stopped at step %d, and its checkpoint is of step %d", step, got)
	}
}

func TestSignalsToEveryProcessStopInOrderHoweverOften(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT} {
		t.Run(signal.String(), func(t *testing.T) {
			r := newRig(t)
			r.Under("env", "--default-signal") // The tests themselves may run under nohup.
			p := r.startCounting()
			harness.Eventually(t, "the run to end", func() bool {
				for range 20 {
					_ = syscall.Kill(-p.Pid(), signal) // This fails once the run has ended.
					time.Sleep(100 * time.Microsecond)
				}
				return p.Exited()
			})
			r.expectStoppedInOrder(p.Wait())
		})
	}
}

// The command timeout passes a signal on twice: to its child, and then to its whole group.
func TestTimeoutLosesNoCheckpoint(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGINT} {
		for range 4 {
			t.Run(signal.String(), func(t *testing.T) {
				r := newRig(t)
				r.Under("timeout", "--preserve-status", fmt.Sprint("--signal=", int(signal)), "1d")
				p := r.startCounting()
				p.Signal(syscall.SIGALRM) // This is how timeout learns that the time is up.
				r.expectStoppedInOrder(p.Wait())
			})
		}
	}
}

func TestIgnoredSignalsStayIgnored(t *testing.T) {
	r := newRig(t)
	r.Under("env", "--ignore-signal=HUP,INT,QUIT")
	p := r.startCounting()
	for _, signal := range []syscall.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT} {
		if err := syscall.Kill(-p.Pid(), signal); err != nil {
			t.Fatal(err)
		}
	}
	written := func() int {
		entries, _ := os.ReadDir(r.Path(".")) // A folder that cannot be read never gets more files.
		return len(entries)
	}
	before := written()
	harness.Eventually(t, "more checkpoints", func() bool { return written() > before+10 || p.Exited() })
	p.Signal(syscall.SIGTERM)
	r.expectStoppedInOrder(p.Wait())
}

// When a control group runs out of memory, the system kills its largest process, which is the worker.
func TestKilledWorkerIsTakenForLackOfMemory(t *testing.T) {
	r := newRig(t)
	p := r.startCounting()
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", p.Pid())) // The pattern is valid.
	var children string
	for _, list := range lists {
		children += string(r.Read(list))
	}
	var worker int
	if _, err := fmt.Sscan(children, &worker); err != nil {
		t.Fatal("there is no worker:", err)
	}
	if err := syscall.Kill(worker, syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	p.Wait().Expect(t, 3, `\Athe system killed Tandem, most likely for want of memory`)
}

// pipeInto has the runs that start after it write their standard output and error to a pipe, and gives its reading end.
func (r rig) pipeInto() *os.File {
	r.t.Helper()
	if err := syscall.Mkfifo(r.Path("pipe"), 0o600); err != nil {
		r.t.Fatal(err)
	}
	pipe, err := os.OpenFile(r.Path("pipe"), os.O_RDWR, 0) // Opening it for writing too needs no other writer.
	if err != nil {
		r.t.Fatal(err)
	}
	r.t.Cleanup(func() { _ = pipe.Close() })
	r.Under("sh", "-c", `exec "$@" >pipe 2>&1`, "sh")
	return pipe
}

func TestLostReaderLosesNoCheckpoint(t *testing.T) {
	for name, leave := range map[string]func(*os.File, *harness.Process){
		"closed": func(pipe *os.File, _ *harness.Process) { _ = pipe.Close() },
		"not reading": func(_ *os.File, p *harness.Process) {
			time.Sleep(time.Second) // The pipe fills up meanwhile, and the kernel waits for it.
			p.Signal(syscall.SIGTERM)
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			pipe := r.pipeInto()
			p := r.Start("render", r.scene("printf"), "--steps=2000000000", "--checkpoint=c", "--probes=/dev/stdout")
			if _, err := io.ReadFull(pipe, make([]byte, 100_000)); err != nil {
				t.Fatal(err)
			}
			leave(pipe, p)
			harness.Eventually(t, "the checkpoint", func() bool { return r.exists("c") || p.Exited() })
			_ = pipe.Close() // The last message may be waiting for the reader.
			p.Wait()
			r.Under()
			r.MustRun("render", r.scene("printf"), "--resume=c", "--steps=0")
		})
	}
}

func TestTerminalThatHangsUpLosesNoCheckpoint(t *testing.T) {
	r := newRig(t)
	r.Under("env", "--default-signal", "python3", r.Fixture("hangup.py"))
	r.Run("render", r.scene("printf"), "--steps=2000000000", "--checkpoint=c", "--probes=/dev/stdout").Expect(t, 1)
	r.Under()
	r.MustRun("render", r.scene("printf"), "--resume=c", "--steps=0")
}

func TestSlowReaderIsNoHang(t *testing.T) {
	const limit, steps = 2, 100
	r := newRig(t)
	r.MustRun("render", r.scene("printf"), "--steps=1") // Compiling then does not count towards the limit.
	r.limit("kernel", limit)
	pipe := r.pipeInto()
	p := r.Start("render", r.scene("printf"), fmt.Sprint("--steps=", steps), "--report=report.json")
	if _, err := pipe.Read(make([]byte, 1)); err != nil {
		t.Fatal(err)
	}
	time.Sleep(3 * limit * time.Second) // The reader is away for longer than a kernel may take.
	rest, err := os.Open(r.Path("pipe"))
	if err != nil {
		t.Fatal(err)
	}
	defer rest.Close()
	_ = pipe.Close() // The run is then the only writer, and its end is the end of the text.
	text, _ := io.ReadAll(rest)
	p.Wait().Expect(t, 0)
	if got := strings.Count(string(text), "\n"); got != steps*1000 {
		t.Errorf("%d lines arrived, want %d", got, steps*1000)
	}
}
