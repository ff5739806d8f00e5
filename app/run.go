package app

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"tandem/internal/config"
	"tandem/internal/engine"
	"tandem/internal/fault"
	"tandem/internal/front/server/api"
	"tandem/internal/front/window"
	"tandem/internal/gpu/display"
	"tandem/internal/run"
	"tandem/internal/run/drafts"
	"tandem/internal/ui/panel"
)

func keysHelp() string {
	text := "In a window, drag to orbit or pan, and turn the wheel to zoom:"
	for _, key := range panel.Keys() {
		text += fmt.Sprintf("\n  %-12s  %s", key.Name, key.Value)
	}
	return text
}

func (a *app) runCommand() *cobra.Command {
	var flags sceneFlags
	var state stateFlags
	var options window.Options
	var size, report, shows, listen string
	var scale float64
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
	addScaleFlag(cmd, &scale)
	addListenFlag(cmd, &listen)
	cmd.Flags().StringVar(&shows, "shows", "", "")
	cmd.Flags().Lookup("shows").Hidden = true // With it, `tandem view` says which data file its temporary scene is of.
	show := a.supervised(func(ctx context.Context, names []string) error {
		var errs fault.List
		notNegative("--frames", options.Frames, &errs)
		pixels := parseSize(size, &errs)
		checkScale(scale, &errs)
		if len(names) > 1 && state != (stateFlags{}) {
			errs.Inputf(fault.Pos{File: "tandem run"}, "a checkpoint is of one scene, and %d were given", len(names)).Try("Run them one by one, or press K in a window.")
		}
		options.Checkpoint = state.schedule(&errs)
		options.Resume = state.resume
		options.Files = a.files
		options.Drafts = drafts.Store{Dir: config.StateDir()}
		options.Recovered = a.recovered()
		for _, name := range names {
			job, err := flags.job(name)
			errs.Add(err)
			job.Live = true
			job.Served = listen != ""
			job.AllWindows = true
			job.Size = pixels
			job.Scale = scale
			if shows != "" {
				errs.Add(json.Unmarshal([]byte(shows), &job.Shows))
			}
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
		var reports []engine.Report
		err := a.withAPI(func(server *api.Server) (err error) {
			options.Server = server
			reports, err = window.Run(ctx, a.machine(), options)
			return err
		})
		if err != nil {
			return err
		}
		return writeReport(report, reports...)
	})
	attend := a.listening(&listen, func(cmd *cobra.Command, names []string) error {
		if a.board != nil || options.Frames != 0 || state.checkpoint != "" { // After a crash, a fresh start would set the checkpoint aside.
			return show(cmd, names)
		}
		return a.attend(cmd.Context(), a.args, !cmd.HasParent(), func() []string { return flags.files(names) })
	})
	cmd.RunE = func(cmd *cobra.Command, names []string) error {
		if len(names) == 0 {
			names = []string{a.config.Scene}
		}
		if len(names) > 1 && listen != "" {
			return fault.Inputf(fault.Pos{File: "--listen " + listen}, "a server has one scene, and %d were given", len(names)).Try("Run them one by one.")
		}
		if err := checkStdout(listen, report, state.checkpoint); err != nil {
			return err
		}
		return attend(cmd, names)
	}
	return cmd
}
