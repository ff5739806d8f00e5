package app

import (
	"context"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"tandem/internal/front/progress"
	"tandem/internal/gpu/driver"
	"tandem/internal/gpu/guard"
)

// supervised makes work run in a worker process: this same command line, run again as a child.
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
type supervisor struct {
	*app
	crashed          func() // if set, is called before a kernel's crash is explained, which may take a while
	env              []string
	vendors          driver.Vendors
	sifted, fromType bool
}

func (s *supervisor) close() { s.vendors.Close() }

func (s *supervisor) child(args []string) guard.Child {
	return guard.Child{Args: args, Env: s.environment(), Kernel: s.config.Limits.Kernel, Driver: s.config.Limits.Driver}
}

// environment is what a worker needs besides this process's own environment.
func (s *supervisor) environment() []string { return append(driver.OclgrindEnv(), s.env...) }

// run runs a worker, and prints its messages and its error on stderr. It gives nil, the worker's
// exitCode, or an account of its crash.
func (s *supervisor) run(ctx context.Context, args []string, stdout, stderr io.Writer) error {
	child := s.child(args)
	child.Stdout = stdout
	bar := progress.On(stderr)
	if bar != nil {
		stderr, child.Progress = bar, bar.Show
	}
	child.Show = func(m guard.Message) { fmt.Fprint(stderr, m.Text) }
	outcome, err := s.runChild(ctx, child, bar.Clear)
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
		if err != nil || outcome.Crash == nil {
			return outcome, err
		}
		if outcome.Crash.Cause != nil {
			return outcome, outcome.Crash.Cause
		}
		again, err := s.workAround(ctx, outcome.Crash)
		if err != nil {
			return outcome, err
		}
		if again {
			continue
		}
		if s.crashed != nil && slices.ContainsFunc(outcome.Crash.Places, func(p guard.Place) bool { return p.Kernels != nil }) {
			s.crashed()
		}
		return outcome, s.explain(ctx, outcome.Crash)
	}
}

// workAround prepares another try after the crashes at start-up that there is a way round.
func (s *supervisor) workAround(ctx context.Context, crash *guard.Crash) (again bool, err error) {
	switch {
	case ctx.Err() != nil:
	case driver.WhileListing(crash) && !s.sifted:
		s.sifted = true
		s.vendors, err = driver.Trials{Limit: s.config.Limits.Trial}.SiftVendors(ctx)
		for _, broken := range s.vendors.Broken {
			fmt.Fprintf(s.stderr, "leaving out the OpenCL driver %s\n  Update it, or remove that file.\n", broken)
		}
		s.env = append(s.env, s.vendors.Env...)
		return s.vendors.Env != nil, err
	case slices.ContainsFunc(crash.Places, func(p guard.Place) bool { return p.Call == "clCreateContext" }) && !s.fromType:
		s.fromType, s.env = true, append(s.env, driver.FromTypeVariable+"=1")
		fmt.Fprintf(s.stderr, "%s; trying clCreateContextFromType\n", driver.Describe(crash))
		return true, nil
	}
	return false, nil
}

const replayName = "__replay"

// replay repeats what a crashed context's journal holds, one kernel at a time. It gives the crash if it recurs.
func (s *supervisor) replay(ctx context.Context, place guard.Place) *guard.Crash {
	child := s.child([]string{replayName, "--config=" + s.configPath})
	child.Input = guard.Input{Journal: place.Journal, Steps: place.Step}
	child.Whole = s.config.Limits.Replay
	outcome, _ := child.Run(ctx) // A replay that cannot start names no kernel, like one that passes.
	crash := outcome.Crash
	if crash == nil || crash.Overall || len(crash.Places) != 1 || len(crash.Places[0].Kernels) != 1 {
		return nil
	}
	return crash
}

func (a *app) replayCommand() *cobra.Command {
	return &cobra.Command{
		Use: replayName, Hidden: true, Args: cobra.NoArgs,
		RunE: a.supervised(func(ctx context.Context, _ []string) error {
			input := a.board.Input()
			return a.machine().Replay(ctx, input.Journal, input.Steps)
		}),
	}
}
