// This file counts references, and checks the order in which objects are released.
#include "standin.h"

static cl_int check_last_release(Object *o) {
	if (o->kind == CONTEXT) return check_context_release(o);
	Object *context = find_id(o->context);
	if (!context) return violation(CL_INVALID_CONTEXT, "teardown-order", "a %s outlived its context", kind_names[o->kind]);
	if (context->had_queue && !count(o->context, QUEUE))
		return violation(CL_INVALID_OPERATION, "teardown-order", "a %s outlived the queue", kind_names[o->kind]);
	return o->share ? check_unwrap(o) : CL_SUCCESS;
}

// A release that breaks a rule fails but still happens, so that one mistake is not also a leak.
#define LIFETIME(Name, type, KIND) \
	cl_int clRetain##Name(type handle) { \
		ENTER; \
		Object *o; \
		TRY(need(handle, KIND, &o)); \
		o->references++; \
		return REAL(clRetain##Name)(handle); \
	} \
	cl_int clRelease##Name(type handle) { \
		ENTER; \
		Object *o; \
		TRY(need(handle, KIND, &o)); \
		cl_int verdict = CL_SUCCESS; \
		o->references--; \
		if (!o->references) { \
			verdict = check_last_release(o); \
			forget(o); \
		} \
		return UNLOCKED(REAL(clRelease##Name)(handle)) ?: verdict; \
	}

LIFETIME(Context, cl_context, CONTEXT)
LIFETIME(CommandQueue, cl_command_queue, QUEUE)
LIFETIME(MemObject, cl_mem, MEMORY)
LIFETIME(Sampler, cl_sampler, SAMPLER)
LIFETIME(Program, cl_program, PROGRAM)
LIFETIME(Kernel, cl_kernel, KERNEL)
LIFETIME(Event, cl_event, EVENT)
