package app

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"tandem/internal/display"
	"tandem/internal/fault"
	"tandem/internal/live"
)

const keysHelp = `In a window:
  drag          orbit, or pan a flat view (with Alt where the scene reads the mouse)
  right-drag    pan; so does Shift-drag
  wheel         zoom
  Space         pause
  N, Right      one step
  R             reset
  C             camera back to its start
  S, F12        screenshot
  F, F11        fullscreen
  Esc           close`

func (a *app) runCommand() *cobra.Command {
	var flags sceneFlags
	var options live.Options
	var size, report string
	cmd := &cobra.Command{
		Use:   "run SCENE...",
		Short: "Show scenes in live windows",
		Long:  "Show scenes in live windows. SCENE is a path, or the name of a built-in scene.\n\n" + keysHelp,
		Args:  cobra.ArbitraryArgs,
	}
	flags.addTo(cmd)
	addReportFlag(cmd, &report)
	cmd.Flags().IntVar(&options.Frames, "frames", 0, "close each window after `N` frames")
	cmd.Flags().StringVar(&size, "size", "", "open every window at `WxH`")
	cmd.RunE = a.supervised(func(ctx context.Context, names []string) error {
		var errs fault.List
		if len(names) == 0 {
			names = []string{a.config.Scene}
		}
		notNegative("--frames", options.Frames, &errs)
		pixels := parseSize(size, &errs)
		for _, name := range names {
			job, err := flags.job(name)
			errs.Add(err)
			job.Live, job.AllWindows, job.Size = true, true, pixels
			options.Jobs = append(options.Jobs, job)
		}
		if err := cmp.Or(errs.Err(), checkOutputs(report)); err != nil {
			return err
		}
		options.Probes = report != ""
		defer display.Close()
		reports, err := live.Run(ctx, a.machine(), options)
		if err != nil {
			return err
		}
		return writeReport(report, reports...)
	})
	return cmd
}
