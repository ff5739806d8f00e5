package app

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"tandem/internal/fault"
	"tandem/internal/files/output"
	"tandem/internal/gpu/cl"
	"tandem/internal/gpu/driver"
	"tandem/internal/gpu/guard"
)

// outsideCause gives the error for a crash that neither a kernel nor a driver is to blame for, or nil.
func (s *supervisor) outsideCause(crash *guard.Crash) error {
	const needLess = "`tandem check` prints what a scene needs. Make the scene smaller with --set, or the picture with --size, or raise the job's memory limit."
	switch {
	case crash.Cause != nil:
		return crash.Cause
	case crash.Stopping:
		return fault.Failedf("interrupted before the device had finished")
	case crash.OutOfMemory():
		return fault.Machinef("Tandem ran out of memory").Try(needLess)
	case crash.Killed():
		return fault.Machinef("the system killed Tandem, most likely for want of memory").Try(needLess)
	}
	// A driver that cannot write what it has compiled gives up, which looks like a crash in a kernel.
	if !crash.GaveUp() {
		return nil
	}
	if problem := s.cache.Problem(); problem != nil {
		return problem
	}
	return nil
}

// explain turns a worker's crash into an error that names the kernel or the call. Where several
// kernels were in flight, it replays the run to find the one.
func (s *supervisor) explain(ctx context.Context, crash *guard.Crash) error {
	if i := slices.IndexFunc(crash.Places, metWatchdog); i >= 0 {
		return blameWatchdog(crash, crash.Places[i])
	}
	if err := s.findStrayAccess(ctx, crash); err != nil {
		return err
	}
	var withKernels []guard.Place
	for _, place := range crash.Places {
		if place.RunsKernels() {
			withKernels = append(withKernels, place)
		}
	}
	if withKernels == nil || crash.Panic() != "" {
		return blameDriverOrTandem(crash)
	}
	first := withKernels[0]
	if len(crash.Places) == 1 && len(first.Kernels) == 1 {
		return blameKernel(crash, first)
	}
	fmt.Fprintf(s.stderr, "the run has %s; running it again, one kernel at a time, to find where\n", crashedOrHung(crash))
	var inFlight []string
	for _, place := range withKernels {
		if again := s.replay(ctx, place).Crash; namesOneKernel(again) && ctx.Err() == nil {
			return blameKernel(again, again.Places[0])
		}
		inFlight = append(inFlight, place.Kernels...)
	}
	for _, place := range crash.Places {
		if !place.RunsKernels() {
			inFlight = append(inFlight, "and, for another scene, the call "+place.Call)
		}
	}
	return fault.Failedf("the run %s on %s by step %d (%s), and did not when run again", crashedOrHung(crash), first.Device, first.Step, symptom(crash, first)).
		Try("These kernels were in flight:\n  %s\n%s", strings.Join(inFlight, "\n  "), kernelRemedy(crash))
}

// metWatchdog reports whether the display's watchdog may have ended a launch at a place. An index out
// of range gives the same statuses, but seldom after so long.
func metWatchdog(place guard.Place) bool {
	return cl.MayBeWatchdog(place.Fault) && !place.NoWatchdog && place.BusyFor >= time.Second
}

// blameWatchdog replays nothing, since that would reset the display again.
func blameWatchdog(crash *guard.Crash, place guard.Place) error {
	return fault.Failedf("the display's watchdog has most likely reset %s, %s (%s after %.1f s)", place.Device, when(place), symptom(crash, place), place.BusyFor.Seconds()).
		Try("A desktop ends a launch that takes more than about two seconds. These kernels were in flight:\n  %s\n"+
			"Make the scene smaller with --set, split the slow kernel's work with repeat, or look for a loop that never ends.\n"+
			"Tandem has not run it again, which would reset the display again. If none of them is slow, run it with --check-bounds.",
			strings.Join(place.Kernels, "\n  "))
}

// findStrayAccess replays the runs of a crashed worker with their bounds checked, and gives the error of
// the first that goes out of bounds. A kernel that wrote over a driver's memory may be long over when
// the driver crashes, so the kernels are suspected first, wherever the crash was.
func (s *supervisor) findStrayAccess(ctx context.Context, crash *guard.Crash) error {
	if crash.Runs == nil || crash.Hung() || crash.Panic() != "" {
		return nil
	}
	fmt.Fprintln(s.stderr, "the run has crashed; running it again with --check-bounds, to see whether a kernel is to blame")
	for _, run := range crash.Runs {
		if found := s.replay(ctx, run, "--check-bounds").Err; found != nil && ctx.Err() == nil {
			e := fault.Locate(found, fault.Pos{})
			return e.Try("The run then crashed on %s (%s).\n%s", run.Device, symptom(crash, run), e.Fix)
		}
	}
	return nil
}

