package app

import (
	"cmp"
	"context"
	"fmt"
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

// capture runs a worker for a test, and gives its error. The worker's warnings, and what its drivers
// wrote, go in front of that error. Its other messages are printed, each only if said lacks it.
func (s *supervisor) capture(ctx context.Context, args []string, said map[string]bool) error {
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
		case !said[m.Text]:
			said[m.Text] = true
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
