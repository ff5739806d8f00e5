package app

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"tandem/internal/fault"
	"tandem/internal/front/results"
	"tandem/internal/front/suite"
)

func (a *app) testCommand() *cobra.Command {
	var flags sceneFlags
	var junit, report string
	tests := &suite.Suite{Job: flags.job, Out: a.stdout}
	cmd := &cobra.Command{
		Use:   "test [PATH...]",
		Short: "Run the tests of scenes, or of every scene in a folder",
		Long:  "Run the [[tests]] of scenes, or of every scene in a folder; by default, the current one.",
	}
	flags.addTo(cmd)
	addReportFlag(cmd, &report)
	cmd.Flags().BoolVar(&tests.Update, "update", false, "make what is drawn the reference picture")
	cmd.Flags().StringVar(&junit, "junit", "", "write the results to `FILE` as JUnit XML")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		tests.Before = func(scenes []string) error { return flags.checkOutputs(scenes, junit, report) }
		s := &supervisor{app: a}
		defer s.close()
		said := map[string]bool{}
		tests.Tandem = func(ctx context.Context, args ...string) error {
			return s.capture(ctx, append(append(a.commonFlags(), flags.args()...), args...), said)
		}
		if err := tests.Run(cmd.Context(), paths); err != nil {
			return err
		}
		err := cmp.Or(tests.Conclude(a.config.TestResults), writeReport(report, tests.Reports...))
		if junit != "" {
			err = cmp.Or(results.WriteJUnit(junit, tests.Cases), err)
		}
		if err == nil && tests.ExitCode != 0 {
			return exitCode(tests.ExitCode)
		}
		return err
	}
	return cmd
}

// capture runs a worker, and makes what it says on failing into the error. What it says on
// the way is passed on, each line once.
func (s *supervisor) capture(ctx context.Context, args []string, said map[string]bool) error {
	var stderr bytes.Buffer
	err := s.run(ctx, args, s.stdout, &stderr)
	code, exited := errors.AsType[exitCode](err)
	var message strings.Builder
	for line := range strings.Lines(stderr.String()) {
		switch traced := strings.HasPrefix(line, "cl context="); {
		case exited && !traced && !strings.HasPrefix(line, "interop: "):
			message.WriteString(line)
		case traced || !said[line]:
			said[line] = !traced
			fmt.Fprint(s.stderr, line)
		}
	}
	if exited {
		return &fault.Error{Kind: fault.Kind(code), What: strings.TrimSpace(message.String())}
	}
	return err
}
