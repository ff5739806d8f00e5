// This file writes the log as lines of "PID WHAT DETAILS", which log.go reads.
#include "standin.h"
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

// Each line is one unbuffered append, because several processes share the file, and any may crash.
void note(const char *format, ...) {
	const char *path = getenv("STANDIN_LOG");
	if (!path) return;
	char line[1024];
	int n = sprintf(line, "%d ", getpid());
	va_list args;
	va_start(args, format);
	vsnprintf(line + n, sizeof line - n - 1, format, args);
	va_end(args);
	strcat(line, "\n");
	int file = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0644);
	if (file < 0 || write(file, line, strlen(line)) < 0) {
		perror(path);
		abort();
	}
	close(file);
}

// This reports a broken rule, and returns the status with which the call is to fail.
cl_int violation(cl_int status, const char *rule, const char *format, ...) {
	char text[512];
	va_list args;
	va_start(args, format);
	vsnprintf(text, sizeof text, format, args);
	va_end(args);
	note("violation %s %s: %s", rule, current_call, text);
	if (!getenv("STANDIN_LOG")) fprintf(stderr, "stand-in: %s: %s: %s\n", rule, current_call, text);
	return status;
}
