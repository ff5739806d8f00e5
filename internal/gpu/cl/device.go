package cl

import (
	"fmt"
	"slices"
	"strings"
	"unsafe"
)

// Platform is one driver.
type Platform struct {
	Name       string    `json:"name"`
	Vendor     string    `json:"vendor"`
	Profile    string    `json:"profile"`
	Version    string    `json:"version"`
	Extensions []string  `json:"extensions"`
	Devices    []*Device `json:"devices"`
	Problem    string    `json:"problem,omitempty"` // This says why it could not be listed in full.

	id  uintptr
	lib *Library
}

// Device is a GPU, a CPU or another processor that runs kernels.
type Device struct {
	Index         int      `json:"index"` // Devices are numbered across all platforms.
	Name          string   `json:"name"`
	Vendor        string   `json:"vendor"`
	Type          string   `json:"type"` // This is GPU, CPU, accelerator or other.
	Version       string   `json:"hardware_version"`
	Driver        string   `json:"driver_version"`
	Language      string   `json:"opencl_c_version"`
	Units         int64    `json:"compute_units"`
	Memory        int64    `json:"memory_bytes"`
	LargestBuffer int64    `json:"largest_buffer_bytes"`
	LargestGroup  int      `json:"largest_group"` // This is in work-items. A kernel may have a lower limit.
	FP64          bool     `json:"fp64"`
	Images        bool     `json:"images"`
	Integrated    bool     `json:"integrated"` // It is a GPU whose memory is the host's.
	Extensions    []string `json:"extensions"`

	Platform       *Platform `json:"-"`
	LocalMemory    int64     `json:"-"`
	ConstantMemory int64     `json:"-"`
	GroupSides     []int     `json:"-"` // This has a limit for each axis of a group.
	NoWatchdog     bool      `json:"-"` // The driver says that a launch may take any time.
	Capability     int       `json:"-"` // This is the major number of NVIDIA's compute capability, or 0.
	Largest2D      [3]int    `json:"-"`
	Largest3D      [3]int    `json:"-"`

	id       uintptr
	typeBits uintptr // This is CL_DEVICE_TYPE.
}

// Platforms lists every platform with its devices. One that fails is listed with its Problem.
func (l *Library) Platforms() ([]*Platform, error) {
	defer l.restoreSignals()
	var ids [64]uintptr
	var n uint32
	err := l.root.do(getPlatformIDs, uintptr(len(ids)), uintptr(unsafe.Pointer(&ids)), uintptr(unsafe.Pointer(&n)))
	if err != nil && !Is(err, platformNotFound) {
		return nil, err
	}
	var platforms []*Platform
	index := 0
	for _, id := range ids[:min(int(n), len(ids))] {
		p := &Platform{Devices: []*Device{}, id: id, lib: l}
		if err := p.read(); err != nil {
			p.Problem = err.Error()
		}
		for _, d := range p.Devices {
			d.Index = index
			index++
		}
		platforms = append(platforms, p)
	}
	return platforms, nil
}

func (p *Platform) read() error {
	const profile, version, name, vendor, extensions, allTypes = 0x900, 0x901, 0x902, 0x903, 0x904, 0xFFFFFFFF
	q := p.lib.root.query(getPlatformInfo, p.id)
	p.Name, p.Vendor, p.Profile, p.Version = q.text(name), q.text(vendor), q.text(profile), q.text(version)
	p.Extensions = strings.Fields(q.text(extensions))
	if q.err != nil {
		return q.err
	}
	var ids [64]uintptr
	var n uint32
	err := p.lib.root.do(getDeviceIDs, p.id, allTypes, uintptr(len(ids)), uintptr(unsafe.Pointer(&ids)), uintptr(unsafe.Pointer(&n)))
	if Is(err, deviceNotFound) {
		return nil
	}
	for _, id := range ids[:min(int(n), len(ids))] {
		d := &Device{id: id, Platform: p}
		if failure := d.read(); failure != nil {
			err = failure
			continue
		}
		p.Devices = append(p.Devices, d)
	}
	return err
}

