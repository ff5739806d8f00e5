// This file watches the program's GL calls, for the rules that GL's state does not reveal: a missing
// glFinish, drawing before clFinish, and reallocation at the same size.
//
// Programs get GL functions by address, so nothing can be interposed. But Mesa sends each call
// through a table that belongs to the context, and libglapi gives access to it. A context is
// watched from the first time that the stand-in meets it. Without libglapi these checks are off.
#include "standin.h"
#include <dlfcn.h>
#include <stdio.h>
#include <unistd.h>

// Every watched function takes only integers and pointers, and at most eleven.
typedef uintptr_t W;
#define PARAMS W a, W b, W c, W d, W e, W f, W g, W h, W i, W j, W k
#define ARGS a, b, c, d, e, f, g, h, i, j, k
typedef void (*Function)(PARAMS);

static Function *(*current_table)(void);
static int (*slot_of)(const char *);

bool uploaded;
__thread bool own_gl_calls;
static __thread const char *unfinished;
static __thread Function *unfinished_in;

const char *unfinished_gl_call(void) { return unfinished && unfinished_in == current_table() ? unfinished : NULL; }

static void finishes(const char *call, GLenum first) {
	if (unfinished_gl_call()) unfinished = NULL;
}

static void works(const char *call, GLenum first) {
	if (!strcmp(call, "glTexSubImage2D")) uploaded = true;
	unfinished = call;
	current_call = call;
	unfinished_in = current_table();
	LOCKED;
	for (Object *o = objects; o && !device_lost; o = o->next) {
		if (o->share && o->share->state == RELEASED && pthread_equal(o->share->thread, pthread_self()) && group_is_current(find_id(o->context))) {
			violation(0, "missing-clfinish", "GL object %u was released, but clFinish has not followed", o->share->shape.name);
			return;
		}
	}
}

static void allocates(const char *call, GLenum target) {
	static const GLenum bindings[][2] = {
		{GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D}, {GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D},
		{GL_ARRAY_BUFFER, GL_ARRAY_BUFFER_BINDING}, {GL_ELEMENT_ARRAY_BUFFER, GL_ELEMENT_ARRAY_BUFFER_BINDING},
		{GL_COPY_READ_BUFFER, GL_COPY_READ_BUFFER_BINDING}, {GL_COPY_WRITE_BUFFER, GL_COPY_WRITE_BUFFER_BINDING},
		{GL_PIXEL_PACK_BUFFER, GL_PIXEL_PACK_BUFFER_BINDING}, {GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING},
		{GL_TEXTURE_BUFFER, GL_TEXTURE_BUFFER_BINDING}, {GL_UNIFORM_BUFFER, GL_UNIFORM_BUFFER_BINDING},
	};
	for (size_t i = 0; i < COUNT(bindings); i++) {
		if (bindings[i][0] != target) continue;
		GLint name = 0;
		glGetIntegerv(bindings[i][1], &name);
		unmark(target == GL_TEXTURE_2D || target == GL_TEXTURE_3D ? target : GL_ARRAY_BUFFER, name);
	}
}

// The thread that made the sharing context is in so many GL calls, and others are flushing its context.
static __thread bool owns_first_context;
static _Atomic int first_context_calls, flushes;

void own_first_context(void) { owns_first_context = true; }

// The pause gives the first context's thread time to get in the way.
void flush_first_context(void) {
	if (owns_first_context) return;
	note("flush");
	flushes++;
	if (first_context_calls) violation(0, "context-in-use", "the first context's thread is in a GL call");
	UNLOCKED(usleep(20000));
	flushes--;
}

static void enter_gl(const char *call) {
	if (!owns_first_context) return;
	first_context_calls++;
	current_call = call;
	if (flushes) violation(0, "context-in-use", "another thread's acquire is flushing this context");
}

static void leave_gl(void) {
	if (owns_first_context) first_context_calls--;
}

#define WATCHED(X) \
	X(glFinish, finishes) \
	X(glDrawArrays, works) X(glDrawArraysInstanced, works) X(glMultiDrawArrays, works) X(glDrawArraysIndirect, works) \
	X(glDrawElements, works) X(glDrawElementsInstanced, works) X(glDrawElementsBaseVertex, works) \
	X(glBufferSubData, works) X(glCopyBufferSubData, works) X(glTexSubImage2D, works) X(glTexSubImage3D, works) \
	X(glBufferData, allocates) X(glTexImage2D, allocates) X(glTexImage3D, allocates)

#define DEFINE(name, observe) \
	static Function mesa_##name; \
	static void watch_##name(PARAMS) { \
		if (!own_gl_calls) observe(#name, a); \
		enter_gl(#name); \
		mesa_##name(ARGS); \
		leave_gl(); \
	}
WATCHED(DEFINE)

// Under points-stop, a vertex shader that sizes its points gets a main function that cuts them down.
static Function mesa_glShaderSource;
static void cut_points(PARAMS) {
	const char *source = *(const char **)c, *rest = strchr(source, '\n');
	char *cut = NULL;
	if (strstr(source, "#define VERTEX") && strstr(source, "gl_PointSize") &&
		asprintf(&cut, "%.*s\n#define main uncut%s\n#undef main\nvoid main() { uncut(); gl_PointSize = min(gl_PointSize, 64.0); }\n", (int)(rest - source), source, rest) > 0)
		c = (W)&cut;
	mesa_glShaderSource(ARGS);
	free(cut);
}

static void install(Function *table, const char *name, Function *mesa, Function watcher) {
	int slot = slot_of(name);
	if (slot < 0) return;
	if (!*mesa) *mesa = table[slot];
	if (table[slot] == *mesa) table[slot] = watcher;
}

// This watches the current context, which must exist.
void watch_gl(void) {
	if (!strstr((const char *)glGetString(GL_VERSION), "Mesa")) return;
	if (!slot_of) {
		void *glapi = dlopen("libglapi.so.0", RTLD_NOW | RTLD_NOLOAD);
		if (!glapi) return;
		current_table = dlsym(glapi, "_glapi_get_dispatch");
		if (!current_table) return;
		slot_of = dlsym(glapi, "_glapi_get_proc_offset");
		if (!slot_of) return;
		note("watching-gl");
	}
	Function *table = current_table();
	if (table[slot_of("glFinish")] == watch_glFinish) return;
#define INSTALL(name, observe) install(table, #name, &mesa_##name, watch_##name);
	WATCHED(INSTALL)
	if (fault("points-stop")) install(table, "glShaderSource", &mesa_glShaderSource, cut_points);
}
