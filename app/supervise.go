package app

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"tandem/internal/engine"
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
	return guard.Child{Args: args, Env: append(driver.OclgrindEnv(), s.env...), Kernel: s.config.Limits.Kernel, Driver: s.config.Limits.Driver}
}

// run gives nil, the worker's exitCode, or an account of its crash.
func (s *supervisor) run(ctx context.Context, args []string, stdout, stderr io.Writer) error {
	for {
		child := s.child(args)
		child.Stdout, child.Stderr = stdout, stderr
		bar := progress.On(stderr)
		if bar != nil {
			child.Stderr, child.Progress = bar, bar.Show
		}
		code, crash, err := child.Run(ctx)
		bar.Clear()
		switch {
		case err != nil:
			return err
		case crash == nil && code == 0:
			return nil
		case crash == nil:
			return exitCode(code)
		}
		if again, err := s.workAround(ctx, crash); err != nil {
			return err
		} else if !again {
			if s.crashed != nil && slices.ContainsFunc(crash.Places, func(p guard.Place) bool { return p.Kernels != nil }) {
				s.crashed()
			}
			return s.explain(ctx, crash)
		}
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

// replay runs a crashed context's job again, one kernel at a time. It gives the crash if it recurs.
func (s *supervisor) replay(ctx context.Context, place guard.Place) *guard.Crash {
	child := s.child([]string{replayName, "--config=" + s.configPath, string(place.Job), strconv.Itoa(place.Step)})
	child.Whole = s.config.Limits.Replay
	_, crash, _ := child.Run(ctx) // a replay that cannot start names nothing, like one that passes
	if crash == nil || crash.Overall || len(crash.Places) != 1 || len(crash.Places[0].Kernels) != 1 {
		return nil
	}
	return crash
}

func (a *app) replayCommand() *cobra.Command {
	return &cobra.Command{
		Use: replayName, Hidden: true, Args: cobra.ExactArgs(2),
		RunE: a.supervised(func(ctx context.Context, args []string) error {
			var r engine.Replay
			steps, err := strconv.Atoi(args[1])
			if err == nil {
				err = json.Unmarshal([]byte(args[0]), &r)
			}
			if err != nil {
				return err
			}
			return a.machine().Replay(ctx, r, steps)
		}),
	}
}