func (d *Device) read() error {
	const (
		kind, units, itemSizes, largestBuffer = 0x1000, 0x1002, 0x1005, 0x1010
		width2D, height2D                     = 0x1011, 0x1012
		width3D, height3D, depth3D, images    = 0x1013, 0x1014, 0x1015, 0x1016
		memory, constant, local, unified      = 0x101F, 0x1020, 0x1023, 0x1035
		name, vendor, driver, version         = 0x102B, 0x102C, 0x102D, 0x102F
		extensions, language                  = 0x1030, 0x103D
		groupSize, nvidiaTimeout              = 0x1004, 0x4005
		nvidiaCapability                      = 0x4000
	)
	q := d.Platform.lib.root.query(getDeviceInfo, d.id)
	d.Name, d.Vendor, d.Version, d.Driver = q.text(name), q.text(vendor), q.text(version), q.text(driver)
	d.Extensions = strings.Fields(q.text(extensions))
	d.FP64, d.Images = slices.Contains(d.Extensions, "cl_khr_fp64"), q.number(images) != 0
	d.Units, d.Memory, d.LargestBuffer = q.number(units), q.number(memory), q.number(largestBuffer)
	d.LocalMemory, d.ConstantMemory = q.number(local), q.number(constant)
	d.LargestGroup, d.GroupSides = int(q.number(groupSize)), q.words(itemSizes)
	d.Largest2D = [3]int{int(q.number(width2D)), int(q.number(height2D)), 1}
	d.Largest3D = [3]int{int(q.number(width3D)), int(q.number(height3D)), int(q.number(depth3D))}
	const defaultDevice = 1
	d.typeBits = uintptr(q.number(kind)) &^ defaultDevice
	d.Type = typeName(d.typeBits)
	err := q.err
	// OpenCL 1.0 has neither of these, and such a device must still be listed.
	d.Language = q.text(language)
	d.Integrated = d.Type == "GPU" && q.number(unified) != 0
	if slices.Contains(d.Extensions, "cl_nv_device_attribute_query") {
		d.NoWatchdog = q.number(nvidiaTimeout) == 0 && q.err == nil
		d.Capability = int(q.number(nvidiaCapability))
	}
	d.Platform.lib.trace.label(d.id, fmt.Sprintf("%q", d.Name))
	return err
}

func typeName(bits uintptr) string {
	const cpu, gpu, accelerator = 2, 4, 8
	switch {
	case bits&gpu != 0:
		return "GPU"
	case bits&cpu != 0:
		return "CPU"
	case bits&accelerator != 0:
		return "accelerator"
	}
	return "other"
}

// UsesHostMemory reports whether the device's buffers take the host's memory.
func (d *Device) UsesHostMemory() bool { return d.Type == "CPU" || d.Integrated }

// IsNVIDIA reports whether the device is one of NVIDIA's GPUs.
func (d *Device) IsNVIDIA() bool { return strings.Contains(d.Vendor, "NVIDIA") }

// IsHopper reports whether the device is of NVIDIA's Hopper generation, as the H100 and H200 are.
func (d *Device) IsHopper() bool { return d.Capability == 9 }

// CutsLoops reports whether the device ends a work-item's loops after 65,535 iterations, with no error.
// Tandem's own kernels stay below that.
func (d *Device) CutsLoops() bool { return strings.HasPrefix(d.Name, "llvmpipe") }

// Supported reports whether the platform and the device have OpenCL 1.2. A loader exports the
// 1.2 functions regardless, and on an older platform jumps to null.
func (d *Device) Supported() bool { return atLeast12(d.Platform.Version) && atLeast12(d.Version) }

func atLeast12(version string) bool {
	var major, minor int
	_, err := fmt.Sscanf(version, "OpenCL %d.%d", &major, &minor)
	return err == nil && (major > 1 || major == 1 && minor >= 2)
}
