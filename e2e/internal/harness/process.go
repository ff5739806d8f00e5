//go:build linux

package harness

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
)

// Result is how a process ended. Code is 128 plus the signal where one killed it, as in a shell.
type Result struct {
	Code           int
	Stdout, Stderr string
}

// Process is a program that runs beside the test.
type Process struct {
	s      *Sandbox
	cmd    *exec.Cmd
	done   chan struct{} // It is closed when the process has ended.
	waited bool          // This is true once the test has taken the result.

	// These are the paths of files. With pipes, Wait would also wait for orphaned children.
	stdout, stderr string
}

var stackTrace = regexp.MustCompile(`goroutine \d+ .*\[.+\]:`)

// Under makes later runs start tandem through a wrapper command, such as oclgrind.
func (s *Sandbox) Under(command ...string) { s.wrapper = command }

// Run runs tandem to its end.
func (s *Sandbox) Run(args ...string) Result {
	s.t.Helper()
	return s.Start(args...).Wait()
}

// MustRun is Run for a command that must exit with 0.
func (s *Sandbox) MustRun(args ...string) Result {
	s.t.Helper()
	r := s.Run(args...)
	if r.Code != 0 {
		s.t.Fatalf("tandem %s: exit %d\n%s%s", strings.Join(args, " "), r.Code, r.Stdout, r.Stderr)
	}
	return r
}

// Start starts tandem. It and its children are killed when the test ends,
// and a Go stack trace on its stderr fails the test.
func (s *Sandbox) Start(args ...string) *Process {
	s.t.Helper()
	command := slices.Concat(s.wrapper, []string{program}, args)
	p := s.spawn(command[0], command[1:]...)
	s.processes = append(s.processes, p)
	s.t.Cleanup(func() {
		p.kill()
		stderr := p.Stderr()
		switch {
		case stackTrace.MatchString(stderr):
			s.t.Errorf("%s printed a Go stack trace:\n%s", p, stderr)
		case !p.waited && s.t.Failed():
			s.t.Logf("%s had said:\n%s", p, stderr)
		}
	})
	return p
}

// spawn starts any program, in a process group of its own.
func (s *Sandbox) spawn(name string, args ...string) *Process {
	s.t.Helper()
	stdout, err := os.CreateTemp(s.root, "stdout")
	s.check(err)
	defer stdout.Close()
	stderr, err := os.CreateTemp(s.root, "stderr")
	s.check(err)
	defer stderr.Close()

	cmd := exec.Command(name, args...)
	cmd.Dir = s.Path(".")
	cmd.Env = s.env
	cmd.Stdout = stdout
	cmd.Stderr = stderr
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	p := &Process{s: s, cmd: cmd, stdout: stdout.Name(), stderr: stderr.Name(), done: make(chan struct{})}
	started := make(chan error)
	go func() {
		// Pdeathsig kills the process if the test binary dies. It fires when the thread that started
		// the process ends, so this goroutine keeps that thread for as long as the process runs.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		defer close(p.done)
		started <- cmd.Start()
		_ = cmd.Wait() // ProcessState records the outcome.
	}()
	if err := <-started; err != nil {
		s.t.Fatalf("%v\nRun scripts/setup test to install what the tests need.", err)
	}
	return p
}

// Wait waits for the process to end.
func (p *Process) Wait() Result {
	p.s.t.Helper()
	if !closesWithin(p.done, runLimit) {
		p.s.t.Fatalf("%s did not end, and made no progress for %v", p, runLimit)
	}
	p.waited = true
	r := Result{Code: p.cmd.ProcessState.ExitCode(), Stdout: p.Stdout(), Stderr: p.Stderr()}
	status := p.cmd.ProcessState.Sys().(syscall.WaitStatus)
	if status.Signaled() {
		r.Code = 128 + int(status.Signal())
	}
	return r
}

// Exited reports whether the process has ended.
func (p *Process) Exited() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

// Signal signals the process alone, as kill does.
func (p *Process) Signal(signal os.Signal) {
	p.s.t.Helper()
	if err := p.cmd.Process.Signal(signal); err != nil {
		p.s.t.Fatalf("%s: %v\n%s", p, err, p.Stderr())
	}
}

// Interrupt sends SIGINT to the process and its children, as Ctrl-C in a terminal does.
func (p *Process) Interrupt() {
	p.s.t.Helper()
	p.s.check(syscall.Kill(-p.Pid(), syscall.SIGINT))
}

// Pid is the id of the process, and of its group.
func (p *Process) Pid() int { return p.cmd.Process.Pid }

// Stdout is what the process has written to its standard output so far.
func (p *Process) Stdout() string { return string(p.s.Read(p.stdout)) }

// Stderr is what the process has written to its standard error so far.
func (p *Process) Stderr() string { return string(p.s.Read(p.stderr)) }

// String is the command line.
func (p *Process) String() string {
	return filepath.Base(p.cmd.Path) + " " + strings.Join(p.cmd.Args[1:], " ")
}

// kill ends the group, whose other members may have outlived the process.
func (p *Process) kill() {
	// If the process has ended and its id is in use, the id belongs to a stranger.
	reused := p.Exited() && syscall.Kill(p.Pid(), 0) == nil
	if !reused {
		_ = syscall.Kill(-p.Pid(), syscall.SIGKILL) // The group may be empty already.
	}
	<-p.done
}
