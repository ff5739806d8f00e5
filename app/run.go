package app

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"tandem/internal/fault"
	"tandem/internal/files/changes"
	"tandem/internal/front/window"
	"tandem/internal/gpu/display"
	"tandem/internal/run"
	"tandem/internal/ui/panel"
)

func keysHelp() string {
	text := "In a window:"
	for _, key := range panel.Keys() {
		text += fmt.Sprintf("\n  %-12s  %s", key.Name, key.Value)
	}
	return text
}

func (a *app) runCommand() *cobra.Command {
	var flags sceneFlags
	var state stateFlags
	var options window.Options
	var size, report string
	cmd := &cobra.Command{
		Use:   "run SCENE...",
		Short: "Show scenes in live windows",
		Long:  "Show scenes in live windows. SCENE is a path, or the name of a built-in scene.\n\n" + keysHelp(),
		Args:  cobra.ArbitraryArgs,
	}
	flags.addTo(cmd)
	flags.addCheckBounds(cmd)
	state.addTo(cmd)
	addReportFlag(cmd, &report)
	cmd.Flags().IntVar(&options.Frames, "frames", 0, "close each window after `N` frames")
	cmd.Flags().StringVar(&size, "size", "", "open every window at `WxH`")
	show := a.supervised(func(ctx context.Context, names []string) error {
		var errs fault.List
		notNegative("--frames", options.Frames, &errs)
		pixels := parseSize(size, &errs)
		if len(names) > 1 && state != (stateFlags{}) {
			errs.Inputf(fault.Pos{File: "tandem run"}, "a checkpoint is of one scene, and %d were given", len(names)).Try("Run them one by one, or press K in a window.")
		}
		options.Checkpoint = state.schedule(&errs)
		options.Resume = state.resume
		options.Files = a.files
		for _, name := range names {
			job, err := flags.job(name)
			errs.Add(err)
			job.Live = true
			job.AllWindows = true
			job.Size = pixels
			options.Jobs = append(options.Jobs, job)
		}
		if err := errs.Err(); err != nil {
			return err
		}
		if state.resume != "" {
			a.files.Reads(run.ResumedFile, state.resume)
		}
		if err := flags.declareOutputs(a.files, names, report); err != nil {
			return err
		}
		options.Probes = report != ""
		defer display.Close()
		reports, err := window.Run(ctx, a.machine(), options)
		if err != nil {
			return err
		}
		return writeReport(report, reports...)
	})
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		if len(names) == 0 {
			names = []string{a.config.Scene}
		}
		if a.board != nil || options.Frames != 0 || state.checkpoint != "" { // After a crash, a fresh start would set the checkpoint aside.
			return show(cmd, names)
		}
		return a.runUntilClosed(cmd.Context(), func() []string { return flags.files(names) })
	}
	return cmd
}

// runUntilClosed supervises a live run. After a crash it waits for the scenes' files to be
// saved, and starts again.
func (a *app) runUntilClosed(ctx context.Context, files func() []string) error {
	s := &supervisor{app: a}
	defer s.close()
	var watcher *changes.Watcher
	s.crashed = func() {
		if paths := files(); watcher == nil && paths != nil {
			watcher = changes.New()
			watcher.Watch(paths, true)
		}
	}
	for retry := false; ; retry = true {
		err := s.run(ctx, a.args, a.stdout, a.stderr)
		code, exited := errors.AsType[exitCode](err)
		if retry && code == exitCode(fault.Input) {
			s.crashed() // The save that was to mend it has an error.
		}
		if watcher == nil || ctx.Err() != nil {
			return err
		}
		if !exited {
			fmt.Fprintln(a.stderr, err)
		}
		fmt.Fprintln(a.stderr, "waiting: save the scene or a kernel to start again, or press Ctrl-C")
		select {
		case <-watcher.Saved:
		case <-ctx.Done():
		}
		watcher.Close()
		if ctx.Err() != nil {
			return exitCode(fault.Failed)
		}
		watcher = nil
	}
}