// namesOneKernel reports whether a replay has crashed, with just one kernel in flight.
func namesOneKernel(crash *guard.Crash) bool {
	return crash != nil && !crash.Overall && len(crash.Places) == 1 && len(crash.Places[0].Kernels) == 1
}

func crashedOrHung(crash *guard.Crash) string {
	if crash.Hung() {
		return "hung"
	}
	return "crashed"
}

// when names the steps whose kernels were in flight at a place.
func when(place guard.Place) string {
	switch {
	case place.Step == 0:
		return "before the first step"
	case place.From < place.Step:
		return fmt.Sprintf("in one of steps %d to %d", place.From, place.Step)
	}
	return fmt.Sprint("in step ", place.Step)
}

// symptom says how the crash showed itself at a place.
func symptom(crash *guard.Crash, place guard.Place) string {
	switch {
	case place.Fault != "":
		return fmt.Sprintf("%s failed with %s", place.Call, place.Fault)
	case crash.Hung():
		return fmt.Sprintf("no end after %v", crash.Limit)
	}
	return crash.How
}

func kernelRemedy(crash *guard.Crash) string {
	if crash.Hung() {
		return "Look for a loop that never ends, or a barrier that not every work-item reaches.\nIf the kernel is only slow, raise kernel under [limits] in config.toml."
	}
	remedy := "Look for an index out of range, of a kind that --check-bounds does not see.\n`oclgrind tandem render SCENE --steps 1` checks every access, at small sizes."
	if slices.ContainsFunc(crash.Places, func(p guard.Place) bool { return cl.MayBeWatchdog(p.Fault) }) {
		remedy += "\nDrivers also answer so when a group needs too many registers or too much local memory, or a display's watchdog ends a launch."
	}
	return remedy
}

// blameKernel names the one kernel that was in flight at a place. Its label reads "NAME at FILE:LINE".
func blameKernel(crash *guard.Crash, place guard.Place) error {
	name, pos, _ := strings.Cut(place.Kernels[0], " at ")
	return fault.Failedf("the kernel %s %s on %s, %s (%s)", name, crashedOrHung(crash), place.Device, when(place), symptom(crash, place)).
		At(fault.Pos{File: pos}).Try("%s", kernelRemedy(crash))
}

// blameDriverOrTandem explains a crash with no kernel in flight, or a panic.
func blameDriverOrTandem(crash *guard.Crash) error {
	details := saveDump(crash)
	if len(crash.Places) == 0 || crash.Panic() != "" {
		return fault.Failedf("Tandem crashed outside any OpenCL call (%s)", cmp.Or(crash.Panic(), crash.How)).
			Try("On a CPU device, an earlier kernel may have written past a buffer's end. Otherwise this is a fault in Tandem or in the OpenGL driver: please report it, with `tandem doctor --json`.%s", details)
	}
	device := ""
	if name := crash.Places[0].Device; name != "" {
		device = ", on " + name
	}
	fix := "Run `tandem doctor`. Then try --interop copy, another --device, or a newer driver."
	if crash.Runs != nil && !crash.Hung() {
		fix = "An earlier kernel may have written out of bounds: run the scene with --check-bounds.\nOtherwise: " + fix
	}
	if crash.Hung() {
		fix += " If it is only slow, raise driver under [limits] in config.toml."
	}
	return fault.Failedf("%s%s", driver.Describe(crash), device).Try("%s%s", fix, details)
}

// saveDump writes the Go runtime's dump to crash.log, and gives a sentence that points there.
// The sentence is empty if there is no dump, or it cannot be written.
func saveDump(crash *guard.Crash) string {
	if crash.Dump == "" {
		return ""
	}
	path := filepath.Join(driver.CacheDir(), "crash.log")
	err := output.Write(path, func(w io.Writer) error {
		_, err := io.WriteString(w, crash.Dump)
		return err
	})
	if err != nil {
		return ""
	}
	return " The details are in " + path + "."
}
