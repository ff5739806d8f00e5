// Each command on memory checks its objects, and records the event that it returns.
#include "standin.h"
#include <unistd.h>

cl_int begin_command(cl_command_queue queue, cl_uint waits, const cl_event *wait, Object **q) {
	TRY(need(queue, QUEUE, q));
	for (cl_uint i = 0; wait && i < waits; i++) {
		Object *event;
		TRY(need(wait[i], EVENT, &event));
		TRY(same_context(*q, event));
	}
	int events = fault("leaked-events-slow") ? count((*q)->context, EVENT) : 0;
	if (events) {
		note("delay %d", events);
		UNLOCKED(usleep(1000 * events));
	}
	return CL_SUCCESS;
}

cl_int end_command(cl_int status, const Object *queue, cl_event *event) {
	if (!status && event) track(*event, EVENT, queue);
	return status;
}

static cl_int begin(cl_command_queue queue, cl_mem first, cl_mem second, cl_uint waits, const cl_event *wait, Object **q) {
	Object *a, *b;
	TRY(begin_command(queue, waits, wait, q));
	TRY(need(first, MEMORY, &a));
	TRY(need(second, MEMORY, &b));
	return check_usable(*q, a) ?: check_usable(*q, b);
}

#define LIST(...) __VA_ARGS__
#define EVENTS cl_uint waits, const cl_event *wait, cl_event *event

#define COMMAND(name, first, second, params, args) \
	cl_int name(cl_command_queue queue, LIST params, EVENTS) { \
		ENTER; \
		Object *q; \
		TRY(begin(queue, first, second, waits, wait, &q)); \
		return end_command(UNLOCKED(REAL(name)(queue, LIST args, waits, wait, event)), q, event); \
	}

#define MAP(name, params, args) \
	void *name(cl_command_queue queue, cl_mem m, cl_bool blocks, cl_map_flags flags, LIST params, EVENTS, cl_int *err) { \
		ENTER_NEW; \
		Object *q; \
		TRY_NEW(begin(queue, m, m, waits, wait, &q)); \
		TRY_NEW(device_lost); \
		cl_int status; \
		void *mapped = UNLOCKED(REAL(name)(queue, m, blocks, flags, LIST args, waits, wait, event, &status)); \
		TRY_NEW(end_command(status, q, event)); \
		return mapped; \
	}

typedef const size_t *Triple;

static size_t wrapped(size_t bytes) { return fault("fills-wrap") ? bytes % (1 << 30) : bytes; }

static const char zeros[128];
#define PATTERN(p) (fault("fills-need-event") && !event ? zeros : (p))

COMMAND(clEnqueueFillBuffer, m, m, (cl_mem m, const void *pattern, size_t each, size_t at, size_t size), (m, PATTERN(pattern), each, wrapped(at), wrapped(size)))
COMMAND(clEnqueueFillImage, m, m, (cl_mem m, const void *color, Triple at, Triple size), (m, PATTERN(color), at, size))
COMMAND(clEnqueueCopyBuffer, a, b, (cl_mem a, cl_mem b, size_t from, size_t to, size_t size), (a, b, from, to, size))
COMMAND(clEnqueueCopyImage, a, b, (cl_mem a, cl_mem b, Triple from, Triple to, Triple size), (a, b, from, to, size))
COMMAND(clEnqueueCopyBufferToImage, a, b, (cl_mem a, cl_mem b, size_t from, Triple to, Triple size), (a, b, from, to, size))
COMMAND(clEnqueueCopyImageToBuffer, a, b, (cl_mem a, cl_mem b, Triple from, Triple size, size_t to), (a, b, from, size, to))
COMMAND(clEnqueueReadBuffer, m, m, (cl_mem m, cl_bool blocks, size_t at, size_t size, void *host), (m, blocks, at, size, host))
COMMAND(clEnqueueWriteBuffer, m, m, (cl_mem m, cl_bool blocks, size_t at, size_t size, const void *host), (m, blocks, at, size, host))
COMMAND(clEnqueueReadImage, m, m, (cl_mem m, cl_bool blocks, Triple at, Triple size, size_t row, size_t slice, void *host), (m, blocks, at, size, row, slice, host))
COMMAND(clEnqueueWriteImage, m, m, (cl_mem m, cl_bool blocks, Triple at, Triple size, size_t row, size_t slice, const void *host), (m, blocks, at, size, row, slice, host))
COMMAND(clEnqueueUnmapMemObject, m, m, (cl_mem m, void *mapped), (m, mapped))
MAP(clEnqueueMapBuffer, (size_t at, size_t size), (at, size))
MAP(clEnqueueMapImage, (Triple at, Triple size, size_t *row, size_t *slice), (at, size, row, slice))
