package app

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"tandem/internal/batch"
	"tandem/internal/fault"
)

func (a *app) renderCommand() *cobra.Command {
	var flags sceneFlags
	var order batch.Order
	var saves []string
	var size, report string
	var test, supersample int
	cmd := &cobra.Command{
		Use:     "render SCENE --steps N",
		Short:   "Run a scene with no window, and write pictures and data",
		Long:    "Run a scene with no window, and write pictures and data. Without -o it needs no OpenGL.",
		Example: "  tandem render nbody --steps 300 --size 3840x2160 -o galaxies.png\n  tandem render gray-scott --steps 5000 --save state=state.npy --probes probes.csv",
		Args:    sceneArgs(true),
	}
	flags.addTo(cmd)
	addReportFlag(cmd, &report)
	f := cmd.Flags()
	f.IntVar(&order.Steps, "steps", 0, "run `N` steps")
	f.StringVarP(&order.Picture, "output", "o", "", "draw to `FILE.png`; {window} in it draws every window, and with --every, %04d numbers the pictures")
	f.IntVar(&order.Every, "every", 0, "draw a picture and sample the probes every `K` steps")
	f.StringVar(&size, "size", "", "draw at `WxH` pixels")
	f.IntVar(&supersample, "supersample", 1, "draw `N` times as large each way, and average")
	f.StringArrayVar(&saves, "save", nil, "write a buffer to a .npy file at the end: `NAME=FILE`")
	f.StringVar(&order.Probes, "probes", "", "write the probes' samples to `FILE.csv`")
	f.IntVar(&test, "test", 0, "")
	f.Lookup("test").Hidden = true // how `tandem test` runs each test in a process of its own
	cmd.RunE = a.supervised(func(ctx context.Context, args []string) error {
		var errs fault.List
		job, err := flags.job(args[0])
		errs.Add(err)
		job.Size, job.Test = parseSize(size, &errs), test
		if job.Supersample = supersample; supersample < 1 || supersample > 8 {
			errs.Inputf(fault.Pos{File: fmt.Sprint("--supersample ", supersample)}, "this is out of range").Try("Give 1 to 8.")
		}
		if size := job.Size; int64(size[0])*int64(size[1]) > 1<<31 {
			errs.Inputf(fault.Pos{File: fmt.Sprintf("--size %dx%d", size[0], size[1])}, "this is over two billion pixels").Try("Choose a smaller size.")
		}
		notNegative("--steps", order.Steps, &errs)
		notNegative("--test", test, &errs)
		notNegative("--every", order.Every, &errs)
		order.Job, order.Saves, order.Report = job, settings("--save", saves, &errs), report
		if err := errs.Err(); err != nil {
			return err
		}
		result, err := batch.Run(ctx, a.machine(), order)
		if err != nil {
			return err
		}
		return writeReport(report, result)
	})
	return cmd
}
