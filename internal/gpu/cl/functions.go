package cl

// function is one of the OpenCL functions that Tandem calls.
type function int

const (
	getPlatformIDs function = iota
	getPlatformInfo
	getDeviceIDs
	getDeviceInfo
	getExtensionFunction
	getGLContextInfo
	getAppleContextInfo
	createContext
	createContextFromType
	getContextInfo
	releaseContext
	createCommandQueue
	releaseCommandQueue
	createBuffer
	createSubBuffer
	createImage
	getSupportedImageFormats
	createFromGLBuffer
	createFromGLTexture
	getMemObjectInfo
	releaseMemObject
	createSampler
	releaseSampler
	createProgramWithSource
	createProgramWithBinary
	buildProgram
	getProgramInfo
	getProgramBuildInfo
	releaseProgram
	createKernel
	getKernelInfo
	getKernelArgInfo
	getKernelWorkGroupInfo
	setKernelArg
	releaseKernel
	enqueueNDRangeKernel
	enqueueFillBuffer
	enqueueFillImage
	enqueueCopyBuffer
	enqueueCopyImage
	enqueueCopyBufferToImage
	enqueueCopyImageToBuffer
	enqueueReadBuffer
	enqueueWriteBuffer
	enqueueMapBuffer
	enqueueMapImage
	enqueueUnmapMemObject
	enqueueAcquireGLObjects
	enqueueReleaseGLObjects
	releaseEvent
	finish
	functionCount
)

// signatures holds each function's name and, for the trace, the names of its leading arguments.
var signatures = [functionCount]struct{ name, args string }{
	getPlatformIDs:           {"clGetPlatformIDs", "num_entries platforms num_platforms"},
	getPlatformInfo:          {"clGetPlatformInfo", "platform param_name size value"},
	getDeviceIDs:             {"clGetDeviceIDs", "platform device_type num_entries devices"},
	getDeviceInfo:            {"clGetDeviceInfo", "device param_name size value"},
	getExtensionFunction:     {"clGetExtensionFunctionAddressForPlatform", "platform func_name"},
	getGLContextInfo:         {"clGetGLContextInfoKHR", "properties param_name size value"},
	getAppleContextInfo:      {"clGetGLContextInfoAPPLE", "context gl_context param_name size value"},
	createContext:            {"clCreateContext", "properties num_devices devices"},
	createContextFromType:    {"clCreateContextFromType", "properties device_type"},
	getContextInfo:           {"clGetContextInfo", "context param_name size value"},
	releaseContext:           {"clReleaseContext", "context"},
	createCommandQueue:       {"clCreateCommandQueue", "context device properties"},
	releaseCommandQueue:      {"clReleaseCommandQueue", "queue"},
	createBuffer:             {"clCreateBuffer", "context flags size"},
	createSubBuffer:          {"clCreateSubBuffer", "buffer flags"},
	createImage:              {"clCreateImage", "context flags image_format image_desc"},
	getSupportedImageFormats: {"clGetSupportedImageFormats", "context flags image_type num_entries"},
	createFromGLBuffer:       {"clCreateFromGLBuffer", "context flags bufobj"},
	createFromGLTexture:      {"clCreateFromGLTexture", "context flags target miplevel texture"},
	getMemObjectInfo:         {"clGetMemObjectInfo", "memobj param_name size value"},
	releaseMemObject:         {"clReleaseMemObject", "memobj"},
	createSampler:            {"clCreateSampler", "context normalized_coords addressing_mode filter_mode"},
	releaseSampler:           {"clReleaseSampler", "sampler"},
	createProgramWithSource:  {"clCreateProgramWithSource", "context count strings"},
	createProgramWithBinary:  {"clCreateProgramWithBinary", "context num_devices devices lengths binaries"},
	buildProgram:             {"clBuildProgram", "program num_devices devices options"},
	getProgramInfo:           {"clGetProgramInfo", "program param_name size value"},
	getProgramBuildInfo:      {"clGetProgramBuildInfo", "program device param_name size value"},
	releaseProgram:           {"clReleaseProgram", "program"},
	createKernel:             {"clCreateKernel", "program kernel_name"},
	getKernelInfo:            {"clGetKernelInfo", "kernel param_name size value"},
	getKernelArgInfo:         {"clGetKernelArgInfo", "kernel arg_index param_name size value"},
	getKernelWorkGroupInfo:   {"clGetKernelWorkGroupInfo", "kernel device param_name size value"},
	setKernelArg:             {"clSetKernelArg", "kernel arg_index arg_size arg_value"},
	releaseKernel:            {"clReleaseKernel", "kernel"},
	enqueueNDRangeKernel:     {"clEnqueueNDRangeKernel", "queue kernel work_dim offset global_size local_size"},
	enqueueFillBuffer:        {"clEnqueueFillBuffer", "queue buffer pattern pattern_size offset size"},
	enqueueFillImage:         {"clEnqueueFillImage", "queue image color origin region"},
	enqueueCopyBuffer:        {"clEnqueueCopyBuffer", "queue src dst src_offset dst_offset size"},
	enqueueCopyImage:         {"clEnqueueCopyImage", "queue src dst src_origin dst_origin region"},
	enqueueCopyBufferToImage: {"clEnqueueCopyBufferToImage", "queue src dst src_offset dst_origin region"},
	enqueueCopyImageToBuffer: {"clEnqueueCopyImageToBuffer", "queue src dst src_origin region dst_offset"},
	enqueueReadBuffer:        {"clEnqueueReadBuffer", "queue buffer blocking offset size"},
	enqueueWriteBuffer:       {"clEnqueueWriteBuffer", "queue buffer blocking offset size"},
	enqueueMapBuffer:         {"clEnqueueMapBuffer", "queue buffer blocking flags offset size"},
	enqueueMapImage:          {"clEnqueueMapImage", "queue image blocking flags origin region"},
	enqueueUnmapMemObject:    {"clEnqueueUnmapMemObject", "queue memobj mapped_ptr"},
	enqueueAcquireGLObjects:  {"clEnqueueAcquireGLObjects", "queue num_objects mem_objects"},
	enqueueReleaseGLObjects:  {"clEnqueueReleaseGLObjects", "queue num_objects mem_objects"},
	releaseEvent:             {"clReleaseEvent", "event"},
	finish:                   {"clFinish", "queue"},
}

func (f function) name() string { return signatures[f].name }
