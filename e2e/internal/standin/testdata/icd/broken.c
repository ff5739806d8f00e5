// The loader accepts this driver, which then segfaults when asked for its platforms.
#include <string.h>

int clIcdGetPlatformIDsKHR(unsigned room, void **platforms, unsigned *total) {
	static int *volatile nowhere;
	return *nowhere;
}

int clGetPlatformInfo(void) { return -32; }

void *clGetExtensionFunctionAddress(const char *name) {
	if (!strcmp(name, "clIcdGetPlatformIDsKHR")) return clIcdGetPlatformIDsKHR;
	return strcmp(name, "clGetPlatformInfo") ? NULL : clGetPlatformInfo;
}
