//go:build linux

package standin

import "fmt"

// Fault is a way for the library to misbehave. STANDIN_FAULT takes several, with commas between.
// An unknown one aborts the process.
type Fault = string

// Failures that people have reported of real drivers. WrapFailsAfter is another,
// and the size of a float3 is always checked, as ArgumentSize.
const (
	SharedContextCrashes Fault = "shared-context-crashes" // with GL properties, both ways to create a context segfault
	GLOnOtherGPU         Fault = "gl-on-other-gpu"        // every device is a GPU that is not behind the GL context; sharing gives -1000
	OpenCL11             Fault = "opencl-1.1"             // platform and device say 1.1, and the functions of 1.2 segfault
	UnknownError         Fault = "unknown-error"          // wrapping gives -9999
	BuffersAbort         Fault = "buffers-abort"          // wrapping a buffer aborts; textures share
	TexturesReadZero     Fault = "textures-read-zero"     // textures wrap without error, and each side reads zeros
	PlatformsCrash       Fault = "platforms-crash"        // clGetPlatformIDs segfaults; see also BrokenICD
	StaleData            Fault = "stale-data"             // GL gets each result one release late, as after a mere flush
	LateReleaseCrashes   Fault = "late-release-crashes"   // releasing a context after its GL context segfaults
	LeakedEventsSlow     Fault = "leaked-events-slow"     // each command takes a millisecond for every live event
)

// Faults of clCreateContext that clCreateContextFromType does not have.
const (
	CreateContextFails         Fault = "create-context-fails"          // with -59
	CreateContextCrashes       Fault = "create-context-crashes"        // by a segfault
	CreateSharedContextFails   Fault = "create-shared-context-fails"   // only with GL properties
	CreateSharedContextCrashes Fault = "create-shared-context-crashes" // only with GL properties
)

// Other faults and disguises.
const (
	GLInfoHangs         Fault = "gl-info-hangs"         // clGetGLContextInfoKHR never returns
	EmptyPlatformFirst  Fault = "empty-platform-first"  // "Empty stand-in" has no device
	BrokenPlatformFirst Fault = "broken-platform-first" // "Broken stand-in" answers clGetDeviceIDs with -6
	Accelerator         Fault = "accelerator"           // every device is an accelerator
	WrapsHalf           Fault = "wraps-half"            // a wrapped buffer has half its size; NVIDIA's driver gets one of 2 GiB wrong
	NoBinaryArgNames    Fault = "no-binary-arg-names"   // clGetKernelArgInfo gives -19 for a program from a binary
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
