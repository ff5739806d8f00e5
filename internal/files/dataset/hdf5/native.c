#include "native.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Nearly every argument is an integer or a pointer, and on 64-bit systems the caller
// cleans the stack, so one signature serves all functions but H5Pset_chunk_cache.
typedef uint64_t word;
typedef int64_t (*any_function)(word, word, word, word, word, word, word, word);

int64_t tandem_hdf5_call(void *function, tandem_hdf5_args args) {
	word *w = args.word;
	return ((any_function)function)(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7]);
}

// The number of slots and the policy are the library's defaults.
void tandem_hdf5_set_cache(void *function, int64_t access, size_t bytes) {
	((int (*)(int64_t, size_t, size_t, double))function)(access, (size_t)-1, bytes, -1.0);
}

static int add_name(tandem_hdf5_names *names, const char *name) {
	size_t size = strlen(name) + 1;
	if (names->length + size > names->room) {
		size_t room = 2 * (names->length + size);
		char *text = realloc(names->text, room);
		if (!text) return -1;
		names->text = text;
		names->room = room;
	}
	memcpy(names->text + names->length, name, size);
	names->length += size;
	return 0;
}

int tandem_hdf5_add_link(int64_t group, const char *name, const void *info, void *names) { return add_name(names, name); }

// This has the layout of H5E_error2_t, which is the same in all versions.
typedef struct {
	int64_t class, major, minor;
	unsigned line;
	const char *function, *file, *description;
} error_record;

int tandem_hdf5_add_error(unsigned depth, const void *error, void *names) {
	const char *description = ((const error_record *)error)->description;
	return description ? add_name(names, description) : 0;
}

#ifdef _WIN32
#include <windows.h>

void *tandem_hdf5_open(const char *name, char *why, int why_size) {
	wchar_t wide[4096] = {0};
	MultiByteToWideChar(CP_UTF8, 0, name, -1, wide, 4095);
	// A library that is named by its path has zlib and the others that it needs beside it.
	HMODULE library = LoadLibraryExW(wide, NULL, strchr(name, ':') ? LOAD_WITH_ALTERED_SEARCH_PATH : 0);
	if (!library) FormatMessageA(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL, GetLastError(), 0, why, why_size, NULL);
	return library;
}

void *tandem_hdf5_symbol(void *library, const char *name) { return (void *)GetProcAddress(library, name); }

#else
#include <dlfcn.h>

void *tandem_hdf5_open(const char *name, char *why, int why_size) {
	void *library = dlopen(name, RTLD_NOW);
	if (!library) snprintf(why, why_size, "%s", dlerror());
	return library;
}

void *tandem_hdf5_symbol(void *library, const char *name) { return dlsym(library, name); }
#endif
