package app

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tandem/internal/fault"
	"tandem/internal/front/results"
	"tandem/internal/front/suite"
	"tandem/internal/gpu/guard"
)

func (a *app) testCommand() *cobra.Command {
	var flags sceneFlags
	var junit, report string
	tests := &suite.Suite{Job: flags.job, Files: a.files, Out: a.stdout}
	cmd := &cobra.Command{
		Use:   "test [PATH...]",
		Short: "Run the tests of scenes, or of every scene in a folder",
		Long:  "Run the [[tests]] of scenes, or of every scene in a folder; by default, the current one.",
	}
	flags.addTo(cmd)
	flags.addCheckBounds(cmd)
	addReportFlag(cmd, &report)
	cmd.Flags().BoolVar(&tests.Update, "update", false, "make what is drawn the reference picture")
	cmd.Flags().StringVar(&junit, "junit", "", "write the results to `FILE` as JUnit XML")
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		tests.Outputs = []string{junit, report}
		s := &supervisor{app: a}
		defer s.close()
		printed := map[string]bool{}
		tests.Tandem = func(ctx context.Context, args ...string) error {
			return s.capture(ctx, slices.Concat(a.commonFlags(), flags.args(args[0]), args), printed)
		}
		if err := tests.Run(cmd.Context(), paths); err != nil {
			return err
		}
		// Each file is written even if another fails.
		pageErr := tests.Conclude(a.config.TestResults)
		reportErr := writeReport(report, tests.Reports...)
		var junitErr error
		if junit != "" {
			junitErr = results.WriteJUnit(junit, tests.Cases)
		}
		if err := cmp.Or(junitErr, pageErr, reportErr); err != nil {
			return err
		}
		if tests.ExitCode != 0 {
			return exitCode(tests.ExitCode)
		}
		return nil
	}
	return cmd
}

// capture runs a worker for a test, and gives its error. The worker's warnings, and what its drivers
// wrote, go in front of that error. Its other messages are printed, and all but traces only
// once in a whole suite: printed holds those that have been.
func (s *supervisor) capture(ctx context.Context, args []string, printed map[string]bool) error {
	var messages []guard.Message
	child := s.child(args)
	child.Stdout = s.stdout
	child.Show = func(m guard.Message) error {
		messages = append(messages, m)
		return nil
	}
	outcome, err := s.runChild(ctx, child, func() {})
	failed := err == nil && outcome.Code != 0
	var failure strings.Builder
	for _, m := range messages {
		switch {
		case m.Kind == guard.Trace:
			fmt.Fprint(s.stderr, m.Text)
		case failed && m.Kind != guard.Status:
			failure.WriteString(m.Text)
		case !printed[m.Text]:
			printed[m.Text] = true
			fmt.Fprint(s.stderr, m.Text)
		}
	}
	if !failed {
		return err
	}
	if outcome.Err != nil && failure.Len() == 0 {
		return outcome.Err
	}
	if outcome.Err != nil {
		failure.WriteString(outcome.Err.Error())
	}
	return &fault.Error{Kind: fault.Kind(outcome.Code), What: strings.TrimSpace(failure.String())}
}
