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

// WrapFailsAfter lets each process wrap n GL objects. Later tries give -5.
func WrapFailsAfter(n int) Fault { return fmt.Sprint("wrap-fails-after=", n) }

// LostAfter makes clFinish and mapping give -9999, for the rest of the process, once the kernel
// has been launched. NVIDIA's driver does so after a wild write.
func LostAfter(kernel string) Fault { return "lost-after=" + kernel }

// Fail makes every call to the named function give status.
func Fail(function string, status int) Fault { return fmt.Sprintf("fail=%s:%d", function, status) }

// Crash makes the named function segfault.
func Crash(function string) Fault { return "crash=" + function }

// Hang makes the named function wait for ever.
func Hang(function string) Fault { return "hang=" + function }
