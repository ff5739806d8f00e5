// This file reads STANDIN_FAULT, and plays the faults that need only the name of a call.
// faults.go describes them all.
#include "standin.h"
#include <stdio.h>
#include <unistd.h>

_Atomic cl_int device_lost;

static const char *const known[] = {
	"shared-context-crashes", "gl-on-other-gpu", "opencl-1.1", "unknown-error", "buffers-abort", "textures-read-zero",
	"platforms-crash", "stale-data", "wraps-half", "wrap-fails-after", "late-release-crashes", "leaked-events-slow",
	"create-context-fails", "create-context-crashes", "create-shared-context-fails", "create-shared-context-crashes",
	"gl-info-hangs", "empty-platform-first", "broken-platform-first", "accelerator", "no-binary-arg-names",
	"fills-wrap", "fills-need-event", "gpu", "integrated-gpu", "nvidia", "hopper", "apple", "groups-stop", "kernel-groups-stop", "launch-needs",
	"watchdog", "no-watchdog", "no-doubles", "slow-compiler", "compiler-refuses", "floats-read-zero", "gl-writes-lost", "gl-draws-lost", "acquire-flushes", "points-stop",
	"lost-after", "fail", "crash", "hang",
};
static const char *values[COUNT(known)];

static const char *const since_1_2[] = {
	"clCreateFromGLTexture", "clCreateImage", "clEnqueueFillBuffer", "clEnqueueFillImage",
	"clGetExtensionFunctionAddressForPlatform", "clGetKernelArgInfo",
};

static size_t place(const char *name) {
	for (size_t i = 0; i < COUNT(known); i++)
		if (!strcmp(known[i], name)) return i;
	// A misspelt fault must not pass for a healthy driver.
	note("violation unknown-fault STANDIN_FAULT: %s", name);
	fprintf(stderr, "stand-in: there is no fault named %s\n", name);
	abort();
}

__attribute__((constructor)) static void parse(void) {
	char *list = strdup(getenv("STANDIN_FAULT") ?: "");
	for (char *entry; (entry = strsep(&list, ","));) {
		char *name = strsep(&entry, "=");
		if (*name) values[place(name)] = entry ?: "";
	}
}

// This returns a fault's value, which may be empty, or NULL if the fault is off.
const char *fault(const char *name) { return values[place(name)]; }

void crash(void) {
	static int *volatile nowhere;
	*nowhere = 0;
}

static bool in(const char *call) { return !strcmp(current_call, call); }

// This returns the text after the target's name, if the fault is aimed at that call or kernel.
const char *aimed_at(const char *name, const char *target) {
	const char *value = fault(name);
	size_t n = strlen(target);
	return value && !strncmp(value, target, n) && (!value[n] || value[n] == ':') ? value + n : NULL;
}

static const char *aimed(const char *name) { return aimed_at(name, current_call); }

// Every entry point calls this first, and fails with its result unless that is CL_SUCCESS.
cl_int inject(const char *call) {
	current_call = call;
	if (aimed("crash") || (in("clGetPlatformIDs") && fault("platforms-crash"))) crash();
	while (aimed("hang") || (in("clGetGLContextInfoKHR") && fault("gl-info-hangs"))) pause();
	if (in("clCreateFromGLBuffer") && fault("buffers-abort")) abort();
	if (fault("opencl-1.1"))
		for (size_t i = 0; i < COUNT(since_1_2); i++)
			if (in(since_1_2[i])) crash();
	if (in("clCreateFromGLBuffer") || in("clCreateFromGLTexture")) {
		static _Atomic int wraps;
		const char *limit = fault("wrap-fails-after");
		int earlier = wraps++;
		if (limit && earlier >= atoi(limit)) return CL_OUT_OF_RESOURCES;
		if (fault("unknown-error")) return UNKNOWN_ERROR;
	}
	const char *status = aimed("fail");
	return !status ? CL_SUCCESS : *status ? atoi(status + 1) : CL_OUT_OF_RESOURCES;
}
