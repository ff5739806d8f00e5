#define _GNU_SOURCE
#include "native.h"
#include <stdio.h>
#include <stdlib.h>

// Every OpenCL argument is an integer or a pointer, and on 64-bit systems the caller
// cleans the stack, so one signature serves all functions. Apple silicon packs arguments past
// the eighth by their own size, which comes to the same while no two 32-bit ones are neighbours there.
typedef uintptr_t word;
typedef word (*any_function)(word, word, word, word, word, word, word, word, word, word, word, word, word, word);

uintptr_t tandem_call(uintptr_t function, tandem_args args) {
	word *w = args.word;
	return ((any_function)function)(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11], w[12], w[13]);
}

void tandem_flush(void) { fflush(stdout); }

#ifdef _WIN32
#include <windows.h>

uintptr_t tandem_open(const char *name, char *why, int why_size) {
	HMODULE library = LoadLibraryA(name);
	if (!library) FormatMessageA(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL, GetLastError(), 0, why, why_size, NULL);
	return (uintptr_t)library;
}

uintptr_t tandem_symbol(uintptr_t library, const char *name) { return (uintptr_t)GetProcAddress((HMODULE)library, name); }

void tandem_origin(uintptr_t symbol, char *path, int path_size) {
	HMODULE library;
	if (GetModuleHandleExA(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS, (LPCSTR)symbol, &library)) GetModuleFileNameA(library, path, path_size);
}

long tandem_thread(void) { return GetCurrentThreadId(); }
void *tandem_save_signals(void) { return NULL; }
void tandem_restore_signals(void *saved) {}

#else
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

uintptr_t tandem_open(const char *name, char *why, int why_size) {
	void *library = dlopen(name, RTLD_NOW);
	if (!library) snprintf(why, why_size, "%s", dlerror());
	return (uintptr_t)library;
}

uintptr_t tandem_symbol(uintptr_t library, const char *name) { return (uintptr_t)dlsym((void *)library, name); }

void tandem_origin(uintptr_t symbol, char *path, int path_size) {
	Dl_info info;
	if (dladdr((void *)symbol, &info)) snprintf(path, path_size, "%s", info.dli_fname);
}

long tandem_thread(void) {
#ifdef __APPLE__
	return pthread_mach_thread_np(pthread_self());
#else
	return syscall(SYS_gettid);
#endif
}

enum { SIGNALS = 32 };

void *tandem_save_signals(void) {
	struct sigaction *saved = calloc(SIGNALS, sizeof *saved);
	for (int s = 1; s < SIGNALS; s++) sigaction(s, NULL, &saved[s]);
	return saved;
}

// LLVM, inside a driver, takes handlers that Go needs. SIGFPE stays the driver's, because PoCL
// uses it to survive a kernel's division by zero; Go requires SA_ONSTACK of every handler.
void tandem_restore_signals(void *saved) {
	for (int s = 1; s < SIGNALS; s++) {
		struct sigaction action = ((struct sigaction *)saved)[s];
		if (s == SIGFPE) sigaction(s, NULL, &action);
		action.sa_flags |= SA_ONSTACK;
		sigaction(s, &action, NULL);
	}
}
#endif
