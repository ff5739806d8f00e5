// This file keeps a record of each live object.
#include "standin.h"

Object *objects;
const char *const kind_names[] = {"context", "queue", "memory object", "sampler", "program", "kernel", "event"};

Object *find(const void *handle) {
	Object *o = objects;
	while (o && o->handle != handle) o = o->next;
	return o;
}

Object *find_id(unsigned long id) {
	Object *o = objects;
	while (o && o->id != id) o = o->next;
	return o;
}

int count(unsigned long context, Kind kind) {
	int n = 0;
	for (Object *o = objects; o; o = o->next) n += o->context == context && o->kind == kind;
	return n;
}

// This finds the record of a handle that a caller gave.
cl_int need(const void *handle, Kind kind, Object **found) {
	static const cl_int invalid[] = {
		CL_INVALID_CONTEXT, CL_INVALID_COMMAND_QUEUE, CL_INVALID_MEM_OBJECT, CL_INVALID_SAMPLER,
		CL_INVALID_PROGRAM, CL_INVALID_KERNEL, CL_INVALID_EVENT,
	};
	*found = find(handle);
	if (*found && (*found)->kind == kind) return CL_SUCCESS;
	return violation(invalid[kind], "dead-object", "%p is not a live %s", handle, kind_names[kind]);
}

cl_int same_context(const Object *user, const Object *used) {
	if (user->context == used->context) return CL_SUCCESS;
	return violation(CL_INVALID_MEM_OBJECT, "foreign-object", "a %s of context %lu was given a %s of context %lu",
		kind_names[user->kind], user->context, kind_names[used->kind], used->context);
}

// This records a new object in its parent's context. It returns NULL if the handle is NULL.
Object *track(void *handle, Kind kind, const Object *parent) {
	static unsigned long last;
	if (!handle) return NULL;
	Object *o = malloc(sizeof *o);
	last++;
	*o = (Object){.next = objects, .handle = handle, .kind = kind, .id = last, .context = parent ? parent->context : last, .references = 1};
	objects = o;
	return o;
}

void forget(Object *o) {
	Object **link = &objects;
	while (*link != o) link = &(*link)->next;
	*link = o->next;
	if (o->share) free(o->share->withheld);
	free(o->share);
	free(o->args);
	free(o);
}
