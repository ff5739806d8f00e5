package app

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"tandem/internal/engine"
	"tandem/internal/fault"
	"tandem/internal/files/video"
	"tandem/internal/front/batch"
	"tandem/internal/front/server/api"
	"tandem/internal/run"
	"tandem/internal/scene"
	"tandem/internal/scene/view"
)

func (a *app) renderCommand() *cobra.Command {
	var flags sceneFlags
	var state stateFlags
	var options run.Options
	outputs := &options.Outputs
	var saves []string
	var size, report, until, listen string
	var test, supersample int
	var scale float64
	cmd := &cobra.Command{
		Use:     "render SCENE --steps N",
		Short:   "Run a scene with no window, and write pictures and data",
		Long:    "Run a scene with no window, and write pictures and data. Without -o it needs no OpenGL.",
		Example: "  tandem render nbody --steps 300 --size 3840x2160 -o galaxies.png\n  tandem render nbody --steps 1200 --every 2 -o galaxies.mp4\n  tandem render flow.pvd -o flow.mp4\n  tandem render gray-scott --steps 5000 --save state=state.npy --probes probes.csv",
		Args:    sceneArgs(true),
	}
	flags.addTo(cmd)
	flags.addCheckBounds(cmd)
	state.addTo(cmd)
	addReportFlag(cmd, &report)
	addScaleFlag(cmd, &scale)
	addListenFlag(cmd, &listen)
	f := cmd.Flags()
	f.IntVar(&options.Steps, "steps", 0, "run `N` steps; with --resume, N more; with --until, at most N")
	f.StringVar(&until, "until", "", "stop after the first step at which `EXPR` of time, step, probes and value() holds")
	f.StringVarP(&outputs.Picture, "output", "o", "", "draw to `FILE`: .png, .svg or .pdf, or with --every .mp4, .webm, .gif or name%04d.png; {window} in it draws every window")
	f.IntVar(&outputs.Every, "every", 0, "draw, write the numbered saves and sample the probes every `K` steps")
	f.Float64Var(&outputs.EveryTime, "every-time", 0, "as --every, at the first step at or after each multiple of the simulated time `T`")
	f.Float64Var(&outputs.FPS, "fps", 0, "show `N` pictures a second in a video")
	f.StringVar(&size, "size", "", "draw at `WxH` pixels")
	f.IntVar(&supersample, "supersample", 1, "draw `N` times as large each way, and average; .svg and .pdf keep every pixel")
	f.StringArrayVar(&saves, "save", nil, "write buffers as .npy, .npz, .csv, .ply, .vti or .vtp: `NAME,...=FILE`; with --every, %04d in FILE makes a series")
	f.StringVar(&outputs.Probes, "probes", "", "write the probes' samples to `FILE.csv`")
	f.IntVar(&test, "test", 0, "")
	f.Lookup("test").Hidden = true // With it, `tandem test` runs each test in a process of its own.
	render := a.supervised(func(ctx context.Context, args []string) error {
		var errs fault.List
		var scratch view.Scratch
		defer scratch.Remove()
		job, err := a.jobOrSeries(&flags, args[0], &scratch)
		errs.Add(err)
		job.Size = parseSize(size, &errs)
		job.Test = test
		job.Supersample = supersample
		job.Scale = scale
		checkScale(scale, &errs)
		checkPictureSize(job, &errs)
		notNegative("--steps", options.Steps, &errs)
		notNegative("--test", test, &errs)
		notNegative("--every", outputs.Every, &errs)
		if cmd.Flags().Changed("every-time") {
			checkEveryTime(options, &errs)
		}
		if cmd.Flags().Changed("until") {
			job.Until = scene.Setting{Name: "until", Value: until, Pos: fault.Pos{File: fmt.Sprintf("--until '%s'", until)}}
			if !cmd.Flags().Changed("steps") {
				options.Steps = scene.Unlimited
			}
		}
		options.Unstated.Steps = !cmd.Flags().Changed("steps") && !cmd.Flags().Changed("until")
		options.Unstated.FPS = !cmd.Flags().Changed("fps")
		outputs.Saves = settings("--save", saves, &errs)
		if !cmd.Flags().Changed("fps") {
			outputs.FPS = a.config.Video.FPS
		} else if !video.Is(outputs.Picture) {
			errs.Inputf(fault.Pos{File: fmt.Sprint("--fps ", outputs.FPS)}, "there is no video").Try("Add --every K and -o FILE.mp4.")
		}
		options.Checkpoint = state.schedule(&errs)
		if err := errs.Err(); err != nil {
			return err
		}
		options.Job = job
		options.Resume = state.resume
		options.Files = a.files
		var result engine.Report
		err = a.withAPI(func(server *api.Server) (err error) {
			result, err = batch.Run(ctx, a.machine(), options, report, server)
			return err
		})
		if err != nil {
			return err
		}
		return writeReport(report, result)
	})
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		paths := []string{outputs.Picture, outputs.Probes, report, state.checkpoint}
		for _, save := range saves {
			_, path, _ := strings.Cut(save, "=")
			paths = append(paths, path)
		}
		if err := checkStdout(listen, paths...); err != nil {
			return err
		}
		return a.listening(&listen, render)(cmd, args)
	}
	return cmd
}

func checkEveryTime(options run.Options, errs *fault.List) {
	period := options.Outputs.EveryTime
	pos := fault.Pos{File: fmt.Sprint("--every-time ", period)}
	if !(period > 0) || math.IsInf(period, 0) {
		errs.Inputf(pos, "this is no span of time").Try("Give a number above 0, in the units of dt.")
	}
	if options.Outputs.Every != 0 {
		errs.Inputf(pos, "--every is given too").Try("Keep one of the two: --every counts steps, and --every-time the simulated time.")
	}
}

func checkPictureSize(job engine.Job, errs *fault.List) {
	if job.Supersample < 1 || job.Supersample > 8 {
		errs.Inputf(fault.Pos{File: fmt.Sprint("--supersample ", job.Supersample)}, "this is out of range").Try("Give 1 to 8.")
	}
	if size := job.Size; int64(size[0])*int64(size[1]) > 1<<31 {
		errs.Inputf(fault.Pos{File: fmt.Sprintf("--size %dx%d", size[0], size[1])}, "this is over two billion pixels").Try("Choose a smaller size.")
	}
}
