// Acquire copies from GL to the twin. Release copies nothing: GL gets the data at the next
// clFinish, so a program that leaves that out draws old data.
#include "standin.h"

static const size_t origin[3];

cl_int check_usable(const Object *queue, const Object *used) {
	TRY(same_context(queue, used));
	if (!used->share || used->share->state == ACQUIRED) return CL_SUCCESS;
	return violation(CL_INVALID_OPERATION, "not-acquired", "GL object %u belongs to GL", used->share->shape.name);
}

static cl_int check_gl(const Object *memory) {
	if (!group_is_current(find_id(memory->context))) return violation(CL_INVALID_OPERATION, "no-gl-context", "no GL context of the share group is current");
	watch_gl();
	return check_intact(memory->share, "gl-object-changed");
}

static bool zeroed(const Shape *s) {
	return s->target != GL_ARRAY_BUFFER && (fault("textures-read-zero") || (s->scalar != GL_UNSIGNED_BYTE && fault("floats-read-zero")));
}

// This tells whether a texture's twin keeps what it held, and misses what GL has put into the texture.
static bool missed(const Shape *s) {
	return s->target != GL_ARRAY_BUFFER && (fault("gl-writes-lost") || (fault("gl-draws-lost") && !uploaded));
}

static cl_int take(cl_command_queue queue, const Object *memory) {
	const Shape *s = &memory->share->shape;
	if (missed(s)) return CL_SUCCESS;
	void *data = calloc(1, s->bytes);
	if (!zeroed(s)) gl_read(s, data);
	cl_int status = UNLOCKED(s->target == GL_ARRAY_BUFFER
		? REAL(clEnqueueWriteBuffer)(queue, memory->handle, CL_TRUE, 0, s->bytes, data, 0, NULL, NULL)
		: REAL(clEnqueueWriteImage)(queue, memory->handle, CL_TRUE, origin, s->size, 0, 0, data, 0, NULL, NULL));
	free(data);
	return status;
}

// The queue is idle, so this can keep the lock.
static cl_int give_back(cl_command_queue queue, const Object *memory) {
	Share *share = memory->share;
	const Shape *s = &share->shape;
	share->state = WITH_GL;
	TRY(check_gl(memory));
	void *data = calloc(1, s->bytes);
	cl_int status = CL_SUCCESS;
	if (s->target == GL_ARRAY_BUFFER) status = REAL(clEnqueueReadBuffer)(queue, memory->handle, CL_TRUE, 0, s->bytes, data, 0, NULL, NULL);
	else if (!zeroed(s)) status = REAL(clEnqueueReadImage)(queue, memory->handle, CL_TRUE, origin, s->size, 0, 0, data, 0, NULL, NULL);
	if (fault("stale-data")) {
		void *fresh = data;
		data = share->withheld;
		share->withheld = fresh;
	}
	if (data && !status) gl_write(s, data);
	free(data);
	return status;
}

// This checks a whole list before any of it changes hands.
static cl_int check_list(const Object *queue, cl_uint n, const cl_mem *list, bool acquiring) {
	if (!n != !list) return CL_INVALID_VALUE;
	for (cl_uint i = 0; i < n; i++) {
		Object *o;
		TRY(need(list[i], MEMORY, &o));
		TRY(same_context(queue, o));
		if (!o->share) return violation(CL_INVALID_GL_OBJECT, "not-shared", "entry %u wraps no GL object", i);
		bool repeated = false;
		for (cl_uint j = 0; j < i; j++) repeated |= list[j] == list[i];
		GLuint name = o->share->shape.name;
		if (acquiring && (repeated || o->share->state == ACQUIRED))
			return violation(CL_INVALID_OPERATION, "double-acquire", "GL object %u is acquired already", name);
		if (acquiring && o->share->state == RELEASED && !device_lost)
			return violation(CL_INVALID_OPERATION, "missing-clfinish", "GL object %u was released, but clFinish has not followed", name);
		if (!acquiring && (repeated || o->share->state != ACQUIRED))
			return violation(CL_INVALID_OPERATION, "release-without-acquire", "GL object %u is not acquired", name);
		TRY(check_gl(o));
	}
	return CL_SUCCESS;
}

static cl_int marker(const Object *queue, cl_uint waits, const cl_event *wait, cl_event *event) {
	return end_command(waits || event ? REAL(clEnqueueMarkerWithWaitList)(queue->handle, waits, wait, event) : CL_SUCCESS, queue, event);
}

cl_int clEnqueueAcquireGLObjects(cl_command_queue queue, cl_uint n, const cl_mem *list, cl_uint waits, const cl_event *wait, cl_event *event) {
	ENTER;
	Object *q;
	TRY(begin_command(queue, waits, wait, &q));
	TRY(check_list(q, n, list, true));
	const char *call = unfinished_gl_call();
	if (n && call) return violation(CL_INVALID_OPERATION, "missing-glfinish", "no glFinish has followed %s", call);
	if (fault("acquire-flushes")) flush_first_context();
	for (cl_uint i = 0; i < n; i++) {
		Object *o = find(list[i]);
		o->share->state = ACQUIRED;
		TRY(take(queue, o));
	}
	note("acquire %u", n);
	return marker(q, waits, wait, event);
}

cl_int clEnqueueReleaseGLObjects(cl_command_queue queue, cl_uint n, const cl_mem *list, cl_uint waits, const cl_event *wait, cl_event *event) {
	ENTER;
	Object *q;
	TRY(begin_command(queue, waits, wait, &q));
	TRY(check_list(q, n, list, false));
	for (cl_uint i = 0; i < n; i++) {
		Share *share = find(list[i])->share;
		share->state = RELEASED;
		share->queue = queue;
		share->thread = pthread_self();
	}
	note("release %u", n);
	return marker(q, waits, wait, event);
}

cl_int clFinish(cl_command_queue queue) {
	ENTER;
	Object *q;
	TRY(need(queue, QUEUE, &q));
	cl_int status = UNLOCKED(REAL(clFinish)(queue));
	TRY(device_lost);
	for (Object *o = objects; o; o = o->next)
		if (o->share && o->share->state == RELEASED && o->share->queue == queue) status = give_back(queue, o) ?: status;
	return status;
}
