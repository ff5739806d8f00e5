package app

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"tandem/internal/fault"
	"tandem/internal/front/progress"
	"tandem/internal/gpu/driver"
	"tandem/internal/gpu/guard"
	"tandem/internal/run/history"
)

// supervised makes a command do its work in a worker process, which runs this same command line again.
func (a *app) supervised(work func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		if a.board != nil {
			return work(cmd.Context(), args)
		}
		s := &supervisor{app: a}
		defer s.close()
		return s.run(cmd.Context(), a.args, a.stdout, a.stderr)
	}
}

// supervisor runs workers, and remembers what it has learnt about getting round a driver's faults.
// Its owner must call close.
type supervisor struct {
	*app

	// If set, crashed is called before a kernel's crash is explained, which may take a while.
	crashed func(guard.Outcome)

	workarounds   []string       // Later workers get these environment variables.
	vendors       driver.Vendors // These are the drivers that do not crash, once they have been tried.
	triedVendors  bool
	triedFromType bool
}

func (s *supervisor) close() { s.vendors.Close() }

// child describes a worker with the user's time limits.
func (s *supervisor) child(args []string) guard.Child {
	return guard.Child{Args: args, Env: s.environment(), Kernel: s.config.Limits.Kernel, Driver: s.config.Limits.Driver}
}

// environment is what a worker needs besides this process's own environment.
func (s *supervisor) environment() []string {
	return slices.Concat(driver.OclgrindEnv(), s.cacheEnv(), s.workarounds)
}

// run runs a worker, and prints its messages and its error on stderr. It gives nil, the worker's
// exitCode, or an account of its crash.
func (s *supervisor) run(ctx context.Context, args []string, stdout, stderr io.Writer) error {
	child := s.child(args)
	child.Stdout = stdout
	bar := progress.On(stderr)
	if bar != nil {
		stderr, child.Progress = bar, bar.Show
	}
	child.Show = guard.PrintTo(stderr)
	s.listener.serve(&child)
	outcome, err := s.runChild(ctx, child, bar.Clear)
	s.listener.ended(cmp.Or(err, outcome.Err))
	if err != nil || outcome.Code == 0 {
		return err
	}
	if outcome.Err != nil {
		fmt.Fprintln(stderr, outcome.Err)
	}
	return exitCode(outcome.Code)
}

// runChild runs a worker until it ends in order, and tries again after a crash that has a workaround.
// Any other crash becomes the error. It calls ended after each try.
func (s *supervisor) runChild(ctx context.Context, child guard.Child, ended func()) (guard.Outcome, error) {
	for {
		child.Env = s.environment()
		outcome, err := child.Run(ctx)
		ended()
		if err != nil {
			return outcome, err
		}
		crash := outcome.Crash
		if crash == nil {
			s.warnOfFullCache(outcome)
			return outcome, nil
		}
		for _, leftover := range crash.Leftovers {
			if note := leftover.CleanUp(); note != "" {
				fmt.Fprintln(s.stderr, note)
			}
		}
		if err := s.outsideCause(crash); err != nil {
			return outcome, err
		}
		again, err := s.workAround(ctx, crash)
		if err != nil {
			return outcome, err
		}
		if again {
			continue
		}
		if s.crashed != nil && slices.ContainsFunc(crash.Places, func(p guard.Place) bool { return p.Kernels != nil }) {
			s.crashed(outcome)
		}
		return outcome, s.explain(ctx, crash)
	}
}

// warnOfFullCache names a cache that cannot be written, after the kinds of failure that it causes:
// the driver then has no device, or says that a kernel does not compile.
func (s *supervisor) warnOfFullCache(outcome guard.Outcome) {
	if kind := fault.Kind(outcome.Code); kind != fault.Input && kind != fault.Machine {
		return
	}
	if problem := s.cache.Problem(); problem != nil {
		fmt.Fprintln(s.stderr, "warning:", problem)
	}
}

// workAround prepares another try, after those crashes at the start that there is a way round.
// It tries each way once.
func (s *supervisor) workAround(ctx context.Context, crash *guard.Crash) (again bool, err error) {
	inCreateContext := slices.ContainsFunc(crash.Places, func(p guard.Place) bool { return p.Call == "clCreateContext" })
	switch {
	case driver.WhileListing(crash) && !s.triedVendors:
		s.triedVendors = true
		s.vendors, err = s.trials().TryVendors(ctx)
		for _, broken := range s.vendors.Broken {
			fmt.Fprintf(s.stderr, "leaving out the OpenCL driver %s\n  Update it, or remove that file.\n", broken)
		}
		s.workarounds = append(s.workarounds, s.vendors.Env...)
		return s.vendors.Env != nil, err
	case inCreateContext && !s.triedFromType:
		s.triedFromType = true
		s.workarounds = append(s.workarounds, driver.FromTypeVariable+"=1")
		fmt.Fprintf(s.stderr, "%s; trying clCreateContextFromType\n", driver.Describe(crash))
		return true, nil
	}
	return false, nil
}

// replayName is the hidden command under which a worker repeats a run that has crashed.
const replayName = "__replay"

// replay repeats what a crashed context's journal holds, one kernel at a time.
func (s *supervisor) replay(ctx context.Context, place guard.Place, flags ...string) guard.Outcome {
	child := s.child(append([]string{replayName, "--config=" + s.configPath}, flags...))
	child.Input = guard.Input{Journal: place.Journal, Steps: place.Step}
	child.Whole = s.config.Limits.Replay
	outcome, _ := child.Run(ctx) // A replay that cannot start names no kernel, like one that passes.
	return outcome
}

func (a *app) replayCommand() *cobra.Command {
	var flags sceneFlags
	cmd := &cobra.Command{
		Use: replayName, Hidden: true, Args: cobra.NoArgs,
		RunE: a.supervised(func(ctx context.Context, _ []string) error {
			input := a.board.Input()
			return history.Repeat(ctx, a.machine(), input.Journal, input.Steps, flags.checkBounds)
		}),
	}
	flags.addCheckBounds(cmd)
	return cmd
}
