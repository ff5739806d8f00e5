package app

import (
	"context"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"tandem/internal/fault"
	"tandem/internal/front/bench"
	"tandem/internal/scene"
)

func (a *app) benchCommand() *cobra.Command {
	var flags sceneFlags
	var options bench.Options
	var size string
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "bench [ROW|SCENE...]",
		Short:   "Measure this machine's speed, or a scene's",
		Long:    "Measure this machine's speed on the built-in scenes: all rows, or those named. Of a scene, it measures a frame and a step.",
		Example: "  tandem bench\n  tandem bench frame-16m lbm-fp16 --json\n  tandem bench heat.toml --set n=2048 --profile",
	}
	flags.addTo(cmd)
	f := cmd.Flags()
	f.BoolVar(&asJSON, "json", false, "print JSON")
	f.BoolVar(&options.Full, "full", false, "run each row at its full size, however slow the device")
	f.BoolVar(&options.Profile, "profile", false, "also time each pass and layer")
	f.DurationVar(&options.Time, "time", 2*time.Second, "take samples of each row for this `PERIOD`")
	f.StringVar(&size, "size", "", "draw a scene at `WxH` pixels, not 1920x1080")
	cmd.RunE = a.supervised(func(ctx context.Context, names []string) error {
		var errs fault.List
		rows := benchRows(names, &flags, parseSize(size, &errs), &errs)
		if options.Time <= 0 {
			errs.Inputf(fault.Pos{File: fmt.Sprint("--time ", options.Time)}, "this is no time").Try("Give one above zero, as in 500ms or 5s.")
		}
		if err := errs.Err(); err != nil {
			return err
		}
		show := func(r bench.Report) { printLatest(a.stdout, r) }
		if asJSON {
			show = func(bench.Report) {}
		}
		report, err := bench.Run(ctx, a.machine(), rows, options, show)
		if err != nil || !asJSON {
			return err
		}
		return writeJSON(a.stdout, report)
	})
	return cmd
}

// benchRows finds what the user named: rows of the table, else scenes.
func benchRows(names []string, flags *sceneFlags, size [2]int, errs *fault.List) (rows []bench.Row) {
	table, err := bench.Rows()
	errs.Add(err)
	known, scenes := scene.Builtins(), 0
	for _, row := range table {
		known = append(known, row.Name)
	}
	for _, name := range names {
		if i := slices.IndexFunc(table, func(r bench.Row) bool { return r.Name == name }); i >= 0 {
			rows = append(rows, table[i])
		} else if _, err := scene.Find(name); err != nil && !strings.ContainsAny(name, `./\`) {
			errs.Inputf(fault.Pos{File: name}, "no such row, and no scene of this name").Suggest(name, "rows and scenes", known)
		} else {
			job, err := flags.job(name)
			errs.Add(err)
			job.Size = size
			rows = append(rows, bench.RowsOf(job)...)
			scenes++
		}
	}
	if scenes == 0 && errs.Len() == 0 && (flags.args("bench") != nil || size != [2]int{}) {
		errs.Inputf(fault.Pos{File: "tandem bench"}, "a row's work is fixed, so --set, --load and --size are only for a scene").Try("Name one, as in: tandem bench nbody --set n=4096")
	}
	if len(names) == 0 {
		return table
	}
	return rows
}

// printLatest prints the last result, so that the table grows as it is measured.
func printLatest(w io.Writer, report bench.Report) {
	const line = "%-20s %9s %-17s %-23s %9s  %s"
	if len(report.Results) == 1 {
		fmt.Fprintf(w, "%s, %s, interop %s\n\n", report.Device, report.Renderer, report.Interop)
		fmt.Fprintf(w, line+"\n", "", "median", "", "10th to 90th percentile", "bandwidth", "size")
	}
	r, share, size := report.Results[len(report.Results)-1], "", ""
	if r.Share > 0 {
		share = fmt.Sprintf("%.0f%%", 100*r.Share)
	}
	if r.Size > 0 {
		size = strconv.Itoa(r.Size)
	}
	if r.Size < r.FullSize {
		size += fmt.Sprint(", scaled down from ", r.FullSize)
	}
	if r.FusedSteps > 1 {
		size = strings.TrimPrefix(fmt.Sprintf("%s, %d steps fused", size, r.FusedSteps), ", ")
	}
	fmt.Fprintln(w, strings.TrimRight(fmt.Sprintf(line, r.Name, figure(r.Value), r.Unit, figure(r.Low)+" to "+figure(r.High), share, size), " "))
	for _, part := range r.Parts {
		fmt.Fprintf(w, "  %-18s %9.3f ms\n", part.Name, part.MS)
	}
}

// figure has three digits, or all before the point.
func figure(v float64) string {
	return strconv.FormatFloat(v, 'f', max(0, 2-int(math.Floor(math.Log10(v)))), 64)
}
