package cl

import (
	"errors"
	"fmt"
	"strings"

	"tandem/internal/fault"
)

// Status is the result of an OpenCL call.
type Status int32

// These are the results that callers tell apart.
const (
	success          Status = 0
	deviceNotFound   Status = -1
	allocationFailed Status = -4
	outOfResources   Status = -5
	outOfHostMemory  Status = -6
	platformNotFound Status = -1001

	BuildFailed    Status = -11
	InvalidBinary  Status = -42
	InvalidOptions Status = -43
	InvalidArgSize Status = -51

	// A driver gives either of these for a GL context that is none of its own.
	InvalidContext    Status = -34
	InvalidShareGroup Status = -1000
)

func (s Status) String() string {
	if name, ok := statusNames[s]; ok {
		return name
	}
	return fmt.Sprintf("an error that OpenCL does not define (%d)", int32(s))
}

// fault is the name of the status if drivers use it to report, at some later call, that a kernel
// has faulted. Otherwise it is empty. NVIDIA's driver uses a status that OpenCL does not define.
func (s Status) fault() string {
	const failedEvent, invalidQueue = -14, -36
	if s == success {
		return ""
	}
	if s == outOfResources || s == failedEvent || s == invalidQueue || statusNames[s] == "" {
		return s.String()
	}
	return ""
}

// MayBeWatchdog reports whether a fault, as a Watch was told it, is one with which drivers report that
// the display's watchdog has reset the GPU.
func MayBeWatchdog(fault string) bool { return strings.HasPrefix(fault, "CL_") }

// ErrLaunchTooLarge says that a sound device has refused a launch, because a work-group needs more
// registers or local memory than it has.
var ErrLaunchTooLarge = errors.New("clEnqueueNDRangeKernel failed with CL_OUT_OF_RESOURCES")

// Error is a call that the driver refused.
type Error struct {
	Call   string
	Status Status
}

func (e *Error) Error() string { return fmt.Sprintf("%s failed with %s", e.Call, e.Status) }

// Unwrap gives the exit code and the remedy.
func (e *Error) Unwrap() error {
	if e.Status == allocationFailed || e.Status == outOfHostMemory {
		return fault.Machinef("%s", e.Error()).Try("The device is out of memory: close other programs that use it, or make the scene smaller with --set.")
	}
	return fault.Failedf("%s", e.Error()).Try("Run again with --trace to see the calls that led here; `tandem doctor` checks the driver.")
}

// Is reports whether err is the driver's refusal with the given status.
func Is(err error, status Status) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Status == status
}

var statusNames = map[Status]string{
	0:     "CL_SUCCESS",
	-1:    "CL_DEVICE_NOT_FOUND",
	-2:    "CL_DEVICE_NOT_AVAILABLE",
	-3:    "CL_COMPILER_NOT_AVAILABLE",
	-4:    "CL_MEM_OBJECT_ALLOCATION_FAILURE",
	-5:    "CL_OUT_OF_RESOURCES",
	-6:    "CL_OUT_OF_HOST_MEMORY",
	-7:    "CL_PROFILING_INFO_NOT_AVAILABLE",
	-8:    "CL_MEM_COPY_OVERLAP",
	-9:    "CL_IMAGE_FORMAT_MISMATCH",
	-10:   "CL_IMAGE_FORMAT_NOT_SUPPORTED",
	-11:   "CL_BUILD_PROGRAM_FAILURE",
	-12:   "CL_MAP_FAILURE",
	-13:   "CL_MISALIGNED_SUB_BUFFER_OFFSET",
	-14:   "CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST",
	-15:   "CL_COMPILE_PROGRAM_FAILURE",
	-16:   "CL_LINKER_NOT_AVAILABLE",
	-17:   "CL_LINK_PROGRAM_FAILURE",
	-18:   "CL_DEVICE_PARTITION_FAILED",
	-19:   "CL_KERNEL_ARG_INFO_NOT_AVAILABLE",
	-30:   "CL_INVALID_VALUE",
	-31:   "CL_INVALID_DEVICE_TYPE",
	-32:   "CL_INVALID_PLATFORM",
	-33:   "CL_INVALID_DEVICE",
	-34:   "CL_INVALID_CONTEXT",
	-35:   "CL_INVALID_QUEUE_PROPERTIES",
	-36:   "CL_INVALID_COMMAND_QUEUE",
	-37:   "CL_INVALID_HOST_PTR",
	-38:   "CL_INVALID_MEM_OBJECT",
	-39:   "CL_INVALID_IMAGE_FORMAT_DESCRIPTOR",
	-40:   "CL_INVALID_IMAGE_SIZE",
	-41:   "CL_INVALID_SAMPLER",
	-42:   "CL_INVALID_BINARY",
	-43:   "CL_INVALID_BUILD_OPTIONS",
	-44:   "CL_INVALID_PROGRAM",
	-45:   "CL_INVALID_PROGRAM_EXECUTABLE",
	-46:   "CL_INVALID_KERNEL_NAME",
	-47:   "CL_INVALID_KERNEL_DEFINITION",
	-48:   "CL_INVALID_KERNEL",
	-49:   "CL_INVALID_ARG_INDEX",
	-50:   "CL_INVALID_ARG_VALUE",
	-51:   "CL_INVALID_ARG_SIZE",
	-52:   "CL_INVALID_KERNEL_ARGS",
	-53:   "CL_INVALID_WORK_DIMENSION",
	-54:   "CL_INVALID_WORK_GROUP_SIZE",
	-55:   "CL_INVALID_WORK_ITEM_SIZE",
	-56:   "CL_INVALID_GLOBAL_OFFSET",
	-57:   "CL_INVALID_EVENT_WAIT_LIST",
	-58:   "CL_INVALID_EVENT",
	-59:   "CL_INVALID_OPERATION",
	-60:   "CL_INVALID_GL_OBJECT",
	-61:   "CL_INVALID_BUFFER_SIZE",
	-62:   "CL_INVALID_MIP_LEVEL",
	-63:   "CL_INVALID_GLOBAL_WORK_SIZE",
	-64:   "CL_INVALID_PROPERTY",
	-65:   "CL_INVALID_IMAGE_DESCRIPTOR",
	-66:   "CL_INVALID_COMPILER_OPTIONS",
	-67:   "CL_INVALID_LINKER_OPTIONS",
	-68:   "CL_INVALID_DEVICE_PARTITION_COUNT",
	-69:   "CL_INVALID_PIPE_SIZE",
	-70:   "CL_INVALID_DEVICE_QUEUE",
	-71:   "CL_INVALID_SPEC_ID",
	-72:   "CL_MAX_SIZE_RESTRICTION_EXCEEDED",
	-1000: "CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR",
	-1001: "CL_PLATFORM_NOT_FOUND_KHR",
}
