package app

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"tandem/internal/fault"
	"tandem/internal/files/output"
	"tandem/internal/gpu/driver"
	"tandem/internal/gpu/guard"
)

// explain turns a worker's crash into an error that names the kernel or the call.
func (s *supervisor) explain(ctx context.Context, crash *guard.Crash) error {
	switch {
	case ctx.Err() != nil:
		return fault.Failedf("interrupted before the device had finished")
	case crash.How == "broken pipe": // whoever read its output has had enough
		return exitCode(fault.Failed)
	case crash.How == "killed":
		return fault.Failedf("the system killed Tandem, most likely for want of memory").Try("`tandem check` prints what a scene needs.")
	}
	var busy []guard.Place
	for _, place := range crash.Places {
		if place.RunsKernels() {
			busy = append(busy, place)
		}
	}
	if busy == nil || strings.HasPrefix(crash.Dump, "panic: ") {
		return outsideKernels(crash)
	}
	if len(crash.Places) == 1 && len(busy[0].Kernels) == 1 {
		return inKernel(crash, busy[0])
	}
	fmt.Fprintf(s.stderr, "the run has %s; running it again, one kernel at a time, to find where\n", verb(crash))
	var inFlight []string
	for _, place := range busy {
		if again := s.replay(ctx, place); again != nil && ctx.Err() == nil {
			return inKernel(again, again.Places[0])
		}
		inFlight = append(inFlight, place.Kernels...)
	}
	for _, place := range crash.Places {
		if !place.RunsKernels() {
			inFlight = append(inFlight, "and, for another scene, the call "+place.Call)
		}
	}
	return fault.Failedf("the run %s on %s by step %d (%s), and did not when run again", verb(crash), busy[0].Device, busy[0].Step, cause(crash, busy[0])).
		Try("These kernels were in flight:\n  %s\n%s", strings.Join(inFlight, "\n  "), remedy(crash))
}

func verb(crash *guard.Crash) string {
	if crash.Limit > 0 {
		return "hung"
	}
	return "crashed"
}

func cause(crash *guard.Crash, place guard.Place) string {
	switch {
	case place.Fault != "":
		return fmt.Sprintf("%s failed with %s", place.Call, place.Fault)
	case crash.Limit > 0:
		return fmt.Sprintf("no end after %v", crash.Limit)
	}
	return crash.How
}

func remedy(crash *guard.Crash) string {
	if crash.Limit > 0 {
		return "Look for a loop that never ends, or a barrier that not every work-item reaches.\nIf the kernel is only slow, raise kernel under [limits] in config.toml."
	}
	return "Look for an index past the end of a buffer; a padded range needs a bounds check.\n`oclgrind tandem render SCENE --steps 1` checks every access, at small sizes."
}

// inKernel blames the one kernel in flight, whose label is its pass's place and its name.
func inKernel(crash *guard.Crash, place guard.Place) error {
	name, pos, _ := strings.Cut(place.Kernels[0], " at ")
	when := fmt.Sprint("in step ", place.Step)
	if place.Step == 0 {
		when = "before the first step"
	} else if place.From < place.Step {
		when = fmt.Sprintf("in one of steps %d to %d", place.From, place.Step)
	}
	return fault.Failedf("the kernel %s %s on %s, %s (%s)", name, verb(crash), place.Device, when, cause(crash, place)).
		At(fault.Pos{File: pos}).Try("%s", remedy(crash))
}

func outsideKernels(crash *guard.Crash) error {
	details := ""
	path := filepath.Join(driver.CacheDir(), "crash.log")
	if crash.Dump != "" && output.Write(path, func(w io.Writer) error { _, err := io.WriteString(w, crash.Dump); return err }) == nil {
		details = " The details are in " + path + "."
	}
	first, _, _ := strings.Cut(crash.Dump, "\n")
	how, panicked := strings.CutPrefix(first, "panic: ")
	if !panicked {
		how = crash.How
	}
	if len(crash.Places) == 0 || panicked {
		return fault.Failedf("Tandem crashed outside any OpenCL call (%s)", how).
			Try("On a CPU device, an earlier kernel may have written past a buffer's end. Otherwise this is a fault in Tandem or in the OpenGL driver: please report it, with `tandem doctor --json`.%s", details)
	}
	device := ""
	if name := crash.Places[0].Device; name != "" {
		device = ", on " + name
	}
	fix := "Run `tandem doctor`. Then try --interop copy, another --device, or a newer driver."
	if crash.Limit > 0 {
		fix += " If it is only slow, raise driver under [limits] in config.toml."
	}
	return fault.Failedf("%s%s", driver.Describe(crash), device).Try("%s%s", fix, details)
}
