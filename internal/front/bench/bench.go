// Package bench times scenes through the frame that windows use, with no window. All of it is
// for the main thread.
package bench

import (
	"context"
	"io"
	"time"

	"tandem/internal/engine"
	"tandem/internal/fault"
	"tandem/internal/gpu/display"
)

// Options say how to measure.
type Options struct {
	Time    time.Duration // Each row is sampled for this long.
	Full    bool          // This keeps the full sizes, however slow the device is.
	Profile bool
}

// Report is all that was measured. Its JSON fields are a promise.
type Report struct {
	Device   string   `json:"device"`
	Renderer string   `json:"renderer"`
	Interop  string   `json:"interop"`
	Results  []Result `json:"results"`
}

type bench struct {
	Options
	Report
	machine *engine.Machine
	gl      *display.Info
}

// Run measures the device's bandwidth and then the rows, and shows the report after each.
func Run(ctx context.Context, machine *engine.Machine, rows []Row, options Options, show func(Report)) (Report, error) {
	all, err := Rows()
	if err != nil {
		return Report{}, err
	}
	gl, release, err := display.Offscreen()
	if err != nil {
		return Report{}, err
	}
	defer release()
	machine.Log = io.Discard // Each session would say how it shares, and the report does that once.
	b := &bench{Options: options, machine: machine, gl: gl}
	for i, row := range append(all[:1], rows...) {
		if i > 0 && row.Name == all[0].Name {
			continue
		}
		result, err := b.measure(ctx, &row)
		if err != nil {
			return b.Report, err
		}
		b.Results = append(b.Results, result)
		show(b.Report)
	}
	return b.Report, nil
}

// measure starts small, and grows as far as the last size's time says is safe.
func (b *bench) measure(ctx context.Context, row *Row) (Result, error) {
	size, most := row.Smallest, row.Size
	if b.Full {
		size = most
	}
	for {
		t, err := b.open(ctx, row, size)
		if fault.ExitCode(err) == int(fault.Machine) && size > row.Smallest && !b.Full { // The device may lack the memory.
			size /= 2
			most = size
			continue
		}
		if err != nil {
			return Result{}, err
		}
		next := size
		for next < most && t.affords(2*next, b.Time) {
			next *= 2
		}
		if next == size {
			defer t.close()
			return b.result(ctx, t)
		}
		t.close()
		size = next
	}
}
