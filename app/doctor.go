package app

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"tandem/internal/config"
	"tandem/internal/fault"
	"tandem/internal/gpu/cl"
	"tandem/internal/gpu/driver"
)

func (a *app) doctorCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "doctor", Short: "Try the drivers, and say what works and how to mend the rest", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return a.doctor(cmd.Context(), asJSON) },
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON, for a bug report")
	return cmd
}

func (a *app) doctor(ctx context.Context, asJSON bool) error {
	trials := a.trials()
	if a.trace {
		trials.Trace = a.stderr
	}
	e, err := trials.Examine(ctx, a.config.Device)
	if err != nil {
		return err
	}
	if ctx.Err() != nil {
		return fault.Failedf("interrupted")
	}
	if !asJSON {
		printExamination(a.stdout, e)
	} else if err := writeJSON(a.stdout, doctorReport{version(), e}); err != nil {
		return err
	}
	if !e.OK {
		return exitCode(fault.Machine)
	}
	return nil
}

// answerTrial serves the request of a doctor or a sharing trial. It draws a frame with the default settings.
func (a *app) answerTrial(ctx context.Context, args []string) error {
	return driver.Answer(a.board, args[0], func(device int, interop string) (err error) {
		a.config, err = config.Load(a.defaults, os.DevNull)
		if err != nil {
			return err
		}
		a.config.Device, a.config.Interop = strconv.Itoa(device), interop
		return a.machine().TryFrame(ctx)
	})
}

// doctorReport is what `doctor --json` prints.
type doctorReport struct {
	Version string `json:"version"`
	*driver.Examination
}

func printExamination(w io.Writer, e *driver.Examination) {
	fmt.Fprintf(w, "Tandem  %s\nLoader  %s\n", version(), cmp.Or(e.Loader, "none"))
	if gl := e.GL; gl != nil {
		fmt.Fprintf(w, "OpenGL  %s, %s, on %s\n", gl.Renderer, gl.Version, gl.Windows)
	} else {
		fmt.Fprintln(w, "OpenGL  none")
	}
	for _, broken := range e.BrokenDrivers {
		fmt.Fprintf(w, "\nBroken driver %s\n  Tandem leaves it out. Update it, or remove that file.\n", broken)
	}
	for _, p := range e.Platforms {
		fmt.Fprintf(w, "\nPlatform %s\n", p.Name)
		printRows(w, "  ", "vendor", p.Vendor, "profile", p.Profile, "version", p.Version, "extensions", strings.Join(p.Extensions, " "), "problem", p.Problem)
		if len(p.Devices) == 0 {
			fmt.Fprintln(w, "  It has no device.")
		}
		for _, d := range p.Devices {
			printDevice(w, d, e.Checks)
		}
	}
	fmt.Fprintf(w, "\n%s\n", e.Verdict)
	if e.Fix != "" {
		fmt.Fprintln(w, e.Fix)
	}
}

func printDevice(w io.Writer, d *cl.Device, checks []driver.Check) {
	fmt.Fprintf(w, "\n  Device %d: %s\n", d.Index, d.Name)
	kind := d.Type
	if d.Integrated {
		kind += ", integrated"
	}
	printRows(w, "    ", "type", kind, "hardware", d.Version, "driver", d.Driver, "OpenCL C", d.Language, "compute units", fmt.Sprint(d.Units),
		"memory", fault.Bytes(d.Memory), "largest buffer", fault.Bytes(d.LargestBuffer), "largest group", fmt.Sprint(d.LargestGroup),
		"fp64", yesOrNo(d.FP64), "images", yesOrNo(d.Images))
	for _, check := range checks {
		if check.Device != d.Index {
			continue
		}
		result := "no"
		if check.OK {
			result = "works"
		}
		if check.Detail != "" {
			result += ": " + check.Detail
		}
		printRows(w, "    ", check.Name, result)
		for line := range strings.Lines(check.Log) {
			fmt.Fprintf(w, "      | %s\n", strings.TrimRight(line, "\r\n"))
		}
	}
}

func yesOrNo(b bool) string {
	if b {
		return "yes"
	}
	return "no"
}

// printRows prints pairs of a label and a value, leaving out the empty values.
func printRows(w io.Writer, indent string, pairs ...string) {
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			fmt.Fprintf(w, "%s%-16s %s\n", indent, pairs[i], pairs[i+1])
		}
	}
}
