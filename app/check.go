package app

import (
	"context"
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"tandem/internal/engine"
	"tandem/internal/fault"
	"tandem/internal/plan"
)

func (a *app) checkCommand() *cobra.Command {
	var flags sceneFlags
	var size, report string
	cmd := &cobra.Command{
		Use:   "check SCENE...",
		Short: "Validate and compile scenes, and print the memory they need",
		Args:  sceneArgs(false),
	}
	flags.addTo(cmd)
	addReportFlag(cmd, &report)
	cmd.Flags().StringVar(&size, "size", "", "count memory for windows of `WxH`")
	cmd.RunE = a.supervised(func(ctx context.Context, names []string) error {
		var errs fault.List
		var reports []engine.Report
		machine, pixels := a.machine(), parseSize(size, &errs)
		errs.Add(flags.declareOutputs(a.files, names, report))
		if errs.Len() > 0 {
			return errs.Err()
		}
		for _, name := range names {
			job, err := flags.job(name)
			if err != nil {
				errs.Add(err)
				continue
			}
			job.AllWindows = true
			job.Size = pixels
			result, err := check(ctx, machine, job)
			if err != nil {
				errs.Add(err)
				continue
			}
			a.printMemory(job, result)
			reports = append(reports, result)
		}
		errs.Add(writeReport(report, reports...))
		return errs.Err()
	})
	return cmd
}

func check(ctx context.Context, machine *engine.Machine, job engine.Job) (engine.Report, error) {
	p, err := machine.Read(ctx, job)
	if err == nil {
		err = machine.CheckShaders(p)
	}
	if err != nil {
		return engine.Report{}, err
	}
	session, err := machine.Compile(ctx, job, nil)
	if err != nil {
		return engine.Report{}, err
	}
	defer session.Close()
	if err := session.CheckMigrations(); err != nil {
		return engine.Report{}, err
	}
	report, err := session.Report()
	if err != nil {
		return report, err
	}
	return report, checkFiles(session.Plan)
}

// checkFiles reads the data files in full, one at a time. The report has shown that each fits in memory.
func checkFiles(p *plan.Plan) error {
	var errs fault.List
	for _, b := range p.Scene.Buffers {
		if shape, err := b.Shape(p.TypicalVars()); err == nil { // Only a window-sized buffer, which has no file, can fail.
			errs.Add(b.CheckFile(shape.Bytes))
		}
	}
	return errs.Err()
}

func (a *app) printMemory(job engine.Job, r engine.Report) {
	m := r.Memory
	fmt.Fprintf(a.stdout, "%s: ok. It needs %s of the %s on %s.\n", job.File, fault.Bytes(m.Total), fault.Bytes(m.Capacity), r.Device)
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', tabwriter.AlignRight)
	for _, item := range m.Items {
		fmt.Fprintf(table, "%s\t  %s\n", fault.Bytes(item.Bytes), item.Name)
	}
	_ = table.Flush() // Like the line above it, this fails only if nobody is reading.
}
