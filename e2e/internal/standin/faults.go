//go:build linux

package standin

import "fmt"

// Fault is a way for the library to misbehave. STANDIN_FAULT takes several, with commas between.
// An unknown one aborts the process.
type Fault = string

// These faults imitate failures that people have reported of real drivers, as does WrapFailsAfter.
// The size of a float3 needs no fault, since the rule ArgumentSize always checks it.
const (
	// SharedContextCrashes makes both ways to create a context segfault when given GL properties.
	SharedContextCrashes Fault = "shared-context-crashes"
	// GLOnOtherGPU makes every device a GPU that is not behind the GL context. Sharing returns -1000.
	GLOnOtherGPU Fault = "gl-on-other-gpu"
	// OpenCL11 makes the platform and the device report version 1.1, and the functions of 1.2 segfault.
	OpenCL11 Fault = "opencl-1.1"
	// UnknownError makes wrapping a GL object return -9999.
	UnknownError Fault = "unknown-error"
	// BuffersAbort makes wrapping a buffer abort the process. Textures are still shared.
	BuffersAbort Fault = "buffers-abort"
	// TexturesReadZero lets textures be wrapped without an error, but each side reads zeros.
	TexturesReadZero Fault = "textures-read-zero"
	// PlatformsCrash makes clGetPlatformIDs segfault. BrokenICD does the same in a real driver file.
	PlatformsCrash Fault = "platforms-crash"
	// StaleData gives GL each result one release late, as when a driver flushes and does not finish.
	StaleData Fault = "stale-data"
	// LateReleaseCrashes makes releasing a context segfault if its GL context is gone.
	LateReleaseCrashes Fault = "late-release-crashes"
	// LeakedEventsSlow makes each command take a millisecond for every live event.
	LeakedEventsSlow Fault = "leaked-events-slow"
)

// These faults affect clCreateContext, and leave clCreateContextFromType working.
const (
	// CreateContextFails makes it return -59.
	CreateContextFails Fault = "create-context-fails"
	// CreateContextCrashes makes it segfault.
	CreateContextCrashes Fault = "create-context-crashes"
	// CreateSharedContextFails makes it return -59 when given GL properties.
	CreateSharedContextFails Fault = "create-shared-context-fails"
	// CreateSharedContextCrashes makes it segfault when given GL properties.
	CreateSharedContextCrashes Fault = "create-shared-context-crashes"
)

// These faults imitate unusual platforms and devices.
const (
	// GLInfoHangs makes clGetGLContextInfoKHR never return.
	GLInfoHangs Fault = "gl-info-hangs"
	// EmptyPlatformFirst adds the platform "Empty stand-in", which has no device.
	EmptyPlatformFirst Fault = "empty-platform-first"
	// BrokenPlatformFirst adds the platform "Broken stand-in", whose clGetDeviceIDs returns -6.
	BrokenPlatformFirst Fault = "broken-platform-first"
	// Accelerator makes every device an accelerator.
	Accelerator Fault = "accelerator"
	// WrapsHalf makes a wrapped buffer report half its size. NVIDIA's driver gets the size of a 2 GiB buffer wrong.
	WrapsHalf Fault = "wraps-half"
	// FillsWrap makes clEnqueueFillBuffer keep its offset and size in 30 bits. NVIDIA's driver keeps the offset in 32,
	// which a test could only reach with a buffer of 4 GiB.
	FillsWrap Fault = "fills-wrap"
	// NoBinaryArgNames makes clGetKernelArgInfo return -19 for a program that was loaded from a binary.
	NoBinaryArgNames Fault = "no-binary-arg-names"
)

// These faults imitate the machines that people own.
const (
	// GPU makes every device a GPU with memory of its own, and IntegratedGPU one that uses the host's.
	GPU           Fault = "gpu"
	IntegratedGPU Fault = "integrated-gpu"
	// NVIDIA makes every device that maker's GPU, whose get_global_size wraps. The real one keeps 32 signed bits, and this one 16.
	NVIDIA Fault = "nvidia"
	// Hopper makes the device give the compute capability of an H100, and implies NoWatchdog.
	Hopper Fault = "hopper"
	// NoWatchdog makes the device say, as NVIDIA's can, that a launch may take any time.
	NoWatchdog Fault = "no-watchdog"
	// NoDoubles makes the device say that it has none, as Apple silicon and many of Intel's GPUs do.
	NoDoubles Fault = "no-doubles"
	// SlowCompiler makes each source take over a second.
	SlowCompiler Fault = "slow-compiler"
	// Apple makes every device a GPU, and takes Apple's share group. That brings all devices, none may be listed beside it, and the last one draws.
	Apple Fault = "apple"
	// FillsNeedEvent makes a fill write zeros unless it is asked for an event, as on Apple's driver.
	FillsNeedEvent Fault = "fills-need-event"
	// PointsStop cuts the points of Tandem's own shaders down to 64 pixels, as Apple's GPUs do, once a context shares.
	PointsStop Fault = "points-stop"
	// AcquireFlushes makes an acquire use the GL context that the CL context came from, as Intel's does on Linux.
	AcquireFlushes Fault = "acquire-flushes"
	// FloatsReadZero is TexturesReadZero for textures of floats alone.
	FloatsReadZero Fault = "floats-read-zero"
	// GLWritesLost keeps from kernels whatever OpenGL puts into a texture, and GLDrawsLost only what it draws there.
	GLWritesLost Fault = "gl-writes-lost"
	GLDrawsLost  Fault = "gl-draws-lost"
)

// GLOnOtherGPUWith is GLOnOtherGPU for a driver that answers clGetGLContextInfoKHR with a status, and not with no device.
func GLOnOtherGPUWith(status int) Fault { return fmt.Sprint("gl-on-other-gpu=", status) }

// GroupsStop limits the work-groups of the device and of every kernel.
func GroupsStop(items int) Fault { return fmt.Sprint("groups-stop=", items) }

// KernelGroupsStop limits the work-groups of every kernel, on a device that claims more.
func KernelGroupsStop(items int) Fault { return fmt.Sprint("kernel-groups-stop=", items) }

// LaunchNeeds makes a launch of the kernel give -5, as for want of registers, unless it states a group of at most so many items.
func LaunchNeeds(kernel string, items int) Fault {
	return fmt.Sprintf("launch-needs=%s:%d", kernel, items)
}

// Watchdog makes a launch of the kernel take two seconds, after which clFinish and mapping give status.
func Watchdog(kernel string, status int) Fault { return fmt.Sprintf("watchdog=%s:%d", kernel, status) }

// CompilerRefuses fails the build of every source that contains the word.
func CompilerRefuses(word string) Fault { return "compiler-refuses=" + word }

// WrapFailsAfter lets each process wrap n GL objects. Later tries give -5.
func WrapFailsAfter(n int) Fault { return fmt.Sprint("wrap-fails-after=", n) }

// LostAfter makes clFinish and mapping give -9999, for the rest of the process, once the kernel
// has been launched. NVIDIA's driver does so after a wild write.
func LostAfter(kernel string) Fault { return "lost-after=" + kernel }

// LostWith is LostAfter with another status.
func LostWith(kernel string, status int) Fault {
	return fmt.Sprintf("lost-after=%s:%d", kernel, status)
}

// Fail makes every call to the named function give status.
func Fail(function string, status int) Fault { return fmt.Sprintf("fail=%s:%d", function, status) }

// Crash makes the named function segfault.
func Crash(function string) Fault { return "crash=" + function }

// Hang makes the named function wait for ever.
func Hang(function string) Fault { return "hang=" + function }
