// Package driver finds the OpenCL devices, chooses one, and decides by trial whether it can
// share with OpenGL. Whatever a driver might not survive is tried in a child process.
package driver

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"tandem/internal/fault"
	"tandem/internal/gpu/cl"
	"tandem/internal/gpu/guard"
)

// FromTypeVariable is an environment variable. When it is set, contexts are made by
// clCreateContextFromType. The supervisor sets it after a crash in clCreateContext.
const FromTypeVariable = "TANDEM_CONTEXT_FROM_TYPE"

const installDriver = "Install your GPU's OpenCL driver (nvidia-opencl-icd, intel-opencl-icd, mesa-opencl-icd or ROCm), or one for the CPU: sudo apt install pocl-opencl-icd"

// Host is this machine's OpenCL. Any thread may use it.
type Host struct {
	Library   *cl.Library
	Platforms []*cl.Platform

	trials   Trials
	mu       sync.Mutex         // Scenes start together, and this has one trial serve them all.
	verdicts map[string]verdict // The key is the path of the cache file.
}

// Open loads OpenCL and lists its platforms. Trace may be nil.
func Open(board *guard.Board, trace io.Writer, trialLimit time.Duration) (*Host, error) {
	library, err := cl.Load(cl.Options{Trace: trace, Watch: board.Slot()})
	if err != nil {
		return nil, err
	}
	h := &Host{Library: library, trials: Trials{Limit: trialLimit, Trace: trace}, verdicts: map[string]verdict{}}
	h.Platforms, err = library.Platforms()
	if err != nil {
		return nil, fault.Machinef("cannot list the OpenCL platforms: %v", err).Try(installDriver)
	}
	return h, nil
}

// Usable lists the devices that can run Tandem, best first, or says why there is none.
func Usable(platforms []*cl.Platform) ([]*cl.Device, error) {
	var usable []*cl.Device
	var reasons []string
	for _, p := range platforms {
		for _, d := range p.Devices {
			d.Platform = p // A device that has come as JSON from a child process lacks this.
			if d.Supported() {
				usable = append(usable, d)
			} else {
				reasons = append(reasons, tooOld(d))
			}
		}
		if len(p.Devices) == 0 {
			reasons = append(reasons, whyEmpty(p))
		}
	}
	switch {
	case len(platforms) == 0:
		return nil, fault.Machinef("the OpenCL loader finds no platform: no driver is installed").Try(installDriver)
	case usable == nil:
		return nil, fault.Machinef("no OpenCL device can be used: %s", strings.Join(reasons, "; ")).Try(installDriver)
	}
	slices.SortStableFunc(usable, func(a, b *cl.Device) int { return slices.Compare(rank(b), rank(a)) })
	return usable, nil
}

// rank is higher for a better device. The type counts first, then memory of its own, then the compute units.
// One that may give wrong results comes last.
func rank(d *cl.Device) []int64 {
	byType := int64(slices.Index([]string{"other", "CPU", "accelerator", "GPU"}, d.Type))
	if d.CutsLoops() {
		return []int64{0}
	}
	if d.UsesHostMemory() {
		return []int64{byType, 0, d.Units}
	}
	return []int64{byType, 1, d.Units}
}

func tooOld(d *cl.Device) string {
	return fmt.Sprintf("%s has %s on a platform of %s, and Tandem needs 1.2, whatever the loader offers", d.Name, d.Version, d.Platform.Version)
}

func whyEmpty(p *cl.Platform) string {
	name := cmp.Or(p.Name, "a platform")
	if p.Problem != "" {
		return name + " fails: " + p.Problem
	}
	return name + " has no device"
}

// candidates are the devices to choose from, best first. Unless name is "auto", that is the one which it names.
func candidates(platforms []*cl.Platform, name string) ([]*cl.Device, error) {
	devices, err := Usable(platforms)
	if err != nil || name == "auto" {
		return devices, err
	}
	device, err := findDevice(platforms, name)
	if err != nil {
		return nil, err
	}
	return []*cl.Device{device}, nil
}

// findDevice finds the first device with this index, or with this text in its name, type or platform.
func findDevice(platforms []*cl.Platform, name string) (*cl.Device, error) {
	index, err := strconv.Atoi(name)
	byIndex := err == nil
	var list []string
	for _, p := range platforms {
		for _, d := range p.Devices {
			label := fmt.Sprintf("%s (%s, %s)", d.Name, d.Type, p.Name)
			matches := strings.Contains(strings.ToLower(label), strings.ToLower(name))
			if byIndex {
				matches = d.Index == index
			}
			if matches && !d.Supported() {
				return nil, fault.Machinef("%s", tooOld(d)).Try("Update its driver, or choose another device.")
			}
			if matches {
				return d, nil
			}
			list = append(list, fmt.Sprintf("%d: %s", d.Index, label))
		}
	}
	return nil, fault.Inputf(fault.Pos{File: "--device " + name}, "no such device").Try("Give an index, or part of a name:\n%s", strings.Join(list, "\n"))
}
